#' Compare the areas of several markers
#'
#' `compare_auc()` estimates several areas and their covariance. It tests whether they are all
#' equal, which is the global test. It also tests contrasts between them, by default the difference
#' of every pair, and adjusts those p-values for their number.
#'
#' @section What is compared:
#' * **Several markers in one table** are paired, and use the rows in which none of them is missing.
#'   With `by`, they are compared within each group.
#' * **One marker with `by`** is compared between the groups. The groups are independent samples,
#'   unless they share [readers][rustroc-readers], a [survey][rustroc-surveys], or the subjects of a
#'   [cross-validation][rustroc-folds].
#' * **A list of curves** is paired if [are.paired()] is true of all of them.
#' * **A list of [fitted models][model_scores]** is paired by row.
#'
#' Up to 300 areas can be compared at once.
#'
#' @section Which test is used:
#' Paired areas without weights, clusters or censoring get DeLong's tests, and a warning says when
#' the sample is too small for them. A contrast then has a z test. The global test is a chi-squared
#' test of `d' S^- d`, where `d` holds the contrasts and `S^-` is the generalised inverse of their
#' covariance `S`. Its degrees of freedom are the rank of `S`, so two markers that order the
#' subjects alike count as one.
#'
#' All other comparisons get the [hybrid tests][rustroc-inference], which keep their level from 6
#' cases or 3 clusters upward. That includes [other measures][rustroc-measures] and [many
#' classes][rustroc-classes]. [Multi-reader studies][rustroc-readers] have their own rule.
#'
#' If you give `contrasts`, the global test is that all of those are zero. The confidence interval
#' of a contrast holds the values that its test does not reject. Intervals are not adjusted for
#' their number.
#'
#' @param data (data frame or list) Anything that [auc_table()] takes as `data`, or a named list of
#'   curves. If the curves are in percent, so are `margin` and the results.
#' @inheritParams auc_table
#' @param reference (string, number or NULL) A marker to subtract from each of the others. By
#'   default every pair is compared, as the first minus the second.
#' @param contrasts (matrix or NULL) Your own contrasts. Give a row for each contrast and a column
#'   for each marker, in order or by name.
#' @param p.adjust.method (string) How to adjust the contrasts' p-values within each group. Any
#'   method of [stats::p.adjust()] will do.
#' @param alternative,margin (string, number) The alternative of the contrasts' tests, and a margin
#'   for tests such as non-inferiority. Both work as in [roc.test()].
#' @param paired (flag or NULL) Whether a list of curves is paired. By default this is decided as in
#'   [roc.test()].
#' @param method (string) The kind of confidence interval for each area; see [ci.auc()].
#' @param test (string) Which tests to use. `"auto"` chooses as described below, and `"hybrid"` or
#'   `"delong"` overrides that choice. For independent samples, DeLong's contrasts use Welch's t, as
#'   in [roc.test()].
#' @return A list of class `rustroc_comparison`. `paired` and `test` say how the areas were
#'   compared, and three data frames hold the results:
#'   * `estimates` has the areas, as from [auc_table()].
#'   * `global` has the global test: its `statistic`, `df` and `p.value`. For an F statistic,
#'     `df.residual` holds the denominator's degrees of freedom. It is `Inf` for DeLong's
#'     chi-squared test.
#'   * `contrasts` has a row for each `contrast`, with its `estimate`, `std.error`, `conf.low`,
#'     `conf.high`, `statistic`, `p.value`, `p.adjusted` and `df`.
#'
#' With clusters, each data frame also has the column `n.clusters`. With `reader`, a fourth data
#' frame, `readers`, has each reader's own areas. If the areas are averages over classes, `average`
#' says which kind. [vcov()][tidy.roc] gives the covariance of the areas, and
#' [autoplot()][autoplot.rustroc_table] draws a forest plot.
#' @references DeLong ER, DeLong DM, Clarke-Pearson DL (1988). *Biometrics* 44, 837-845.
#' @examples
#' flowers <- transform(iris[51:150, ], virginica = Species == "virginica")
#' compare_auc(flowers, virginica ~ Sepal.Length + Sepal.Width + Petal.Length)
#' compare_auc(
#'   titanic_scores, survived ~ logistic + neural_net,
#'   reference = "logistic", alternative = "greater", margin = 0.1
#' )
#' @export
compare_auc <- function(
  data,
  formula,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  levels = NULL,
  direction = "<",
  reference = NULL,
  contrasts = NULL,
  p.adjust.method = "holm",
  alternative = c("two.sided", "less", "greater"),
  margin = 0,
  paired = NULL,
  conf.level = 0.95,
  method = c("hybrid", "delong", "logit", "score"),
  ...,
  test = c("auto", "hybrid", "delong"),
  measure = "auc",
  times = NULL,
  cause = NULL,
  competing = c("control", "exclude"),
  band = FALSE,
  partial.auc = FALSE,
  partial.auc.focus = c("specificity", "sensitivity"),
  partial.auc.correct = FALSE,
  average = c("none", "macro", "weighted", "micro", "hand.till"),
  markers.in = c("columns", "rows"),
  strata = NULL,
  adjust = NULL,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  newdata = NULL
) {
  route_dots(rlang::enquos(...), report = abort)
  asked <- read_measure_arguments()
  chosen <- asked$measures
  options <- c(
    asked$options,
    list(
      alternative = choose_one(alternative, test_alternatives, "alternative"),
      margin = margin,
      test = choose_one(test, contrast_tests, "test"),
      p.adjust.method = choose_one(p.adjust.method, stats::p.adjust.methods, "p.adjust.method")
    )
  )
  if (options$test == "delong" && !are_areas(chosen)) {
    abort("unsupported", "DeLong's tests are for full areas.", "Leave 'test' out.")
  }
  finish <- function(compared, one) {
    comparison_of(compared, one, options, reference, contrasts, band)
  }
  if (is_result_list(data) && !holds_models(data)) {
    for_tables <- c("formula", "levels", "direction", "average", "markers.in", horizon_arguments)
    for (name in intersect(names(match.call()), c(for_tables, column_arguments()))) {
      abort("unused_argument", "'{name}' is for a table. Curves get theirs from roc().")
    }
    if (length(chosen) > 1L || chosen[[1L]]$key != "auc") {
      abort("unsupported", "On a list of curves, only the areas are compared.", "Give the table.")
    }
    views <- as_views(data, "data")
    result <- finish(compared_curves(views, paired), chosen[[1L]])
    result$about <- about_curves(views)
    return(result)
  }
  study <- read_study_arguments(data, formula, takes_sparse = FALSE)
  if (!isFALSE(paired)) {
    study <- pair_groups(study)
  }
  warn_nested(study$fits)
  check_compared(if (length(study$markers) > 1L) study$markers else group_labels(group_keys(study)))
  parts <- study_parts(study, chosen, asked$average, joint = TRUE)
  is_one_area <- length(parts) == 1L && asked$average == "none" && are_areas(chosen)
  if (options$test == "auto" && !is_one_area) {
    options$test <- "hybrid"
  }
  each <- for_each_part(parts, function(study, one) {
    finish(compared_columns(study, paired, one, options$method), one)
  })
  comparison_of_parts(each, study, parts)
}

