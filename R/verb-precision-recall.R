#' Precision-recall curve and average precision
#'
#' `precision_recall()` gives precision (PPV) against recall (sensitivity) at each threshold, and
#' `average_precision()` the sum of each step in recall times the precision that it reaches. Tied
#' scores are one step, so a constant score gives the prevalence, the baseline in the plot.
#'
#' `average_precision_ci()` adds a bootstrap standard error (see [ci()]) and an interval. Given a
#' `reference`, it also gives the paired difference, on the complete pairs. Precision depends on the
#' prevalence, so by default the replicates let that vary too.
#'
#' @param curve (roc) A curve.
#' @param reference (roc or NULL) A curve of the same subjects, to subtract.
#' @param method (string) The [`"hybrid"`][rustroc-inference] interval on the bootstrap's variance,
#'   or the replicates' `"percentile"`s, which cover too rarely with few cases.
#' @inheritParams ci.auc
#' @param x (rustroc_precision_recall) The result of `precision_recall()`.
#' @param add (flag) Draw the line alone, on the current plot.
#' @param ... (any) For `plot()`, graphical parameters. Otherwise it must be empty.
#' @return In the curve's unit:
#'   * `precision_recall()`: a data frame of `threshold`, `recall` and `precision`, by rising
#'     recall, with the attributes `prevalence` and `average.precision`;
#'   * `average_precision()`: a number;
#'   * `average_precision_ci()`: a data frame of `term`, `estimate`, `std.error`, `conf.low`,
#'     `conf.high`, `df` and with clusters `n.clusters`. It has rows for `curve`, and if given
#'     `reference` and their `difference`.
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
  if (is.null(view$study$design$weights %||% view$study$follow_up)) {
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
  ...,
  method = c("hybrid", "percentile")
) {
  route_dots(rlang::enquos(...), report = abort)
  conf.level <- check_level(conf.level)
  method <- choose_one(method, c("hybrid", "percentile"), "method")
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
  family <- replicate_family(
    measure_rows(study, measure)$value,
    values,
    rep(list(study), length(studies)),
    measure
  )
  table <- precision_intervals(family, conf.level)
  values <- rbind(values, if (!is.null(reference)) values[1L, ] - values[2L, ])
  table$std.error <- apply(values, 1L, stats::sd)
  if (method == "percentile") {
    limits <- unname(percentiles(values, conf.level))
    table[c("conf.low", "conf.high", "df")] <- list(limits[, 1L], limits[, 3L], Inf)
  }
  if (any(table$conf.low == table$conf.high, na.rm = TRUE)) {
    warn(
      "degenerate",
      "An interval has no width (complete separation, or scores that agree), and can be misleading."
    )
  }
  name <- if (method == "hybrid") area_intervals[["hybrid"]] else "percentile"
  name <- paste0(name, ", from ", format_count(boot.n), " bootstrap replicates")
  new_table(rescale(table, scale), describe_intervals(conf.level, name))
}

#' The table of `average_precision_ci()`, with hybrid intervals
#' @param family (list) One average precision, or two.
#' @param conf.level (number) The confidence level.
#' @noRd
precision_intervals <- function(family, conf.level) {
  warn_few_weighted(family$evidence)
  found <- hybrid_test(family$evidence, 0, "two.sided", conf.level)
  if (length(found$estimate) == 2L) {
    options <- list(null = 0, alternative = "two.sided", conf.level = conf.level)
    found <- Map(c, found, test_contrasts(family, t(c(1, -1)), options, "hybrid"))
  }
  data.frame(c(
    list(term = c("curve", "reference", "difference")[seq_along(found$estimate)]),
    found[c("estimate", "std.error", "conf.low", "conf.high", "df")],
    cluster_column(family$evidence$clusters[1L])
  ))
}
