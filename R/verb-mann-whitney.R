# The Mann-Whitney test of `auc_table()`. The core's mann_whitney/ folder has its distribution.

mann_whitney_feature <- new_feature(
  "design",
  "the Mann-Whitney test",
  "`test = \"mann.whitney\"` in [auc_table()]",
  needs = c("rows", "one estimate", "many classes", "area", "plain ranks"),
  remedy = "Leave out 'test', and give null.auc = 0.5 for the hybrid test."
)

# The test's only null, once the measures that are `asked` for allow the test.
mann_whitney_null <- function(null.auc, asked) {
  measures <- lapply(asked$measures, `[[`, "feature")
  require_mann_whitney(c(measures, if (asked$average != "none") features["average"]))
  if (check_number(null.auc %||% 0.5, "null.auc", 0, 1, open = TRUE) != 0.5) {
    abort(
      "argument",
      "The Mann-Whitney test is of equal distributions, whose area is 0.5, but 'null.auc' is
       {null.auc}.",
      "Leave out 'test' for the hybrid test of that area."
    )
  }
  0.5
}

require_mann_whitney <- function(used) {
  for (feature in used) {
    require_features(compact(list(feature, mann_whitney_feature, feature$requires)))
  }
}

# `each` has the estimates of each of `parts`, by group and then by marker. They gain a `rank_test`.
with_rank_tests <- function(each, parts, study, alternative) {
  test_of <- function(class) {
    two <- if (class == 0L) study else against_rest(study, class)
    if (!is.null(two$sparse)) {
      two <- study_of_kinds(two)
    }
    lapply(core(rs_mann_whitney, two, alternative), nan_to_na)
  }
  # The area and Gini's coefficient share their tests.
  classes <- vapply(parts, \(part) c(match(part$keys$class, study$outcome$levels), 0L)[1L], 0L)
  tests <- lapply(unique(classes), test_of)[match(classes, unique(classes))]
  Map(function(estimates, test) c(estimates, list(rank_test = test)), each, tests)
}

# The test's name in a print. It gives no count, so that it stays true of any rows of the table.
mann_whitney_name <- function(each) {
  if (any(unlist(lapply(each, function(estimates) estimates$rank_test$approximated)) > 0)) {
    "Mann-Whitney (by a saddlepoint approximation where too large to be exact)"
  } else {
    "exact Mann-Whitney"
  }
}
