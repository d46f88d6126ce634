#' Figures of curves, for a report
#'
#' `autoplot()` draws a curve, or a named list of curves, as a finished ggplot2 figure. It draws the
#' results of [precision_recall()] and [average_roc()] in the same way. For tables and comparisons,
#' see [figures of estimates][autoplot.rustroc_table].
#'
#' The legend gives each area with the curve's own interval or else, for a full area that is not
#' smoothed, the 95% `"hybrid"` interval of [ci.auc()]. An area or its interval is drawn as its
#' curve, and the [intervals of points][ci] as bars on it. For a result of [roc.test()], write
#' `autoplot(test[c("roc1", "roc2")])`.
#'
#' A result of [multiclass.roc()] is drawn with the curves of all its pairs. In "A against B", the
#' cases are A. With more than eight curves, each class gets a panel.
#'
#' @section Figures for a journal:
#' The text is 7 to 9 points high and wrapped for a column of 85 mm, so save a figure at its printed
#' size, as in `ggsave("figure.pdf", width = 85, height = 100, units = "mm")`. Allow about 7 mm of
#' height for each curve with a long name, and 5 mm for each line of text in a forest plot.
#'
#' The colours are Okabe and Ito's, which suit readers with colour blindness. Curves also differ in
#' line type, and from five curves on in their symbols, so they stay distinct in grey. More than 16
#' curves get no legend.
#'
#' Each figure is a plain ggplot. `+ theme(legend.position = "right")` suits a width of 170 mm, and
#' `+ facet_wrap(~name, labeller = label_wrap_gen(20))` gives each curve a panel. A complete theme
#' resets the text and the legend, so for one column write
#' `+ theme_bw(8) + theme(legend.position = "bottom")`.
#'
#' @param object (any result above, or list) What to draw.
#' @param band (flag) Whether to shade the pointwise 95% intervals of [ci.se()], or an average's
#'   band.
#' @param threshold (numeric, string, data frame, list or NULL) Thresholds to mark: values,
#'   `"best"`, or the result of [choose_threshold()]. A list of these, named as the curves are,
#'   gives each curve its own, and so does `choose_threshold()` of the curves.
#' @param boot.n (whole number) Replicates for the band.
#' @param log,log.from (string, number) A logarithmic horizontal axis, as in [plot.roc()].
#' @param ... (any) Empty, or for many classes, areas and intervals, the arguments for curves.
#' @return A ggplot.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' ggplot2::autoplot(curves, band = TRUE, boot.n = 200, threshold = choose_threshold(curves))
#' ggplot2::autoplot(lapply(curves, precision_recall))
#' @name autoplot.roc
#' @aliases autoplot.list
#' @exportS3Method ggplot2::autoplot
#' @eval s3_method(autoplot.rustroc_roc, "ggplot2::autoplot", ours("smooth.roc"))
autoplot.rustroc_roc <- function(
  object,
  band = FALSE,
  threshold = NULL,
  boot.n = 2000,
  ...,
  log = "",
  log.from = NULL
) {
  route_dots(rlang::enquos(...), report = abort)
  curves <- as_curve_list(as_series(object), "object")
  traces <- stats::setNames(lapply(curves, curve_trace), names(as_series(object)))
  from <- log_start(log, log.from, traces)
  for (at in seq_along(curves)) {
    traces[[at]]$details <- if (length(curves) <= max_named_series) describe_area(curves[[at]])
    traces[[at]]$band <- if (check_flag(band, "band")) sensitivity_band(curves[[at]], from, boot.n)
  }
  figure <- square_figure(traces, from)
  if (!is.null(threshold)) {
    figure$marks <- c(figure$marks, threshold_marks(curves, threshold, figure, from))
  }
  as_ggplot(figure)
}

sensitivity_band <- function(curve, from, boot.n) {
  scale <- scale_of(curve)
  steps <- (0:100) / 100
  rates <- if (is.null(from)) steps * scale else scale - scale * (from / scale)^steps
  limits <- ci_se_of_curve(curve, rates, boot.n = boot.n)
  list(x = scale - rates, low = limits[, 1L], high = limits[, 3L])
}

#' @rdname autoplot.roc
#' @exportS3Method ggplot2::autoplot
#' @eval s3_method(autoplot.rustroc_auc, "ggplot2::autoplot", ours("ci.auc"))
autoplot.rustroc_auc <- function(object, ...) ggplot2::autoplot(curve_of_area(object), ...)

