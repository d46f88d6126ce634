# The pieces that plots of curves are made of.

grid_lines <- function(grid, scale) {
  if (isTRUE(grid)) {
    seq(0, 1, 0.1) * scale
  } else if (is.numeric(grid)) {
    seq(0, scale, grid)
  }
}

draw_grid <- function(places, style, draw) {
  for (side in which(lengths(places) > 0L)) {
    do.call(
      draw,
      c(graphics::abline, places[side], lapply(style, function(x) rep_len(x, 2L)[side]))
    )
  }
}

curve_line <- function(points, type = "l", span = NULL) {
  line <- list(x = points$specificity, y = points$sensitivity)
  is_line <- type %in% c("l", "s", "S", "n")
  across <- if (is.null(span)) across_plot(line$x) else line$x
  if (is_line) lapply(line, `[`, visible_points(across, line$y, span)) else line
}

# Where specificities lie across the current plot.
across_plot <- function(specificity) {
  frame <- current_log_frame()
  if (is.null(frame)) specificity else pmax(frame$scale - specificity, frame$edge / 2)
}

# A line or an outline in the coordinates of the current plot.
place_line <- function(line, type = "l") {
  frame <- current_log_frame()
  if (is.null(frame) || type != "l") {
    return(list(x = across_plot(line$x), y = line$y))
  }
  fit_to_axis(list(x = frame$scale - line$x, y = line$y))
}

false_positive_rates <- function(curves) {
  lapply(curves, function(curve) scale_of(curve) - .subset2(curve, "specificities"))
}

warn_thinned_on_log <- function(curves) {
  if (any(vapply(curves, function(curve) isTRUE(.subset2(curve, "collected")$thinned), NA))) {
    warn(
      "thinned",
      "A curve that was built with 'thin' has few points at low false positive rates, and a
       logarithmic axis magnifies the gaps between them.",
      "Build it with a larger 'thin', or without."
    )
  }
}

# Leave out the marks that lie to the left of a logarithmic axis.
marks_in_view <- function(marks, from, scale) {
  hidden <- which(scale - marks$specificity < from * (1 - 1e-9))
  if (length(hidden) == 0L) {
    return(marks)
  }
  warn(
    "hidden_mark",
    "{length(hidden)} threshold{?s} {?is/are} not marked, as the false positive rate there is below
     the start of the axis.",
    "Lower 'log.from'. A rate of 0 can be shown only without log = \"x\"."
  )
  if (length(hidden) < length(marks$specificity)) lapply(marks, `[`, -hidden)
}

# The corners of the rectangle that a curve's area could fill.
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

# The outline of a curve's area.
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

# Returns the points to mark, or `NULL`.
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

threshold_labels <- function(points, pattern, scale) {
  usual <- if (scale == 100) "%.1f (%.1f%%, %.1f%%)" else "%.3f (%.3f, %.3f)"
  fill_pattern(pattern %||% usual, points)
}

fill_pattern <- function(pattern, values) {
  suppressWarnings(do.call(sprintf, c(list(pattern), unname(values))))
}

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

is_own_interval <- function(interval, curve) {
  inherits(interval, "ci.auc") && identical(spec_of(attr(interval, "auc")), spec_of(curve$auc))
}

# Whether any label, written to the right of its place, would leave the current plot.
runs_off_right <- function(x, labels) {
  ends <- graphics::grconvertX(x, to = "inches") + 1.05 * graphics::strwidth(labels, "inches")
  any(ends > graphics::grconvertX(1, "npc", "inches"))
}
