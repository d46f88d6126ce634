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
    draw(graphics::abline, !!!places[side], !!!lapply(style, function(x) rep_len(x, 2L)[side]))
  }
}

curve_trace <- function(curve, points = curve_points(curve)) {
  x <- rev(points$scale - points$specificity)
  more <- list(is_thinned = is_thinned(curve))
  more$time <- .subset2(empirical(curve), "horizon")$times
  new_trace(x, rev(points$sensitivity), points$scale, more = more)
}

# The points that can be seen, with specificity as `x`. `span` is as for `visible_points()`.
curve_line <- function(points, type = "l", span = NULL) {
  is_dense <- length(points$specificity) > 4 * strips && type %in% c("l", "s", "S", "n")
  if (is_dense && is.null(span)) {
    points <- core(rs_points_beside, points, strip_edges())
  }
  line <- list(x = points$specificity, y = points$sensitivity)
  if (is_dense && !is.null(span)) lapply(line, `[`, visible_points(line, span)) else line
}

# The specificities between the strips of the current plot.
strip_edges <- function() {
  across <- graphics::grconvertX(0:strips / strips, "npc")
  frame <- current_log_frame()
  if (is.null(frame)) across else frame$scale - across
}

placed_curve <- function(curve, type = "l") place_line(curve_line(curve_points(curve), type), type)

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

# Coordinates that are given `along` an axis and `across` it.
on_axis <- function(axis, along, across) {
  if (identical(axis, "sensitivity")) list(x = across, y = along) else list(x = along, y = across)
}

# The corners of the rectangle that a curve's area could fill.
band_outline <- function(curve) {
  spec <- spec_of(curve$auc)
  scale <- scale_of(curve)
  on_axis(spec$axis, rep(band_limits(spec, scale), each = 2L), c(0, 1, 1, 0) * scale)
}

area_outline <- function(curve, span = NULL) {
  spec <- spec_of(curve$auc)
  limits <- band_limits(spec, scale_of(curve))
  feet <- if (identical(spec$axis, "sensitivity")) rev(limits) else limits
  Map(c, curve_line(points_in_band(curve, spec), span = span), on_axis(spec$axis, feet, c(0, 0)))
}

# The points to mark, or `NULL`. Those below the rate `from`, where the axis starts, are left out.
threshold_points <- function(curve, which, name, from, rule = best_rule(NULL, c(1, 0.5))) {
  if (is.null(which) || isFALSE(which) || identical(which, "no")) {
    return(NULL)
  }
  which <- if (isTRUE(which)) "best" else which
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
  marks <- find_points(curve, which, "threshold", spec_of(curve$auc), rule, name)[point_columns]
  hidden <- which(!is_on_axis(scale_of(curve) - marks$specificity, from))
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
  limits <- if (is_own) paste0(" (", number, range_dash(), number, ")")
  usual <- paste0(if (has_partial_area(curve)) "Partial ", "AUC: ", number, limits)
  fill_pattern(pattern %||% usual, c(as.numeric(curve$auc), if (is_own) interval[c(1L, 3L)]))
}

# Before R 4.4, pdf() and postscript() draw an en dash as three dots. One of them may yet be opened.
range_dash <- function() {
  devices <- c("pdf", "postscript", "null device")
  if (getRversion() < "4.4.0" && names(grDevices::dev.cur()) %in% devices) "-" else "\u2013"
}

is_own_interval <- function(interval, curve) {
  inherits(interval, "ci.auc") && identical(spec_of(attr(interval, "auc")), spec_of(curve$auc))
}

# Whether any label, written to the right of its place, would leave the current plot.
runs_off_right <- function(x, labels) {
  ends <- graphics::grconvertX(x, to = "inches") + 1.05 * graphics::strwidth(labels, "inches")
  any(ends > graphics::grconvertX(1, "npc", "inches"))
}
