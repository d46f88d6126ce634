# Points on a square, with labels that stay off its lines.

labelled_points <- function(points, figure) {
  ends <- figure$x$limits
  is_log <- figure$x$is_log
  across <- function(x) if (is_log) log(x / ends[1L]) / log(ends[2L] / ends[1L]) else x / ends[2L]
  on_square <- function(rows) complex(real = across(rows$x), imaginary = rows$y / ends[2L])
  lines <- lapply(split(on_square(figure$rows), figure$rows$series), evenly_along)
  named <- points[!is.na(points$label), ]
  places <- label_places(on_square(named), named$label, unlist(lines))
  named$xend <- if (is_log) ends[1L] * (ends[2L] / ends[1L])^Re(places) else Re(places) * ends[2L]
  named$yend <- Im(places) * ends[2L]
  colour <- c(colour = "series")
  text <- c(colour, x = "xend", y = "yend", label = "label")
  leader <- c(colour, xend = "xend", yend = "yend")
  padding <- ggplot2::unit(0.15, "lines")
  mark <- \(kind, columns, rows, ...) new_mark(kind, columns, rows, list(..., show.legend = FALSE))
  list(
    mark("segment", leader, named, linewidth = 0.2),
    mark("point", colour, points, size = 2.2),
    mark("label", text, named, size = note_size, label.padding = padding)
  )
}

evenly_along <- function(line) {
  travelled <- c(0, cumsum(Mod(diff(line))))
  read <- function(values) stats::approx(travelled, values, n = 300L, ties = "ordered")$y
  complex(real = read(Re(line)), imaginary = read(Im(line)))
}

# The middle of each label: the nearest place on the unit square where it covers nothing that is
# `taken`. Points are complex numbers, and sizes those in a figure of a page's single column.
label_places <- function(points, labels, taken) {
  # Below and to the right comes first, as that is away from a curve.
  steps <- c(outer(exp(2i * pi * (0:15 - 2) / 16), seq(0.06, 0.5, 0.02)))
  taken <- c(taken, points)
  for (at in seq_along(points)) {
    half <- c(estimate_width(labels[at]) / 45 + 0.025, 0.045)
    places <- points[at] + steps
    is_under <- function(gap) abs(Re(gap)) < half[1L] & abs(Im(gap)) < half[2L]
    covered <- vapply(places, function(place) sum(is_under(taken - place)), 0)
    is_outside <- abs(Re(places) - 0.5) > 0.54 - half[1L] | abs(Im(places) - 0.5) > 0.54 - half[2L]
    points[at] <- places[order(is_outside, covered)[1L]]
    taken <- c(taken, points[at] + outer(-2:2 * half[1L] / 2.5, -1:1 * half[2L] * 0.5i, `+`))
  }
  points
}
