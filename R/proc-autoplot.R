#' Figures for a report
#'
#' Finished ggplot2 figures, in a colour-blind-safe palette (Okabe and Ito's, with line types beyond
#' seven curves). A curve, or a named list of them, is drawn on a square with its area and interval
#' in the legend. So are the results of [precision_recall()] and [average_roc()], alone or as a
#' named list. A comparison becomes a forest plot. Long curves are thinned to the points that can be
#' seen.
#'
#' The legend gives the curve's own interval if it has one, and otherwise the 95% `"hybrid"`
#' interval of [ci.auc()] for a full, unsmoothed area.
#'
#' @param object (roc, smooth.roc, list, rustroc_comparison, rustroc_precision_recall or
#'   rustroc_average_roc) What to draw.
#' @param band (flag) For curves, add pointwise 95% bootstrap intervals of sensitivity, from
#'   [ci.se()]. For averages, their band.
#' @param threshold (numeric, string, data frame, list or NULL) Thresholds to mark: values,
#'   `"best"`, or the result of [choose_threshold()]. A list of these, named as the curves are,
#'   gives each curve its own, and so does `choose_threshold()` of the list of curves.
#' @param boot.n (whole number) Replicates for the band.
#' @param which (string) The part of a comparison to draw.
#' @param ... (any) Must be empty.
#' @return A ggplot.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' ggplot2::autoplot(curves, band = TRUE)
#' ggplot2::autoplot(curves, threshold = choose_threshold(curves))
#' ggplot2::autoplot(lapply(curves, precision_recall))
#' ggplot2::autoplot(compare_auc(curves))
#' @name autoplot.roc
#' @aliases autoplot.list
#' @method autoplot rustroc_roc
#' @aliases autoplot.rustroc_roc
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_roc, figure_of_curves)
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_smooth.roc, figure_of_curves)
figure_of_curves <- function(object, band = FALSE, threshold = NULL, boot.n = 2000, ...) {
  route_dots(rlang::enquos(...), report = abort)
  curves <- as_curve_list(as_series(object), "object")
  scale <- scale_of(curves[[1L]])
  labels <- series_labels(object, vapply(curves, describe_area, ""))
  lines <- lapply(curves, function(curve) {
    line <- curve_line(curve_points(curve), span = c(0, scale))
    list(x = rev(scale - line$x), y = rev(line$y))
  })
  bands <- if (check_flag(band, "band")) {
    lapply(curves, function(curve) {
      rates <- (0:100) / 100 * scale
      limits <- ci_se_of_curve(curve, rates, boot.n = boot.n)
      list(x = scale - rates, low = limits[, 1L], high = limits[, 3L])
    })
  }
  figure <- square_figure(lines, bands, labels, roc_titles, scale, diagonal(scale))
  if (is.null(threshold)) figure else figure + threshold_layers(curves, threshold, labels, scale)
}

#' @param curve (roc or smooth.roc) A curve.
#' @noRd
describe_area <- function(curve) {
  curve <- with_area(curve)
  limits <- if (is_own_interval(curve$ci, curve)) {
    curve$ci
  } else if (has_delong_area(curve)) {
    ci_auc_of_curve(curve, method = "hybrid")
  } else {
    NA
  }
  name <- if (has_partial_area(curve)) "Partial AUC " else "AUC "
  lead <- paste0(100 * attr(limits, "conf.level"), "% CI ")
  paste0(
    name,
    describe_limits(as.numeric(curve$auc), limits[1L], limits[3L], scale_of(curve), lead)
  )
}

#' The thresholds to mark on each curve
#' @param curves (named list) Curves.
#' @param threshold (any) As for `autoplot()`.
#' @noRd
thresholds_by_curve <- function(curves, threshold) {
  if (is.data.frame(threshold)) {
    values <- column_of(threshold, "threshold")
    markers <- threshold[["marker"]]
    is_shared <- is.null(markers) || (length(curves) == 1L && length(unique(markers)) == 1L)
    threshold <- if (is_shared) values else split(values, as.character(markers))
  }
  if (!is.list(threshold)) {
    return(rep(list(threshold), length(curves)))
  }
  unknown <- setdiff(distinct_names(threshold), names(curves))
  if (length(unknown) > 0L) {
    abort(
      "argument",
      "'threshold' is for {quoted(unknown)}, but the curves are named {quoted(names(curves))}."
    )
  }
  lapply(threshold[match(names(curves), distinct_names(threshold))], function(own) {
    if (is.data.frame(own)) column_of(own, "threshold") else own
  })
}

#' @inheritParams thresholds_by_curve
#' @inheritParams square_figure
#' @noRd
threshold_layers <- function(curves, threshold, labels, scale) {
  mark <- function(curve, which) {
    points <- threshold_points(curve, which, "threshold")
    shown <- vapply(as.numeric(points$threshold), format, "", digits = 4L)
    list(
      x = scale - as.numeric(points$specificity),
      y = as.numeric(points$sensitivity),
      label = replace(shown, is.na(points$threshold), NA)
    )
  }
  marks <- stack_series(Map(mark, curves, thresholds_by_curve(curves, threshold)), labels)
  sides <- label_sides(marks$x / scale, marks$y / scale)
  columns <- c(x = "x", y = "y", colour = "series")
  list(
    ggplot2::geom_point(map_columns(columns), marks, size = 2.5, show.legend = FALSE),
    # A box keeps the label legible where other curves cross it.
    ggplot2::geom_label(
      map_columns(c(columns, label = "label")),
      marks,
      hjust = ifelse(sides$is_left, 1.1, -0.1),
      vjust = ifelse(sides$is_above, -0.3, 1.3),
      size = 3,
      label.padding = ggplot2::unit(0.15, "lines"),
      na.rm = TRUE,
      show.legend = FALSE
    )
  )
}
