#' Add confidence intervals to a plot
#'
#' Draws the [intervals of points][ci] on the current plot, or on a new one if there is none.
#' Thresholds give crossed bars only. A `ci.coords` with both rates in `ret` is drawn on the curve,
#' and one with a single coordinate against its `x`, such as precision against recall.
#'
#' @param x (ci.se, ci.sp, ci.thresholds or ci.coords) The intervals.
#' @param type (string) Bars, or a shape, which needs 15 points or more to follow the curve well.
#' @param length (number) Half the length of the bars' ends, in plot coordinates.
#' @param col (colour) By default the foreground for bars, and light grey for a shape.
#' @param no.roc (flag) Do not draw the curve again over a shape.
#' @param ... (any) Graphical parameters, and `border`, `density` and `angle` of [polygon()].
#' @return `x`, invisibly.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' plot(curve)
#' plot(ci.se(curve, seq(0, 1, 0.02)), type = "shape")
#' plot(ci.thresholds(curve, thresholds = 0.5))
#' @name plot.ci
#' @export
#' @eval s3_method(plot.rustroc_ci.se, "plot", ours("ci.sp", "ci.coords"))
plot.rustroc_ci.se <- function(
  x,
  type = c("bars", "shape"),
  length = NULL,
  col = NULL,
  no.roc = FALSE,
  ...
) {
  routes <- list(style = graphical_parameters, fill = c("border", "density", "angle"))
  routed <- route_dots(capture_dots(...), routes)
  type <- interval_layer(x, choose_one(type, c("bars", "shape"), "type"))
  draw_interval(x, type, col, painter(routed$style), length, routed$fill)
  if (type == "shape" && !no.roc && !inherits(x, "ci.coords")) {
    graphics::lines(placed_curve(attr(x, "roc")), lwd = 2)
  }
  invisible(x)
}

#' @rdname plot.ci
#' @export
plot.rustroc_ci.thresholds <- function(x, length = NULL, col = NULL, ...) {
  routed <- route_dots(capture_dots(...), list(style = graphical_parameters, ignored = "type"))
  draw_interval(x, "bars", col, painter(routed$style), length)
  invisible(x)
}

# How intervals can be drawn: those of an area not at all, and crosses only as bars.
interval_layer <- function(x, type) {
  if (is.null(x) || inherits(x, "ci.auc") || type == "no") {
    return("no")
  }
  if (inherits(x, "ci.thresholds") || length(interval_bars(x)) > 1L) "bars" else type
}

# Each set of bars: their places `x` on an `axis`, and their `low`, `middle` and `high` points.
interval_bars <- function(x) {
  bars <- function(axis, at, limits) {
    limits <- matrix(limits, ncol = 3L, dimnames = list(NULL, c("low", "middle", "high")))
    c(list(axis = axis, x = as.vector(at)), as.data.frame(limits))
  }
  if (inherits(x, c("ci.se", "ci.sp"))) {
    at <- interval_parts(x)$at
    return(list(bars(names(at), at[[1L]], x)))
  }
  if (length(x) == 1L && is.numeric(attr(x, "x"))) {
    axis <- if (identical(attr(x, "input"), "specificity")) "specificity" else "other"
    # `x` may be on any scale, such as the score's, so the ends follow its spacing.
    tick <- diff(range(attr(x, "x"))) / length(attr(x, "x")) / 5
    return(list(c(bars(axis, attr(x, "x"), x[[1L]]), tick = if (is.finite(tick) && tick > 0) tick)))
  }
  if (is.null(x[["specificity"]]) || is.null(x[["sensitivity"]])) {
    abort(
      "unsupported",
      "To be plotted, 'ret' must be one coordinate, or hold specificity and sensitivity."
    )
  }
  all <- list(
    bars("specificity", x$specificity[, 2L], x$sensitivity),
    bars("sensitivity", x$sensitivity[, 2L], x$specificity)
  )
  varying <- Filter(function(set) any(set$low < set$high), all)
  if (length(varying) > 0L) varying else all
}

draw_interval <- function(x, type, col, draw, tick = NULL, fill = list()) {
  # Only a device that has a plot can measure text in its coordinates.
  if (is.null(try_or_null(graphics::strwidth("")))) {
    draw_interval_frame(x)
  }
  for (set in interval_bars(x)) {
    set[c("x", "low", "high")] <- lapply(set[c("x", "low", "high")], `[`, order(set$x))
    if (type == "shape") {
      draw(graphics::polygon, shape_outline(set), col = col %||% "gainsboro", !!!fill)
    } else {
      ends <- bar_ends(set, tick %||% set$tick %||% (0.01 * scale_of(attr(x, "roc"))))
      draw(graphics::segments, !!!unname(ends), col = col %||% par("fg"))
    }
  }
}

draw_interval_frame <- function(x) {
  set <- interval_bars(x)[[1L]]
  if (!inherits(x, "ci.coords") || length(x) > 1L) {
    return(plot(attr(x, "roc"), ci = FALSE))
  }
  limits <- range(set$low, set$high, finite = TRUE)
  plot(set$x, set$middle, ylim = limits, xlab = attr(x, "input"), ylab = names(x))
}

shape_outline <- function(set) {
  if (length(set$x) < 15L) {
    warn(
      "coarse_shape",
      "A shape through only {length(set$x)} point{?s} cuts the corners of the interval.",
      "Compute the interval at 15 points or more."
    )
  }
  edge <- band_edge(set)
  if (set$axis == "other") fit_to_axis(edge) else place_line(on_axis(set$axis, edge$x, edge$y))
}

# Where the bars and their two ticks begin and end in the current plot.
bar_ends <- function(set, tick) {
  specificities <- switch(set$axis, specificity = "x", sensitivity = c("low", "high"))
  set[specificities] <- lapply(set[specificities], across_plot)
  frame <- if (set$axis != "sensitivity") current_log_frame()
  ends <- function(tick, bar) {
    # On a logarithmic axis, the ticks keep their share of the plot's width.
    share <- diff(par("usr")[1:2]) * tick / frame$scale
    side <- if (is.null(frame)) set$x + tick else set$x * 10^share
    on_axis(set$axis, c(set$x, side, side), c(bar, set$low, set$high))
  }
  c(ends(-tick, set$low), ends(tick, set$high))
}
