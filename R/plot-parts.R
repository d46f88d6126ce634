# The pieces that plots of curves are made of.

frame_arguments <- c("main", "sub", "log", "ann", "frame.plot", "xgap.axis", "ygap.axis")

graphical_parameters <- c(
  "adj",
  "bg",
  "bty",
  "crt",
  "err",
  "family",
  "fg",
  "lab",
  "las",
  "lend",
  "lheight",
  "ljoin",
  "lmitre",
  "lty",
  "lwd",
  "mgp",
  "pch",
  "pty",
  "srt",
  "tck",
  "tcl",
  "xaxp",
  "xaxs",
  "xaxt",
  "xpd",
  "yaxp",
  "yaxs",
  "yaxt",
  outer(c("cex", "col", "font"), c("", ".axis", ".lab", ".main", ".sub"), paste0)
)

#' A function that calls a drawing function with the user's graphical parameters added
#' @param ... (any) The user's dots.
#' @noRd
painter <- function(...) {
  shared <- pick_dots(..., .wanted = graphical_parameters)
  function(.draw, ...) {
    own <- list(...)
    # Each drawing function warns of the parameters that were meant for another.
    suppressWarnings(do.call(
      .draw,
      c(own, shared[setdiff(names(shared), names(own))]),
      quote = TRUE
    ))
  }
}

#' @param title (string) An axis title.
#' @param unit (number) 1 or 100.
#' @noRd
axis_title <- function(title, unit) paste0(title, if (unit == 100) " (%)")

#' @param frame (list) Arguments of `plot()`.
#' @param unit (number) 1 or 100.
#' @param axes,legacy.axes (flag) As for `plot.roc()`.
#' @param draw (function) From `painter()`.
#' @noRd
draw_frame <- function(frame, unit, axes, legacy.axes, draw) {
  empty <- list(graphics::plot.default, c(0, unit), c(0, unit), type = "n", axes = FALSE)
  do.call(draw, c(empty, frame), quote = TRUE)
  if (!axes) {
    return()
  }
  if (!isFALSE(frame$frame.plot)) {
    draw(function(..., bty = "o") graphics::box(bty = bty))
  }
  ticks <- graphics::axTicks(1L)
  draw(
    graphics::axis,
    1L,
    at = ticks,
    labels = format(zapsmall(if (legacy.axes) unit - ticks else ticks), trim = TRUE)
  )
  draw(graphics::axis, 2L)
}

#' @param grid (flag or number) Whether to draw lines, or their spacing.
#' @inheritParams axis_title
#' @noRd
grid_lines <- function(grid, unit) {
  if (isTRUE(grid)) {
    seq(0, 1, 0.1) * unit
  } else if (is.numeric(grid)) {
    seq(0, unit, grid)
  }
}

#' @param places (list) The places of the vertical and the horizontal lines.
#' @param style (list) Arguments of `abline()`, of one or two values each.
#' @inheritParams draw_frame
#' @noRd
draw_grid <- function(places, style, draw) {
  for (side in which(lengths(places) > 0L)) {
    do.call(
      draw,
      c(graphics::abline, places[side], lapply(style, function(x) rep_len(x, 2L)[side]))
    )
  }
}

#' The points of a line that can be seen
#'
#' In each of 2,000 strips across the plot, the first, last, lowest and highest are kept.
#' @param x,y (numeric) The line, with `x` monotone.
#' @param span (two numbers or NULL) The range of `x` in view. By default, the current base plot's.
#' @noRd
visible_points <- function(x, y, span = NULL) {
  strips <- 2000
  if (length(x) <= 4 * strips) {
    return(seq_along(x))
  }
  if (is.null(span)) {
    return(core(rs_visible, if (par("xlog")) log10(x) else x, y, par("usr")[1:2], strips))
  }
  # A ggplot may yet be zoomed or put on a log scale, which magnifies the ends of the line.
  near_end <- round(length(x)^seq(0, 1, length.out = strips / 2))
  visible <- core(rs_visible, x, y, as.numeric(span), strips)
  sort(unique(c(visible, near_end, length(x) + 1 - near_end)))
}

#' @param curve (roc or smooth.roc) A curve.
#' @param type (string) How it will be drawn. Marks at every point are not thinned.
#' @param points (list) Its points.
#' @inheritParams visible_points
#' @noRd
curve_line <- function(curve, type = "l", points = all_points(curve), span = NULL) {
  line <- list(x = points$specificity, y = points$sensitivity)
  is_line <- type %in% c("l", "s", "S", "n")
  if (is_line) lapply(line, `[`, visible_points(line$x, line$y, span)) else line
}

