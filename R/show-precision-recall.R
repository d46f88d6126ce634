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

# Nor is a table that has gained other rows.
#' @rawNamespace S3method(dplyr::dplyr_reconstruct, rustroc_precision_recall, as_curve_of)
as_curve_of <- function(data, template) {
  table <- plain_table(data)
  points <- c("recall", "precision")
  is_own <- all(points %in% names(table)) &&
    all(vapply(table[points], is.numeric, NA)) &&
    all(vctrs::vec_in(table[points], template[points]))
  if (is_own) {
    own <- setdiff(names(attributes(template)), c("names", "row.names"))
    attributes(table)[own] <- attributes(template)[own]
  }
  table
}

#' @export
rbind.rustroc_precision_recall <- function(...) plain_table(rbind.data.frame(...))

#' @export
`[<-.rustroc_precision_recall` <- function(x, ..., value) as_curve_of(NextMethod(), x)

# The corners of the steps, from a recall of 0.
precision_steps <- function(x, rows = visible_points(x$recall, x$precision)) {
  recall <- x$recall[rows]
  list(x = c(rbind(c(0, recall[-length(rows)]), recall)), y = rep(x$precision[rows], each = 2L))
}

precision_titles <- c("Recall", "Precision")

# Curves run above the line of prevalence, so its label goes below if there is room.
prevalence_side <- function(prevalence) if (prevalence > 0.05) 1.4 else -0.5

#' @rdname precision_recall
#' @export
plot.rustroc_precision_recall <- function(x, add = FALSE, ...) {
  style <- route_dots(rlang::enquos(...), simple_plot_routes, abort)
  prevalence <- attr(x, "prevalence")
  if (!check_flag(add, "add")) {
    draw_square(precision_titles, scale_of(attributes(x)), style, list(x$recall))
    graphics::abline(h = prevalence, col = "darkgrey", lty = 2L)
    side <- prevalence_side(prevalence / scale_of(attributes(x)))
    left <- if (par("xlog")) graphics::grconvertX(0.04, "npc") else 0
    graphics::text(left, prevalence, "Prevalence", adj = c(0, side), col = "grey40", cex = 0.8)
  }
  draw_line(precision_steps(x), style)
  invisible(x)
}

#' @rdname autoplot.roc
#' @method autoplot rustroc_precision_recall
#' @aliases autoplot.rustroc_precision_recall
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_precision_recall, figure_of_precision)
figure_of_precision <- function(object, ..., log = "", log.from = NULL) {
  route_dots(rlang::enquos(...), report = abort)
  curves <- as_series(object)
  scale <- common_scale(vapply(lapply(curves, attributes), scale_of, 0))
  values <- function(name) vapply(curves, attr, 0, name)
  labels <- series_labels(
    object,
    paste("Average precision", format_fixed(values("average.precision"), scale))
  )
  from <- log_start(log, log.from, lapply(curves, .subset2, "recall"), scale)
  prevalence <- unique(values("prevalence"))
  baseline <- list(
    ggplot2::geom_hline(yintercept = prevalence, colour = chance_colour),
    ggplot2::annotate(
      "text",
      from %||% 0,
      min(prevalence),
      label = "Prevalence",
      hjust = 0,
      vjust = prevalence_side(min(prevalence) / scale),
      size = note_size,
      colour = "grey40"
    )
  )
  lines <- lapply(curves, function(x) {
    if (is.null(from)) {
      return(precision_steps(x, visible_points(x$recall, x$precision, c(0, scale))))
    }
    shown_line(precision_steps(x, visible_on_log(x$recall, x$precision, from, scale)), from, scale)
  })
  square_figure(lines, labels, scale, from, titles = precision_titles, baseline = baseline)
}
