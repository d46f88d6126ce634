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
  check_dots(..., .report = abort)
  curves <- as_curve_list(as_series(object), "object")
  unit <- unit_of(curves[[1L]])
  labels <- series_labels(object, vapply(curves, describe_area, ""))
  lines <- lapply(curves, function(curve) {
    line <- curve_line(curve, span = c(0, unit))
    list(x = rev(unit - line$x), y = rev(line$y))
  })
  bands <- if (check_flag(band, "band")) {
    lapply(curves, function(curve) {
      rates <- (0:100) / 100 * unit
      limits <- ci_se_of_curve(curve, rates, boot.n = boot.n)
      list(x = unit - rates, low = limits[, 1L], high = limits[, 3L])
    })
  }
  figure <- square_figure(
    lines,
    bands,
    labels,
    c("False positive rate", "Sensitivity"),
    unit,
    diagonal(unit)
  )
  if (is.null(threshold)) figure else figure + threshold_layers(curves, threshold, labels, unit)
}

#' @rdname autoplot.roc
#' @method autoplot rustroc_precision_recall
#' @aliases autoplot.rustroc_precision_recall
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_precision_recall, figure_of_precision)
figure_of_precision <- function(object, ...) {
  check_dots(..., .report = abort)
  curves <- as_series(object)
  unit <- common_unit(lapply(curves, attributes))
  values <- function(name) vapply(curves, attr, 0, name)
  labels <- series_labels(
    object,
    paste("Average precision", format_fixed(values("average.precision"), unit))
  )
  prevalence <- unique(values("prevalence"))
  baseline <- list(
    ggplot2::geom_hline(yintercept = prevalence, colour = "grey60", linetype = "dashed"),
    ggplot2::annotate(
      "text",
      0,
      max(prevalence),
      label = "Prevalence",
      hjust = 0,
      vjust = -0.5,
      size = 3,
      colour = "grey40"
    )
  )
  square_figure(
    lapply(curves, precision_steps, span = c(0, unit)),
    NULL,
    labels,
    c("Recall", "Precision"),
    unit,
    baseline
  )
}

#' @rdname autoplot.roc
#' @method autoplot rustroc_average_roc
#' @aliases autoplot.rustroc_average_roc
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_average_roc, figure_of_averages)
figure_of_averages <- function(object, band = TRUE, ...) {
  check_dots(..., .report = abort)
  averages <- as_series(object)
  unit <- common_unit(averages)
  bands <- if (check_flag(band, "band")) {
    lapply(averages, function(x) c(list(x = unit - x$curve$specificity), x$curve[c("low", "high")]))
  }
  labels <- series_labels(object, paste("Mean", vapply(averages, describe_average, "")))
  square_figure(
    lapply(averages, average_line),
    bands,
    labels,
    c("False positive rate", "Sensitivity"),
    unit,
    diagonal(unit)
  )
}

#' @param object (list) Results of one kind.
#' @param ... (any) Arguments of their method.
#' @noRd
#' @rawNamespace S3method(ggplot2::autoplot, list, figure_of_list)
figure_of_list <- function(object, ...) {
  all_are <- function(class) length(object) > 0L && all(vapply(object, inherits, NA, class))
  method <- if (all_are("rustroc_precision_recall")) {
    figure_of_precision
  } else if (all_are("rustroc_average_roc")) {
    figure_of_averages
  } else if (all_are(c("roc", "smooth.roc"))) {
    figure_of_curves
  } else {
    return(NextMethod())
  }
  check_dots(..., .used = c(argument_names(method), ""), .report = abort)
  method(object, ...)
}

#' @rdname autoplot.roc
#' @method autoplot rustroc_comparison
#' @aliases autoplot.rustroc_comparison
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_comparison, figure_of_comparison)
figure_of_comparison <- function(object, which = c("estimates", "contrasts"), ...) {
  check_dots(..., .report = abort)
  which <- choose_one(which, c("estimates", "contrasts"), "which")
  table <- object[[which]]
  options <- object$options
  is_area <- which == "estimates"
  labels <- group_labels(table[seq_len(match("estimate", names(table)) - 1L)])
  labels <- make.unique(paste0(
    labels,
    "\n",
    describe_limits(table$estimate, table$conf.low, table$conf.high, options$unit)
  ))
  rows <- data.frame(
    label = factor(labels, rev(labels)),
    table[c("estimate", "conf.low", "conf.high")]
  )
  title <- paste0(
    axis_title(if (is_area) "AUC" else "Difference in AUC", options$unit),
    ", with ",
    100 * options$conf.level,
    "% interval"
  )
  ggplot2::ggplot(
    rows,
    map_columns(x = "estimate", y = "label", xmin = "conf.low", xmax = "conf.high")
  ) +
    ggplot2::geom_vline(
      xintercept = if (is_area) options$unit / 2 else options$null,
      colour = "grey60",
      linetype = "dashed"
    ) +
    ggplot2::geom_pointrange(colour = series_colours[1L], na.rm = TRUE) +
    ggplot2::labs(x = title, y = NULL) +
    figure_theme()
}