#' The corners of the rectangle that a curve's area could fill
#' @param curve (roc or smooth.roc) A curve with its area.
#' @noRd
band_outline <- function(curve) {
  spec <- spec_of(curve$auc)
  along <- rep(spec$limits %||% c(unit_of(curve), 0), each = 2L)
  across <- c(0, 1, 1, 0) * unit_of(curve)
  if (identical(spec$axis, "sensitivity")) {
    list(x = across, y = along)
  } else {
    list(x = along, y = across)
  }
}

#' The outline of a curve's area
#' @inheritParams band_outline
#' @param ... (any) Passed to `curve_line()`.
#' @noRd
area_outline <- function(curve, ...) {
  spec <- spec_of(curve$auc)
  line <- curve_line(curve, points = points_in_band(curve, spec), ...)
  limits <- spec$limits %||% c(unit_of(curve), 0)
  if (identical(spec$axis, "sensitivity")) {
    list(x = c(line$x, 0, 0), y = c(line$y, rev(limits)))
  } else {
    list(x = c(line$x, limits), y = c(line$y, 0, 0))
  }
}

#' @param curve (roc or smooth.roc) A curve.
#' @param which,best.method,best.weights (any) The `print.thres` options of `plot.roc()`.
#' @return The points to mark, or `NULL`.
#' @noRd
threshold_points <- function(curve, which, best.method = NULL, best.weights = c(1, 0.5)) {
  if (is.null(which) || isFALSE(which) || identical(which, "no")) {
    return(NULL)
  }
  if (isTRUE(which)) {
    which <- "best"
  }
  if (is_smoothed(curve) && !identical(which, "best")) {
    abort("unsupported", "A smoothed curve has no thresholds: only \"best\" can be marked.")
  }
  find_points(curve, which, "threshold", spec_of(curve$auc), best_rule(best.method, best.weights))
}

#' @param points (list) From `threshold_points()`.
#' @param pattern (string or NULL) The user's format.
#' @inheritParams axis_title
#' @noRd
threshold_labels <- function(points, pattern, unit) {
  usual <- if (unit == 100) "%.1f (%.1f%%, %.1f%%)" else "%.3f (%.3f, %.3f)"
  fill_pattern(pattern %||% usual, points)
}

#' @param pattern (string) A format, which need not use all the values.
#' @param values (list) Its values.
#' @noRd
fill_pattern <- function(pattern, values) {
  suppressWarnings(do.call(sprintf, c(list(pattern), unname(values))))
}

#' @inheritParams band_outline
#' @param interval (ci or NULL) The interval to show, if it is the area's.
#' @param pattern (string or NULL) The user's format.
#' @noRd
area_label <- function(curve, interval, pattern) {
  is_own <- is_own_interval(interval, curve)
  number <- if (unit_of(curve) == 100) "%.1f%%" else "%.3f"
  pattern <- pattern %||%
    paste0(
      if (has_partial_area(curve)) "Partial ",
      "AUC: ",
      number,
      if (is_own) paste0(" (", number, "\u2013", number, ")")
    )
  fill_pattern(pattern, as.list(c(as.numeric(curve$auc), if (is_own) interval[c(1L, 3L)])))
}

#' @inheritParams area_label
#' @noRd
is_own_interval <- function(interval, curve) {
  inherits(interval, "ci.auc") && identical(spec_of(attr(interval, "auc")), spec_of(curve$auc))
}

#' Draw one line on a square frame
#' @param .line (list) `x` and `y`. It is evaluated once the frame is there.
#' @param .titles (character) The two axes' titles.
#' @param .unit (number) 1 or 100.
#' @param .add (flag) Whether to draw on the current plot.
#' @param ... (any) The user's graphical parameters.
#' @param .under (function) Draws what lies under the line of a new plot.
#' @noRd
draw_simple <- function(.line, .titles, .unit, .add, ..., .under) {
  for_frame <- c("xlim", "ylim", "xlab", "ylab", "asp", frame_arguments)
  check_dots(..., .used = c(for_frame, graphical_parameters), .report = abort, .depth = 2L)
  if (!check_flag(.add, "add")) {
    titles <- axis_title(.titles, .unit)
    frame <- utils::modifyList(
      list(xlab = titles[1L], ylab = titles[2L], asp = 1),
      pick_dots(..., .wanted = for_frame)
    )
    # axis() would take the line's style for its own.
    style <- pick_dots(..., .wanted = graphical_parameters)
    style[c("col", "lty", "lwd")] <- NULL
    draw_frame(frame, .unit, axes = TRUE, legacy.axes = FALSE, do.call(painter, style))
    .under()
  }
  painter(...)(graphics::lines, .line, lwd = pick_dots(..., .wanted = "lwd")$lwd %||% 2)
}
