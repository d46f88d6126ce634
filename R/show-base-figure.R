# A figure in base graphics. `style` has the user's arguments, of those in `figure_style`.

draw_figure <- function(figure, style) {
  usual <- list(las = 1L, cex.axis = 0.8, cex.main = 1.1, cex.sub = 0.8, font.main = 2L)
  style <- utils::modifyList(usual, as.list(style))
  figure <- restyle(figure, style)
  # axis() would take the lines' style for its own.
  draw <- painter(style[names(style) %in% setdiff(graphical_parameters, c("col", "lty", "lwd"))])
  panels <- if (is.null(figure$panels)) "" else levels(factor(figure$rows[[figure$panels$by]]))
  old <- par(c("cex", "mar", "mgp", "tcl", "lend"))
  on.exit({
    par(old)
    clip_to_plot()
  })
  par(mar = rep(0, 4L), mgp = c(2, 0.4, 0), tcl = -0.25, lend = "butt")
  graphics::plot.new()
  page <- page_layout(figure, panels)
  for (at in seq_along(panels)) {
    par(plt = page$panels[at, ] / rep(par("fin"), each = 2L), new = TRUE)
    graphics::plot.new()
    draw_panel(figure, panels[at], (at - 1L) %% page$columns == 0L, style, draw)
  }
  draw_titles(figure, page, style)
  if (figure$legend$is_shown) {
    draw_legend(page$legend, legend_keys(figure), c(at_inches(page$legend$place), xjust = 0.5))
  }
}

restyle <- function(figure, style) {
  looks <- compact(list(colour = style[["col"]], linetype = style[["lty"]], shape = style[["pch"]]))
  figure$legend$looks[names(looks)] <- lapply(looks, rep_len, length(figure$legend$labels))
  figure$legend$is_shown <- figure$legend$is_shown && check_flag(style$legend %||% TRUE, "legend")
  titles <- list(xlab = figure$x$title, ylab = figure$y$title)
  titles <- c(style[names(style) %in% figure_titles], titles)
  figure$titles <- if (!isFALSE(style[["ann"]])) compact(titles[!duplicated(names(titles))])
  figure$is_square <- isTRUE(figure$is_square) && !anyNA(style[["asp"]])
  figure$x$limits <- style[["xlim"]] %||% figure$x$limits
  figure$y$limits <- style[["ylim"]] %||% figure$y$limits
  c(figure, list(lwd = style[["lwd"]], names = levels(figure$rows[[figure$columns[["y"]]]])))
}

# How many lines of text the figure needs, across and down. Its text shrinks until they fit.
needed_lines <- function(figure, grid, strip) {
  each_mark <- if (is.null(figure$rows$.numbers)) 0.55 else 1.5
  each_row <- max(0.75 * count_lines(figure$names), each_mark * length(figure$legend$labels))
  panel <- max(each_row * length(figure$names), 3) + strip + 2
  down <- grid[2L] * panel + sum(count_lines(figure$caption)) + 5
  c(max(22, 9 * grid[1L]), down / if (figure$legend$is_shown) 0.8 else 1)
}

# The edges of the `panels` and the place of the `legend`, in inches from the lower left corner.
page_layout <- function(figure, panels) {
  size <- par("fin")
  columns <- min(figure$panels$ncol %||% 1, length(panels))
  grid <- c(columns, ceiling(length(panels) / columns))
  strip <- if (length(panels) > 1L) 0.8 * max(count_lines(panels)) + 0.3 else 0
  par(cex = min(par("cex"), size / needed_lines(figure, grid, strip) / par("cin")[2L]))
  line <- par("cin")[2L] * par("cex")
  ticks <- if (isTRUE(figure$y$is_log) && !is.null(figure$y$breaks)) log_labels(figure$y$breaks)
  widths <- graphics::strwidth(figure$names %||% c(ticks, "0.000"), "inches", cex = 0.8)
  names <- max(widths) / line + 0.5
  entries <- list(names = paste0(sprintf("%s: ", figure$legend$title), figure$legend$labels))
  legend <- if (figure$legend$is_shown) fit_legend(entries, size * c(0.98, 0.3), TRUE)
  has <- function(title) !is.null(figure$titles[[title]])
  left <- line * (0.4 + 1.2 * has("ylab"))
  top <- line * (0.5 + 2 * has("main"))
  foot <- line * (1.5 + has("sub") + 0.8 * sum(count_lines(figure$caption))) + sum(legend$size[2L])
  # Only the first column names the rows, but every panel has its own scales.
  gap <- line * c(if (is.null(figure$names)) 2.8 else 1.2, 1.6 + strip)
  room <- size - c(left + (names + 1) * line - gap[1L], top + foot)
  panel <- room / grid - gap
  if (figure$is_square) {
    panel <- rep(min(panel), 2L)
  }
  spare <- (room - (panel + gap) * grid) / 2
  turn <- seq_along(panels) - 1L
  x <- spare[1L] + left + names * line + turn %% columns * (panel + gap)[1L]
  y <- size[2L] - spare[2L] - top - strip * line - turn %/% columns * (panel + gap)[2L]
  legend$place <- c(size[1L] / 2, spare[2L] + foot - line * (1.3 + has("sub")))
  edges <- cbind(x, x + panel[1L], y - panel[2L], y)
  margins <- list(left = spare[1L], bottom = spare[2L], line = line, strip = strip)
  c(list(panels = edges, columns = columns, legend = legend), margins)
}

