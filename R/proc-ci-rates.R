#' Confidence intervals of sensitivity or specificity
#'
#' `ci.se()` gives bootstrap intervals of the sensitivity at fixed specificities. `ci.sp()` gives
#' those of the specificity at fixed sensitivities. Each interval holds for its own point, and not
#' for the whole curve at once. [ci()] describes the bootstrap, and [plot()][plot.ci] adds the
#' intervals to the figure of a curve.
#'
#' @param roc (roc or smooth.roc) A curve. You can also give [data or a list of curves][forwarding].
#' @param specificities,sensitivities (numeric) The values at which to read the curve. Give them in
#'   percent if the curve is in percent.
#' @inheritParams ci.auc
#' @param ... (any) If you give data in place of a curve, arguments of [roc()].
#' @return A matrix of class `ci.se` or `ci.sp`, with a row for each point. Its columns are the
#'   lower limit, the median of the replicates and the upper limit.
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
  route_dots(rlang::enquos(...))
  warn_deprecated(progress, parallel)
  roc <- as_curve(roc)
  rate_interval(
    roc,
    "se",
    list(specificities = specificities),
    ci_options(conf.level, boot.n, boot.stratified)
  )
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
  route_dots(rlang::enquos(...))
  warn_deprecated(progress, parallel)
  roc <- as_curve(roc)
  rate_interval(
    roc,
    "sp",
    list(sensitivities = sensitivities),
    ci_options(conf.level, boot.n, boot.stratified)
  )
}

rate_interval <- function(curve, kind, at, options) {
  measure <- rate_measure(
    curve,
    if (kind == "se") "specificity" else "sensitivity",
    at[[1L]],
    names(at)
  )
  values <- curve_replicates(list(curve), list(measure), options)
  labels <- paste0(at[[1L]], if (curve$percent) "%")
  limits <- percentiles(values, options$conf.level, labels)
  warn_no_width(curve, list(limits), at[[1L]] == 0)
  new_interval(limits, kind, options, c(at, list(roc = curve)))
}
