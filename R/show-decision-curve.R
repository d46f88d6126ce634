# Net benefit over a range of thresholds, as a figure.

#' @rdname accuracy_table
#' @param object (rustroc_accuracy) Net benefit at two thresholds or more, from `accuracy_table()`.
#' @param conf.int (flag) Whether to shade each marker's pointwise intervals.
#' @method autoplot rustroc_accuracy
#' @aliases autoplot.rustroc_accuracy
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_accuracy, figure_of_decisions)
figure_of_decisions <- function(object, conf.int = FALSE, ...) {
  route_dots(rlang::enquos(...), report = abort)
  rows <- decision_rows(object)
  markers <- setdiff(rows$marker, names(policies))
  turn <- seq_along(markers) - 1L
  series <- c(markers, names(policies))
  colours <- c(series_colours[turn %% length(series_colours) + 1L], "grey45", "grey45")
  lines <- c(rep("solid", length(markers)), "dashed", "dotted")
  panels <- names(columns_before(rows, "marker"))
  is_marker <- rows$marker %in% markers
  rows$marker <- factor(rows$marker, series)
  ribbon <- if (check_flag(conf.int, "conf.int")) {
    mapping <- map_columns(c(ymin = "conf.low", ymax = "conf.high", fill = "marker"))
    list(
      ggplot2::geom_ribbon(mapping, rows[is_marker, ], alpha = 0.18, show.legend = FALSE),
      ggplot2::scale_fill_manual(values = stats::setNames(colours, series))
    )
  }
  # Treating all falls without bound, and what lies far below treating none is of no use.
  top <- max(rows[[if (is.null(ribbon)) "estimate" else "conf.high"]], 0.01, na.rm = TRUE)
  ggplot2::ggplot(rows, map_columns(c(x = "threshold", y = "estimate"))) +
    ribbon +
    ggplot2::geom_line(
      map_columns(c(colour = "marker", linetype = "marker")),
      linewidth = 0.7,
      na.rm = TRUE
    ) +
    ggplot2::scale_colour_manual(NULL, values = stats::setNames(colours, series)) +
    ggplot2::scale_linetype_manual(NULL, values = stats::setNames(lines, series)) +
    ggplot2::coord_cartesian(ylim = c(-top / 5, top)) +
    (if (length(panels) > 0L) ggplot2::facet_wrap(rlang::syms(panels), labeller = "label_both")) +
    ggplot2::labs(x = "Risk threshold", y = "Net benefit") +
    figure_theme() +
    ggplot2::theme(legend.position = "bottom")
}

#' @param table (rustroc_accuracy) What the user gave.
#' @noRd
decision_rows <- function(table) {
  rows <- table[which(table[["measure"]] == "net.benefit"), , drop = FALSE]
  if (length(unique(rows[["threshold"]][rows[["marker"]] %in% names(policies)])) < 2L) {
    abort(
      "argument",
      "The figure of an accuracy table is a decision curve, which needs net benefit at several
       thresholds.",
      "Use accuracy_table() on predicted risks, with measure = \"net.benefit\" and
       threshold = 1:50 / 100."
    )
  }
  rows
}
