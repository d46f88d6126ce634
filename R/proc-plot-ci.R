#' Add confidence intervals to a plot
#'
#' Draws the result of [ci.se()], [ci.sp()], [ci.thresholds()] or [ci.coords()] on the current plot,
#' as bars, or as a shape over the range where they were computed. Thresholds give crossed bars
#' only. A `ci.coords` with one coordinate in `ret` is drawn against its `x`, for instance on a plot
#' of precision against recall; one with both rates is drawn on the curve.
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
#' @method plot rustroc_ci.se
#' @aliases plot.rustroc_ci.se
#' @rawNamespace S3method(plot, rustroc_ci.se, plot_interval)
#' @rawNamespace S3method(plot, rustroc_ci.sp, plot_interval)
#' @rawNamespace S3method(plot, rustroc_ci.coords, plot_interval)
plot_interval <- function(
  x,
  type = c("bars", "shape"),
  length = NULL,
  col = NULL,
  no.roc = FALSE,
  ...
) {
  routes <- list(style = graphical_parameters, fill = c("border", "density", "angle"))
  routed <- route_dots(rlang::enquos(...), routes)
  type <- interval_layer(x, choose_one(type, c("bars", "shape"), "type"))
  draw_interval(x, type, col, painter(routed$style), length, routed$fill)
  if (type == "shape" && !no.roc && !inherits(x, "ci.coords")) {
    graphics::lines(place_line(curve_line(curve_points(attr(x, "roc")))), lwd = 2)
  }
  invisible(x)
}

#' @rdname plot.ci
#' @method plot rustroc_ci.thresholds
#' @aliases plot.rustroc_ci.thresholds
#' @rawNamespace S3method(plot, rustroc_ci.thresholds, plot_crosses)
plot_crosses <- function(x, length = NULL, col = NULL, ...) {
  routed <- route_dots(rlang::enquos(...), list(style = graphical_parameters, ignored = "type"))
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

# Each set of bars: their places `at`, their `limits`, whether they stand `upright`, and whether
# their horizontal coordinate `is_specificity`.
interval_bars <- function(x) {
  bars <- function(at, limits, upright) {
    list(at = at, limits = matrix(limits, ncol = 3L), upright = upright, is_specificity = TRUE)
  }
  if (inherits(x, "ci.se")) {
    return(list(bars(attr(x, "specificities"), x, TRUE)))
  }
  if (inherits(x, "ci.sp")) {
    return(list(bars(attr(x, "sensitivities"), x, FALSE)))
  }
  if (length(x) == 1L && is.numeric(attr(x, "x"))) {
    # `x` may be on any scale, such as the score's, so the ends follow its spacing.
    set <- bars(attr(x, "x"), x[[1L]], TRUE)
    set$is_specificity <- identical(attr(x, "input"), "specificity")
    width <- diff(range(set$at))
    set$tick <- if (is.finite(width) && width > 0) width / length(set$at) / 5
    return(list(set))
  }
  if (is.null(x[["specificity"]]) || is.null(x[["sensitivity"]])) {
    abort(
      "unsupported",
      "To be plotted, 'ret' must be one coordinate, or hold specificity and sensitivity."
    )
  }
  all <- list(
    bars(x$specificity[, 2L], x$sensitivity, TRUE),
    bars(x$sensitivity[, 2L], x$specificity, FALSE)
  )
  varying <- Filter(function(set) any(set$limits[, 1L] < set$limits[, 3L]), all)
  if (length(varying) > 0L) varying else all
}

draw_interval <- function(x, type, col, draw, tick = NULL, fill = list()) {
  for (set in interval_bars(x)) {
    place <- function(along, across) if (set$upright) list(along, across) else list(across, along)
    rising <- order(set$at)
    at <- as.vector(set$at)[rising]
    low <- set$limits[rising, 1L]
    high <- set$limits[rising, 3L]
    if (type == "shape") {
      if (length(at) < 15L) {
        warn(
          "coarse_shape",
          "A shape through only {length(at)} point{?s} cuts the corners of the interval.",
          "Compute the interval at 15 points or more."
        )
      }
      outline <- place(c(at, rev(at)), c(low, rev(high)))
      outline <- list(x = outline[[1L]], y = outline[[2L]])
      outline <- if (set$is_specificity) place_line(outline) else fit_to_axis(outline)
      do.call(draw, c(graphics::polygon, outline, list(col = col %||% "gainsboro"), fill))
    } else {
      end <- tick %||% set$tick %||% (0.01 * scale_of(attr(x, "roc")))
      across <- if (set$is_specificity) across_plot else identity
      if (set$upright) {
        at <- across(at)
      } else {
        low <- across(low)
        high <- across(high)
      }
      sides <- list(at - end, at + end)
      if (set$upright && !is.null(current_log_frame())) {
        # The ends of the bars keep their share of the plot's width.
        ratio <- 10^(diff(par("usr")[1:2]) * end / current_log_frame()$scale)
        sides <- list(at / ratio, at * ratio)
      }
      from <- place(c(at, sides[[1L]], sides[[1L]]), c(low, low, high))
      to <- place(c(at, sides[[2L]], sides[[2L]]), c(high, low, high))
      do.call(draw, c(graphics::segments, from, to, list(col = col %||% par("fg"))))
    }
  }
}
