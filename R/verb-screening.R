#' Screening many markers
#'
#' @description
#' `auc_table(X, y ~ .)` estimates the area of every marker in a matrix `X`, which may be dense or
#' sparse (from the Matrix package). Each column is a marker. If the markers are in rows, as genes
#' often are, set `markers.in = "rows"`.
#'
#' Give the outcome, `by` and the design as vectors with a value for each subject, such as
#' `by = cells$batch`. You can also name a marker of the matrix for any of them. Unnamed markers are
#' called `V1`, `V2` and so on, and a repeated name gets a suffix.
#'
#' @section Sparse matrices:
#' A value that is not stored is a score of zero. `auc_table()` never expands the matrix, but counts
#' together the zeros of subjects with the same outcome, group, cluster and weight. So it is slower
#' if all weights or follow-up times differ. It makes one sparse copy if the markers are in rows, or
#' if the formula chooses only some.
#'
#' [compare_auc()] does expand the markers that it is given, and so does a formula that computes
#' with them. Both take at most 300 markers of a sparse matrix.
#'
#' @section Tests:
#' `null.auc` adds the [hybrid test][rustroc-inference] of each estimate against that value. The
#' test does not depend on `method`, and the intervals stay two-sided. It keeps its level even after
#' adjusting for thousands of markers, though with few cases it then has little power.
#'
#' It tests the area itself, so classes that differ only in spread do not give a finding. If the
#' subjects are cells from a few donors, give the donors as `cluster`.
#'
#' `p.adjusted` is adjusted over all the rows of one measure. Give `null.auc` as an area even if the
#' measure is `"gini"`. For a partial area, give it on the scale of the estimate. The other measures
#' have no such test.
#'
#' @section The Mann-Whitney test:
#' `test = "mann.whitney"` tests that cases and controls have the *same distribution*, which says
#' more than that the area is 0.5. It finds more markers if there are few cases or most scores are
#' tied. Classes that differ only in spread can give a finding, above all if the smaller class
#' varies more. It takes no weights, clusters or [other design][rustroc-support]. The intervals do
#' not change, and can disagree with it.
#'
#' `statistic` is U, the number of pairs in which the case lies further in the `direction` than the
#' control, with a half for each tie. The p-value is a tail of U over all ways to choose the cases,
#' given the ties. A two-sided one is twice the smaller tail. It is exact:
#'
#' * without ties, for up to 200 subjects in each class, and for more if the other class is smaller
#'   (10 and 80,000). It then equals that of [stats::wilcox.test()] with `exact = TRUE`;
#' * with ties, for up to 50 subjects, and often for many more if there are few distinct scores, few
#'   cases, or few scores that are not zero.
#'
#' Otherwise the cases in the largest ties, such as the zeros, are still counted exactly where that
#' matters. The rest get Skovgaard's saddlepoint approximation, which unlike the normal one stays
#' accurate in the far tail. With few cases and ties of nearly one size, such as deciles, it is
#' somewhat cautious. The print says when it was used.
#'
#' @examplesIf rlang::is_installed("Matrix")
#' set.seed(1)
#' is_tumour <- rep(c(FALSE, TRUE), each = 500)
#' counts <- matrix(rpois(200 * 1000, 0.1), 200, dimnames = list(paste0("gene", 1:200), NULL))
#' counts[1:3, is_tumour] <- rpois(3 * 500, 0.5)
#' counts <- Matrix::Matrix(counts, sparse = TRUE)
#'
#' genes <- auc_table(
#'   counts, is_tumour ~ .,
#'   markers.in = "rows", test = "mann.whitney", p.adjust.method = "BH"
#' )
#' genes[genes$p.adjusted < 0.05, ]
#' @name rustroc-wide
NULL

# What `auc_table()` is to test, or `NULL`. Returns the `value` under the null, on the scale of the
# inference, and the other three, checked.
null_options <- function(null.auc, test, alternative, p.adjust.method, asked) {
  chosen <- asked$measures
  test <- choose_one(test, c("hybrid", "mann.whitney"), "test")
  if (test == "mann.whitney") {
    null.auc <- mann_whitney_null(null.auc, asked)
  }
  if (is.null(null.auc)) {
    return(NULL)
  }
  is_partial <- length(chosen) == 1L && chosen[[1L]]$key == "partial.auc"
  if (!is_partial && !asked$are_areas) {
    abort(
      "unsupported",
      "'null.auc' tests full areas, or one partial area, but 'measure' has
       {quoted(vapply(chosen, `[[`, '', 'key'))}.",
      "Ask for the other measures in a call of their own."
    )
  }
  line <- if (is_partial) chosen[[1L]]$line else c(0, 1)
  null.auc <- check_number(null.auc, "null.auc", line[1L], sum(line), open = TRUE)
  list(
    value = (null.auc - line[1L]) / line[2L],
    test = test,
    alternative = choose_one(alternative, test_alternatives, "alternative"),
    p.adjust.method = choose_one(p.adjust.method, stats::p.adjust.methods, "p.adjust.method")
  )
}

# Put each estimate's test after its interval. `with_adjusted_p()` finishes `p.adjusted`.
with_tests <- function(columns, null, estimates) {
  if (is.null(null)) {
    return(columns)
  }
  test <- estimates$rank_test %||%
    hybrid_test(estimates, null$value, null$alternative, conf.level = NA)
  tests <- list(statistic = test$statistic, p.value = test$p.value, p.adjusted = test$p.value)
  append(columns, tests, match("conf.high", names(columns)))
}

with_adjusted_p <- function(columns, null, chosen) {
  if (!is.null(null)) {
    # The measures vary fastest.
    measure <- rep_len(seq_along(chosen), length(columns$p.value))
    adjust <- function(p) stats::p.adjust(p, null$p.adjust.method)
    columns$p.adjusted <- stats::ave(columns$p.value, measure, FUN = adjust)
  }
  columns
}

tested_values <- function(null, chosen) {
  values <- vapply(chosen, function(measure) sum((measure$line %||% 0:1) * c(1, null)), 0)
  stats::setNames(values, vapply(chosen, `[[`, "", "key"))
}

describe_null <- function(null, chosen, each) {
  if (is.null(null)) {
    return(NULL)
  }
  sides <- sub(".", "-", null$alternative, fixed = TRUE)
  if (null$test == "mann.whitney") {
    line <- "Tests: %s, against equal distributions (%s). Adjustment: %s."
    return(sprintf(line, mann_whitney_name(each), sides, null$p.adjust.method))
  }
  tested <- as.list(tested_values(null$value, chosen))
  gini <- if (!is.null(tested$gini)) paste(", which is a Gini of", format(round(tested$gini, 12L)))
  sprintf(
    "Tests: %s, against an area of %s (%s). Adjustment: %s.",
    area_intervals[["hybrid"]],
    paste0(format(tested$partial.auc %||% null$value), gini),
    sides,
    null$p.adjust.method
  )
}
