# Covariate-adjusted curves as figures.

# The `x` and `y` of each curve, under its name.
adjusted_lines <- function(curves) {
  keys <- columns_before(curves, "specificity")
  groups <- keys[names(keys) != "marker"]
  named <- Map(paste, names(groups), lapply(groups, as.character), sep = ": ")
  labels <- do.call(paste, c(list(keys$marker), unname(named), sep = ", "))
  lapply(split(seq_along(labels), factor(labels, unique(labels))), function(rows) {
    rows <- rows[order(-curves$specificity[rows])]
    list(x = 1 - curves$specificity[rows], y = curves$sensitivity[rows])
  })
}

adjusted_titles <- c("Adjusted false positive rate", "Sensitivity")

#' @rdname adjusted_roc
#' @export
plot.rustroc_adjusted_roc <- function(x, ...) {
  style <- route_dots(rlang::enquos(...), simple_plot_routes, abort)
  lines <- adjusted_lines(x)
  draw_one <- function(at, looks) {
    if (at == 1L) {
      draw_square(adjusted_titles, 1, style, lapply(lines, `[[`, "x"))
      draw_diagonal(1)
    }
    line <- lapply(lines[[at]], `[`, visible_points(lines[[at]]$x, lines[[at]]$y))
    draw_line(line, list(graphical = utils::modifyList(as.list(style$graphical), looks)))
    fit_to_axis(line)
  }
  draw_series(list(names = names(lines)), draw_one, c(style$graphical, style$frame), 1)
  invisible(x)
}

#' @rdname adjusted_roc
#' @inheritParams autoplot.roc
#' @method autoplot rustroc_adjusted_roc
#' @aliases autoplot.rustroc_adjusted_roc
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_adjusted_roc, figure_of_adjusted_curves)
figure_of_adjusted_curves <- function(object, ..., log = "", log.from = NULL) {
  route_dots(rlang::enquos(...), report = abort)
  lines <- adjusted_lines(object)
  from <- log_start(log, log.from, lapply(lines, `[[`, "x"), 1)
  shown <- lapply(lines, shown_line, from, 1)
  square_figure(shown, series_labels(lines), 1, from, titles = adjusted_titles)
}
