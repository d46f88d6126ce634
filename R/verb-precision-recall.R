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
  route_dots(rlang::enquos(...), report = abort)
  if (is_result_list(curve)) {
    return(new_result_list(lapply(as_views(curve, "curve"), precision_table)))
  }
  precision_table(as_view(curve, "curve"))
}

#' @param view (list) From `as_view()`.
#' @noRd
precision_table <- function(view) {
  steps <- recall_steps(view)
  structure(
    rescale(
      list2DF(steps[c("threshold", "recall", "precision")]),
      view$scale,
      c("recall", "precision")
    ),
    prevalence = steps$prevalence * view$scale,
    average.precision = view_precision(view) * view$scale,
    percent = view$scale == 100,
    class = c("rustroc_precision_recall", "data.frame")
  )
}

#' @inheritParams precision_table
#' @noRd
recall_steps <- function(view) {
  points <- require_thresholds(view, "Precision")$points()
  # The last point calls nobody a case, and has no precision.
  points <- subset_points(points, rev(seq_len(length(points$threshold) - 1L)))
  counts <- point_counts(points, view$study)
  list(
    threshold = points$threshold,
    recall = points$sensitivity,
    precision = counts$tp / (counts$tp + counts$fp),
    prevalence = points$totals[2L] / sum(points$totals)
  )
}

#' @inheritParams precision_table
#' @noRd
view_precision <- function(view) {
  require_thresholds(view, "Average precision")
  measure <- new_measure("average.precision")
  if (is.null(view$study$design$weights)) {
    return(measure_points(view$points(), measure))
  }
  # Stored rates have lost the digits of light rows beside heavy ones.
  measure_rows(check_rows(view$study), measure)$value
}

#' @rdname precision_recall
#' @export
average_precision <- function(curve, ...) {
  route_dots(rlang::enquos(...), report = abort)
  views <- if (is_result_list(curve)) as_views(curve, "curve") else list(as_view(curve, "curve"))
  vapply(views, view_precision, 0) * views[[1L]]$scale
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
  route_dots(rlang::enquos(...), report = abort)
  conf.level <- check_level(conf.level)
  views <- list(as_view(curve, "curve"), if (!is.null(reference)) as_view(reference, "reference"))
  views <- lapply(compact(views), require_thresholds, "Average precision")
  scale <- common_scale(vapply(views, `[[`, 0, "scale"))
  studies <- lapply(views, function(view) check_rows(view$study))
  study <- paired_study(studies, if (length(studies) > 1L) settle_pairing(studies, paired = TRUE))
  measure <- new_measure("average.precision")
  options <- list(boot.n = boot.n, boot.stratified = boot.stratified)
  values <- replicate_values(bootstrap(
    list(study),
    list(rep(list(measure), length(studies))),
    options
  ))
  estimate <- measure_rows(study, measure)$value
  if (!is.null(reference)) {
    values <- rbind(values, values[1L, ] - values[2L, ])
    estimate <- c(estimate, estimate[1L] - estimate[2L])
  }
  limits <- unname(percentiles(values, conf.level))
  table <- data.frame(
    term = c("curve", "reference", "difference")[seq_along(estimate)],
    estimate = estimate,
    std.error = apply(values, 1L, stats::sd),
    conf.low = limits[, 1L],
    conf.high = limits[, 3L]
  )
  if (any(table$conf.low == table$conf.high, na.rm = TRUE)) {
    warn(
      "degenerate",
      "An interval has no width (complete separation, or scores that agree), and can be misleading."
    )
  }
  rescale(table, scale)
}
