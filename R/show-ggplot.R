# The pieces that the ggplot2 figures share.

chance_colour <- "grey70"

# The size of text inside a panel, in millimetres: 7 points.
note_size <- 2.5

# Journals ask for text of 7 to 9 points at the printed size.
figure_theme <- function() {
  small <- ggplot2::element_text(size = ggplot2::rel(0.8), hjust = 0)
  theme <- ggplot2::theme_bw(base_size = 9) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      # The last tick's label of a panel must clear the first of the next.
      panel.spacing.x = ggplot2::unit(4, "mm"),
      strip.background = ggplot2::element_rect(fill = "grey95"),
      legend.position = "bottom",
      legend.key.width = ggplot2::unit(9, "mm"),
      legend.key.height = ggplot2::unit(3, "mm"),
      legend.title = ggplot2::element_text(size = ggplot2::rel(0.8)),
      legend.margin = ggplot2::margin(),
      legend.box.spacing = ggplot2::unit(2, "mm"),
      plot.caption = small,
      plot.caption.position = "plot",
      plot.margin = ggplot2::margin(4, 10, 4, 6)
    )
  if (utils::packageVersion("ggplot2") < "3.5.0") {
    return(theme)
  }
  # A legend that is centred on the panels is pushed off the page by long labels on the left.
  theme +
    ggplot2::theme(legend.location = "plot", legend.key.spacing.y = ggplot2::unit(0.8, "mm"))
}

# An aesthetic mapping from column names.
map_columns <- function(columns) ggplot2::aes(!!!lapply(columns, as.name))

# Scales that tell series apart, and one legend for them that fits a page's single column.
series_scales <- function(labels, looks = series_looks(length(labels)), title = NULL) {
  # Each column also holds a key, which is about as wide as five letters are high.
  widest <- max(estimate_width(unlist(strsplit(labels, "\n", fixed = TRUE))), 0)
  columns <- max(1, min(length(labels), (text_room[["whole"]] + 5) %/% (widest + 5)))
  title <- if (!is.null(title)) wrap_text(title)
  guide <- ggplot2::guide_legend(title, ncol = columns, byrow = TRUE, direction = "vertical")
  list(
    ggplot2::scale_colour_manual(values = looks$colour, limits = labels),
    ggplot2::scale_fill_manual(values = looks$colour, limits = labels),
    ggplot2::scale_linetype_manual(values = looks$linetype, limits = labels),
    ggplot2::scale_shape_manual(values = looks$shape, limits = labels),
    ggplot2::guides(colour = guide, linetype = guide, shape = guide, fill = "none")
  )
}

as_series <- function(object) if (is_result_list(object)) object else list(object)

# The legend's entries, under the series' names.
series_labels <- function(object, details = NULL) {
  names <- if (is_result_list(object)) distinct_names(object)
  stats::setNames(make.unique(wrap_entries(names, unname(details))), names)
}

stack_series <- function(parts, labels, panels = NULL) {
  columns <- lapply(do.call(Map, c(list(c), unname(parts))), unname)
  in_order <- function(text) if (!is.null(text)) factor(unname(text), unique(text))
  keys <- compact(list(series = in_order(labels), name = in_order(names(labels)), panel = panels))
  list2DF(c(columns, lapply(keys, rep, lengths(lapply(parts, `[[`, 1L)))))
}

diagonal <- function(scale, from) {
  line <- shown_line(list(x = c(0, scale), y = c(0, scale)), from, scale)
  ggplot2::annotate("line", x = line$x, y = line$y, colour = chance_colour, linewidth = 0.3)
}

square_figure <- function(
  lines,
  labels,
  scale,
  from = NULL,
  bands = NULL,
  titles = roc_titles,
  baseline = diagonal(scale, from),
  panels = NULL,
  legend = NULL
) {
  count <- length(unique(labels))
  lines <- lapply(lines, `[`, c("x", "y"))
  own <- c(x = "x", y = "y", colour = "series")
  ribbon <- if (!is.null(bands)) {
    bands <- lapply(bands, function(band) lapply(band, `[`, band$x >= (from %||% 0) * (1 - 1e-9)))
    mapping <- map_columns(c(x = "x", ymin = "low", ymax = "high", fill = "series"))
    ggplot2::geom_ribbon(mapping, stack_series(bands, labels), alpha = band_alpha(count))
  }
  symbols <- if (needs_symbols(count)) {
    places <- stack_series(symbol_places(lines, scale, !is.null(from)), labels, panels)
    ggplot2::geom_point(map_columns(c(own, shape = "series")), places, size = 1.5)
  }
  titles <- axis_title(titles, scale)
  ggplot2::ggplot(stack_series(lines, labels, panels)) +
    baseline +
    ribbon +
    ggplot2::geom_path(map_columns(c(own, linetype = "series")), linewidth = 0.5, na.rm = TRUE) +
    symbols +
    series_scales(unique(labels), title = legend) +
    (if (!is.null(panels)) wrap_panels("panel", nlevels(droplevels(panels)))) +
    ggplot2::labs(x = titles[1L], y = titles[2L]) +
    figure_theme() +
    square_axes(scale, from) +
    # A user's facets can leave a panel too narrow for every tick's label.
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    if (!can_name_series(count)) {
      ggplot2::guides(colour = "none", linetype = "none")
    }
}

square_axes <- function(scale, from) {
  if (is.null(from)) {
    return(ggplot2::coord_fixed(xlim = c(0, scale), ylim = c(0, scale)))
  }
  list(
    log_scale(from, scale),
    ggplot2::coord_fixed(log10(scale / from) / scale, xlim = c(from, scale), ylim = c(0, scale))
  )
}

log_scale <- function(from, scale) {
  ggplot2::scale_x_log10(breaks = log_ticks(from, scale), labels = log_labels)
}

# Two panels side by side fit a page's single column. Very many need a wider figure anyway.
wrap_panels <- function(column, count, scales = "fixed") {
  ggplot2::facet_wrap(column, ncol = if (count <= 12L) 2L, scales = scales)
}

# Many bands must be paler, or together they hide the lines.
band_alpha <- function(count) min(0.18, 0.5 / count)

# Labels go below and to the right, away from their curve, unless an edge or a mark is in the way.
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
