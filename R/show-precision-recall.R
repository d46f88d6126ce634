# A precision-recall curve as a table and as a figure.

#' @export
tidy.rustroc_precision_recall <- function(x, ...) {
  route_dots(rlang::enquos(...))
  list2DF(lapply(x, identity))
}

#' @export
glance.rustroc_precision_recall <- function(x, ...) {
  route_dots(rlang::enquos(...))
  list2DF(attributes(x)[c("average.precision", "prevalence")])
}

# A part of the table is no longer the curve that the attributes describe.
#' @export
`[.rustroc_precision_recall` <- function(x, ...) tidy.rustroc_precision_recall(x)[...]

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
  style <- route_dots(rlang::enquos(...), simple_plot_routes, abort)
  prevalence <- attr(x, "prevalence")
  if (!check_flag(add, "add")) {
    draw_square(c("Recall", "Precision"), scale_of(attributes(x)), style)
    graphics::abline(h = prevalence, col = "darkgrey", lty = 2L)
    graphics::text(0, prevalence, "Prevalence", adj = c(0, -0.5), col = "grey40", cex = 0.8)
  }
  draw_line(precision_steps(x), style)
  invisible(x)
}

#' @rdname autoplot.roc
#' @method autoplot rustroc_precision_recall
#' @aliases autoplot.rustroc_precision_recall
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_precision_recall, figure_of_precision)
figure_of_precision <- function(object, ...) {
  route_dots(rlang::enquos(...), report = abort)
  curves <- as_series(object)
  scale <- common_scale(vapply(lapply(curves, attributes), scale_of, 0))
  values <- function(name) vapply(curves, attr, 0, name)
  labels <- series_labels(
    object,
    paste("Average precision", format_fixed(values("average.precision"), scale))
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
  lines <- lapply(curves, precision_steps, span = c(0, scale))
  square_figure(lines, NULL, labels, c("Recall", "Precision"), scale, baseline)
}
