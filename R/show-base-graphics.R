# The pieces that plots in base graphics share.

frame_arguments <- c("main", "sub", "log", "ann", "frame.plot", "xgap.axis", "ygap.axis")

graphical_parameters <- c(
  c("lty", "lwd", "lend", "ljoin", "lmitre", "pch", "bg", "fg", "xpd", "err"), # lines and points
  c("adj", "crt", "srt", "family", "lheight"), # text
  c("bty", "pty", "lab", "las", "mgp", "tck", "tcl"), # axes
  outer(c("xax", "yax"), c("p", "s", "t"), paste0),
  outer(c("cex", "col", "font"), c("", ".axis", ".lab", ".main", ".sub"), paste0)
)

figure_titles <- c("main", "sub", "xlab", "ylab")
figure_style <- c(figure_titles, "xlim", "ylim", "asp", "ann", "legend", graphical_parameters)

# A function that calls a drawing function with the user's graphical parameters added.
painter <- function(shared) {
  function(.draw, ...) {
    own <- rlang::list2(...)
    arguments <- c(own, shared[!names(shared) %in% names(own)])
    # Each drawing function warns of the parameters that were meant for another.
    suppressWarnings(do.call(.draw, arguments, quote = TRUE))
  }
}

at_inches <- function(place) {
  share <- place / par("fin")
  list(x = graphics::grconvertX(share[1L], "nfc"), y = graphics::grconvertY(share[2L], "nfc"))
}

clamp <- function(x, limits) pmin(pmax(x, limits[1L]), limits[2L])

axis_title <- function(title, scale) paste0(title, if (scale == 100) " (%)")

draw_frame <- function(frame, scale, axes, legacy.axes, draw, from = NULL) {
  if (!is.null(from)) {
    frame[c("log", "xlim", "asp")] <- list("x", c(from, scale), NA)
  }
  usual <- list(xlim = c(0, scale), ylim = c(0, scale), log = "", asp = NA, ann = par("ann"))
  frame <- c(compact(frame), usual)
  # plot.default() takes as long as all else that a small curve needs.
  graphics::plot.new()
  # The parameters after `...` are the curve's, and do not style the frame.
  draw(function(..., col, bg, pch, cex, lty, lwd) {
    graphics::plot.window(frame$xlim, frame$ylim, frame$log, frame$asp, ...)
    if (frame$ann) {
      graphics::title(frame$main, frame$sub, frame$xlab, frame$ylab, ...)
    }
  })
  note_frame(from, scale)
  if (frame$frame.plot %||% axes) {
    draw(function(..., bty = "o") graphics::box(bty = bty))
  }
  if (!axes) {
    return()
  }
  if (!is.null(from)) {
    ticks <- log_ticks(from, scale)
    draw(graphics::axis, 1L, at = ticks, labels = log_labels(ticks))
  } else if (legacy.axes) {
    ticks <- graphics::axTicks(1L)
    draw(graphics::axis, 1L, at = ticks, labels = format(zapsmall(scale - ticks), trim = TRUE))
  } else {
    draw(graphics::axis, 1L)
  }
  draw(graphics::axis, 2L)
}

# The last frame with a logarithmic axis of rates on each device. What is added to a plot later
# must know whether its horizontal coordinate is that rate or the specificity.
log_frames <- new.env(parent = emptyenv())

note_frame <- function(from, scale) {
  log_frames[[device_name()]] <- if (!is.null(from)) list(usr = par("usr"), scale = scale)
}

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

# `log_start()` for a base plot. With the user's own `xlim`, `log` means what it does in `plot()`.
frame_log_start <- function(frame, traces) {
  if (identical(frame[["log"]], "x") && is.null(frame[["xlim"]])) {
    log_start("x", frame[["log.from"]], traces)
  } else if (!is.null(frame[["log.from"]])) {
    abort("unused_argument", "Argument 'log.from' needs log = \"x\", and no 'xlim'.")
  }
}
