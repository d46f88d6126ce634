#' Smooth a curve
#'
#' Replaces the steps of an empirical ROC curve with a smooth line, which has no thresholds.
#'
#' | `method` | How the curve is smoothed |
#' |---|---|
#' | `"binormal"` | A straight line is fitted to the normal quantiles of the curve's points |
#' | `"density"` | Each class gets a kernel density of its scores, with the same bandwidth |
#' | `"fitdistr"` | Each class gets a distribution, fitted by `MASS::fitdistr()` |
#' | `"logcondens"` | Each class gets a log-concave density, from the logcondens package |
#' | `"logcondens.smooth"` | The same, with the smoothed form of those densities |
#'
#' Only `"binormal"` takes an ordered factor as the score, or weights or clusters. Its full area is
#' `pnorm(a / sqrt(1 + b^2))`, where `a` and `b` are the binormal model's intercept and slope.
#'
#' @param roc (roc or smooth.roc) A curve, which is smoothed afresh from its data. Anything else
#'   goes to [stats::smooth()].
#' @param method (string) One of the methods in the table.
#' @param n (whole number) The number of points to compute.
#' @param bw (number or string) For `"density"`, the bandwidth, or a rule such as `"nrd0"` for
#'   [stats::bw.nrd0()] of all the scores.
#' @param density,density.controls,density.cases (function, numeric or string) The density of both
#'   classes, or of each. For `"density"`, give a function like [stats::density()], or the heights
#'   at one grid of scores. For `"fitdistr"`, give its `densfun`, such as `"lognormal"`.
#' @param start,start.controls,start.cases (list) For `"fitdistr"`, the parameters' starting values.
#' @param reuse.auc,reuse.ci (flag) Whether to compute the kind of area and of interval that the
#'   curve has.
#' @param ... (any) `cut`, `adjust`, `kernel` and `window` of [stats::density()], or any argument of
#'   your own density function or of `MASS::fitdistr()`.
#' @return A list of class `smooth.roc`, with `sensitivities`, `specificities`, and the options as
#'   `smoothing.args`. The fit is in `model`, in `fit.controls` and `fit.cases`, or in `logcondens`.
#'   The attribute `roc` is the curve before smoothing.
#' @references Hanley JA (1988). The robustness of the "binormal" assumptions used in fitting ROC
#'   curves. *Medical Decision Making* 8, 197-203.
#' @examples
#' plot(smooth(roc(titanic_scores, survived, logistic, quiet = TRUE)))
#' @export
smooth <- function(...) UseMethod("smooth")

#' @eval s3_method(smooth_other, "smooth", "default")
smooth_other <- function(...) stats::smooth(...)

#' @eval public_method(smooth_curve, "smooth", curve_classes)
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
  method <- choose_one(method, eval(formals()$method), "method")
  takes_all <- method == "fitdistr" || is.function(density.controls) || is.function(density.cases)
  routes <- list(kernel = if (method == "density") kernel_arguments)
  idle <- list(`method = "density"` = kernel_arguments)
  extra <- if (takes_all) list(...) else route_dots(capture_dots(...), routes, idle = idle)$kernel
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
  given <- mget(c("density.controls", "density.cases", "start.controls", "start.cases", "bw"))
  settings <- c(extra, list(method = method, n = check_count(n, "n", 2, 1e7)), compact(given))
  smoothed <- new_smoothed(empirical(curve), settings)
  smoothed$call <- match.call()
  reuse_results(smoothed, curve, reuse.auc, reuse.ci)
}
