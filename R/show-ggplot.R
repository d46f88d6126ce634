# The pieces that the ggplot2 figures share.

chance_colour <- "grey70"

# The size of text inside a panel, in millimetres: 7 points.
note_size <- 2.5

# Journals ask for text of 7 to 9 points at the printed size.
figure_theme <- function() {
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
      plot.caption = ggplot2::element_text(size = ggplot2::rel(0.8), hjust = 0),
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
series_scales <- function(labels, looks = NULL, title = NULL, has_legend = TRUE) {
  looks <- looks %||% series_looks(length(labels))
  # Each column also holds a key, which is about as wide as five letters are high.
  widest <- max(estimate_width(unlist(strsplit(labels, "\n", fixed = TRUE))), 0)
  columns <- max(1, min(length(labels), (text_room[["whole"]] + 5) %/% (widest + 5)))
  title <- if (!is.null(title)) wrap_text(title)
  legend <- ggplot2::guide_legend(title, ncol = columns, byrow = TRUE, direction = "vertical")
  guide <- if (has_legend) legend else "none"
  list(
    ggplot2::scale_colour_manual(values = looks$colour, limits = labels),
    ggplot2::scale_fill_manual(values = looks$colour, limits = labels),
    ggplot2::scale_linetype_manual(values = looks$linetype, limits = labels),
    ggplot2::scale_shape_manual(values = looks$shape, limits = labels),
    ggplot2::guides(colour = guide, linetype = guide, shape = guide, fill = "none")
  )
}

# A panel can be too narrow for every tick's label.
sparse_axis <- function() ggplot2::guide_axis(check.overlap = TRUE)

# Two panels side by side fit a page's single column. Very many need a wider figure anyway.
wrap_panels <- function(rows, column, scales = "fixed", ncol = NULL) {
  count <- length(unique(rows[[column]]))
  ncol <- ncol %||% if (count <= 12L) 2L
  if (count > 1L) ggplot2::facet_wrap(column, ncol = ncol, scales = scales)
}

# The bands of `count` series. Many must be paler, or together they hide the lines.
band_layer <- function(mapping, rows, count) {
  ggplot2::geom_ribbon(mapping, rows, alpha = min(0.18, 0.5 / count), na.rm = TRUE)
}
