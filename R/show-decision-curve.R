# Net benefit over a range of thresholds, as a figure.

decision_figure <- function(view, conf.int) {
  # Treating all and treating none come last, in the legend too.
  view <- slice_view(view, order(view$rows$marker %in% names(policies)))
  panels <- setdiff(varying_keys(view), c("marker", "threshold"))
  rows <- figure_rows(view, "marker", panels)
  is_marker <- !rows$marker %in% names(policies)
  count <- length(unique(rows$marker[is_marker]))
  plain <- list(colour = c("grey70", "grey20"), linetype = c("F3", "13"), shape = c(NA, NA))
  shown <- names(policies) %in% rows$marker
  looks <- Map(c, series_looks(count), lapply(plain, `[`, shown))
  own <- c(colour = ".series")
  ribbon <- if (conf.int) {
    mapping <- map_columns(c(ymin = ".low", ymax = ".high", fill = ".series"))
    ggplot2::geom_ribbon(mapping, rows[is_marker, ], alpha = band_alpha(count), na.rm = TRUE)
  }
  symbols <- if (needs_symbols(count)) {
    # Each marker's symbols are at other thresholds than its neighbours'.
    place <- match(rows$threshold, sort(unique(rows$threshold)))
    is_marked <- (place - as.integer(rows$.series)) %% max(max(place) %/% 5L, 1L) == 0L
    marked <- rows[is_marker & is_marked, ]
    ggplot2::geom_point(map_columns(c(own, shape = ".series")), marked, size = 1.5, na.rm = TRUE)
  }
  # Treating all falls without bound, and what lies far below treating none is of no use.
  top <- max(rows[[if (conf.int) ".high" else "estimate"]], 0.01, na.rm = TRUE)
  ggplot2::ggplot(rows, map_columns(c(x = "threshold", y = "estimate"))) +
    ribbon +
    ggplot2::geom_line(map_columns(c(own, linetype = ".series")), linewidth = 0.5, na.rm = TRUE) +
    symbols +
    series_scales(levels(rows$.series), looks) +
    ggplot2::coord_cartesian(ylim = c(-top / 5, top)) +
    estimate_panels(rows, "fixed") +
    ggplot2::labs(
      x = "Risk threshold",
      y = "Net benefit",
      caption = estimate_caption(view, if (conf.int) "Shaded", c("marker", "threshold", panels))
    ) +
    figure_theme()
}
