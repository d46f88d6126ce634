# Estimates as lines with bands: over horizons, dates or thresholds.

line_figure <- function(view, along) {
  # A horizon without any estimate would stretch the axis. Between others, it leaves a gap.
  known <- range(view$rows[[along]][!is.na(view$rows$estimate)], na.rm = TRUE)
  view <- slice_view(view, which(view$rows[[along]] >= known[1L] & view$rows[[along]] <= known[2L]))
  varying <- setdiff(varying_keys(view), along)
  series <- utils::head(c(intersect(view$subject, varying), varying, view$subject), 1L)
  panels <- setdiff(varying, series)
  count <- length(unique(view$labels[[series]]))
  # The bands of many lines hide each other, so these go into panels of their own.
  if (count > length(series_colours) || (count > 4L && length(panels) == 0L && !view$is_mixed)) {
    panels <- c(series, panels)
    series <- character()
    count <- 1L
  }
  rows <- figure_rows(view, series, panels)
  facets <- wrap_panels(rows, ".panel", if (view$is_mixed) "free_y" else "fixed")
  rows$.group <- wrapped_factor(describe_keys(view, panels), 7)
  if (view$is_mixed && nlevels(rows$.group) %in% 2:4) {
    # A row for each measure and a column for each group, so that groups share their axis.
    rows$.measure <- wrapped_factor(rows$.measure, 9)
    facets <- ggplot2::facet_grid(.measure ~ .group, scales = "free_y")
  }
  rows <- rows[order(rows[[along]]), , drop = FALSE]
  # Lines of different panels must not join up if the user's facets put them in one.
  line <- rows$.line <- interaction(rows$.series, rows$.panel, drop = TRUE)
  is_alone <- as.logical(stats::ave(!is.na(rows$estimate), line, FUN = lacks_neighbours))
  has_points <- is_alone | max(tabulate(line)) <= 30L
  title <- key_title(view, along)
  bars <- map_columns(c(colour = ".series", ymin = ".low", ymax = ".high"))
  ggplot2::ggplot(rows, map_columns(c(x = along, y = "estimate", group = ".line"))) +
    chance_layer(rows[is_chance_near(rows), ], view, "y") +
    line_layers(rows, rows[has_points, ], count, size = 1.3) +
    ggplot2::geom_linerange(bars, rows[is_alone, ], na.rm = TRUE, show.legend = FALSE) +
    estimate_legend(rows, view, series) +
    facets +
    (if (view$is_ratio) ggplot2::scale_y_log10(labels = log_labels)) +
    estimate_titles(view, title, view$quantity, "Shaded", c(along, series, panels)) +
    ggplot2::guides(x = sparse_axis())
}

# Lines for `count` series, with bands for the rows `shaded` and symbols for those `marked`.
line_layers <- function(shaded, marked, count, size) {
  band <- map_columns(c(ymin = ".low", ymax = ".high", fill = ".series"))
  line <- map_columns(c(colour = ".series", linetype = ".series"))
  symbol <- map_columns(c(colour = ".series", shape = ".series"))
  list(
    if (!is.null(shaded)) band_layer(band, shaded, count),
    ggplot2::geom_line(line, linewidth = 0.5, na.rm = TRUE),
    if (!is.null(marked)) ggplot2::geom_point(symbol, marked, size = size, na.rm = TRUE)
  )
}

# Whether each row's measure comes near enough to chance to show that without flattening its lines.
is_chance_near <- function(rows) {
  is_near <- function(own) {
    values <- unlist(rows[own, c("estimate", ".low", ".high")], use.names = FALSE)
    values <- values[is.finite(values)]
    length(values) > 0L && isTRUE(min(abs(values - rows$.chance[own[1L]])) <= diff(range(values)))
  }
  as.logical(stats::ave(seq_len(nrow(rows)), rows$.measure, FUN = is_near))
}

# The estimates that no line or band would show.
lacks_neighbours <- function(is_known) {
  is_known & !c(is_known[-1L], FALSE) & !c(FALSE, is_known[-length(is_known)])
}

# Net benefit over a range of thresholds.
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
  # Each marker's symbols are at other thresholds than its neighbours'.
  place <- match(rows$threshold, sort(unique(rows$threshold)))
  is_turn <- (place - as.integer(rows$.series)) %% max(max(place, na.rm = TRUE) %/% 5L, 1L) == 0L
  marked <- if (needs_symbols(count)) rows[is_marker & is_turn, ]
  # Treating all falls without bound, and what lies far below treating none is of no use.
  top <- max(rows[[if (conf.int) ".high" else "estimate"]], 0.01, na.rm = TRUE)
  keys <- c("marker", "threshold", panels)
  ggplot2::ggplot(rows, map_columns(c(x = "threshold", y = "estimate"))) +
    line_layers(if (conf.int) rows[is_marker, ], marked, count, size = 1.5) +
    series_scales(levels(rows$.series), looks) +
    ggplot2::coord_cartesian(ylim = c(-top / 5, top)) +
    wrap_panels(rows, ".panel") +
    estimate_titles(view, "Risk threshold", "Net benefit", if (conf.int) "Shaded", keys)
}
