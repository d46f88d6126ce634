#' Confidence intervals of sensitivity or specificity
#'
#' `ci.se()` gives bootstrap intervals of the sensitivity at fixed specificities, and `ci.sp()` the
#' reverse. [ci()] describes the bootstrap, and [plot.ci] draws the result.
#'
#' @param roc (roc or smooth.roc) A curve.
#' @param specificities,sensitivities (numeric) Where to measure, in the curve's unit.
#' @inheritParams ci.auc
#' @param ... (any) Arguments of [roc()].
#' @return A matrix of class `ci.se` or `ci.sp`: lower limit, median and upper limit for each point.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' ci.se(curve, specificities = c(0.8, 0.9))
#' ci.sp(curve, sensitivities = 0.9)
#' @rawNamespace S3method(ci, se)
#' @export ci.se
#' @usage NULL
ci.se <- function(...) UseMethod("ci.se")

#' @rdname ci.se
#' @method ci.se roc
#' @aliases ci.se.roc
#' @rawNamespace S3method(ci.se, roc, ci_se_of_curve)
#' @rawNamespace S3method(ci.se, smooth.roc, ci_se_of_curve)
ci_se_of_curve <- function(
  roc,
  specificities = seq(0, 1, 0.1) * ifelse(roc$percent, 100, 1),
  conf.level = 0.95,
  boot.n = 2000,
  boot.stratified = TRUE,
  progress = NULL,
  parallel = FALSE,
  ...
) {
  check_dots(...)
  warn_deprecated(progress, parallel)
  limits <- rate_limits(roc, "specificity", specificities, conf.level, boot.n, boot.stratified)
  new_interval(
    limits,
    "se",
    conf.level,
    boot.n,
    boot.stratified,
    specificities = specificities,
    roc = roc
  )
}

#' @rdname ci.se
#' @method ci.se formula
#' @aliases ci.se.formula
#' @rawNamespace S3method(ci.se, formula, ci_se_of_formula)
ci_se_of_formula <- function(formula, data, ...) {
  on_formula(ci_se_of_curve, interval_arguments("se"), formula, data, ...)
}

#' @rdname ci.se
#' @method ci.se default
#' @aliases ci.se.default
#' @rawNamespace S3method(ci.se, default, ci_se_of_vectors)
ci_se_of_vectors <- function(response, predictor, ...) {
  on_vectors(ci_se_of_curve, interval_arguments("se"), response, predictor, ...)
}

#' @rdname ci.se
#' @rawNamespace S3method(ci, sp)
#' @export ci.sp
#' @usage NULL
ci.sp <- function(...) UseMethod("ci.sp")

#' @rdname ci.se
#' @method ci.sp roc
#' @aliases ci.sp.roc
#' @rawNamespace S3method(ci.sp, roc, ci_sp_of_curve)
#' @rawNamespace S3method(ci.sp, smooth.roc, ci_sp_of_curve)
ci_sp_of_curve <- function(
  roc,
  sensitivities = seq(0, 1, 0.1) * ifelse(roc$percent, 100, 1),
  conf.level = 0.95,
  boot.n = 2000,
  boot.stratified = TRUE,
  progress = NULL,
  parallel = FALSE,
  ...
) {
  check_dots(...)
  warn_deprecated(progress, parallel)
  limits <- rate_limits(roc, "sensitivity", sensitivities, conf.level, boot.n, boot.stratified)
  new_interval(
    limits,
    "sp",
    conf.level,
    boot.n,
    boot.stratified,
    sensitivities = sensitivities,
    roc = roc
  )
}

#' @rdname ci.se
#' @method ci.sp formula
#' @aliases ci.sp.formula
#' @rawNamespace S3method(ci.sp, formula, ci_sp_of_formula)
ci_sp_of_formula <- function(formula, data, ...) {
  on_formula(ci_sp_of_curve, interval_arguments("sp"), formula, data, ...)
}

#' @rdname ci.se
#' @method ci.sp default
#' @aliases ci.sp.default
#' @rawNamespace S3method(ci.sp, default, ci_sp_of_vectors)
ci_sp_of_vectors <- function(response, predictor, ...) {
  on_vectors(ci_sp_of_curve, interval_arguments("sp"), response, predictor, ...)
}

#' @param curve (roc or smooth.roc) A curve.
#' @param axis (string) The axis of `targets`.
#' @param targets (numeric) Rates, in the curve's unit.
#' @param conf.level,boot.n,boot.stratified (number, number, flag) The options.
#' @noRd
rate_limits <- function(curve, axis, targets, conf.level, boot.n, boot.stratified) {
  curve <- as_curve(curve)
  conf.level <- check_level(conf.level)
  statistic <- rate_statistic(curve, axis, targets)
  warn_separated(curve, if (axis == "specificity") "ci.se()" else "ci.sp()")
  values <- drop_failed(bootstrap(list(curve), list(statistic), boot.n, boot.stratified))
  percentiles(values, conf.level, paste0(targets, if (unit_of(curve) == 100) "%"))
}

#' @inheritParams rate_limits
#' @noRd
rate_statistic <- function(curve, axis, targets) {
  c(list(kind = "rate", unit = unit_of(curve)), read_query(curve, targets, axis))
}
