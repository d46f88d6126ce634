# Traces on a square in base graphics. `style` has the user's arguments, from `square_routes`.

square_frame <- c("xlim", "ylim", "xlab", "ylab", "asp", frame_arguments)
square_routes <- list(style = c(square_frame, "log.from", graphical_parameters))

plot_trace <- function(trace, style, add) {
  if (!check_flag(add, "add")) {
    draw_square(list(trace), style)
  }
  draw_trace(trace, style)
}

plot_traces <- function(traces, style, corner = "bottomright") {
  draw_one <- function(at, looks) {
    if (at == 1L && !isTRUE(style[["add"]])) {
      draw_square(traces, style)
    }
    draw_trace(traces[[at]], replace(style, names(looks), looks))
  }
  scale <- scale_of_traces(traces)
  draw_series(list(names = names(traces)), draw_one, style, scale, corner)
}

# The frame for all the traces, with the band and the line of chance of the first.
draw_square <- function(traces, style) {
  first <- traces[[1L]]
  titles <- axis_title(first$titles, first$scale)
  usual <- list(xlab = titles[1L], ylab = titles[2L], asp = 1)
  frame <- utils::modifyList(usual, as.list(style[names(style) %in% square_frame]))
  # axis() would take the line's style for its own.
  draw <- painter(style[names(style) %in% setdiff(graphical_parameters, c("col", "lty", "lwd"))])
  from <- frame_log_start(style, traces)
  draw_frame(frame, first$scale, axes = TRUE, legacy.axes = FALSE, draw, from)
  if (!is.null(first$band)) {
    graphics::polygon(fit_to_axis(band_edge(first$band)), col = "gainsboro", border = NA)
  }
  if (!is.null(first$prevalence)) {
    graphics::abline(h = first$prevalence, col = "darkgrey", lty = 2L)
    left <- if (par("xlog")) graphics::grconvertX(0.04, "npc") else 0
    adj <- c(0, prevalence_side(first$prevalence / first$scale))
    graphics::text(left, first$prevalence, "Prevalence", adj = adj, col = "grey40", cex = 0.8)
  } else if (is.null(from)) {
    graphics::abline(0, 1, col = "darkgrey", untf = TRUE)
  } else {
    graphics::lines(fit_to_axis(diagonal_trace(first$scale)), col = "darkgrey")
  }
}

band_edge <- function(band) list(x = c(band$x, rev(band$x)), y = c(band$low, rev(band$high)))

# Returns the line in the plot's coordinates.
draw_trace <- function(trace, style) {
  line <- fit_to_axis(trace_corners(trace, visible_points(trace))[c("x", "y")])
  draw <- painter(style[names(style) %in% graphical_parameters])
  draw(graphics::lines, line, lwd = style[["lwd"]] %||% 2)
  line
}
