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
kernel_arguments <- c("cut", "adjust", "kernel", "window")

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
  if (!takes_all) {
    check_dots(..., .used = if (method == "density") kernel_arguments)
  }
  curve <- as_curve(roc)
  if (is_smoothed(curve) && is.null(attr(curve, "roc"))) {
    abort(
      "unsupported",
      "Cannot smooth a ROC curve generated directly with numeric ",
      "'density.controls' and 'density.cases'."
    )
  }
  settings <- c(
    if (takes_all) list(...) else pick_dots(..., .wanted = kernel_arguments),
    Filter(
      Negate(is.null),
      list(
        method = method,
        n = check_count(n, "n", 2, 1e7),
        density.controls = density.controls,
        density.cases = density.cases,
        start.controls = start.controls,
        start.cases = start.cases,
        bw = bw
      )
    )
  )
  smoothed <- new_smoothed(empirical(curve), settings)
  smoothed$call <- match.call()
  reuse_results(smoothed, curve, reuse.auc, reuse.ci)
}

#' @param curve (roc) A curve.
#' @param settings (list) The `smoothing.args`.
#' @param bare (flag) Whether the points alone will do, as in a bootstrap replicate.
#' @noRd
new_smoothed <- function(curve, settings, bare = FALSE) {
  fit <- if (settings$method == "binormal") {
    smooth_binormal(curve, settings$n, bare)
  } else {
    smooth_scores(curve, settings)
  }
  smoothed <- close_curve(fit, curve$percent, curve$direction)
  smoothed$smoothing.args <- settings
  attr(smoothed, "roc") <- curve
  smoothed
}

#' @param fit (list) Sensitivities and specificities in proportions, and any other fields.
#' @param percent (flag) Whether rates are in percent.
#' @param direction (string) The direction.
#' @noRd
close_curve <- function(fit, percent, direction) {
  unit <- if (percent) 100 else 1
  fit$sensitivities <- c(1, sort(fit$sensitivities, decreasing = TRUE), 0) * unit
  fit$specificities <- c(0, sort(fit$specificities), 1) * unit
  structure(
    c(fit, list(percent = percent, direction = direction, call = NULL)),
    class = c("rustroc_smooth.roc", "smooth.roc")
  )
}

#' @param curve (roc) A curve.
#' @param like (smooth.roc) A curve whose smoothing is to be repeated.
#' @inheritParams new_smoothed
#' @noRd
smooth_like <- function(curve, like, bare = FALSE) {
  settings <- like$smoothing.args
  # pROC keeps `density` and `start` as they were given.
  for (name in c("density.controls", "density.cases", "start.controls", "start.cases")) {
    settings[[name]] <- settings[[name]] %||% settings[[sub("[.].*", "", name)]]
  }
  settings[c("density", "start")] <- NULL
  if (is.numeric(settings$density.controls) || is.numeric(settings$density.cases)) {
    refuse_densities()
  }
  smoothed <- new_smoothed(curve, settings, bare)
  smoothed$call <- like$call
  smoothed
}

#' The names that `roc(smooth = TRUE)` passes on. A density function may take any.
#' @param ... (any) The user's dots.
#' @param density (any) As given to `roc()`.
#' @noRd
smooth_arguments <- function(..., density = NULL) {
  own <- c("bw", "start", "start.controls", "start.cases", kernel_arguments)
  others <- c(area_arguments, interval_arguments(interval_kinds), plot_arguments())
  c(own, if (!is.null(density)) setdiff(...names(), others))
}

#' @param curve (roc) The curve that `roc()` built.
#' @param .settings (list) `method`, `n` and the densities, as given to `roc()`.
#' @param ... (any) The user's dots.
#' @noRd
smooth_within_roc <- function(curve, .settings, ...) {
  wanted <- unique(smooth_arguments(..., density = .settings$density))
  settings <- c(Filter(Negate(is.null), .settings), pick_dots(..., .wanted = wanted))
  smoothed <- do.call(smooth_curve, c(list(curve), settings))
  smoothed$call <- curve$call
  fields <- c("original.predictor", "original.response", "predictor", "response", "levels")
  if (!inherits(curve, "rustroc_design")) {
    smoothed[fields] <- curve[fields]
  }
  smoothed
}
