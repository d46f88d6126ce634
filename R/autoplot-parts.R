# The pieces that the ggplot2 figures share.

# Okabe and Ito's palette, without the yellow, which is hard to see as a line.
series_colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")

figure_theme <- function() {
  ggplot2::theme_bw() + ggplot2::theme(panel.grid.minor = ggplot2::element_blank())
}

#' @param object (any) One result, or a list of them.
#' @noRd
as_series <- function(object) if (is.object(object)) list(object) else object

#' @param results (list) Results that say whether they are in `percent`.
#' @noRd
common_unit <- function(results) {
  unit <- unique(vapply(results, unit_of, 0))
  if (length(unit) > 1L) {
    abort("percent", "The curves use percent inconsistently and cannot be drawn together.")
  }
  unit
}

#' @inheritParams as_series
#' @param details (character) What to say of each.
#' @noRd
series_labels <- function(object, details) {
  if (is.object(object)) unname(details) else paste0(distinct_names(object), ": ", details)
}

#' @param estimate,low,high (numeric) Estimates and their limits.
#' @param unit (number) 1 or 100.
#' @param lead (string) Words before the limits.
#' @noRd
describe_limits <- function(estimate, low, high, unit, lead = "") {
  limits <- paste0(" (", lead, format_fixed(low, unit), " to ", format_fixed(high, unit), ")")
  paste0(format_fixed(estimate, unit), ifelse(is.na(low), "", limits))
}

#' @param curve (roc or smooth.roc) A curve.
#' @noRd
describe_area <- function(curve) {
  curve <- with_area(curve, TRUE)
  limits <- if (is_own_interval(curve$ci, curve)) {
    curve$ci
  } else if (has_delong_area(curve)) {
    ci_auc_of_curve(curve, method = "hybrid")
  } else {
    NA
  }
  name <- if (has_partial_area(curve)) "Partial AUC " else "AUC "
  lead <- paste0(100 * attr(limits, "conf.level"), "% CI ")
  paste0(name, describe_limits(as.numeric(curve$auc), limits[1L], limits[3L], unit_of(curve), lead))
}

#' @param parts (list) Columns for each series.
#' @param labels (character) The series' labels.
#' @noRd
stack_series <- function(parts, labels) {
  columns <- lapply(do.call(Map, c(list(c), unname(parts))), unname)
  list2DF(c(columns, list(series = rep(factor(labels, labels), lengths(lapply(parts, `[[`, 1L))))))
}

#' @param unit (number) 1 or 100.
#' @noRd
diagonal <- function(unit) {
  ggplot2::annotate(
    "segment",
    x = 0,
    y = 0,
    xend = unit,
    yend = unit,
    colour = "grey60",
    linetype = "dashed"
  )
}

#' @param lines (list) `x` and `y` of each series.
#' @param bands (list or NULL) `x`, `low` and `high` of each.
#' @param labels (character) Their labels.
#' @param titles (character) The two axes' titles.
#' @param unit (number) 1 or 100.
#' @param baseline (layer or list) What chance looks like.
#' @noRd
square_figure <- function(lines, bands, labels, titles, unit, baseline) {
  turn <- seq_along(labels) - 1L
  colours <- series_colours[turn %% length(series_colours) + 1L]
  ribbon <- if (!is.null(bands)) {
    mapping <- map_columns(x = "x", ymin = "low", ymax = "high", fill = "series")
    list(
      ggplot2::geom_ribbon(mapping, stack_series(bands, labels), alpha = 0.18, show.legend = FALSE),
      ggplot2::scale_fill_manual(values = colours)
    )
  }
  titles <- axis_title(titles, unit)
  ggplot2::ggplot(stack_series(lines, labels)) +
    baseline +
    ribbon +
    ggplot2::geom_path(
      map_columns(x = "x", y = "y", colour = "series", linetype = "series"),
      linewidth = 0.7
    ) +
    ggplot2::scale_colour_manual(NULL, values = colours) +
    ggplot2::scale_linetype_manual(NULL, values = (turn %/% length(series_colours)) %% 6L + 1L) +
    ggplot2::coord_fixed(xlim = c(0, unit), ylim = c(0, unit)) +
    ggplot2::labs(x = titles[1L], y = titles[2L]) +
    figure_theme() +
    ggplot2::theme(legend.position = "bottom", legend.direction = "vertical")
}

#' The thresholds to mark on each curve
#' @param curves (named list) Curves.
#' @param threshold (any) As for `autoplot()`.
#' @noRd
thresholds_by_curve <- function(curves, threshold) {
  if (is.data.frame(threshold)) {
    values <- column_of(threshold, "threshold")
    markers <- threshold[["marker"]]
    is_shared <- is.null(markers) || (length(curves) == 1L && length(unique(markers)) == 1L)
    threshold <- if (is_shared) values else split(values, as.character(markers))
  }
  if (!is.list(threshold)) {
    return(rep(list(threshold), length(curves)))
  }
  unknown <- setdiff(distinct_names(threshold), names(curves))
  if (length(unknown) > 0L) {
    abort(
      "argument",
      paste0("'threshold' is for ", quoted(unknown)),
      paste0(", but the curves are named ", quoted(names(curves)), ".")
    )
  }
  lapply(threshold[match(names(curves), distinct_names(threshold))], function(own) {
    if (is.data.frame(own)) column_of(own, "threshold") else own
  })
}

#' Labels go below and to the right, away from their curve, unless an edge or a mark is in the way
#' @param x,y (numeric) The marks, on a unit square.
#' @noRd
label_sides <- function(x, y) {
  is_crowded <- vapply(
    seq_along(x),
    function(i) {
      is_right <- x > x[i] | (x == x[i] & seq_along(x) > i)
      any(is_right & x < x[i] + 0.15 & abs(y - y[i]) < 0.07)
    },
    NA
  )
  list(is_left = x > 0.9 | (is_crowded & x > 0.1), is_above = y < 0.03 | (is_crowded & y < 0.97))
}

#' @inheritParams thresholds_by_curve
#' @inheritParams square_figure
#' @noRd
threshold_layers <- function(curves, threshold, labels, unit) {
  mark <- function(curve, which) {
    points <- threshold_points(curve, which)
    shown <- vapply(as.numeric(points$threshold), format, "", digits = 4L)
    list(
      x = unit - as.numeric(points$specificity),
      y = as.numeric(points$sensitivity),
      label = replace(shown, is.na(points$threshold), NA)
    )
  }
  marks <- Map(mark, curves, thresholds_by_curve(curves, threshold))
  marks <- stack_series(marks, labels)
  sides <- label_sides(marks$x / unit, marks$y / unit)
  mapping <- function(...) map_columns(x = "x", y = "y", colour = "series", ...)
  list(
    ggplot2::geom_point(mapping(), marks, size = 2.5, show.legend = FALSE),
    # A box keeps the label legible where other curves cross it.
    ggplot2::geom_label(
      mapping(label = "label"),
      marks,
      hjust = ifelse(sides$is_left, 1.1, -0.1),
      vjust = ifelse(sides$is_above, -0.3, 1.3),
      size = 3,
      label.padding = ggplot2::unit(0.15, "lines"),
      na.rm = TRUE,
      show.legend = FALSE
    )
  )
}
