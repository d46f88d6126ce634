# A figure as a ggplot.

as_ggplot <- function(figure) {
  ggplot2::ggplot(figure$rows, map_columns(figure$columns)) +
    lapply(figure$marks, as_layer) +
    series_scales(figure$legend) +
    axis_scale(figure$x, "x") +
    axis_scale(figure$y, "y") +
    panel_facet(figure) +
    ggplot2::labs(x = figure$x$title, y = figure$y$title, caption = figure$caption) +
    figure_theme() +
    frame_coordinates(figure) +
    # A panel can be too narrow for every tick's label.
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE))
}

as_layer <- function(mark) {
  geom <- getExportedValue("ggplot2", paste0("geom_", mark$kind))
  dodge <- if (mark$dodged) list(position = ggplot2::position_dodge(dodge_height))
  rlang::exec(geom, map_columns(mark$columns), mark$rows, !!!mark$fixed, !!!dodge, na.rm = TRUE)
}

axis_scale <- function(axis, name) {
  scale <- function(kind) getExportedValue("ggplot2", paste("scale", name, kind, sep = "_"))
  if (isTRUE(axis$is_log)) {
    ticks <- function(limits) union(1, grDevices::axisTicks(log10(limits), TRUE, nint = 4L))
    scale("log10")(breaks = axis$breaks %||% ticks, labels = log_labels, oob = function(x, ...) x)
  } else if (!is.null(axis$breaks)) {
    scale("continuous")(breaks = axis$breaks)
  }
}

frame_coordinates <- function(figure) {
  limits <- list(xlim = figure$x$limits, ylim = figure$y$limits)
  if (isTRUE(figure$is_square)) {
    width <- diff(if (isTRUE(figure$x$is_log)) log10(limits$xlim) else limits$xlim)
    rlang::exec(ggplot2::coord_fixed, width / diff(limits$ylim), !!!limits)
  } else if (is.factor(figure$rows[[figure$columns[["y"]]]])) {
    blank <- ggplot2::element_blank()
    # The first row's numbers stand above it.
    rows <- ggplot2::scale_y_discrete(expand = ggplot2::expansion(add = c(0.5, 0.7)))
    list(rows, ggplot2::theme(panel.grid.major.y = blank, axis.ticks.y = blank))
  } else if (!is.null(limits$ylim)) {
    do.call(ggplot2::coord_cartesian, limits)
  }
}

panel_facet <- function(figure) {
  panels <- figure$panels
  if (is.null(panels)) {
    return(NULL)
  }
  scales <- c("fixed", paste0("free_", panels$free[1L]), "free")[length(panels$free) + 1L]
  facet <- if (is.null(panels$grid)) {
    ggplot2::facet_wrap(panels$by, ncol = panels$ncol, scales = scales)
  } else {
    ggplot2::facet_grid(panels$grid, scales = scales)
  }
  log_rows <- function(axis) figure$rows[figure$rows$.measure %in% figure[[axis]]$is_log, ]
  axis <- Find(function(axis) nrow(log_rows(axis)) > 0L, c("x", "y"))
  if (is.null(axis)) facet else with_log_panels(facet, axis, log_rows(axis))
}

# ggplot2 has one kind of scale for all panels. This facet gives those of some `rows` a logarithmic
# one. The data stay as they are, so that users may add layers, or replace the facet.
with_log_panels <- function(facet, axis, rows) {
  log_panels <- function(layout) {
    by <- intersect(c(".panel", ".row"), names(layout))
    layout[layout[[by]] %in% rows[[by]], ]
  }
  to_log <- function(data, layout) {
    is_log <- data$PANEL %in% log_panels(layout)$PANEL
    for (name in intersect(paste0(axis, c("", "min", "max", "end", "intercept")), names(data))) {
      data[[name]][is_log] <- log10(pmax(data[[name]][is_log], 0))
    }
    data
  }
  ggplot2::ggproto(
    NULL,
    facet,
    init_scales = function(layout, ...) {
      scales <- facet$init_scales(layout, ...)
      own <- log_panels(layout)[[paste0("SCALE_", toupper(axis))]]
      for (at in intersect(own, seq_along(scales[[axis]]))) {
        scales[[axis]][[at]] <- axis_scale(list(is_log = TRUE), axis)
      }
      scales
    },
    train_scales = function(x_scales, y_scales, layout, data, params) {
      facet$train_scales(x_scales, y_scales, layout, lapply(data, to_log, layout), params)
    },
    finish_data = function(data, layout, ...) to_log(data, layout)
  )
}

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
series_scales <- function(legend) {
  labels <- legend$labels
  # Each column also holds a key, which is about as wide as five letters are high.
  widest <- max(estimate_width(unlist(strsplit(labels, "\n", fixed = TRUE))), 0)
  columns <- max(1, min(length(labels), (text_room[["whole"]] + 5) %/% (widest + 5)))
  title <- if (!is.null(legend$title)) wrap_text(legend$title)
  guide <- ggplot2::guide_legend(title, ncol = columns, byrow = TRUE, direction = "vertical")
  guide <- if (legend$is_shown) guide else "none"
  looks <- c(legend$looks, list(fill = legend$looks$colour))
  scale <- \(name) ggplot2::scale_discrete_manual(name, values = looks[[name]], limits = labels)
  list(
    lapply(names(looks), scale),
    ggplot2::guides(colour = guide, linetype = guide, shape = guide, fill = "none")
  )
}
