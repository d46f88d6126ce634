# Estimates side by side: a forest plot, or for very many their ranking.

# The keys that name a forest plot's `rows`, `series` and `panels`, and its `size` in rows.
forest_roles <- function(view) {
  varying <- varying_keys(view)
  count <- function(keys) vctrs::vec_unique_count(view$labels[keys])
  # Markers are what one compares, so they stand side by side within each group. Readers are the
  # rows, whatever is compared.
  compared <- utils::tail(c(setdiff(varying, "reader"), intersect(view$subject, varying)), 1L)
  others <- setdiff(varying, compared)
  # Long names have more room in a legend, which also gives them only once for all panels.
  is_crowded <- function(key) {
    names <- wrap_text(unique(view$labels[[key]]), text_room[["half"]])
    max(stringi::stri_count_fixed(names, "\n")) >= if (view$is_mixed) 1 else 3
  }
  for_legend <- if (length(varying) > 1L) list(compared, others) else Filter(is_crowded, varying)
  series <- Find(function(keys) count(keys) <= length(series_colours), for_legend)
  panels <- if (length(varying) > 1L && is.null(series)) others
  named <- if (length(varying) > 0L || view$is_mixed) varying else view$subject
  rows <- setdiff(named, c(series, panels))
  list(rows = rows, series = series, panels = panels, size = count(rows))
}

forest_figure <- function(view, roles, numbers) {
  panels <- nlevels(figure_rows(view, NULL, roles$panels)$.panel)
  # A panel's title and axis take about as much height as two estimates with their numbers.
  has_room <- nrow(view$rows) + 2 * (panels - 1) <= 14
  numbers <- check_flag(numbers %||% has_room, "numbers")
  is_one_column <- numbers || panels <= 2L
  rows <- figure_rows(view, roles$series, roles$panels, room = if (is_one_column) 18 else 9)
  is_one_key <- length(roles$rows) == 1L
  has_series <- !is.null(roles$series)
  names <- describe_keys(view, roles$rows, if (!is_one_key) setdiff(roles$rows, view$subject))
  top_down <- function(turns) factor(turns, rev(levels(turns)))
  rows$.label <- top_down(wrapped_factor(names, text_room[["half"]]))
  rows$.turn <- top_down(rows$.series)
  rows$.numbers <- describe_limits(rows$estimate, rows$.low, rows$.high, view$scale %||% 1)
  rows$.across <- share_of_axis(rows, view)
  dodged <- function(geom, ...) geom(..., position = ggplot2::position_dodge(0.8), na.rm = TRUE)
  text <- if (numbers) {
    mapping <- map_columns(c(label = ".numbers", hjust = ".across"))
    dodged(ggplot2::geom_text, mapping, vjust = -0.75, size = note_size, colour = "grey20")
  }
  dividers <- if (has_series && nlevels(rows$.label) > 1L) {
    between <- seq_len(nlevels(rows$.label) - 1L) + 0.5
    ggplot2::geom_hline(yintercept = between, colour = "grey92", linewidth = 0.3)
  }
  # Some rows, such as "treat all", belong to one measure only.
  free <- if (is_one_column && !has_series) "free" else "free_x"
  axis <- if (view$is_ratio) {
    ggplot2::scale_x_log10(labels = log_labels, guide = sparse_axis())
  } else {
    ggplot2::scale_x_continuous(n.breaks = if (is_one_column) 5L else 4L, guide = sparse_axis())
  }
  margins <- ggplot2::expansion(add = c(0.5, if (numbers && !has_series) 0.8 else 0.55))
  title <- if (is_one_key && !roles$rows %in% view$subject) key_title(view, roles$rows)
  bars <- map_columns(c(xmin = ".low", xmax = ".high", colour = ".series", shape = ".series"))
  blank <- ggplot2::element_blank()
  ggplot2::ggplot(rows, map_columns(c(x = "estimate", y = ".label", group = ".turn"))) +
    chance_layer(rows, view, "x") +
    dividers +
    dodged(ggplot2::geom_pointrange, bars, orientation = "y", size = 0.25, stroke = 0.6) +
    text +
    estimate_legend(rows, view, roles$series) +
    wrap_panels(rows, ".panel", if (view$is_mixed) free else "fixed", if (is_one_column) 1L) +
    axis +
    ggplot2::scale_y_discrete(expand = margins) +
    estimate_titles(view, view$quantity, title, "Bars", c(roles$rows, roles$series, roles$panels)) +
    ggplot2::theme(panel.grid.major.y = blank, axis.ticks.y = blank)
}

# How far along its axis each estimate lies. Text that is justified by this stays in the panel.
share_of_axis <- function(rows, view) {
  places <- as.matrix(rows[c("estimate", ".low", ".high", ".chance")])
  places <- if (view$is_ratio) log(places) else places
  places[!is.finite(places)] <- NA
  share <- function(own) {
    known <- stats::na.omit(c(places[own, ]))
    is_spread <- length(unique(known)) > 1L
    if (is_spread) (places[own, 1L] - min(known)) / diff(range(known)) else 0.5
  }
  stats::ave(as.numeric(seq_len(nrow(rows))), if (view$is_mixed) rows$.panel else 1, FUN = share)
}

# Estimates against their rank, for more markers or groups than can be named.
ranked_figure <- function(view, roles) {
  panels <- c(roles$series, roles$panels)
  view <- slice_view(view, order(-view$rows$estimate, na.last = NA))
  rows <- figure_rows(view, NULL, panels)
  rows$.rank <- stats::ave(seq_len(nrow(rows)), rows$.panel, FUN = seq_along)
  has_tests <- !is.null(rows[["p.adjusted"]])
  verdicts <- c("Adjusted p < 0.05", "Others")
  rows$.series <- factor(verdicts[if (has_tests) 2L - (rows$p.adjusted < 0.05) %in% TRUE else 2L])
  looks <- list(colour = c("#D55E00", "black"), linetype = c(1, 1), shape = c(2, 16))
  ranked <- if (length(roles$rows) == 1L) key_title(view, roles$rows) else "Groups"
  bars <- map_columns(c(ymin = ".low", ymax = ".high"))
  ggplot2::ggplot(rows, map_columns(c(x = ".rank", y = "estimate"))) +
    ggplot2::geom_linerange(bars, colour = "grey82", na.rm = TRUE) +
    chance_layer(rows, view, "y") +
    ggplot2::geom_point(map_columns(c(colour = ".series", shape = ".series")), size = 0.8) +
    series_scales(verdicts, looks, has_legend = has_tests) +
    wrap_panels(rows, ".panel", if (view$is_mixed) "free_y" else "fixed") +
    estimate_titles(view, paste0(ranked, ", by rank"), view$quantity, "Grey", c(roles$rows, panels))
}
