#' Results as data frames
#'
#' @description
#' | Result | `tidy()`, `as.data.frame()` | `glance()`, `summary()` | `confint()`, `vcov()` |
#' |---|---|---|---|
#' | [roc()], [smooth()] | The points | The area, as in [auc_table()] | Of the area |
#' | [compare_auc()] | The contrasts | The global test; `summary()` prints all | Of the areas |
#' | [precision_recall()] | The points | Average precision and prevalence | |
#' | [average_roc()] | The mean curve | The mean area | |
#' | [ci()] | `tidy()` only: the limits, with a bootstrap's median as `estimate` | | |
#'
#' For a curve, `glance()` and `summary()` give the `"hybrid"` interval of [ci.auc()], and so does
#' `confint()` unless told otherwise. Partial areas and smoothed curves use the bootstrap.
#'
#' `vignette("cross-validation")` shows a caret summary function and a yardstick metric.
#'
#' @param x,object (any result above) The result.
#' @param which (string) The table of a comparison: `"contrasts"`, `"estimates"` or `"global"`.
#' @param parm (character, numeric or NULL) The markers wanted. By default, all.
#' @param level (number) The confidence level. A comparison has the level that it was made with.
#' @param conf.level (number) The same, for `glance()`, `summary()` and `tidy()`.
#' @param conf.int (flag) Keep the columns of the intervals.
#' @param row.names,optional (any) Ignored.
#' @param ... (any) For a curve's `confint()` and `vcov()`, arguments of [ci.auc()] and [var()].
#' @return A data frame, or for `confint()` and `vcov()` a matrix. With `by`, `vcov()` gives a list
#'   of matrices.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' head(tidy(curves$logistic))
#' glance(curves$logistic)
#' tidy(compare_auc(curves))
#' vcov(compare_auc(curves))
#' @examplesIf requireNamespace("dplyr", quietly = TRUE)
#' # In a dplyr pipeline
#' titanic_scores |>
#'   dplyr::group_by(observed) |>
#'   dplyr::summarise(auc = auc_score(survived, logistic))
#' @name tidy.roc
#' @method as.data.frame rustroc_roc
#' @aliases as.data.frame.rustroc_roc
#' @rawNamespace S3method(as.data.frame, rustroc_roc, result_table)
#' @rawNamespace S3method(as.data.frame, rustroc_smooth.roc, result_table)
#' @rawNamespace S3method(as.data.frame, rustroc_comparison, result_table)
#' @rawNamespace S3method(as.data.frame, rustroc_average_roc, result_table)
result_table <- function(x, row.names = NULL, optional = FALSE, ...) {
  if (inherits(x, "rustroc_comparison")) tidy(x, list(...)[["which"]]) else tidy(x)
}

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @rdname tidy.roc
#' @method tidy rustroc_roc
#' @aliases tidy.rustroc_roc
#' @rawNamespace S3method(tidy, rustroc_roc, tidy_curve)
#' @rawNamespace S3method(tidy, rustroc_smooth.roc, tidy_curve)
tidy_curve <- function(x, ...) {
  # mice::pool() asks a fit for its fixed effects, and the area is a curve's one parameter.
  if ("effects" %in% ...names()) {
    return(data.frame(term = "AUC", glance_curve(x)[c("estimate", "std.error")]))
  }
  route_dots(rlang::enquos(...), report = abort)
  coords(x, "all", ignore.partial.auc = TRUE)
}

#' @param x (ci) An interval.
#' @param ... (any) Ignored.
#' @noRd
#' @rawNamespace S3method(tidy, rustroc_ci.auc, tidy_interval)
#' @rawNamespace S3method(tidy, rustroc_ci.se, tidy_interval)
#' @rawNamespace S3method(tidy, rustroc_ci.sp, tidy_interval)
#' @rawNamespace S3method(tidy, rustroc_ci.thresholds, tidy_interval)
#' @rawNamespace S3method(tidy, rustroc_ci.coords, tidy_interval)
tidy_interval <- function(x, ...) {
  route_dots(rlang::enquos(...))
  parts <- interval_parts(x)
  limits <- do.call(rbind, lapply(parts$limits, matrix, ncol = 3L))
  list2DF(c(
    lapply(parts$at, function(at) rep(as.vector(at), length(parts$limits))),
    list(
      term = rep(names(parts$limits), each = nrow(limits) / length(parts$limits)),
      estimate = limits[, 2L],
      conf.low = limits[, 1L],
      conf.high = limits[, 3L]
    )
  ))
}