count_lines <- function(text) stringi::stri_count_fixed(text, "\n") + 1

draw_titles <- function(figure, page, style) {
  across <- mean(range(page$panels[, 1:2]))
  up <- range(page$panels[, 3:4]) + page$line * c(-2, page$strip + 1.2)
  write <- function(text, kind, place, ...) {
    looks <- lapply(c(cex = "cex.", col = "col.", font = "font."), \(x) style[[paste0(x, kind)]])
    draw <- painter(compact(c(looks, family = style[["family"]])))
    if (!is.null(text)) draw(graphics::text, at_inches(place), labels = text, xpd = NA, ...)
  }
  titles <- figure$titles
  write(titles$main, "main", c(across, up[2L]))
  write(titles$xlab, "lab", c(across, up[1L]))
  write(titles$sub, "sub", c(across, up[1L] - page$line))
  write(titles$ylab, "lab", c(page$left + 0.8 * page$line, mean(page$panels[, 3:4])), srt = 90)
  write(figure$caption, "", c(page$left, page$bottom) + 0.3 * page$line, adj = c(0, 0), cex = 0.75)
}

legend_keys <- function(figure) {
  mapped <- unlist(lapply(figure$marks, function(mark) names(mark$columns)))
  looks <- figure$legend$looks
  keys <- list(col = looks$colour, lwd = figure$lwd %||% 1.5)
  keys$lty <- if ("linetype" %in% mapped) looks$linetype else 1
  keys$pch <- if ("shape" %in% mapped) looks$shape else NA
  lapply(keys, rep_len, length(looks$colour))
}

draw_panel <- function(figure, panel, has_names, style, draw) {
  in_panel <- function(rows) {
    is_own <- if (!is.null(figure$panels)) rows[[figure$panels$by]] == panel
    if (length(is_own) > 0L) rows[is_own, , drop = FALSE] else rows
  }
  own <- in_panel(figure$rows)
  in_measure <- function(rows) rows[rows$.measure %in% own$.measure, , drop = FALSE]
  if (!is.null(figure$names) && "y" %in% figure$panels$free) {
    figure$names <- intersect(figure$names, own[[figure$columns[["y"]]]])
  }
  limits <- function(axis) {
    select <- if (axis %in% figure$panels$free) in_measure else identity
    marks <- lapply(figure$marks, mark_values, figure, select)
    places <- lapply(marks, `[`, paste0(axis, c("", "min", "max", "intercept")))
    known <- unlist(places, use.names = FALSE)
    known <- known[is.finite(known)]
    # If no measure has a finite estimate, an axis may have no values at all.
    figure[[axis]]$limits %||% range(known, if (length(known) == 0L) 1)
  }
  is_logged <- function(axis) isTRUE(axis$is_log) || any(own$.measure %in% axis$is_log)
  is_log <- vapply(figure[c("x", "y")], is_logged, NA)
  rows <- if (!is.null(figure$names)) c(0.55, length(figure$names) + 0.5)
  log <- paste(names(which(is_log)), collapse = "")
  draw(graphics::plot.window, limits("x"), rows %||% limits("y"), log, style[["asp"]] %||% NA)
  for (mark in figure$marks) {
    draw_mark(mark$kind, mark_values(mark, figure, in_panel))
  }
  graphics::box(bty = if (isFALSE(style[["frame.plot"]])) "n" else style[["bty"]] %||% "o")
  draw_axis(1L, own[[figure$columns[["x"]]]], figure$x$breaks, is_log[["x"]], draw)
  if (is.null(figure$names)) {
    draw_axis(2L, 0, figure$y$breaks, is_log[["y"]], draw)
  } else if (has_names) {
    at <- seq_along(figure$names)
    graphics::mtext(figure$names, 2L, 0.3, at = at, las = 1L, cex = 0.8 * par("cex"))
  }
  graphics::mtext(panel, 3L, 0.2, cex = 0.8 * par("cex"))
}

draw_axis <- function(side, values, breaks, is_log, draw) {
  at <- breaks %||% if (!is.object(values)) graphics::axTicks(side)
  labels <- if (is_log) log_labels(at) else TRUE
  draw(graphics::Axis, values, at = at, side = side, labels = labels)
}
