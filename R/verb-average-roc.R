#' Average curves over folds
#'
#' The vertical mean of several curves: at each specificity, the mean of their sensitivities, with a
#' band of one standard deviation. Where a curve rises straight up, its highest point counts.
#'
#' Averaging compares scores only within a fold. Pooling, that is one curve of all the predictions,
#' also compares scores that came from different fitted models, and falls when their scales differ.
#' Pool to judge one threshold for all folds; average to judge how well each model ranks. Folds
#' share training data, so the band shows their spread and is not a confidence interval.
#'
#' @param curves (list) Two or more curves. Set their `direction`: a guess in each fold flatters the
#'   mean.
#' @param n (whole number) The number of evenly spaced specificities.
#' @param x (rustroc_average_roc) The result.
#' @param add (flag) Draw the line alone, on the current plot.
#' @param ... (any) For `plot()`, graphical parameters. Otherwise it must be empty.
#' @return A list of class `rustroc_average_roc`: `curve`, a data frame of `specificity`,
#'   `sensitivity`, `sd`, `low` and `high`; `aucs`, each curve's exact full area; and their mean
#'   `auc` and standard deviation `auc.sd`.
#' @references Fawcett T (2006). An introduction to ROC analysis. *Pattern Recognition Letters* 27,
#'   861-874.
#' @examples
#' folds <- split(titanic_scores, titanic_scores$passenger %% 5)
#' curves <- lapply(folds, roc, "survived", "logistic", direction = "<", quiet = TRUE)
#' mean_curve <- average_roc(curves)
#' mean_curve
#' plot(mean_curve)
#' @export
average_roc <- function(curves, n = 101, ...) {
  route_dots(rlang::enquos(...), report = abort)
  views <- as_views(curves, "curves")
  if (length(views) < 2L) {
    abort("argument", "'curves' must hold at least two curves.")
  }
  if (length(unique(vapply(views, function(view) view$study$reversed, NA))) > 1L) {
    warn(
      "inconsistent",
      "The curves have different directions. If those were guessed, the mean is too high."
    )
  }
  alarm_rates <- seq(0, 1, length.out = check_count(n, "n", 2, 1e6))
  heights <- vapply(views, heights_at, alarm_rates, alarm_rates)
  height <- rowMeans(heights)
  spread <- sqrt(rowSums((heights - height)^2) / (length(views) - 1))
  scale <- views[[1L]]$scale
  aucs <- vapply(views, function(view) view$area(), 0) * scale
  mean_curve <- data.frame(
    specificity = 1 - alarm_rates,
    sensitivity = height,
    sd = spread,
    low = pmax(height - spread, 0),
    high = pmin(height + spread, 1)
  )
  structure(
    list(
      curve = mean_curve * scale,
      auc = mean(aucs),
      auc.sd = stats::sd(aucs),
      aucs = aucs,
      percent = scale == 100
    ),
    class = "rustroc_average_roc"
  )
}

#' A curve's sensitivity at given false positive rates
#' @param view (list) From `as_view()`.
#' @param alarm_rates (numeric) The rates.
#' @noRd
heights_at <- function(view, alarm_rates) {
  require_all_points(view$study, "average_roc()")
  points <- view$points()
  controls <- points$totals[1L]
  # Going through the count lands exactly on a point of the curve where 1 - x would miss it.
  specificities <- (controls - rate_to_count(alarm_rates, controls)) / controls
  locate_rates(points, "specificity", specificities)$sensitivity
}
