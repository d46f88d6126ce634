# The pieces that plots in base graphics share.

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

roc_titles <- c("False positive rate", "Sensitivity")

#' A function that calls a drawing function with the user's graphical parameters added
#' @param shared (list) Those parameters.
#' @noRd
painter <- function(shared) {
  function(.draw, ...) {
    own <- list(...)
    arguments <- c(own, shared[setdiff(names(shared), names(own))])
    # Each drawing function warns of the parameters that were meant for another.
    suppressWarnings(do.call(.draw, arguments, quote = TRUE))
  }
}

#' @param title (string) An axis title.
#' @param scale (number) What a rate of one is written as: 1 or 100.
#' @noRd
axis_title <- function(title, scale) paste0(title, if (scale == 100) " (%)")

#' @param frame (list) Arguments of `plot()`.
#' @param scale (number) What a rate of one is written as: 1 or 100.
#' @param axes,legacy.axes (flag) As for `plot.roc()`.
#' @param draw (function) From `painter()`.
#' @noRd
draw_frame <- function(frame, scale, axes, legacy.axes, draw) {
  empty <- list(graphics::plot.default, c(0, scale), c(0, scale), type = "n", axes = FALSE)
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
    labels = format(zapsmall(if (legacy.axes) scale - ticks else ticks), trim = TRUE)
  )
  draw(graphics::axis, 2L)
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

# How the plots of one line on a square split their `...`.
simple_plot_routes <- list(
  frame = c("xlim", "ylim", "xlab", "ylab", "asp", frame_arguments),
  graphical = graphical_parameters
)

#' Start a square plot
#' @param titles (character) The two axes' titles.
#' @inheritParams axis_title
#' @param style (list) The user's arguments, split by `simple_plot_routes`.
#' @noRd
draw_square <- function(titles, scale, style) {
  titles <- axis_title(titles, scale)
  frame <- utils::modifyList(
    list(xlab = titles[1L], ylab = titles[2L], asp = 1),
    as.list(style$frame)
  )
  # axis() would take the line's style for its own.
  for_axes <- style$graphical[setdiff(names(style$graphical), c("col", "lty", "lwd"))]
  draw_frame(frame, scale, axes = TRUE, legacy.axes = FALSE, painter(for_axes))
}

#' @param line (list) `x` and `y`.
#' @inheritParams draw_square
#' @noRd
draw_line <- function(line, style) {
  painter(style$graphical)(graphics::lines, line, lwd = style$graphical$lwd %||% 2)
}