# The comparison of one measure.
comparison_of <- function(compared, chosen, options, reference, contrasts, band) {
  compared$measure <- chosen
  options$band <- if (check_band(band, !is.null(compared$times))) TRUE
  scale <- compared$scale %||% 1
  options$null <- null_difference(
    check_number(options$margin, "margin", -scale, scale),
    options$alternative
  )
  matrix <- contrast_matrix(compared$names, reference, contrasts)
  result <- new_comparison(
    compared,
    matrix,
    utils::modifyList(options, list(null = options$null / scale))
  )
  result$estimates <- rescale(result$estimates, scale)
  result$contrasts <- rescale(result$contrasts, scale)
  result$covariance <- lapply(result$covariance, `*`, (scale * (chosen$line[2L] %||% 1))^2)
  result$chance <- chosen$chance
  result$cause <- compared$cause
  result$options <- c(options, unit = scale)
  result
}

# What is compared is a list: the `estimates` with their `markers` and `groups`, whether they are
# `paired`, the `names` of what the contrasts weigh, the `row.counts`, a line on the `classes`,
# the `measure`, the `times` of any horizons, and with competing risks the `cause` of interest.

compared_columns <- function(study, paired, measure, method) {
  is_paired <- length(study$markers) > 1L
  are_linked <- has_readers(study) || has_sampling_plan(study)
  if (!is.null(paired) && check_flag(paired, "paired") != (is_paired || are_linked)) {
    abort(
      "pairing",
      "Markers in one table are paired. Its groups are not, unless they share readers or a survey.",
      "For anything else, give a list of curves."
    )
  }
  names <- check_compared(if (is_paired) study$markers else group_labels(group_keys(study)))
  if (!is_paired && !are_linked) {
    refuse_shared_clusters(study)
  }
  estimates <- estimate_design(study, measure, joint = TRUE, method)
  review <- review_study(study, estimates, joint = TRUE)
  list(
    estimates = estimates,
    markers = study$markers,
    groups = group_keys(study),
    paired = is_paired,
    across = if (!is_paired && has_sampling_plan(study)) {
      covariance_across_groups(study, measure, estimates)
    },
    names = names,
    row.counts = review$row.counts,
    classes = review$classes,
    times = horizons_of(study),
    cause = if (length(study$horizon$others) > 0L) study$horizon$cause
  )
}

