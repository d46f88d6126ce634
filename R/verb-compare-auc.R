#' Compare the areas of several markers
#'
#' Estimates up to 300 areas and their covariance. A global test asks whether they are all equal,
#' and contrasts between them are tested with p-values that are adjusted for their number.
#'
#' @section What is compared:
#' * **Several markers in one table** are paired, and use the rows in which none of them is missing.
#'   With `by`, they are compared within each group.
#' * **One marker with `by`** is compared between the groups. They are independent unless they share
#'   clusters, [readers][rustroc-readers], a [survey][rustroc-surveys] or [subjects][rustroc-folds],
#'   which the tests allow for.
#' * **A list of curves** is paired if [are.paired()] is true of all of them. If they are in
#'   percent, so are `margin` and the results.
#' * **A list of [fitted models][model_scores]** is paired by row.
#'
#' @section Which test is used:
#' Areas without weights, clusters or censoring get DeLong's tests where those hold. A contrast then
#' has a z test, or between independent samples Welch's t. The global test is a chi-squared test of
#' `d' S^- d`, where `d` holds the contrasts and `S^-` is the generalised inverse of their
#' covariance `S`. Its degrees of freedom are the rank of `S`. Independent samples refer it to
#' Welch's F (in Johansen's form, for any contrasts).
#'
#' They do not hold if a class has fewer than 16 subjects (more for a global test of several
#' contrasts), if a contrast has no variance, if all its areas are so extreme that the smaller class
#' times `min(AUC, 1 - AUC)` is below 3, or if they make a finding that the
#' [hybrid test][rustroc-inference] does not bear out: a p-value of at most 0.05 against one above
#' 0.07, or 0.001 against 0.002. The whole comparison, in all groups, then gets the hybrid tests,
#' and its print says why. They also serve every other design, [other measures][rustroc-measures]
#' and [many classes][rustroc-classes]. [Multi-reader studies][rustroc-readers] have their own rule.
#'
#' If you give `contrasts`, the global test is that all of those are zero. The confidence interval
#' of a contrast holds the values that its test does not reject. Intervals are not adjusted for
#' their number.
#'
#' @eval shared_params(compare_auc)
#' @param measure,band,partial.auc,partial.auc.focus,partial.auc.correct,average,markers.in,method
#'   As in [auc_table()].
#' @param ... (any) Must be empty.
#' @param reference (string, number or NULL) A marker or group to subtract from each of the others.
#'   By default every pair is compared, as the first minus the second.
#' @param contrasts (matrix or NULL) Your own contrasts. Give a row for each contrast and a column
#'   for each marker, in order or by name.
#' @param p.adjust.method (string) The method of [stats::p.adjust()] for the contrasts of a group.
#' @param alternative,margin (string, number) For the tests of contrasts, as in [roc.test()].
#' @param paired (flag or NULL) Whether a list of curves is paired, as in [roc.test()].
#' @param test (string) Which tests to use. `"auto"` chooses as described below, and `"hybrid"` or
#'   `"delong"` overrides that choice, with a warning if DeLong's tests do not hold.
#' @return A list of class `rustroc_comparison`. `paired` and `test` (`"delong"`, `"hillis"` or
#'   `"hybrid"`) say how the areas were compared, and three data frames hold the results:
#'   * `estimates` has the areas, as from [auc_table()].
#'   * `global` has the global test's `statistic`, `df`, `df.residual` (`Inf` for a chi-squared
#'     test) and `p.value`.
#'   * `contrasts` has a row for each `contrast`, with its `estimate`, `std.error`, `conf.low`,
#'     `conf.high`, `statistic`, `p.value`, `p.adjusted` and `df`.
#'
#' Clusters add the column `n.clusters`, `reader` adds the data frame `readers`, and `average` names
#' any average over classes.
#' @seealso [vcov()][tidy.roc], and [autoplot()][autoplot.rustroc_table] for a forest plot.
#' @references DeLong ER, DeLong DM, Clarke-Pearson DL (1988). *Biometrics* 44, 837-845.
#'
#'   Johansen S (1980). *Biometrika* 67, 85-92.
#' @examples
#' compare_auc(
#'   titanic_scores, survived ~ logistic + neural_net,
#'   reference = "logistic", alternative = "greater", margin = 0.1
#' )
#' @order 1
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
  censoring = NULL,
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
  within = NULL,
  newdata = NULL
) {
  if (...length() > 0L) {
    route_dots(rlang::enquos(...), report = abort)
  }
  given <- as.character(names(match.call()))
  asked <- read_measures(environment(), given)
  options <- c(asked$options, read_tests(environment()))
  options$test <- choose_one(test, contrast_tests, "test")
  if (options$test == "delong" && !asked$are_areas) {
    abort("unsupported", "DeLong's tests are for full areas.", "Leave 'test' out.")
  }
  contrasts_of <- function(names) contrast_matrix(names, reference, contrasts)
  is_area <- length(asked$measures) == 1L && asked$measures[[1L]]$key == "auc"
  if (is_area && is_result_list(data) && holds_curves(data) && !holds_models(data)) {
    refuse_table_arguments(given)
    check_band(band, FALSE)
    return(compare_curves(as_views(data, "data"), paired, options, contrasts_of))
  }
  spec <- study_spec(environment(), given, reads_ranks = TRUE)
  study <- as_study(data, if (!missing(formula)) formula, spec)
  options$band <- if ("band" %in% given && check_band(band, has_horizons(study))) TRUE
  compare_study(study, asked, paired, options, contrasts_of)
}

