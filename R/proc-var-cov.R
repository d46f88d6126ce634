#' Variance and covariance of areas
#'
#' `var()` gives the sampling variance of a curve's area, and `cov()` the covariance of two paired
#' areas. For many areas, call [vcov()][tidy.roc] on a result of [compare_auc()]. Anything that is
#' not a curve or an area goes to [stats::var()] or [stats::cov()].
#'
#' @param roc,roc1,roc2 (roc, smooth.roc or auc) The curves, or their areas.
#' @param method (string) How to estimate the variance.
#'   * `"delong"` (see [ci.auc()]) assumes no distribution, and is the default for full areas.
#'   * `"bootstrap"` (see [ci()]) is the default for partial areas and smoothed curves.
#'   * `"obuchowski"` assumes that some transformation makes the scores of each class normal. It
#'     takes a partial area only over a range of specificity, and refuses weights and clusters.
#' @param boot.return (flag) Whether to attach the bootstrap's areas to the result, as the attribute
#'   `resampled.values` with a row for each curve.
#' @param boot.n,boot.stratified,reuse.auc,progress,parallel (as in [ci.auc()]) The resampling and
#'   the kind of area.
#' @param ... (any) Arguments of [auc()], or of [stats::var()] and [stats::cov()].
#' @return A number, in squared percent for curves in percent. The covariance of unpaired curves is
#'   0.
#' @references Obuchowski NA, McClish DK (1997). Sample size determination for diagnostic accuracy
#'   studies involving binormal ROC curve indices. *Statistics in Medicine* 16, 1529-1542.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, quiet = TRUE)
#' var(curves$logistic)
#' cov(curves$logistic, curves$neural_net)
#' @export
var <- function(...) UseMethod("var")

#' @eval s3_method(var_of_other, "var", "default")
var_of_other <- function(...) stats::var(...)

variance_methods <- c("delong", "bootstrap", "obuchowski")

#' @eval public_method(var_of_curve, "var", area_holders)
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
  routed <- route_dots(capture_dots(...), list(area = area_arguments))
  warn_deprecated(progress, parallel)
  curves <- list(with_area(roc, reuse.auc, routed$area))
  method <- choose_method(method, variance_methods, curves)
  variance <- area_covariance(curves, method, mget(bootstrap_arguments))[[1L]]
  warn_degenerate(variance, full_area(curves[[1L]]), "var()")
  variance
}

#' @rdname var
#' @export
cov <- function(...) UseMethod("cov")

#' @eval s3_method(cov_of_other, "cov", "default")
cov_of_other <- function(...) stats::cov(...)

#' @eval public_method(cov_of_curves, "cov", area_holders, "var")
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
  routed <- route_dots(capture_dots(...), list(area = area_arguments))
  warn_deprecated(progress, parallel)
  curves <- aligned_curves(roc1, roc2, reuse.auc, routed$area)
  if (is.null(curves)) {
    inform("unpaired", "The curves are of different subjects, so their covariance is 0.")
    return(0)
  }
  method <- choose_method(method, variance_methods, curves, c(bootstrap_arguments, "boot.return"))
  covariance <- area_covariance(curves, method, mget(bootstrap_arguments))
  warn_degenerate(sum(diag(covariance)), vapply(curves, full_area, 0), "cov()")
  replicates <- if (check_flag(boot.return, "boot.return")) attr(covariance, "replicates")
  structure(covariance[1L, 2L], resampled.values = replicates)
}

# The covariance matrix of the curves' own areas, on the first curve's scale.
area_covariance <- function(curves, method, options) {
  scale <- scale_of(curves[[1L]])
  if (method == "bootstrap") {
    values <- bootstrap_areas(curves, options) * (scale / vapply(curves, scale_of, 0))
    return(structure(stats::cov(t(values)), replicates = values))
  }
  covariance <- if (method == "delong") {
    covariance_matrix(estimate_curves(curves))
  } else {
    binormal_covariance(curves)
  }
  matrix(nan_to_na(covariance), length(curves)) * scale^2
}

curve_gradient <- function(curve) {
  line <- unname(stats::coef(fit_binormal(curve, bare = TRUE)))
  spec <- spec_of(curve$auc)
  if (is.null(spec)) {
    # As pROC does, this describes the curve's mirror image, which has the same full area.
    return(binormal_gradient(line[1L], -line[2L]))
  }
  if (spec$axis != "specificity") {
    abort(
      "unsupported",
      "The binormal formula covers ranges of specificity only.",
      "For a range of sensitivity, use the bootstrap."
    )
  }
  scale <- scale_of(curve)
  gradient <- binormal_gradient(-line[1L] / line[2L], -1 / line[2L], 1 - spec$limits / scale)
  stretch <- diff(correct_area(0:1, spec, scale))
  gradient[c("by_a", "by_b")] <- lapply(gradient[c("by_a", "by_b")], `*`, stretch)
  gradient
}

binormal_covariance <- function(curves) {
  study <- paired_study(lapply(curves, study_of))
  require_simple_sample(study, "Obuchowski's binormal variance", c("rows", "tally"))
  sizes <- subject_counts(study)
  correlations <- if (length(curves) == 2L) {
    subjects <- expand_counts(study)
    scores <- do.call(cbind, Map(orient, subjects$rows$scores, subjects$reversed))
    classes <- row_classes(subjects)
    vapply(1:2, function(class) stats::cor(scores[classes == class, , drop = FALSE])[1L, 2L], 0)
  }
  gradients <- lapply(curves, curve_gradient)
  binormal_unit_covariance(gradients, sizes[1L] / sizes[2L], correlations) / sizes[2L]
}
