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
