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
#' @param log (string) `"x"` puts 1 - specificity on a logarithmic horizontal axis.
#' @inheritParams plot.roc
#' @param ... (any) Fixed aesthetics of the line or the polygon.
#' @return A ggplot, or a layer.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, quiet = TRUE)
#' ggroc(curves, legacy.axes = TRUE)
#' ggroc(curves, aes = "linetype", log = "x")
#' ggroc(curves$logistic) + geom_polygon_auc(curves$logistic, alpha = 0.2)
#' @export
ggroc <- function(data, ...) UseMethod("ggroc")

#' @rdname ggroc
#' @method ggroc roc
#' @aliases ggroc.roc
#' @rawNamespace S3method(ggroc, roc, ggroc_of_curve)
#' @rawNamespace S3method(ggroc, smooth.roc, ggroc_of_curve)
ggroc_of_curve <- function(data, legacy.axes = FALSE, ..., log = "", log.from = NULL) {
  curve <- as_curve(data, "data")
  from <- figure_log_start(list(curve), log, log.from)
  mapping <- rate_mapping(if (is.null(from)) legacy.axes else TRUE)
  curve_plot(line_data(curve, from), scale_of(curve), mapping, list(...), from)
}

#' @rdname ggroc
#' @method ggroc list
#' @aliases ggroc.list
#' @rawNamespace S3method(ggroc, list, ggroc_of_list)
ggroc_of_list <- function(
  data,
  aes = c("colour", "alpha", "linetype", "linewidth", "size", "group"),
  legacy.axes = FALSE,
  ...,
  log = "",
  log.from = NULL
) {
  curves <- as_curve_list(data, "data")
  from <- figure_log_start(curves, log, log.from)
  choices <- c("colour", "color", "alpha", "linetype", "linewidth", "size", "group")
  aes <- if (missing(aes)) "colour" else vapply(aes, choose_one, "", choices, "aes")
  named_line <- function(curve, name) {
    points <- line_data(curve, from)
    if (is.null(points$threshold) && !all(vapply(curves, is_smoothed, NA))) {
      points <- cbind(threshold = NA, points)
    }
    cbind(points, name = factor(name, names(curves)))
  }
  lines <- do.call(rbind, unname(Map(named_line, curves, names(curves))))
  curve_plot(
    lines,
    scale_of(curves[[1L]]),
    rate_mapping(if (is.null(from)) legacy.axes else TRUE, union(aes, "group")),
    list(...),
    from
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

line_data <- function(curve, from) {
  points <- curve_points(curve)
  shown <- shown_curve(points, from)
  line <- subset_points(points, shown$row)[setdiff(
    point_columns,
    if (is_smoothed(curve)) "threshold"
  )]
  is_new <- is.na(shown$row)
  line$specificity[is_new] <- points$scale - shown$x[is_new]
  line$sensitivity <- shown$y
  line <- list2DF(c(line, list(`1-specificity` = shown$x)))
  if (is.null(from)) structure(line, row.names = as.integer(shown$row)) else line
}

# `shown_line()` of a curve, from the lower left corner.
shown_curve <- function(points, from) {
  line <- list(x = rev(points$scale - points$specificity), y = rev(points$sensitivity))
  shown <- shown_line(line, from, points$scale)
  shown$row <- length(line$x) + 1 - shown$row
  shown
}

# `log_start()` for a ggplot of curves.
figure_log_start <- function(curves, log, log.from) {
  from <- log_start(log, log.from, false_positive_rates(curves), scale_of(curves[[1L]]))
  if (!is.null(from)) {
    warn_thinned_on_log(curves)
  }
  from
}

rate_mapping <- function(legacy.axes, by_name = character()) {
  rlang::check_installed("ggplot2")
  x <- if (check_flag(legacy.axes, "legacy.axes")) "1-specificity" else "specificity"
  map_columns(c(x = x, y = "sensitivity", stats::setNames(rep("name", length(by_name)), by_name)))
}

curve_plot <- function(points, scale, mapping, fixed, from) {
  x <- rlang::as_name(mapping$x)
  axis <- if (!is.null(from)) {
    log_scale(from, scale)
  } else if (x == "specificity") {
    ggplot2::scale_x_reverse(limits = c(scale, 0))
  } else {
    ggplot2::scale_x_continuous(limits = c(0, scale))
  }
  ggplot2::ggplot(points) +
    rlang::exec(ggplot2::geom_line, mapping, !!!fixed) +
    axis +
    ggplot2::labs(x = x)
}