compared_curves <- function(views, paired) {
  check_compared(names(views))
  if (!all(vapply(views, has_full_area, NA))) {
    abort(
      "unsupported",
      "This needs the full areas of unsmoothed curves.",
      "For others, use ci.auc() and roc.test()."
    )
  }
  orders <- lapply(views, function(view) view$study$levels)
  studies <- lapply(views, function(view) view$in_order(orders)$study)
  pairing <- settle_pairing(studies, paired)
  list(
    estimates = if (is.null(pairing)) {
      estimate_apart(studies)
    } else {
      estimate_together(studies, pairing)
    },
    markers = names(views),
    groups = list2DF(nrow = 1L),
    paired = !is.null(pairing),
    names = names(views),
    row.counts = paired_row_counts(studies, pairing),
    classes = c(
      unique(vapply(studies, describe_classes, "")),
      describe_fits(lapply(studies, `[[`, "fit"))
    ),
    scale = views[[1L]]$scale
  )
}

check_compared <- function(names) {
  if (length(names) < 2L) {
    abort("argument", "A comparison needs at least two markers, curves or groups.")
  }
  if (length(names) > 300L) {
    abort(
      "limit",
      "At most 300 areas can be compared at once, but there are {length(names)}.",
      "To screen more, use auc_table()."
    )
  }
  names
}

new_comparison <- function(compared, matrix, options) {
  estimates <- compared$estimates
  readers <- attr(estimates, "readers")
  test <- options$test
  if (test == "auto") {
    is_plain <- compared$paired && !has_design(estimates)
    is_published <- if (is.null(readers)) is_plain else has_enough_readings(readers)
    test <- if (is_published) "delong" else "hybrid"
  }
  families <- if (!is.null(readers)) {
    reader_families(estimates, length(compared$names), test, compared$measure)
  } else if (compared$paired) {
    paired_families(estimates, compared$measure)
  } else if (!is.null(compared$across)) {
    domain_families(estimates, compared$across, compared$measure)
  } else {
    independent_by_horizon(estimates, compared$measure)
  }
  # Groups that are compared with each other form a single family.
  family_keys <- if (compared$paired) compared$groups else list2DF(nrow = 1L)
  family_keys <- with_horizons(family_keys, compared$times)
  tests <- test_families(families, matrix, options, test)
  stack <- function(part) {
    bind_groups(family_keys, do.call(Map, c(list(c), lapply(tests, `[[`, part))))
  }
  markers <- list(marker = rep_len(compared$markers, length(estimates$estimate)))
  result <- list(
    estimates = bind_groups(
      with_horizons(compared$groups, compared$times),
      c(markers, estimate_columns(estimates, options, compared$measure))
    ),
    global = stack("global"),
    contrasts = stack("contrasts"),
    paired = !is.null(families[[1L]]$difference),
    covariance = lapply(families, function(family) {
      structure(nan_to_na(family$covariance), dimnames = list(compared$names, compared$names))
    }),
    options = options,
    row.counts = compared$row.counts,
    classes = compared$classes,
    test = test,
    measure = compared$measure$key
  )
  if (!is.null(compared$times)) {
    result <- compare_over_time(result, compared, families, matrix)
  }
  if (!is.null(readers)) {
    cells <- bind_groups(compared$groups, markers)
    result$readers <- reader_table(estimates, cells, options, compared$measure)
    if (test == "delong" && !readers$fixed && !has_enough_readings(readers)) {
      cautious <- reader_families(estimates, length(compared$names), "hybrid", compared$measure)
      warn_overstated_readings(tests, cautious, matrix, options, readers)
    }
  }
  result$domains <- if (!is.null(compared$across)) TRUE
  structure(result, class = "rustroc_comparison")
}

# The `contrasts` and the `global` test of each family, with one warning of each kind for them all.
test_families <- function(families, matrix, options, test) {
  basis <- independent_rows(matrix)
  has_clusters <- !all(is.na(unlist(lapply(families, function(family) family$evidence$clusters))))
  tests <- lapply(families, function(family) {
    each <- test_contrasts(family, matrix, options, test)
    adjusted <- list(p.adjusted = stats::p.adjust(each$p.value, options$p.adjust.method))
    each <- append(each, adjusted, after = match("p.value", names(each)))
    found <- list(
      contrasts = c(list(contrast = rownames(matrix)), each),
      global = test_jointly(family, basis, test)
    )
    if (has_clusters) {
      found$contrasts$n.clusters <- count_clusters(family, matrix)
      found$global$n.clusters <- count_clusters(family, t(colSums(abs(matrix))))
    }
    found
  })
  if (any(vapply(tests, function(found) 0 %in% found$contrasts$std.error, NA))) {
    warn(
      "degenerate",
      "Some contrasts have a variance of 0 (markers that order the subjects alike, or complete
       separation), so their intervals and p-values can be misleading."
    )
  } else if (test == "delong" && is.null(families[[1L]][["df"]])) {
    warn_fragile_families(families, tests, matrix, options, basis)
  }
  if (test == "hybrid") {
    warn_untestable(families, tests, nrow(basis))
  }
  tests
}
