# Estimates against the horizon, with their simultaneous band.

#' Draw the area over time
#'
#' Draws the estimates of a censored outcome against their horizons: a line for each marker, and a
#' panel for each group. A [comparison][compare_auc] at several horizons is drawn in the same way,
#' and with `which = "contrasts"` so are its differences.
#'
#' @param object (rustroc_table) The whole result of [auc_table()] with two or more `times`.
#' @param band (flag) Shade the band that covers all the horizons at once (see [rustroc-censored]).
#'   If `FALSE`, the interval at each horizon is shaded.
#' @param ... (any) Must be empty.
#' @return A ggplot.
#' @examplesIf rlang::is_installed(c("ggplot2", "survival"))
#' areas <- auc_table(survival::pbc, Surv(time, status == 2) ~ bili + age, times = 365 * 1:10)
#' ggplot2::autoplot(areas)
#' @name autoplot.rustroc_table
#' @method autoplot rustroc_table
#' @rawNamespace S3method(ggplot2::autoplot, rustroc_table, figure_of_table)
figure_of_table <- function(object, band = TRUE, ...) {
  route_dots(rlang::enquos(...), report = abort)
  basis <- about_table(object)$over.time
  shown <- on_own_scale(list(estimate = c(basis$estimates$estimate)), basis$measure$line)
  if (length(basis$times) < 2L || !identical(object$estimate, nan_to_na(shown$estimate))) {
    abort(
      "argument",
      "autoplot() draws the table of a censored outcome at two or more 'times', for one measure and
       as auc_table() gave it.",
      "For a forest plot, draw the result of compare_auc()."
    )
  }
  limits <- if (check_flag(band, "band")) table_band(basis)
  chance <- basis$measure$chance %||% 0.5
  figure_over_time(object, limits, basis$measure$short, chance, basis$options$conf.level)
}

#' @param basis (list) The `estimates`, `options` and `measure` behind a table.
#' @noRd
table_band <- function(basis) estimate_band(basis$estimates, basis$options, basis$measure)

#' The band of one of a comparison's tables
#' @param comparison (rustroc_comparison) A comparison at horizons.
#' @param which (string) "estimates" or "contrasts".
#' @noRd
comparison_band <- function(comparison, which) {
  basis <- comparison$over.time
  if (which == "estimates") {
    return(table_band(basis))
  }
  count <- length(basis$times)
  groups <- split(basis$families, (seq_along(basis$families) - 1L) %/% count)
  settings <- list(basis$matrix, basis$options, comparison$test)
  bands <- Map(
    function(families, covariance) do.call(contrast_band, c(list(families, covariance), settings)),
    groups,
    comparison$covariance
  )
  do.call(Map, c(list(c), unname(bands)))
}

#' @param table (data frame) Estimates or contrasts, with their `time` and the keys of any groups.
#' @param band (list or NULL) The band's limits. Without them the table's intervals are shaded.
#' @param quantity (string) What is estimated.
#' @param baseline (number) Its value for a useless marker.
#' @param conf.level (number) The confidence level.
#' @noRd
figure_over_time <- function(table, band, quantity, baseline, conf.level) {
  keys <- columns_before(table, "estimate")
  series <- keys[[intersect(c("contrast", "marker"), names(keys))[1L]]]
  groups <- keys[setdiff(names(keys), c("contrast", "marker", "time", "measure"))]
  in_order <- function(labels) factor(labels, unique(labels))
  rows <- data.frame(
    time = table$time,
    estimate = table$estimate,
    low = band$band.low %||% table$conf.low,
    high = band$band.high %||% table$conf.high,
    series = in_order(series),
    group = in_order(if (ncol(groups) > 0L) group_labels(groups) else "")
  )
  turn <- seq_len(nlevels(rows$series)) - 1L
  colours <- series_colours[turn %% length(series_colours) + 1L]
  shaded <- if (is.null(band)) "% pointwise intervals" else "% simultaneous band"
  ggplot2::ggplot(rows, map_columns(c(x = "time", y = "estimate"))) +
    ggplot2::geom_hline(
      yintercept = baseline,
      colour = "grey60",
      linetype = "dashed",
      na.rm = TRUE
    ) +
    ggplot2::geom_ribbon(
      map_columns(c(ymin = "low", ymax = "high", fill = "series")),
      alpha = 0.18,
      na.rm = TRUE,
      show.legend = FALSE
    ) +
    ggplot2::geom_line(map_columns(c(colour = "series")), linewidth = 0.7, na.rm = TRUE) +
    ggplot2::geom_point(map_columns(c(colour = "series", shape = "series")), na.rm = TRUE) +
    ggplot2::scale_colour_manual(NULL, values = colours) +
    ggplot2::scale_fill_manual(values = colours) +
    ggplot2::scale_shape_manual(NULL, values = c(16, 17, 15, 18, 1, 2)[turn %% 6L + 1L]) +
    (if (ncol(groups) > 0L) ggplot2::facet_wrap("group")) +
    ggplot2::labs(x = "Horizon", y = paste0(quantity, ", with ", 100 * conf.level, shaded)) +
    figure_theme() +
    ggplot2::theme(legend.position = "bottom")
}