#' @export
tidy.rustroc_curves <- function(x, ...) stack_tables(lapply(x, function(result) tidy(result, ...)))

#' @export
glance.rustroc_curves <- function(x, ...) {
  stack_tables(lapply(x, function(result) glance(result, ...)))
}

#' @param tables (named list) A data frame for each marker.
#' @noRd
stack_tables <- function(tables) vctrs::vec_rbind(!!!tables, .names_to = "marker")

#' @rdname tidy.roc
#' @method glance rustroc_roc
#' @aliases glance.rustroc_roc
#' @rawNamespace S3method(glance, rustroc_roc, glance_curve)
#' @rawNamespace S3method(glance, rustroc_smooth.roc, glance_curve)
glance_curve <- function(x, ..., conf.level = 0.95) {
  route_dots(rlang::enquos(...), report = abort)
  options <- interval_options(NULL, conf.level)
  curve <- with_area(x)
  study <- study_of(curve)
  if (has_delong_area(curve)) {
    columns <- estimate_columns(estimate_together(list(study)), options)
    return(rescale(list2DF(columns), scale_of(curve)))
  }
  values <- bootstrap_areas(list(curve), list(boot.n = 2000, boot.stratified = TRUE))
  evidence <- new_evidence(estimate_study(study))
  found <- bootstrap_limits(values, evidence, options)
  columns <- list(
    estimate = as.numeric(curve$auc),
    std.error = stats::sd(values),
    conf.low = found$limits[[1L]],
    conf.high = found$limits[[3L]],
    n.cases = evidence$subjects[2L],
    n.controls = evidence$subjects[1L],
    df = Inf
  )
  list2DF(c(columns, found$about))
}

#' The degrees of freedom of a curve's area, which mice::pool() takes as those of complete data
#' @param object (roc) A curve.
#' @param ... (any) Ignored.
#' @noRd
#' @importFrom stats df.residual
#' @rawNamespace S3method(df.residual, rustroc_roc, df_of_curve)
#' @rawNamespace S3method(df.residual, rustroc_smooth.roc, df_of_curve)
df_of_curve <- function(object, ...) new_evidence(estimate_study(study_of(object)))$df

#' @rdname tidy.roc
#' @method summary rustroc_roc
#' @aliases summary.rustroc_roc
#' @rawNamespace S3method(summary, rustroc_roc, summarise_result)
#' @rawNamespace S3method(summary, rustroc_smooth.roc, summarise_result)
#' @rawNamespace S3method(summary, rustroc_precision_recall, summarise_result)
#' @rawNamespace S3method(summary, rustroc_average_roc, summarise_result)
summarise_result <- function(object, ...) {
  for_curve <- if (inherits(object, c("roc", "smooth.roc"))) "conf.level"
  call_method(glance, object, route_dots(rlang::enquos(...), list(glance = for_curve))$glance)
}

#' @rdname tidy.roc
#' @method confint rustroc_roc
#' @aliases confint.rustroc_roc
#' @rawNamespace S3method(confint, rustroc_roc, confint_curve)
#' @rawNamespace S3method(confint, rustroc_smooth.roc, confint_curve)
#' @importFrom stats confint vcov
confint_curve <- function(object, parm = NULL, level = 0.95, ...) {
  known <- setdiff(interval_arguments("auc"), "conf.level")
  options <- route_dots(rlang::enquos(...), list(interval = known), abort)$interval
  is_for_area <- names(options) %in% c(area_arguments, "reuse.auc")
  curve <- with_area(
    object,
    options$reuse.auc %||% TRUE,
    options[names(options) %in% area_arguments]
  )
  options <- as.list(options[!is_for_area])
  options$method <- options$method %||% if (has_delong_area(curve)) "hybrid"
  limits <- call_method(ci_auc_of_curve, curve, c(list(conf.level = level), options))
  limit_matrix(limits[1L], limits[3L], "AUC", level)
}

#' @rdname tidy.roc
#' @method vcov rustroc_roc
#' @aliases vcov.rustroc_roc
#' @rawNamespace S3method(vcov, rustroc_roc, vcov_curve)
#' @rawNamespace S3method(vcov, rustroc_smooth.roc, vcov_curve)
vcov_curve <- function(object, ...) {
  known <- c(argument_names(var_of_curve), area_arguments)
  options <- route_dots(rlang::enquos(...), list(variance = known), abort)$variance
  matrix(call_method(var_of_curve, object, options), dimnames = list("AUC", "AUC"))
}
