#' Plot curves with ggplot2, as pROC does
#'
#' `ggroc()` gives a bare plot to build on, and `geom_polygon_auc()` a layer that shades an area.
#' [autoplot()][autoplot.roc] gives a finished figure.
#'
#' @param data (roc, smooth.roc or list) A curve, or a list whose names fill the column `name`. For
#'   `geom_polygon_auc()`, a curve or an area.
#' @param legacy.axes (flag) Put 1 - specificity on the horizontal axis. Set it in both functions.
#' @param aes (character) The aesthetics that tell the curves apart.
#' @inheritParams autoplot.roc
#' @param ... (any) Fixed aesthetics of the line or the polygon.
#' @return A ggplot, or a layer.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, quiet = TRUE)
#' ggroc(curves, aes = "linetype", legacy.axes = TRUE)
#' ggroc(curves$logistic) + geom_polygon_auc(curves$logistic, alpha = 0.2)
#' @export
ggroc <- function(data, ...) UseMethod("ggroc")

#' @eval public_method(ggroc_of_curve, "ggroc", curve_classes)
ggroc_of_curve <- function(data, legacy.axes = FALSE, ..., log = "", log.from = NULL) {
  bare_figure(list(as_curve(data, "data")), NULL, legacy.axes, list(...), log, log.from)
}

#' @eval public_method(ggroc_of_list, "ggroc", "list")
ggroc_of_list <- function(
  data,
  aes = c("colour", "alpha", "linetype", "linewidth", "size", "group"),
  legacy.axes = FALSE,
  ...,
  log = "",
  log.from = NULL
) {
  choices <- c("colour", "color", "alpha", "linetype", "linewidth", "size", "group")
  aes <- if (missing(aes)) "colour" else vapply(aes, choose_one, "", choices, "aes")
  by_name <- vapply(union(aes, "group"), function(aesthetic) "name", "")
  bare_figure(as_curve_list(data, "data"), by_name, legacy.axes, list(...), log, log.from)
}

#' @rdname ggroc
#' @export
geom_polygon_auc <- function(data, ...) UseMethod("geom_polygon_auc")

#' @eval public_method(area_layer, "geom_polygon_auc", c("auc", curve_classes), "ggroc")
area_layer <- function(data, legacy.axes = FALSE, ...) {
  rlang::check_installed("ggplot2")
  curve <- with_area(data)
  outline <- area_outline(curve, span = c(0, scale_of(curve)))
  points <- data.frame(specificity = outline$x, sensitivity = outline$y)
  points[["1-specificity"]] <- scale_of(curve) - outline$x
  mapping <- map_columns(c(x = rate_column(legacy.axes), y = "sensitivity"))
  ggplot2::geom_polygon(mapping, points, ...)
}

rate_column <- function(legacy.axes) {
  if (check_flag(legacy.axes, "legacy.axes")) "1-specificity" else "specificity"
}

# `by_name` maps aesthetics to the names of the curves, and `fixed` has the others.
bare_figure <- function(curves, by_name, legacy.axes, fixed, log, log.from) {
  rlang::check_installed("ggplot2")
  scale <- scale_of(curves[[1L]])
  from <- log_start(log, log.from, lapply(curves, curve_trace))
  lines <- lapply(unname(curves), line_data, from)
  points <- do.call(rbind, lines)
  if (all(vapply(curves, is_smoothed, NA))) {
    points$threshold <- NULL
  }
  if (!is.null(by_name)) {
    points$name <- rep(factor(names(curves), names(curves)), vapply(lines, nrow, 0L))
  }
  x <- rate_column(if (is.null(from)) legacy.axes else TRUE)
  axis <- if (!is.null(from)) {
    axis_scale(list(is_log = TRUE, breaks = log_ticks(from, scale)), "x")
  } else if (x == "specificity") {
    ggplot2::scale_x_reverse(limits = c(scale, 0))
  } else {
    ggplot2::scale_x_continuous(limits = c(0, scale))
  }
  mapping <- map_columns(c(x = x, y = "sensitivity", by_name))
  line <- rlang::exec(ggplot2::geom_line, mapping, !!!fixed)
  ggplot2::ggplot(points) + line + axis + ggplot2::labs(x = x)
}

line_data <- function(curve, from) {
  points <- curve_points(curve)
  shown <- shown_line(curve_trace(curve, points), from)
  rows <- as.integer(length(points$specificity) + 1 - shown$row)
  line <- list2DF(list(
    threshold = points$threshold[rows],
    specificity = ifelse(is.na(rows), points$scale - shown$x, points$specificity[rows]),
    sensitivity = shown$y,
    `1-specificity` = shown$x
  ))
  if (is.null(from)) structure(line, row.names = rows) else line
}
