# The pieces that the ggplot2 figures share.

# Okabe and Ito's palette, without the yellow, which is hard to see as a line.
series_colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")

figure_theme <- function() {
  ggplot2::theme_bw() + ggplot2::theme(panel.grid.minor = ggplot2::element_blank())
}

#' An aesthetic mapping from column names
#' @param columns (named character) The column of each aesthetic.
#' @noRd
map_columns <- function(columns) ggplot2::aes(!!!lapply(columns, as.name))

#' @param object (any) One result, or a list of them.
#' @noRd
as_series <- function(object) if (is_result_list(object)) object else list(object)

#' @inheritParams as_series
#' @param details (character) What to say of each.
#' @noRd
series_labels <- function(object, details) {
  if (is_result_list(object)) paste0(distinct_names(object), ": ", details) else unname(details)
}

#' @param parts (list) Columns for each series.
#' @param labels (character) The series' labels.
#' @noRd
stack_series <- function(parts, labels) {
  columns <- lapply(do.call(Map, c(list(c), unname(parts))), unname)
  list2DF(c(columns, list(series = rep(factor(labels, labels), lengths(lapply(parts, `[[`, 1L))))))
}

#' @param scale (number) What a rate of one is written as: 1 or 100.
#' @noRd
diagonal <- function(scale) {
  ggplot2::annotate(
    "segment",
    x = 0,
    y = 0,
    xend = scale,
    yend = scale,
    colour = "grey60",
    linetype = "dashed"
  )
}

#' @param lines (list) `x` and `y` of each series.
#' @param bands (list or NULL) `x`, `low` and `high` of each.
#' @param labels (character) Their labels.
#' @param titles (character) The two axes' titles.
#' @param scale (number) What a rate of one is written as: 1 or 100.
#' @param baseline (layer or list) What chance looks like.
#' @noRd
square_figure <- function(lines, bands, labels, titles, scale, baseline) {
  turn <- seq_along(labels) - 1L
  colours <- series_colours[turn %% length(series_colours) + 1L]
  ribbon <- if (!is.null(bands)) {
    mapping <- map_columns(c(x = "x", ymin = "low", ymax = "high", fill = "series"))
    list(
      ggplot2::geom_ribbon(mapping, stack_series(bands, labels), alpha = 0.18, show.legend = FALSE),
      ggplot2::scale_fill_manual(values = colours)
    )
  }
  titles <- axis_title(titles, scale)
  ggplot2::ggplot(stack_series(lines, labels)) +
    baseline +
    ribbon +
    ggplot2::geom_path(
      map_columns(c(x = "x", y = "y", colour = "series", linetype = "series")),
      linewidth = 0.7
    ) +
    ggplot2::scale_colour_manual(NULL, values = colours) +
    ggplot2::scale_linetype_manual(NULL, values = (turn %/% length(series_colours)) %% 6L + 1L) +
    ggplot2::coord_fixed(xlim = c(0, scale), ylim = c(0, scale)) +
    ggplot2::labs(x = titles[1L], y = titles[2L]) +
    figure_theme() +
    ggplot2::theme(legend.position = "bottom", legend.direction = "vertical")
}

#' Labels go below and to the right, away from their curve, unless an edge or a mark is in the way
#' @param x,y (numeric) The marks, on a unit square.
#' @noRd
label_sides <- function(x, y) {
  is_crowded <- vapply(
    seq_along(x),
    function(i) {
      is_right <- x > x[i] | (x == x[i] & seq_along(x) > i)
      any(is_right & x < x[i] + 0.15 & abs(y - y[i]) < 0.07)
    },
    NA
  )
  list(is_left = x > 0.9 | (is_crowded & x > 0.1), is_above = y < 0.03 | (is_crowded & y < 0.97))
}
