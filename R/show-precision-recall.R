# A precision-recall curve as a table and as a figure.

#' @export
tidy.rustroc_precision_recall <- function(x, ...) {
  route_dots(rlang::enquos(...))
  plain_table(x)
}

#' @export
glance.rustroc_precision_recall <- function(x, ...) {
  route_dots(rlang::enquos(...))
  list2DF(attributes(x)[c("average.precision", "prevalence")])
}

# A table that has gained other rows is no longer the curve that the attributes describe.
#' @rawNamespace S3method(dplyr::dplyr_reconstruct, rustroc_precision_recall, as_curve_of)
as_curve_of <- function(data, template) {
  table <- plain_table(data)
  points <- c("recall", "precision")
  is_own <- all(points %in% names(table)) &&
    all(vapply(table[points], is.numeric, NA)) &&
    all(vctrs::vec_in(table[points], template[points]))
  if (is_own) vctrs::vec_restore(table, template) else table
}

#' @export
`[<-.rustroc_precision_recall` <- function(x, ..., value) as_curve_of(NextMethod(), x)

precision_trace <- function(x) {
  scale <- scale_of(attributes(x))
  details <- paste("Average precision", format_fixed(attr(x, "average.precision"), scale))
  more <- list(details = details, prevalence = attr(x, "prevalence"), time = attr(x, "time"))
  new_trace(x$recall, x$precision, scale, c("Recall", "Precision"), more)
}

#' @rdname precision_recall
#' @export
plot.rustroc_precision_recall <- function(x, add = FALSE, ...) {
  style <- route_dots(rlang::enquos(...), square_routes, abort)$style
  plot_traces(list(precision_trace(x)), style, add)
  invisible(x)
}

#' @rdname autoplot.roc
#' @exportS3Method ggplot2::autoplot
autoplot.rustroc_precision_recall <- function(object, ..., log = "", log.from = NULL) {
  route_dots(rlang::enquos(...), report = abort)
  autoplot_traces(lapply(as_series(object), precision_trace), log, log.from)
}