# The options of the tests of contrasts, from the arguments in a verb's `frame`.
read_tests <- function(frame) {
  list(
    alternative = choose_one(frame$alternative, test_alternatives, "alternative"),
    margin = frame$margin,
    p.adjust.method = choose_one(frame$p.adjust.method, stats::p.adjust.methods, "p.adjust.method")
  )
}

# `contrasts_of()` gives the matrix of contrasts of some names.
compare_study <- function(study, asked, paired, options, contrasts_of) {
  study <- with_averaged_horizons(study, asked$measures)
  if (!is.null(study$subjects) && !isFALSE(paired)) {
    study <- pair_groups(study)
  }
  if (!is.null(study$fits)) {
    warn_nested(study$fits)
  }
  along <- if (length(study$markers) > 1L) "marker" else "group"
  names <- if (along == "marker") study$markers else group_labels(group_keys(study))
  matrix <- contrasts_of(names)
  if (
    !is.null(paired) && check_flag(paired, "paired") != (along == "marker" || groups_depend(study))
  ) {
    abort(
      "pairing",
      "Markers in one table are paired. Its groups are not, unless they share subjects, clusters,
       readers or a survey.",
      "For anything else, give a list of curves."
    )
  }
  scope <- if (along == "group") group_scope(study) else new_scope()
  scope$method <- options$method
  has_classes <- !is.null(study$rows$class_scores)
  has_choice <- asked$are_areas && length(asked$measures) == 1L && !has_classes
  if (options$test == "auto" && !has_choice) {
    options$test <- "hybrid"
  }
  horizon <- study$outcome$horizon
  series <- max(dim(matrix)) * if (along == "marker") max(study$groups$count, 1L) else 1L
  compared <- list(
    markers = study$markers,
    groups = study$groups,
    along = along,
    names = names,
    matrix = matrix,
    scale = 1,
    are_domains = scope$linked,
    has_classes = has_classes,
    spans_times = length(horizon$times) > 1L && !has_many_horizons(study),
    has_band = !is.null(horizon) && needs_band(study, !is.null(options$band), series),
    cause = if (length(horizon$others) > 0L) horizon$cause,
    about = about_study(study, asked$measures)
  )
  once_each({
    parts <- estimate_parts(study, asked$measures, asked$average, scope)
    review <- review_study(study, parts[[1L]]$estimates, joint = TRUE, asked$average)
    review$classes <- with_part_notes(review$classes, parts, asked$measures)
    new_comparison(parts, compared, options, review)
  })
}

compare_curves <- function(views, paired, options, contrasts_of) {
  compared <- list(
    markers = names(views),
    along = "marker",
    names = names(views),
    matrix = contrasts_of(names(views)),
    scale = views[[1L]]$scale,
    has_classes = FALSE,
    spans_times = FALSE,
    about = about_curves(views)
  )
  if (!all(vapply(views, has_full_area, NA))) {
    abort(
      "unsupported",
      "This needs the full areas of unsmoothed curves.",
      "For others, use ci.auc() and roc.test()."
    )
  }
  orders <- lapply(views, function(view) view$study$outcome$levels)
  studies <- lapply(views, function(view) view$in_order(orders)$study)
  pairing <- settle_pairing(studies, paired)
  estimates <- if (is.null(pairing)) {
    estimate_apart(studies)
  } else {
    estimate_together(studies, pairing)
  }
  # A curve's horizon is no key of the table.
  estimates$keys$time <- NULL
  fits <- lapply(studies, function(study) study$curve$fit)
  notes <- unique(unlist(c(lapply(studies, describe_classes), lapply(studies, describe_sampling))))
  review <- list(row.counts = paired_row_counts(studies, pairing))
  review$classes <- c(notes, describe_fits(fits))
  new_comparison(list(list(estimates = estimates)), compared, options, review)
}
