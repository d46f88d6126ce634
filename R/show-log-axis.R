# A logarithmic axis for a rate, and the points of a long line that can be seen.

# Where a logarithmic horizontal axis starts, or `NULL` for a plain one.
log_start <- function(log, log.from, rates, scale) {
  if (!rlang::is_string(log, c("", "x"))) {
    abort("argument", "'log' must be \"x\" for a logarithmic horizontal axis, or else \"\".")
  }
  if (log == "") {
    if (!is.null(log.from)) {
      report_unused("log.from", NULL, list(`log = "x"` = "log.from"), abort)
    }
    return(NULL)
  }
  if (!is.null(log.from)) {
    return(check_number(log.from, "log.from", 0, scale, open = TRUE))
  }
  lowest <- vapply(rates, function(rate) min(rate[which(rate > 0)], scale / 10), 0)
  max(min(lowest), scale * 1e-6)
}

log_ticks <- function(from, scale) {
  decades <- log10(scale / from)
  powers <- scale / 10^seq(0, ceiling(decades), by = ceiling(decades / 4.5))
  ticks <- sort(if (decades < 2) outer(c(1, 0.5, 0.2), powers) else powers)
  if (decades < 0.5) {
    ticks <- pretty(c(from, scale))
  }
  ticks[ticks >= from * (1 - 1e-6)]
}

log_labels <- function(ticks) formatC(ticks, digits = 3L, width = 1L, format = "fg")

# The points of a line that can be seen. In each of 2,000 strips across the plot, the first, last,
# lowest and highest are kept. `span`: the range of `x` in a ggplot. By default, that of the current
# base plot.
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

# The points of a line that can be seen on a logarithmic axis.
visible_on_log <- function(x, y, from, scale) {
  sort(core(rs_visible, log10(pmax(x, 0)), y, log10(c(from, scale)), 2000))
}

# A line or an outline as a logarithmic axis must show it. Tied scores give a sloping segment, which
# is straight in the rates and so bent on this axis. It is cut into short pieces. What lies to the
# left of `from` is moved there. Returns `x` and `y`, and as `row` the number of each point in
# `line`, or `NA` for a new one.
bend_for_log <- function(line, from) {
  x <- pmax(line$x, from)
  ratio <- c(x[-1L] / x[-length(x)], 1)
  slope <- c(diff(line$y) / diff(line$x), 0)
  is_bent <- is.finite(slope) & slope != 0 & ratio != 1
  pieces <- ifelse(is_bent, ceiling(100 * abs(log10(ratio))), 0)
  # A segment that crosses the start of the axis needs a point there as well.
  is_cut <- pieces > 0 & pmin(line$x, c(line$x[-1L], Inf)) < from
  added <- ifelse(is_cut, pieces + 1, pmax(pieces - 1, 0))
  segment <- rep(seq_along(x), added)
  new_x <- x[segment] * ratio[segment]^((sequence(added) - is_cut[segment]) / pieces[segment])
  new_y <- line$y[segment] + slope[segment] * (new_x - line$x[segment])
  sorted <- order(c(seq_along(x), segment))
  list(
    x = c(x, new_x)[sorted],
    y = c(line$y, new_y)[sorted],
    row = c(seq_along(x), rep(NA, length(segment)))[sorted]
  )
}

# The part of a line that a ggplot shows. Returns as `bend_for_log()`.
shown_line <- function(line, from, scale) {
  if (is.null(from)) {
    rows <- visible_points(line$x, line$y, c(0, scale))
    return(list(x = line$x[rows], y = line$y[rows], row = rows))
  }
  rows <- visible_on_log(line$x, line$y, from, scale)
  bent <- bend_for_log(lapply(line, `[`, rows), from)
  bent$row <- rows[bent$row]
  # Of the points that were moved to the start, only the last is on the line.
  is_moved <- line$x[bent$row] < from & !is.na(bent$row)
  first <- max(which(is_moved), 0L)
  first <- first + (first == 0L || isTRUE(bent$x[first + 1L] == from))
  bent$row[is_moved] <- NA
  lapply(bent, function(column) column[seq(first, length(column))])
}
