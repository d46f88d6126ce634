# An average of curves as text, as a table and as a figure.

describe_average <- function(x) {
  paste0(
    "AUC ",
    format_fixed(x$auc, scale_of(x)),
    " (SD ",
    format_fixed(x$auc.sd, scale_of(x)),
    ")"
  )
}

# Returns the mean curve from the origin, with the false positive rate as `x`.
average_line <- function(x) {
  list(x = c(0, scale_of(x) - x$curve$specificity), y = c(0, x$curve$sensitivity))
}

#' @export
print.rustroc_average_roc <- function(x, ...) {
  writeLines(paste("Vertical average of", length(x$aucs), "ROC curves: mean", describe_average(x)))
  invisible(x)
}

#' @export
tidy.rustroc_average_roc <- function(x, ...) {
  route_dots(rlang::enquos(...))
  x$curve
}

#' @export
glance.rustroc_average_roc <- function(x, ...) {
  route_dots(rlang::enquos(...))
  data.frame(auc = x$auc, auc.sd = x$auc.sd, n.curves = length(x$aucs))
}

#' @rdname average_roc
#' @export
plot.rustroc_average_roc <- function(x, add = FALSE, ...) {
  style <- route_dots(rlang::enquos(...), simple_plot_routes, abort)
  if (!check_flag(add, "add")) {
    rates <- scale_of(x) - x$curve$specificity
    draw_square(roc_titles, scale_of(x), style, list(rates))
    band <- list(x = c(rates, rev(rates)), y = c(x$curve$low, rev(x$curve$high)))
    graphics::polygon(fit_to_axis(band), col = "gainsboro", border = NA)
    draw_diagonal(scale_of(x))
  }
  draw_line(average_line(x), style)
  invisible(x)
}

#' @rdname autoplot.roc
#' @method autoplot rustroc_average_roc
#' @aliases autoplot.rustroc_average_roc
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_average_roc, figure_of_averages)
figure_of_averages <- function(object, band = TRUE, ..., log = "", log.from = NULL) {
  route_dots(rlang::enquos(...), report = abort)
  averages <- as_series(object)
  scale <- common_scale(vapply(averages, scale_of, 0))
  lines <- lapply(averages, average_line)
  from <- log_start(log, log.from, lapply(lines, `[[`, "x"), scale)
  bands <- if (check_flag(band, "band")) {
    lapply(averages, function(x) {
      c(list(x = scale - x$curve$specificity), x$curve[c("low", "high")])
    })
  }
  labels <- series_labels(object, paste("Mean", vapply(averages, describe_average, "")))
  square_figure(lapply(lines, shown_line, from, scale), labels, scale, from, bands)
}