#' @rdname autoplot.roc
#' @exportS3Method ggplot2::autoplot
#' @eval s3_method(autoplot.rustroc_ci.se, "ggplot2::autoplot", ours("ci.sp", "ci.thresholds"))
#' @eval s3_method(autoplot.rustroc_ci.se, "ggplot2::autoplot", ours("ci.coords"))
autoplot.rustroc_ci.se <- function(object, ...) {
  sets <- interval_bars(object)
  level <- paste0("Bars: ", format_level(attr(object, "conf.level")), " confidence intervals.")
  is_one_coordinate <- inherits(object, "ci.coords") && length(object) == 1L
  if (is_one_coordinate && !(sets[[1L]]$axis == "specificity" && names(object) == "sensitivity")) {
    route_dots(rlang::enquos(...), report = abort)
    columns <- c(x = "x", ymin = "low", y = "middle", ymax = "high")
    rows <- list2DF(sets[[1L]][columns])
    bars <- list(new_mark("pointrange", fixed = list(colour = series_colours[1L], size = 0.2)))
    x <- list(title = capitalise(attr(object, "input")))
    y <- list(title = capitalise(names(object)))
    return(as_ggplot(new_figure(rows, columns, bars, x, y, new_legend(""), caption = level)))
  }
  figure <- autoplot.rustroc_roc(attr(object, "roc"), ...)
  # On a logarithmic axis, the line starts where the axis does.
  bars <- lapply(sets, bar_layer, scale_of(attr(object, "roc")), min(figure$data$x))
  figure + bars + ggplot2::labs(caption = level)
}

bar_layer <- function(set, scale, from) {
  high <- on_axis(set$axis, set$x, set$high)
  ends <- data.frame(on_axis(set$axis, set$x, set$low), xend = high$x, yend = high$y)
  ends <- ends[which(is_on_axis(scale - ends$x, from)), ]
  ends[c("x", "xend")] <- lapply(ends[c("x", "xend")], function(x) pmax(scale - x, from))
  columns <- c(rlang::set_names(names(ends)), group = "x")
  as_layer(new_mark("segment", columns, ends, list(linewidth = 0.3)))
}

describe_area <- function(curve) {
  curve <- with_area(curve)
  own <- if (is_own_interval(curve$ci, curve)) curve$ci
  limits <- own %||% if (has_delong_area(curve)) ci_auc_of_curve(curve, method = "hybrid") else NA
  lead <- paste(format_level(attr(limits, "conf.level")), "CI ")
  area <- describe_limits(as.numeric(curve$auc), limits[1L], limits[3L], scale_of(curve), lead)
  paste(if (has_partial_area(curve)) "Partial AUC" else "AUC", area)
}

# The thresholds to mark on each curve.
thresholds_by_curve <- function(curves, threshold) {
  values_of <- function(own) if (is.data.frame(own)) column_of(own, "threshold") else own
  markers <- if (is.data.frame(threshold)) as.character(threshold[["marker"]])
  is_shared <- length(markers) == 0L || (length(curves) == 1L && length(unique(markers)) == 1L)
  threshold <- if (is_shared) values_of(threshold) else split(values_of(threshold), markers)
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
  lapply(threshold[match(names(curves), distinct_names(threshold))], values_of)
}

threshold_marks <- function(curves, threshold, figure, from) {
  scale <- scale_of(curves[[1L]])
  mark <- function(curve, which) {
    points <- threshold_points(curve, which, "threshold", from)
    shown <- vapply(as.numeric(points$threshold), format, "", digits = 4L)
    label <- replace(shown, is.na(points$threshold), NA)
    list(x = scale - points$specificity, y = as.numeric(points$sensitivity), label = label)
  }
  points <- Map(mark, curves, thresholds_by_curve(curves, threshold))
  labelled_points(stack_series(points, figure$legend$labels), figure)
}

#' @rdname autoplot.roc
#' @exportS3Method ggplot2::autoplot
autoplot.rustroc_multiclass.roc <- function(object, ...) {
  pairs <- class_curves(object)
  caption <- if (!is.null(object$auc)) {
    name <- if (has_partial_area(object)) "partial AUC" else "AUC"
    area <- format_fixed(as.numeric(object$auc), scale_of(object))
    paste0("Multiclass ", name, " (Hand and Till): ", area, ".")
  }
  figure <- if (length(pairs$curves) <= length(series_colours)) {
    autoplot.rustroc_roc(pairs$curves, ...)
  } else {
    panels_of_classes(pairs, as.character(object$levels), ...)
  }
  figure + ggplot2::labs(caption = caption)
}

# A panel for each class, with its curve against each other class.
panels_of_classes <- function(pairs, levels, ..., log = "", log.from = NULL) {
  route_dots(rlang::enquos(...), report = abort)
  pairs <- lapply(pairs, `[`, order(match(pairs$other, levels)))
  traces <- lapply(pairs$curves, curve_trace)
  from <- log_start(log, log.from, traces)
  classes <- wrapped_factor(levels, text_room[["half"]])[match(pairs$class, levels)]
  labels <- stats::setNames(as.character(wrapped_factor(pairs$other)), pairs$other)
  as_ggplot(square_figure(traces, from, labels, classes, key = "Against"))
}
