# Traces on a square, as a ggplot.

as_series <- function(object) {
  if (is_result_list(object)) stats::setNames(object, distinct_names(object)) else list(object)
}

# The legend's entries, under the traces' names.
series_labels <- function(traces) {
  details <- unlist(lapply(traces, `[[`, "details"), use.names = FALSE)
  stats::setNames(make.unique(wrap_entries(names(traces), details)), names(traces))
}

stack_series <- function(parts, labels, panels = NULL) {
  columns <- lapply(join_fields(unname(parts)), unname)
  in_order <- function(text) if (!is.null(text)) factor(unname(text), unique(text))
  keys <- compact(list(series = in_order(labels), name = in_order(names(labels)), panel = panels))
  list2DF(c(columns, lapply(keys, rep, lengths(lapply(parts, `[[`, 1L)))))
}

# `from` is from `log_start()`. Traces in several `panels` may share their `labels`.
square_figure <- function(traces, from, labels = series_labels(traces), panels = NULL, key = NULL) {
  scale <- scale_of_traces(traces)
  count <- length(unique(labels))
  lines <- lapply(traces, function(trace) shown_line(trace, from)[c("x", "y")])
  own <- c(x = "x", y = "y", colour = "series")
  ribbon <- if (!is.null(traces[[1L]]$band)) {
    bands <- stack_series(lapply(traces, `[[`, "band"), labels)
    mapping <- map_columns(c(x = "x", ymin = "low", ymax = "high", fill = "series"))
    band_layer(mapping, bands[is_on_axis(bands$x, from), ], count)
  }
  symbols <- if (needs_symbols(count)) {
    places <- stack_series(symbol_places(lines, scale, from), labels, panels)
    ggplot2::geom_point(map_columns(c(own, shape = "series")), places, size = 1.5)
  }
  titles <- axis_title(traces[[1L]]$titles, scale)
  rows <- stack_series(lines, labels, panels)
  ratio <- if (is.null(from)) 1 else log10(scale / from) / scale
  ggplot2::ggplot(rows) +
    baseline_layers(unique(unlist(lapply(traces, `[[`, "prevalence"))), scale, from) +
    ribbon +
    ggplot2::geom_path(map_columns(c(own, linetype = "series")), linewidth = 0.5, na.rm = TRUE) +
    symbols +
    series_scales(unique(labels), title = key, has_legend = can_name_series(count)) +
    wrap_panels(rows, "panel") +
    ggplot2::labs(x = titles[1L], y = titles[2L]) +
    figure_theme() +
    (if (!is.null(from)) log_scale(from, scale)) +
    ggplot2::coord_fixed(ratio, xlim = c(from %||% 0, scale), ylim = c(0, scale)) +
    ggplot2::guides(x = sparse_axis())
}

# What a useless marker would give: the prevalence if there is one, or else the diagonal.
baseline_layers <- function(prevalence, scale, from) {
  if (is.null(prevalence)) {
    line <- shown_line(diagonal_trace(scale), from)
    return(ggplot2::annotate("line", line$x, line$y, colour = chance_colour, linewidth = 0.3))
  }
  lowest <- min(prevalence)
  note <- list(label = "Prevalence", size = note_size, colour = "grey40")
  side <- prevalence_side(lowest / scale)
  list(
    ggplot2::geom_hline(yintercept = prevalence, colour = chance_colour),
    rlang::exec(ggplot2::annotate, "text", from %||% 0, lowest, hjust = 0, vjust = side, !!!note)
  )
}

log_scale <- function(from, scale) {
  ggplot2::scale_x_log10(breaks = log_ticks(from, scale), labels = log_labels)
}
