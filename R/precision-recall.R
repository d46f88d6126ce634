#' Precision-recall curve and average precision
#'
#' `precision_recall()` gives precision (PPV) against recall (sensitivity) at each threshold, and
#' `average_precision()` the sum of each step in recall times the precision that it reaches. Tied
#' scores are one step, so a constant score gives the prevalence, the baseline in the plot.
#'
#' `average_precision_ci()` adds a percentile bootstrap interval (see [ci()]). Given a `reference`,
#' it also gives the paired difference, on the complete pairs. Precision depends on the prevalence,
#' so by default the replicates let that vary too.
#'
#' @param curve (roc) A curve.
#' @param reference (roc or NULL) A curve of the same subjects, to subtract.
#' @inheritParams ci.auc
#' @param x (rustroc_precision_recall) The result of `precision_recall()`.
#' @param add (flag) Draw the line alone, on the current plot.
#' @param ... (any) For `plot()`, graphical parameters. Otherwise it must be empty.
#' @return In the curve's unit:
#'   * `precision_recall()`: a data frame of `threshold`, `recall` and `precision`, by rising
#'     recall, with the attributes `prevalence` and `average.precision`;
#'   * `average_precision()`: a number;
#'   * `average_precision_ci()`: a data frame of `term`, `estimate`, `std.error`, `conf.low` and
#'     `conf.high`, with rows for `curve`, and if given `reference` and their `difference`.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' plot(precision_recall(curves$logistic))
#' average_precision(curves$logistic)
#' average_precision_ci(curves$logistic, reference = curves$neural_net)
#' @export
precision_recall <- function(curve, ...) {
  check_dots(..., .report = abort)
  curve <- as_empirical_curve(curve)
  points <- curve_points(curve)
  tp <- points$sensitivity * points$totals[2L]
  fp <- (points$scale - points$specificity) * points$totals[1L]
  # The last point calls nobody a case, and has no precision.
  rows <- rev(seq_len(length(curve$thresholds) - 1L))
  structure(
    list2DF(list(
      threshold = curve$thresholds[rows],
      recall = curve$sensitivities[rows],
      precision = (tp / (tp + fp))[rows] * points$scale
    )),
    prevalence = points$totals[2L] / sum(points$totals) * points$scale,
    average.precision = average_precision(curve),
    percent = points$scale == 100,
    class = c("rustroc_precision_recall", "data.frame")
  )
}

#' @rdname precision_recall
#' @export
average_precision <- function(curve, ...) {
  check_dots(..., .report = abort)
  curve <- as_empirical_curve(curve)
  core(rs_measure, curve_points(curve), list(name = "average.precision")) * unit_of(curve)
}

#' @rdname precision_recall
#' @export
average_precision_ci <- function(
  curve,
  reference = NULL,
  conf.level = 0.95,
  boot.n = 2000,
  boot.stratified = FALSE,
  ...
) {
  check_dots(..., .report = abort)
  conf.level <- check_level(conf.level)
  curves <- list(as_empirical_curve(curve))
  if (!is.null(reference)) {
    curves <- as_curve_list(c(curves, list(reference)), "reference")
    curves <- lapply(curves, as_empirical_curve)
    curves <- settle_pairing(curves, paired = TRUE)$curves
  }
  statistics <- rep(list(list(kind = "average_precision")), length(curves))
  values <- drop_failed(bootstrap(curves, statistics, boot.n, boot.stratified)) *
    unit_of(curves[[1L]])
  estimate <- vapply(curves, average_precision, 0, USE.NAMES = FALSE)
  if (!is.null(reference)) {
    values <- rbind(values, values[1L, ] - values[2L, ])
    estimate <- c(estimate, estimate[1L] - estimate[2L])
  }
  limits <- unname(percentiles(values, conf.level))
  if (any(limits[, 1L] == limits[, 3L], na.rm = TRUE)) {
    warn(
      "degenerate",
      "An interval has no width (complete separation, or scores that agree), and can be misleading."
    )
  }
  data.frame(
    term = c("curve", "reference", "difference")[seq_along(estimate)],
    estimate = estimate,
    std.error = apply(values, 1L, stats::sd),
    conf.low = limits[, 1L],
    conf.high = limits[, 3L]
  )
}

# A part of the table is no longer the curve that the attributes describe.
#' @export
`[.rustroc_precision_recall` <- function(x, ...) tidy(x)[...]

#' The visible corners of the steps, from a recall of 0
#' @param x (rustroc_precision_recall) A curve.
#' @inheritParams visible_points
#' @noRd
precision_steps <- function(x, span = NULL) {
  rows <- visible_points(x$recall, x$precision, span)
  recall <- x$recall[rows]
  list(x = c(rbind(c(0, recall[-length(rows)]), recall)), y = rep(x$precision[rows], each = 2L))
}

#' @rdname precision_recall
#' @export
plot.rustroc_precision_recall <- function(x, add = FALSE, ...) {
  unit <- unit_of(attributes(x))
  draw_simple(precision_steps(x), c("Recall", "Precision"), unit, add, ..., .under = function() {
    graphics::abline(h = attr(x, "prevalence"), col = "darkgrey", lty = 2L)
    graphics::text(
      0,
      attr(x, "prevalence"),
      "Prevalence",
      adj = c(0, -0.5),
      col = "grey40",
      cex = 0.8
    )
  })
  invisible(x)
}
