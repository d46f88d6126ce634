#' Smooth a curve
#'
#' @description
#' | `method` | The smoothed curve |
#' |---|---|
#' | `"binormal"` | A straight line fitted to the normal quantiles of the curve's points |
#' | `"density"` | From kernel densities of the two classes, with one bandwidth for both |
#' | `"fitdistr"` | From distributions fitted by `MASS::fitdistr()` |
#' | `"logcondens"`, `"logcondens.smooth"` | From log-concave densities, by the logcondens package |
#'
#' Only `"binormal"` takes ordered scores, weights and clusters. A smoothed curve has no thresholds.
#' Anything that is not a curve goes to [stats::smooth()].
#'
#' @param roc (roc or smooth.roc) A curve. A smoothed one is smoothed afresh from its data.
#' @param method (string) See above.
#' @param n (whole number) The number of points.
#' @param bw (number or string) The bandwidth, or the rule `bw.<name>()` applied to all scores.
#' @param density,density.controls,density.cases (function, numeric or string) For `"density"`, a
#'   function like [stats::density()], or values on a common grid. For `"fitdistr"`, its `densfun`.
#' @param start,start.controls,start.cases (list) Starting values for `"fitdistr"`.
#' @param reuse.auc,reuse.ci (flag) Give the result an area and an interval like the curve's.
#' @param ... (any) `cut`, `adjust`, `kernel` and `window` for `"density"`. A density function of
#'   your own, and `"fitdistr"`, get all of them.
#' @return A list of class `smooth.roc`: `sensitivities`, `specificities`, `smoothing.args`, and the
#'   fit as `model`, `fit.controls` and `fit.cases`, or `logcondens`. The attribute `roc` is the
#'   empirical curve.
#' @references Hanley JA (1988). The robustness of the "binormal" assumptions used in fitting ROC
#'   curves. *Medical Decision Making* 8, 197-203.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' plot(curve)
#' lines(smooth(curve), col = "#D55E00")
#' smooth(curve, method = "density")
#' @export
smooth <- function(...) UseMethod("smooth")

#' @rawNamespace S3method(smooth, default, smooth_other)
smooth_other <- function(...) stats::smooth(...)

smooth_methods <- c("binormal", "density", "fitdistr", "logcondens", "logcondens.smooth")

#' @rdname smooth
#' @method smooth roc
#' @aliases smooth.roc
#' @rawNamespace S3method(smooth, roc, smooth_curve)
#' @rawNamespace S3method(smooth, smooth.roc, smooth_curve)
smooth_curve <- function(
  roc,
  method = c("binormal", "density", "fitdistr", "logcondens", "logcondens.smooth"),
  n = 512,
  bw = "nrd0",
  density = NULL,
  density.controls = density,
  density.cases = density,
  start = NULL,
  start.controls = start,
  start.cases = start,
  reuse.auc = TRUE,
  reuse.ci = FALSE,
  ...
) {
  method <- choose_one(method, smooth_methods, "method")
  takes_all <- method == "fitdistr" || is.function(density.controls) || is.function(density.cases)
  routes <- list(kernel = if (method == "density") kernel_arguments)
  idle <- list(`method = "density"` = kernel_arguments)
  extra <- if (takes_all) list(...) else route_dots(rlang::enquos(...), routes, idle = idle)$kernel
  if (method != "density") {
    warn_idle("bw", "method = \"density\"")
  }
  if (!method %in% c("density", "fitdistr")) {
    warn_idle(c("density", "start"), "method = \"density\" or \"fitdistr\"")
  }
  curve <- as_curve(roc)
  if (study_of(curve)$source == "none" && is_smoothed(curve)) {
    refuse_source("none", "Smoothing")
  }
  settings <- list(
    method = method,
    n = check_count(n, "n", 2, 1e7),
    density.controls = density.controls,
    density.cases = density.cases,
    start.controls = start.controls,
    start.cases = start.cases,
    bw = bw
  )
  smoothed <- new_smoothed(empirical(curve), c(extra, compact(settings)))
  smoothed$call <- match.call()
  reuse_results(smoothed, curve, reuse.auc, reuse.ci)
}
