#' Average curves over folds
#'
#' At each specificity, takes the mean of the curves' sensitivities, and a band of one standard
#' deviation on either side. Where a curve rises straight up, its highest point is used. Folds share
#' their training data, so the band is no confidence interval; for one, see [rustroc-folds].
#'
#' Average the curves to judge how well each fitted model ranks its subjects, and pool the scores
#' into one curve to judge one threshold for all the folds. The pooled area falls when the models'
#' scales differ.
#'
#' @param curves (list) Two or more curves from [roc()]. Set their `direction` when you build them,
#'   because guessing it in each fold makes the mean too high.
#' @param n (whole number) The number of evenly spaced specificities at which to take the mean.
#' @param x (rustroc_average_roc) A result of `average_roc()`.
#' @param add (flag) If `TRUE`, add the mean curve to the current plot, without its band.
#' @param ... (any) For `plot()`, graphical parameters. Otherwise it must be empty.
#' @return A list of class `rustroc_average_roc`, which holds:
#'   * `curve`: a data frame with each `specificity`, the mean `sensitivity`, its standard deviation
#'     `sd`, and the ends of the band, `low` and `high`;
#'   * `aucs`, `auc` and `auc.sd`: the curves' exact full areas, their mean and standard deviation.
#' @references Fawcett T (2006). *Pattern Recognition Letters* 27, 861-874.
#' @examples
#' folds <- split(titanic_scores, titanic_scores$passenger %% 5)
#' curves <- lapply(folds, roc, "survived", "logistic", direction = "<", quiet = TRUE)
#' plot(average_roc(curves))
#' @order 1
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

# A curve's sensitivity at given false positive rates.
heights_at <- function(view, alarm_rates) {
  require_all_points(view$study, "average_roc()")
  points <- view$points()
  controls <- points$totals[1L]
  # Going through the count lands exactly on a point of the curve where 1 - x would miss it.
  specificities <- (controls - rate_to_count(alarm_rates, controls)) / controls
  locate_rates(points, "specificity", specificities)$sensitivity
}
