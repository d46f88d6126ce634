# Several lines on one square in base graphics, with a legend that fits the figure.

# Draw several lines and their legend. `draw_one`: takes a line's number, colour and line type, and
# draws it, with the frame if it is the first. It returns the line in the plot's coordinates.
draw_series <- function(entries, draw_one, style, scale, corner = "bottomright") {
  count <- length(entries$names)
  usual <- series_looks(count)
  looks <- list(
    col = style[["col"]] %||% usual$colour,
    lty = style[["lty"]] %||% usual$linetype,
    lwd = style[["lwd"]] %||% if (needs_symbols(count)) 1.5 else 2,
    pch = if (needs_symbols(count) && is.null(style[["lty"]])) usual$shape else NA
  )
  looks <- lapply(looks, rep_len, count)
  is_added <- isTRUE(style[["add"]])
  has_legend <- !isFALSE(style[["legend"]]) && can_name_series(count)
  if (!is_added) {
    old <- par(mar = style[["mar"]] %||% (c(4, 4, 2, 2) + 0.1), mgp = c(2.5, 1, 0), pty = "s")
    on.exit(par(old))
  }
  # On a logarithmic axis, the curves may pass through any corner.
  may_be_inside <- !identical(style[["log"]], "x")
  layout <- if (has_legend) legend_layout(entries, is_added, may_be_inside)
  if (!is.null(layout$margins)) {
    par(mai = par("mai") + layout$margins)
  }
  # Round ends would close the gaps between dashes.
  ends <- par(lend = "butt")
  on.exit(par(ends), add = TRUE)
  lines <- lapply(seq_len(count), function(at) draw_one(at, lapply(looks[1:3], `[`, at)))
  edge <- if (par("xlog")) 10^min(par("usr")[1:2])
  places <- if (!anyNA(looks$pch)) symbol_places(lines, scale, edge)
  for (at in seq_along(places)) {
    graphics::points(places[[at]], pch = looks$pch[at], col = looks$col[at], cex = 0.8)
  }
  if (has_legend) {
    draw_legend(layout, looks, corner)
  }
}

# The length of a legend's line, in characters, and the distance between its rows.
key_length <- 3
legend_leading <- 0.95

# The legend's `rows` of text, their `cex` and `columns`, and its `size` in inches across and up.
size_legend <- function(cex, entries, room, may_spread = FALSE) {
  character <- par("cin") * par("cex") * cex
  width_of <- function(text) graphics::strwidth(text, "inches", cex = cex)
  # legend() puts gaps beside the line.
  key <- (key_length + 2.5) * character[1L]
  text <- wrap_entries(entries$names, entries$details, max(room - key, key), width_of)
  rows <- stringi::stri_split_fixed(text, "\n")
  width <- max(width_of(unlist(rows))) + key
  count <- sum(lengths(rows))
  columns <- if (may_spread && count == length(rows)) min(max(room %/% width, 1), count) else 1
  height <- ceiling(count / columns)
  size <- c(columns * width, (height * legend_leading + 1) * character[2L])
  list(rows = rows, cex = cex, columns = ceiling(count / height), size = size)
}

# The largest legend that fits: inside the square, or else beside it or below it. Returns as
# `size_legend()`, and for a legend outside the square the `margins` to add for it.
legend_layout <- function(entries, is_added, may_be_inside) {
  shrinking <- 0.8 * 0.95^(0:40)
  within <- function(room, may_spread = FALSE) {
    for (cex in shrinking) {
      layout <- size_legend(cex, entries, room[1L], may_spread)
      if (all(layout$size <= room)) return(layout)
    }
  }
  if (is_added) {
    return(within(par("pin")) %||% size_legend(min(shrinking), entries, par("pin")[1L]))
  }
  figure <- par("fin")
  free <- figure - par("mai")[2:1] - par("mai")[4:3]
  unwrapped <- if (may_be_inside) lapply(c(1, 0.9, 0.8, 0.7), size_legend, entries, Inf)
  under_diagonal <- Find(function(layout) sum(layout$size) <= min(free), unwrapped)
  if (!is.null(under_diagonal)) {
    return(under_diagonal)
  }
  # The legend takes what the square leaves over, or else up to about half of the square's room.
  spare <- pmax(free - rev(free), 0.45 * free)
  beside <- within(c(spare[1L] + par("mai")[4L], figure[2L]))
  below <- within(c(0.98 * figure[1L], spare[2L]), may_spread = TRUE)
  if (free[1L] > 1.25 * free[2L] && isTRUE(beside$cex >= (below$cex %||% 0))) {
    return(c(beside, list(margins = c(0, 0, 0, max(beside$size[1L] - par("mai")[4L], 0)))))
  }
  below <- below %||% size_legend(min(shrinking), entries, figure[1L])
  c(below, list(margins = c(min(below$size[2L], spare[2L]), 0, 0, 0)))
}

# The square is centred in its room, so a legend outside it is placed from the square's own edges.
outside_place <- function(layout) {
  at <- \(x, y) list(x = graphics::grconvertX(x, "nfc"), y = graphics::grconvertY(y, "nfc"))
  share <- layout$size / par("fin")
  edges <- par("plt")
  if (layout$margins[1L] > 0) {
    gap <- (par("mai")[1L] - layout$margins[1L]) / par("fin")[2L]
    return(c(at(0.5, max(edges[3L] - gap, share[2L])), xjust = 0.5))
  }
  middle <- min(max(mean(edges[3:4]), share[2L] / 2), 1 - share[2L] / 2)
  c(at(min(edges[2L], 1 - share[1L]), middle), yjust = 0.5)
}

draw_legend <- function(layout, looks, corner) {
  # Each line of text is a row of the legend, and only the first of an entry has a key.
  is_first <- sequence(lengths(layout$rows)) == 1L
  keys <- lapply(looks, rep, lengths(layout$rows))
  keys$col <- replace(grDevices::adjustcolor(keys$col), !is_first, "transparent")
  place <- if (is.null(layout$margins)) list(x = corner) else outside_place(layout)
  fixed <- list(bty = "n", seg.len = key_length, y.intersp = legend_leading, pt.lwd = 1, xpd = NA)
  text <- list(legend = unlist(layout$rows), cex = layout$cex, ncol = layout$columns)
  do.call(graphics::legend, c(place, text, keys, fixed))
  # Drawing outside the square reset the clipping, which lines that are added later need.
  edges <- ifelse(rep(c(par("xlog"), par("ylog")), each = 2L), 10^par("usr"), par("usr"))
  do.call(graphics::clip, as.list(edges))
}
