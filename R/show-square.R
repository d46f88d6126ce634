# Traces on a square.

as_series <- function(object) {
  if (is_result_list(object)) stats::setNames(object, distinct_names(object)) else list(object)
}

trace_details <- function(traces) {
  details <- vapply(traces, function(trace) trace$details %||% "", "", USE.NAMES = FALSE)
  if (any(nzchar(details))) details
}

stack_series <- function(parts, labels, panels = NULL) {
  columns <- lapply(join_fields(unname(parts)), unname)
  in_order <- function(text) if (!is.null(text)) factor(unname(text), unique(text))
  keys <- compact(list(series = in_order(labels), name = in_order(names(labels)), panel = panels))
  list2DF(c(columns, lapply(keys, rep, lengths(lapply(parts, `[[`, 1L)))))
}

# `from` is from `log_start()`. Traces in several `panels` may share their `labels`. Of a long
# trace, only what can be seen within `span` is kept.
square_figure <- function(traces, from, labels = NULL, panels = NULL, key = NULL, span = NULL) {
  traces <- with_times(traces)
  if (is.null(labels)) {
    labels <- make.unique(wrap_entries(names(traces), trace_details(traces)))
    names(labels) <- names(traces)
  }
  scale <- scale_of_traces(traces)
  count <- length(unique(labels))
  lines <- lapply(traces, function(trace) shown_line(trace, from, span)[c("x", "y")])
  bands <- if (!is.null(traces[[1L]]$band)) {
    rows <- stack_series(lapply(traces, `[[`, "band"), labels)
    rows$y <- rows$low
    band_marks(rows[is_on_axis(rows$x, from), ], count, c(ymin = "low", ymax = "high"), "series")
  }
  symbols <- if (needs_symbols(count)) {
    places <- stack_series(symbol_places(lines, scale, from), labels, panels)
    new_mark("point", by_series(c("colour", "shape"), "series"), places, list(size = 1.5))
  }
  baseline <- baseline_marks(unlist(lapply(traces, `[[`, "prevalence")), labels, scale, from)
  titles <- axis_title(traces[[1L]]$titles, scale)
  rows <- stack_series(lines, labels, panels)
  x <- list(title = titles[1L], limits = c(from %||% 0, scale), is_log = !is.null(from))
  few_ticks <- if (!is.null(panels)) 0:2 * scale / 2
  x$breaks <- if (x$is_log) log_ticks(from, scale) else few_ticks
  y <- list(title = titles[2L], limits = c(0, scale))
  paths <- new_mark("path", by_series(c("colour", "linetype"), "series"))
  marks <- c(baseline, bands, list(paths, symbols))
  legend <- new_legend(unique(labels), can_name_series(count), key)
  columns <- c(x = "x", y = "y", group = "series")
  c(new_figure(rows, columns, marks, x, y, legend, new_panels(rows, "panel")), is_square = TRUE)
}

# What a useless marker would give: the prevalence if there is one, or else the diagonal.
baseline_marks <- function(prevalence, labels, scale, from) {
  if (is.null(prevalence)) {
    line <- data.frame(shown_line(diagonal_trace(scale), from), series = "")
    return(list(new_mark("line", NULL, line, list(colour = chance_colour, linewidth = 0.3))))
  }
  rows <- data.frame(x = from %||% 0, y = sort(unique(prevalence)), series = "")
  # Curves run above the line, so its label goes below if there is room.
  side <- if (rows$y[1L] > 0.05 * scale) 1.4 else -0.5
  note <- list(label = "Prevalence", hjust = 0, vjust = side, size = note_size, colour = "grey40")
  line <- new_mark("hline", c(yintercept = "y"), rows, list(colour = chance_colour))
  if (nrow(rows) > 1L) {
    own <- data.frame(y = unname(prevalence), series = factor(unname(labels), unique(labels)))
    columns <- c(yintercept = "y", by_series("colour", "series"))
    line <- new_mark("hline", columns, own, list(linewidth = 0.2, show.legend = FALSE))
  }
  list(line, new_mark("text", NULL, rows[1L, ], note))
}

autoplot_traces <- function(traces, log, log.from) {
  as_ggplot(square_figure(traces, log_start(log, log.from, traces)))
}

square_routes <- list(style = union(figure_style, c(frame_arguments, "log.from")))

# A single trace has no legend, because others may be added to its plot.
plot_traces <- function(traces, style, add = FALSE) {
  add <- check_flag(add, "add")
  scale <- scale_of_traces(traces)
  from <- if (!add) log_start(style[["log"]] %||% "", style[["log.from"]], traces)
  span <- if (add) plot_edges()[1:2] else grDevices::extendrange(style[["xlim"]] %||% c(0, scale))
  figure <- square_figure(traces, from, span = span)
  usual <- if (length(traces) == 1L) list(col = par("col"), lwd = 2, legend = FALSE)
  style <- utils::modifyList(as.list(usual), as.list(compact(style)))
  if (!add) {
    draw_figure(figure, style)
    return(note_frame(from, scale))
  }
  figure <- restyle(figure, style)
  for (mark in Filter(function(mark) "colour" %in% names(mark$columns), figure$marks)) {
    draw_mark(mark$kind, mark_values(mark, figure))
  }
  if (figure$legend$is_shown) {
    layout <- fit_legend(list(names = figure$legend$labels), par("pin"))
    draw_legend(layout, legend_keys(figure), "bottomleft")
  }
}
