#' Variance and covariance of areas
#'
#' `var()` gives the variance of a curve's area, and `cov()` the covariance of two paired curves'
#' areas on their complete pairs. Anything that is not a curve or an area goes to [stats::var()] and
#' [stats::cov()]. For many curves at once, see [compare_auc()].
#'
#' `"delong"` is nonparametric, and the default for full areas. `"bootstrap"` (see [ci()]) is the
#' default for partial areas and smoothed curves. `"obuchowski"` assumes binormal scores; it takes
#' partial areas on specificity, but no weights or clusters.
#'
#' @param roc,roc1,roc2 (roc, smooth.roc or auc) Curves.
#' @param method (string) See Details.
#' @param boot.return (flag) Attach the replicates as `resampled.values`, a row for each curve.
#' @inheritParams ci.auc
#' @param ... (any) Arguments of [auc()], or of the function in stats.
#' @return A number, in the square of the curve's unit. Unpaired curves have a covariance of 0.
#' @references DeLong ER, DeLong DM, Clarke-Pearson DL (1988). *Biometrics* 44, 837-845.
#'
#'   Obuchowski NA, McClish DK (1997). Sample size determination for diagnostic accuracy studies
#'   involving binormal ROC curve indices. *Statistics in Medicine* 16, 1529-1542.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, quiet = TRUE)
#' var(curves$logistic)
#' cov(curves$logistic, curves$neural_net)
#' @export
var <- function(...) UseMethod("var")

#' @rawNamespace S3method(var, default, var_of_other)
var_of_other <- function(...) stats::var(...)

variance_methods <- c("delong", "bootstrap", "obuchowski")

#' @rdname var
#' @method var roc
#' @aliases var.roc
#' @rawNamespace S3method(var, roc, var_of_curve)
#' @rawNamespace S3method(var, smooth.roc, var_of_curve)
#' @rawNamespace S3method(var, auc, var_of_curve)
var_of_curve <- function(
  roc,
  method = c("delong", "bootstrap", "obuchowski"),
  boot.n = 2000,
  boot.stratified = TRUE,
  reuse.auc = TRUE,
  progress = NULL,
  parallel = FALSE,
  ...
) {
  check_dots(..., .used = area_arguments)
  warn_deprecated(progress, parallel)
  curves <- list(with_area(roc, reuse.auc, ...))
  covariance <- area_covariance(curves, method, boot.n, boot.stratified)
  if (!isTRUE(covariance > 0)) {
    warn_degenerate(covariance[1L], raw_area(curves[[1L]], NULL), "var()")
  }
  covariance[1L]
}

#' @rdname var
#' @export
cov <- function(...) UseMethod("cov")

#' @rawNamespace S3method(cov, default, cov_of_other)
cov_of_other <- function(...) stats::cov(...)

#' @rdname var
#' @method cov roc
#' @aliases cov.roc
#' @rawNamespace S3method(cov, roc, cov_of_curves)
#' @rawNamespace S3method(cov, smooth.roc, cov_of_curves)
#' @rawNamespace S3method(cov, auc, cov_of_curves)
cov_of_curves <- function(
  roc1,
  roc2,
  method = c("delong", "bootstrap", "obuchowski"),
  reuse.auc = TRUE,
  boot.n = 2000,
  boot.stratified = TRUE,
  boot.return = FALSE,
  progress = NULL,
  parallel = FALSE,
  ...
) {
  check_dots(..., .used = area_arguments)
  warn_deprecated(progress, parallel)
  curves <- comparable_curves(roc1, roc2, reuse.auc, ...)
  pairing <- match_subjects(curves)
  if (is.null(pairing)) {
    inform("unpaired", "ROC curves are unpaired.")
    return(0)
  }
  curves <- align_curves(curves, pairing)
  covariance <- area_covariance(curves, method, boot.n, boot.stratified)
  if (!isTRUE(sum(diag(covariance)) > 0)) {
    warn_degenerate(covariance[1L], vapply(curves, raw_area, 0, NULL), "cov()")
  }
  replicates <- if (check_flag(boot.return, "boot.return")) attr(covariance, "replicates")
  structure(covariance[1L, 2L], resampled.values = replicates)
}

#' The covariance matrix of the curves' own areas, in the first curve's unit
#' @param curves (list) Aligned curves, with their areas.
#' @param method,boot.n,boot.stratified (any) As the user gave them.
#' @noRd
area_covariance <- function(curves, method, boot.n, boot.stratified) {
  unit <- unit_of(curves[[1L]])
  method <- choose_method(method, variance_methods, curves)
  if (method == "bootstrap") {
    values <- bootstrap_areas(curves, boot.n, boot.stratified) * (unit / vapply(curves, unit_of, 0))
    return(structure(stats::cov(t(values)), replicates = values))
  }
  covariance <- if (method == "delong") {
    estimate_curves(curves)$covariance
  } else {
    binormal_covariance(curves)
  }
  matrix(nan_to_na(covariance), length(curves)) * unit^2
}

#' Two curves with their areas, and a warning if those are not of one kind
#' @param roc1,roc2 (roc, smooth.roc or auc) What the user gave.
#' @param reuse.auc (flag) As the user gave it.
#' @param ... (any) The user's dots.
#' @noRd
comparable_curves <- function(roc1, roc2, reuse.auc, ...) {
  curves <- lapply(list(as_curve(roc1, "roc1"), as_curve(roc2, "roc2")), with_area, reuse.auc, ...)
  warn_unless_same <- function(what, part) {
    if (!isTRUE(all.equal(part(curves[[1L]]), part(curves[[2L]])))) {
      warn(
        "inconsistent",
        "Different ",
        what,
        " in the ROC curves. Enforcing the inconsistency, ",
        "but unexpected results may be produced."
      )
    }
  }
  warn_unless_same("AUC specifications", function(curve) list(spec_of(curve$auc), unit_of(curve)))
  if (any(vapply(curves, is_smoothed, NA))) {
    warn_unless_same("smoothing parameters", function(curve) curve$smoothing.args)
  }
  curves
}
