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

# A function that calls a drawing function with the user's graphical parameters added.
painter <- function(shared) {
  function(.draw, ...) {
    own <- list(...)
    arguments <- c(own, shared[setdiff(names(shared), names(own))])
    # Each drawing function warns of the parameters that were meant for another.
    suppressWarnings(do.call(.draw, arguments, quote = TRUE))
  }
}

axis_title <- function(title, scale) paste0(title, if (scale == 100) " (%)")

draw_frame <- function(frame, scale, axes, legacy.axes, draw, from = NULL) {
  if (!is.null(from)) {
    frame[c("log", "xlim", "asp")] <- list("x", c(from, scale), NA)
  }
  empty <- list(graphics::plot.default, c(0, scale), c(0, scale), type = "n", axes = FALSE)
  do.call(draw, c(empty, frame), quote = TRUE)
  log_frames[[device_name()]] <- if (!is.null(from)) list(usr = par("usr"), scale = scale)
  if (!axes) {
    return()
  }
  if (!isFALSE(frame$frame.plot)) {
    draw(function(..., bty = "o") graphics::box(bty = bty))
  }
  if (is.null(from)) {
    ticks <- graphics::axTicks(1L)
    labels <- format(zapsmall(if (legacy.axes) scale - ticks else ticks), trim = TRUE)
  } else {
    ticks <- log_ticks(from, scale)
    labels <- log_labels(ticks)
  }
  draw(graphics::axis, 1L, at = ticks, labels = labels)
  draw(graphics::axis, 2L)
}

# The last frame with a logarithmic axis of rates on each device. What is added to a plot later
# must know whether its horizontal coordinate is that rate or the specificity.
log_frames <- new.env(parent = emptyenv())

device_name <- function() as.character(grDevices::dev.cur())

# The `scale` and the left `edge` of the current plot if it has such a frame, or else `NULL`.
current_log_frame <- function() {
  frame <- log_frames[[device_name()]]
  if (!is.null(frame) && par("xlog") && identical(frame$usr, par("usr"))) {
    list(scale = frame$scale, edge = 10^frame$usr[1L])
  }
}

# A line or an outline as the current plot must show it.
fit_to_axis <- function(line) {
  frame <- current_log_frame()
  # A rate of 0 goes outside the frame.
  if (is.null(frame)) line else bend_for_log(line, frame$edge / 2)[c("x", "y")]
}

# How the plots of lines on a square split their `...`.
simple_plot_routes <- list(
  frame = c("xlim", "ylim", "xlab", "ylab", "asp", "log.from", frame_arguments),
  graphical = graphical_parameters
)

# `log_start()` for a base plot. With the user's own `xlim`, `log` means what it does in `plot()`.
frame_log_start <- function(frame, rates, scale) {
  is_ours <- identical(frame[["log"]], "x") && is.null(frame[["xlim"]])
  if (!is_ours && !is.null(frame[["log.from"]])) {
    abort("unused_argument", "Argument 'log.from' needs log = \"x\", and no 'xlim'.")
  }
  if (is_ours) log_start("x", frame[["log.from"]], rates, scale)
}

# Start a square plot.
draw_square <- function(titles, scale, style, rates) {
  titles <- axis_title(titles, scale)
  frame <- utils::modifyList(
    list(xlab = titles[1L], ylab = titles[2L], asp = 1),
    as.list(style$frame)
  )
  from <- frame_log_start(frame, rates, scale)
  frame$log.from <- NULL
  # axis() would take the line's style for its own.
  for_axes <- style$graphical[setdiff(names(style$graphical), c("col", "lty", "lwd"))]
  draw_frame(frame, scale, axes = TRUE, legacy.axes = FALSE, painter(for_axes), from)
}

# Draw the line of chance, where the horizontal coordinate is the false positive rate.
draw_diagonal <- function(scale) {
  if (is.null(current_log_frame())) {
    graphics::abline(0, 1, col = "darkgrey", untf = TRUE)
  } else {
    graphics::lines(fit_to_axis(list(x = c(0, scale), y = c(0, scale))), col = "darkgrey")
  }
}

draw_line <- function(line, style) {
  painter(style$graphical)(graphics::lines, fit_to_axis(line), lwd = style$graphical$lwd %||% 2)
}
