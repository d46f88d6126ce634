#' Plot curves with ggplot2, as pROC does
#'
#' `ggroc()` gives a bare plot to build on, and `geom_polygon_auc()` a layer that shades an area.
#' [autoplot()][autoplot.roc] gives a finished figure.
#'
#' @param data (roc, smooth.roc or list) A curve, or a list of them, whose names fill the column
#'   `name`. For `geom_polygon_auc()`, a curve or an area.
#' @param legacy.axes (flag) Put 1 - specificity on the horizontal axis. Give both functions the
#'   same.
#' @param aes (character) The aesthetics that tell the curves apart.
#' @param ... (any) Fixed aesthetics of the line or the polygon.
#' @return A ggplot, or a layer.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, quiet = TRUE)
#' ggroc(curves, legacy.axes = TRUE)
#' ggroc(curves$logistic) + geom_polygon_auc(curves$logistic, alpha = 0.2)
#' @export
ggroc <- function(data, ...) UseMethod("ggroc")

#' @rdname ggroc
#' @method ggroc roc
#' @aliases ggroc.roc
#' @rawNamespace S3method(ggroc, roc, ggroc_of_curve)
#' @rawNamespace S3method(ggroc, smooth.roc, ggroc_of_curve)
ggroc_of_curve <- function(data, legacy.axes = FALSE, ...) {
  curve_plot(line_data(data), scale_of(data), rate_mapping(legacy.axes), list(...))
}

#' @rdname ggroc
#' @method ggroc list
#' @aliases ggroc.list
#' @rawNamespace S3method(ggroc, list, ggroc_of_list)
ggroc_of_list <- function(
  data,
  aes = c("colour", "alpha", "linetype", "linewidth", "size", "group"),
  legacy.axes = FALSE,
  ...
) {
  curves <- as_curve_list(data, "data")
  choices <- c("colour", "color", "alpha", "linetype", "linewidth", "size", "group")
  aes <- if (missing(aes)) "colour" else vapply(aes, choose_one, "", choices, "aes")
  named_line <- function(curve, name) {
    points <- line_data(curve)
    if (is.null(points$threshold) && !all(vapply(curves, is_smoothed, NA))) {
      points <- cbind(threshold = NA, points)
    }
    cbind(points, name = factor(name, names(curves)))
  }
  lines <- do.call(rbind, unname(Map(named_line, curves, names(curves))))
  curve_plot(
    lines,
    scale_of(curves[[1L]]),
    rate_mapping(legacy.axes, union(aes, "group")),
    list(...)
  )
}

#' @rdname ggroc
#' @export
geom_polygon_auc <- function(data, ...) UseMethod("geom_polygon_auc")

#' @rdname ggroc
#' @method geom_polygon_auc auc
#' @aliases geom_polygon_auc.auc
#' @rawNamespace S3method(geom_polygon_auc, auc, area_layer)
#' @rawNamespace S3method(geom_polygon_auc, roc, area_layer)
#' @rawNamespace S3method(geom_polygon_auc, smooth.roc, area_layer)
area_layer <- function(data, legacy.axes = FALSE, ...) {
  rlang::check_installed("ggplot2")
  curve <- with_area(data)
  outline <- area_outline(curve, span = c(0, scale_of(curve)))
  points <- list2DF(list(
    specificity = outline$x,
    sensitivity = outline$y,
    `1-specificity` = scale_of(curve) - outline$x
  ))
  ggplot2::geom_polygon(rate_mapping(legacy.axes), points, ...)
}

#' @param curve (roc or smooth.roc) A curve.
#' @return Its visible points, from the lower left corner.
#' @noRd
line_data <- function(curve) {
  curve <- as_curve(curve, "data")
  points <- curve_points(curve)
  rows <- as.integer(rev(visible_points(
    points$specificity,
    points$sensitivity,
    c(0, points$scale)
  )))
  line <- subset_points(points, rows)[setdiff(point_columns, if (is_smoothed(curve)) "threshold")]
  line$`1-specificity` <- points$scale - line$specificity
  structure(list2DF(line), row.names = rows)
}

#' @param legacy.axes (flag) Whether the horizontal axis is 1 - specificity.
#' @param by_name (character) Aesthetics that follow the column `name`.
#' @noRd
rate_mapping <- function(legacy.axes, by_name = character()) {
  rlang::check_installed("ggplot2")
  x <- if (check_flag(legacy.axes, "legacy.axes")) "1-specificity" else "specificity"
  map_columns(c(x = x, y = "sensitivity", stats::setNames(rep("name", length(by_name)), by_name)))
}

#' @param points (data frame) From `line_data()`.
#' @param scale (number) What a rate of one is written as: 1 or 100.
#' @param mapping (mapping) From `rate_mapping()`.
#' @param fixed (list) Fixed aesthetics.
#' @noRd
curve_plot <- function(points, scale, mapping, fixed) {
  x <- rlang::as_name(mapping$x)
  axis <- if (x == "specificity") {
    ggplot2::scale_x_reverse(limits = c(scale, 0))
  } else {
    ggplot2::scale_x_continuous(limits = c(0, scale))
  }
  ggplot2::ggplot(points) +
    rlang::exec(ggplot2::geom_line, mapping, !!!fixed) +
    axis +
    ggplot2::labs(x = x)
}
