# The pieces that plots of curves are made of.

#' @param grid (flag or number) Whether to draw lines, or their spacing.
#' @inheritParams axis_title
#' @noRd
grid_lines <- function(grid, scale) {
  if (isTRUE(grid)) {
    seq(0, 1, 0.1) * scale
  } else if (is.numeric(grid)) {
    seq(0, scale, grid)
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

#' @param points (list) A curve's points.
#' @param type (string) How they will be drawn. Marks at every point are not thinned.
#' @inheritParams visible_points
#' @noRd
curve_line <- function(points, type = "l", span = NULL) {
  line <- list(x = points$specificity, y = points$sensitivity)
  is_line <- type %in% c("l", "s", "S", "n")
  if (is_line) lapply(line, `[`, visible_points(line$x, line$y, span)) else line
}

#' The corners of the rectangle that a curve's area could fill
#' @param curve (roc or smooth.roc) A curve with its area.
#' @noRd
band_outline <- function(curve) {
  spec <- spec_of(curve$auc)
  along <- rep(spec$limits %||% c(scale_of(curve), 0), each = 2L)
  across <- c(0, 1, 1, 0) * scale_of(curve)
  if (identical(spec$axis, "sensitivity")) {
    list(x = across, y = along)
  } else {
    list(x = along, y = across)
  }
}

#' The outline of a curve's area
#' @inheritParams band_outline
#' @inheritParams visible_points
#' @noRd
area_outline <- function(curve, span = NULL) {
  spec <- spec_of(curve$auc)
  line <- curve_line(points_in_band(curve, spec), span = span)
  limits <- spec$limits %||% c(scale_of(curve), 0)
  if (identical(spec$axis, "sensitivity")) {
    list(x = c(line$x, 0, 0), y = c(line$y, rev(limits)))
  } else {
    list(x = c(line$x, limits), y = c(line$y, 0, 0))
  }
}

#' @param curve (roc or smooth.roc) A curve.
#' @param which (any) As `print.thres` of `plot.roc()`.
#' @param name (string) The name under which the user gave it.
#' @param rule (list) From `best_rule()`.
#' @return The points to mark, or `NULL`.
#' @noRd
threshold_points <- function(curve, which, name, rule = best_rule(NULL, c(1, 0.5))) {
  if (is.null(which) || isFALSE(which) || identical(which, "no")) {
    return(NULL)
  }
  if (isTRUE(which)) {
    which <- "best"
  }
  if (is.list(which)) {
    abort(
      "argument",
      "'{name}' is a {if (is.data.frame(which)) 'data frame' else 'list'}, but must be thresholds or
       \"best\".",
      "From the result of coords(), pass its column $threshold."
    )
  }
  if (is_smoothed(curve) && !identical(which, "best")) {
    abort("unsupported", "A smoothed curve has no thresholds: only \"best\" can be marked.")
  }
  find_points(curve, which, "threshold", spec_of(curve$auc), rule, name)[point_columns]
}

#' @param points (list) From `threshold_points()`.
#' @param pattern (string or NULL) The user's format.
#' @inheritParams axis_title
#' @noRd
threshold_labels <- function(points, pattern, scale) {
  usual <- if (scale == 100) "%.1f (%.1f%%, %.1f%%)" else "%.3f (%.3f, %.3f)"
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
  number <- if (scale_of(curve) == 100) "%.1f%%" else "%.3f"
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
