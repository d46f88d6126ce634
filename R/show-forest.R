# Estimates side by side: a forest plot, or for very many their ranking.

# The keys that name a forest plot's `rows`, `series` and `panels`, and its `size` in rows.
forest_roles <- function(view) {
  varying <- varying_keys(view)
  count <- function(keys) vctrs::vec_unique_count(view$labels[keys])
  # Markers are what one compares, so they stand side by side within each group. Readers are the
  # rows, whatever is compared.
  compared <- intersect(view$subject, varying)
  if (length(compared) == 0L) {
    compared <- utils::tail(setdiff(varying, "reader"), 1L)
  }
  others <- setdiff(varying, compared)
  # Long names have more room in a legend, which also gives them only once for all panels.
  is_crowded <- function(key) {
    lines <- stringi::stri_count_fixed(
      wrap_text(unique(view$labels[[key]]), text_room[["half"]]),
      "\n"
    ) +
      1
    max(lines) > if (view$is_mixed) 1 else 3
  }
  roles <- if (
    length(varying) == 1L && count(varying) <= length(series_colours) && is_crowded(varying)
  ) {
    list(series = varying)
  } else if (length(varying) <= 1L) {
    list(
      rows = if (length(varying) == 1L) {
        varying
      } else if (!view$is_mixed) {
        view$subject
      }
    )
  } else if (count(compared) <= length(series_colours)) {
    list(rows = others, series = compared)
  } else if (count(others) <= length(series_colours)) {
    list(rows = compared, series = others)
  } else {
    list(rows = compared, panels = others)
  }
  c(roles, list(size = count(as.character(roles$rows))))
}

forest_figure <- function(view, roles, numbers) {
  panels <- vctrs::vec_unique_count(cbind(
    view$labels[as.character(roles$panels)],
    view$rows[".measure"]
  ))
  # A panel's title and axis take about as much height as two estimates with their numbers.
  has_room <- nrow(view$rows) + 2 * (panels - 1) <= 14
  numbers <- check_flag(numbers %||% has_room, "numbers")
  is_one_column <- numbers || panels <= 2L
  room <- if (is_one_column) 18 else 9
  rows <- figure_rows(view, roles$series, roles$panels, room)
  is_one_key <- length(roles$rows) == 1L
  names <- describe_keys(view, roles$rows, if (!is_one_key) setdiff(roles$rows, view$subject))
  rows$.label <- wrapped_factor(names, text_room[["half"]])
  # The first row and the first series go on top.
  rows$.label <- factor(rows$.label, rev(levels(rows$.label)))
  rows$.turn <- factor(rows$.series, rev(levels(rows$.series)))
  rows$.numbers <- describe_limits(rows$estimate, rows$.low, rows$.high, view$scale %||% 1)
  rows$.across <- share_of_axis(rows, view)
  dodge <- ggplot2::position_dodge(width = 0.8)
  text <- if (numbers) {
    ggplot2::geom_text(
      map_columns(c(label = ".numbers", hjust = ".across")),
      position = dodge,
      vjust = -0.75,
      na.rm = TRUE,
      size = note_size,
      colour = "grey20"
    )
  }
  dividers <- if (!is.null(roles$series) && nlevels(rows$.label) > 1L) {
    between <- seq_len(nlevels(rows$.label) - 1L) + 0.5
    ggplot2::geom_hline(yintercept = between, colour = "grey92", linewidth = 0.3)
  }
  scales <- if (view$is_mixed) "free_x" else "fixed"
  if (view$is_mixed && is_one_column && is.null(roles$series)) {
    # Some rows, such as "treat all", belong to one measure only.
    scales <- "free"
  }
  has_title <- is_one_key && !roles$rows %in% view$subject
  own <- c(xmin = ".low", xmax = ".high", colour = ".series", shape = ".series")
  ggplot2::ggplot(rows, map_columns(c(x = "estimate", y = ".label", group = ".turn"))) +
    chance_layer(rows, view, "x") +
    dividers +
    ggplot2::geom_pointrange(
      map_columns(own),
      position = dodge,
      orientation = "y",
      size = 0.25,
      stroke = 0.6,
      na.rm = TRUE
    ) +
    text +
    estimate_legend(rows, view, roles$series) +
    (if (is_one_column && nlevels(rows$.panel) > 1L) {
      ggplot2::facet_wrap(".panel", ncol = 1L, scales = scales)
    } else {
      estimate_panels(rows, scales)
    }) +
    forest_axis(view, is_one_column || nlevels(rows$.panel) == 1L) +
    ggplot2::scale_y_discrete(
      expand = ggplot2::expansion(add = c(0.5, if (numbers && is.null(roles$series)) 0.8 else 0.55))
    ) +
    ggplot2::labs(
      x = view$quantity,
      y = if (has_title) key_title(view, roles$rows),
      caption = estimate_caption(view, "Bars", unlist(roles[c("rows", "series", "panels")]))
    ) +
    figure_theme() +
    ggplot2::theme(
      panel.grid.major.y = ggplot2::element_blank(),
      axis.ticks.y = ggplot2::element_blank()
    )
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

forest_axis <- function(view, is_wide) {
  guide <- ggplot2::guide_axis(check.overlap = TRUE)
  if (view$is_ratio) {
    ggplot2::scale_x_log10(labels = log_labels, guide = guide)
  } else {
    ggplot2::scale_x_continuous(n.breaks = if (is_wide) 5L else 4L, guide = guide)
  }
}

# Estimates against their rank, for more markers or groups than can be named.
ranked_figure <- function(view, roles) {
  panels <- c(roles$series, roles$panels)
  view <- slice_view(view, order(-view$rows$estimate, na.last = NA))
  rows <- figure_rows(view, NULL, panels)
  rows$.rank <- stats::ave(seq_len(nrow(rows)), rows$.panel, FUN = seq_along)
  has_tests <- !is.null(view$rows[["p.adjusted"]])
  verdicts <- c("Adjusted p < 0.05", "Others")
  rows$.series <- factor(if (has_tests) verdicts[2L - (rows$p.adjusted < 0.05) %in% TRUE] else "")
  looks <- list(colour = c("#D55E00", "black"), linetype = c(1, 1), shape = c(2, 16))
  if (!has_tests) {
    looks <- lapply(looks, `[`, 2L)
  }
  ranked <- if (length(roles$rows) == 1L) key_title(view, roles$rows) else "Groups"
  ggplot2::ggplot(rows, map_columns(c(x = ".rank", y = "estimate"))) +
    ggplot2::geom_linerange(
      map_columns(c(ymin = ".low", ymax = ".high")),
      colour = "grey82",
      na.rm = TRUE
    ) +
    chance_layer(rows, view, "y") +
    ggplot2::geom_point(map_columns(c(colour = ".series", shape = ".series")), size = 0.8) +
    series_scales(if (has_tests) verdicts else "", looks) +
    (if (!has_tests) ggplot2::guides(colour = "none", shape = "none")) +
    estimate_panels(rows, if (view$is_mixed) "free_y" else "fixed") +
    ggplot2::labs(
      x = paste0(ranked, ", by rank"),
      y = view$quantity,
      caption = estimate_caption(view, "Grey", c(roles$rows, panels))
    ) +
    figure_theme()
}
