# Figures of tables and comparisons: what each holds, and which figure suits it.

#' Figures of estimates, for a report
#'
#' `plot()` and ggplot2's `autoplot()` draw any table or comparison with its intervals. Both give
#' the same figure, and `plot()` needs no other package. [autoplot.roc] has the sizes for a journal.
#'
#' | The result | The figure |
#' |---|---|
#' | Markers, groups, classes, readers or contrasts | A forest plot |
#' | Means [`within`][rustroc-within] up to 48 levels | A forest plot of the levels and their mean |
#' | A censored outcome at two or more `times` | Lines with bands, against the horizon |
#' | A date among the `by` columns | Lines with bands, against the date |
#' | Accuracy at five or more cut-offs | Lines with bands, against the cut-off |
#' | Net benefit at two or more risk thresholds | A decision curve |
#' | A [gains table][gains_table] | A gains chart, or with `measure = "lift"` a lift chart |
#' | A [calibration curve][calibration_curve] | The curve, its bins, and the risks by class |
#' | More than 50 markers or groups | The estimates in order of size, with their intervals |
#'
#' Each measure gets a panel, and ratios get a logarithmic axis unless one reaches 0. A grey line
#' shows the null value, or else that of a useless marker if it is near enough. The caption says
#' what the intervals are and what all rows share, such as the horizon. Measures that have no finite
#' estimate are left out, as are horizons or dates at either end that have none.
#'
#' A ggplot's data keep the table's columns, so `+ facet_wrap(~site)` works for a `by` column called
#' `site`. Your facets replace the figure's own, so keep several measures apart with
#' `+ facet_grid(measure ~ site, scales = "free")`.
#'
#' For a part of a table, use `measure`, `top` or `dplyr::filter()`: `[` gives a plain data frame.
#'
#' @param object,x (rustroc_table or rustroc_comparison) What to draw.
#' @param band (flag) Whether to shade the [band][rustroc-censored] that covers all horizons at
#'   once, in place of the interval at each. A result with several measures or classes, or a
#'   filtered table, has the band only if it was made with `band = TRUE`.
#' @param which (string) The part of a comparison to draw: its `"estimates"`, its `"contrasts"`, or
#'   for a multi-reader study the estimates of each of its `"readers"`.
#' @param conf.int (flag) Whether a decision curve shades each marker's pointwise intervals.
#' @param ... (any) For `plot()`, the named arguments of `autoplot()`, `legend = FALSE`, and
#'   graphical parameters such as `main`, `xlim`, or a `col` for each series. Otherwise empty.
#' @param measure (character or NULL) The measures to draw, by default all.
#' @param along (string, FALSE or NULL) A column of numbers or dates to draw lines against, such as
#'   a year among the `by` columns. `FALSE` asks for a forest plot.
#' @param top (whole number or NULL) Draw only this many markers or contrasts, in order: those
#'   furthest from the grey line or, where there is none, the highest.
#' @param numbers (flag or NULL) Whether a forest plot writes each estimate and its interval. By
#'   default it does if there is room, which is for about a dozen estimates.
#' @return `autoplot()` gives a ggplot, and `plot()` gives `x`, invisibly.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' models <- survived ~ logistic + neural_net
#' plot(auc_table(titanic_scores, models, by = observed))
#' ggplot2::autoplot(compare_auc(titanic_scores, models), "contrasts")
#' @exportS3Method ggplot2::autoplot
autoplot.rustroc_table <- function(
  object,
  band = TRUE,
  ...,
  measure = NULL,
  along = NULL,
  top = NULL,
  numbers = NULL
) {
  route_dots(rlang::enquos(...), report = abort)
  as_ggplot(table_figure(object, mget(c(figure_options, "band"))))
}

# The arguments that the figures of all estimates take.
figure_options <- c("measure", "along", "top", "numbers")

#' @rdname autoplot.rustroc_table
#' @exportS3Method ggplot2::autoplot
autoplot.rustroc_comparison <- function(
  object,
  which = c("estimates", "contrasts", "readers"),
  ...,
  band = TRUE,
  measure = NULL,
  along = NULL,
  top = NULL,
  numbers = NULL
) {
  route_dots(rlang::enquos(...), report = abort)
  as_ggplot(comparison_figure(object, which, mget(c(figure_options, "band"))))
}

#' @rdname autoplot.rustroc_table
#' @exportS3Method ggplot2::autoplot
autoplot.rustroc_accuracy <- function(
  object,
  conf.int = FALSE,
  ...,
  measure = NULL,
  along = NULL,
  top = NULL,
  numbers = NULL
) {
  route_dots(rlang::enquos(...), report = abort)
  as_ggplot(table_figure(object, mget(c(figure_options, "conf.int"))))
}

estimate_routes <- list(options = c(figure_options, "band", "conf.int"), style = figure_style)

#' @rdname autoplot.rustroc_table
#' @export
plot.rustroc_table <- function(x, ...) {
  routed <- route_dots(rlang::enquos(...), estimate_routes, abort)
  draw_figure(table_figure(x, routed$options), routed$style)
  invisible(x)
}

#' @rdname autoplot.rustroc_table
#' @export
plot.rustroc_comparison <- function(x, which = c("estimates", "contrasts", "readers"), ...) {
  routed <- route_dots(rlang::enquos(...), estimate_routes, abort)
  draw_figure(comparison_figure(x, which, routed$options), routed$style)
  invisible(x)
}

table_figure <- function(table, options) {
  facts <- about_table(table)
  rows <- long_table(table, facts)
  if (all(c("bin", "captured", "cumulative.share", "cumulative.lift") %in% names(rows))) {
    return(gains_figure(rows, facts, options$measure))
  }
  lacking <- setdiff(estimate_names, names(Filter(is.numeric, rows)))
  if (length(lacking) > 0L) {
    abort(
      "argument",
      "The table lacks the numbers {quoted(lacking)}, which its figure needs.",
      "Draw it before you rename or drop its columns."
    )
  }
  if (is.numeric(rows[["risk"]]) && is.null(rows[["measure"]])) {
    return(calibration_figure(rows, facts))
  }
  at <- described_rows(table)
  if (!is.null(at)) {
    rows[names(facts$band)] <- lapply(facts$band, `[`, at)
    rows$.levels <- facts$each.level[at]
  }
  conf.int <- check_flag(options$conf.int %||% FALSE, "conf.int")
  has_risks <- length(unique(rows[["threshold"]][rows[["marker"]] %in% names(policies)])) > 1L
  benefit <- options$measure %||% grep("net.benefit$", rows[["measure"]], value = TRUE)[1L]
  is_benefit <- identical(grepl("net.benefit$", benefit), TRUE)
  if (!has_risks || !is_benefit || !is.null(c(options$along, options$top))) {
    return(estimate_figure(rows, facts, options))
  }
  if (!is.null(options$numbers)) {
    report_idle("numbers", "a forest plot")
  }
  decision_figure(estimate_view(pick_measures(rows, benefit), facts), conf.int)
}

comparison_figure <- function(comparison, which, options) {
  which <- choose_one(which, c("estimates", "contrasts", "readers"), "which")
  comparison <- current_comparison(comparison)
  rows <- if (which == "readers") reader_rows(comparison) else comparison_rows(comparison, which)
  facts <- about_comparison(comparison, which)
  facts$pooled <- if (which == "readers") c(reader = "Mean")
  # The tables of a comparison name the average only if they have several measures.
  if (!is.null(comparison[["average"]]) && is.null(rows[["average"]])) {
    rows <- cbind(average = comparison[["average"]], rows)
  }
  rows[names(facts$bands[[which]])] <- as.list(facts$bands[[which]])
  rows$.levels <- if (which == "estimates") facts$each.level
  estimate_figure(rows, facts, options)
}

estimate_names <- c("estimate", "conf.low", "conf.high")

# Each reader's estimates, and after them their means.
reader_rows <- function(comparison) {
  if (is.null(comparison[["readers"]])) {
    abort(
      "argument",
      "This comparison has no readers.",
      "Give compare_auc() a 'reader' and an 'id'."
    )
  }
  readers <- comparison_rows(comparison, "readers")
  means <- comparison_rows(comparison, "estimates")
  groups <- seq_along(comparison$about$groups)
  names(means)[groups] <- names(readers)[groups]
  columns <- intersect(names(readers), c(names(means), "reader"))
  readers$reader <- as.character(readers$reader)
  rbind(readers[columns], cbind(means, reader = "Mean")[columns])
}

pick_measures <- function(rows, measure) {
  if (is.null(measure)) {
    return(rows)
  }
  held <- unique(rows[["measure"]])
  if (length(held) == 0L) {
    abort("argument", "'measure' chooses among several measures, but this result has only one.")
  }
  rows[rows$measure %in% vapply(measure, choose_one, "", held, "measure"), ]
}

estimate_figure <- function(rows, facts, options) {
  wants_band <- check_flag(options$band %||% TRUE, "band")
  rows <- pick_measures(rows, options$measure)
  # A measure without any finite value would leave its panel no axis.
  drawable <- rows[["measure"]][is.finite(rows$estimate)]
  rows <- if (length(drawable) > 0L) rows[rows$measure %in% drawable, , drop = FALSE] else rows
  view <- estimate_view(rows, facts)
  if (!is.null(options$top)) {
    view <- strongest_rows(view, check_count(options$top, "top"))
  }
  along <- if (!isFALSE(options$along)) choose_axis(view, options$along)
  roles <- forest_roles(view)
  size <- vctrs::vec_unique_count(view$labels[roles$rows])
  wants_names <- !is.null(options$top) || isFALSE(options$along)
  if (is.null(along) && (wants_names || size <= max_forest_rows)) {
    # The levels of more means than this would leave each panel no room.
    has_prediction <- is.numeric(rows[["pred.low"]]) && is.numeric(rows[["pred.high"]])
    if (!is.null(facts$within) && has_prediction && size <= 6L) {
      view <- level_view(view$rows[names(rows)], facts)
      roles <- forest_roles(view)
    }
    return(forest_figure(view, roles, options$numbers))
  }
  if (!is.null(options$numbers)) {
    report_idle("numbers", "a forest plot")
  }
  view$is_band <- wants_band && identical(along, "time") && !is.null(rows[["band.low"]])
  if (view$is_band) {
    # A saved result's band is found by today's method, and its intervals may be wider ones.
    view$rows$.low <- pmin(view$rows$band.low, view$rows$.low)
    view$rows$.high <- pmax(view$rows$band.high, view$rows$.high)
  }
  if (is.null(along)) ranked_figure(view, roles) else line_figure(view, along)
}

# The key to draw lines against, or `NULL`.
choose_axis <- function(view, along) {
  keys <- view$rows[names(view$labels)]
  is_date <- vapply(keys, inherits, NA, c("Date", "POSIXt"))
  ordered <- names(keys)[is_date | vapply(keys, is.numeric, NA)]
  if (!is.null(along)) {
    columns <- unhidden_name(ordered)
    if (!rlang::is_string(along, columns)) {
      abort(
        "argument",
        "'along' must name a column of numbers or dates that tells the rows apart.",
        if (length(ordered) > 0L) "This result has {quoted(columns)}." else "This result has none."
      )
    }
    return(ordered[match(along, columns)])
  }
  # Each marker may have cut-offs of its own, and one each is no line.
  most <- function(key) {
    is_known <- !is.na(view$rows$estimate) & !is.na(keys[[key]])
    places <- vctrs::vec_unique(keys[is_known, c(view$subject, key), drop = FALSE])
    max(tabulate(vctrs::vec_group_id(places[view$subject])))
  }
  needed <- c(vapply(keys[is_date], function(dates) 2, 0), time = 2, required = 5, threshold = 5)
  needed[view[["along"]]] <- 2
  Find(function(key) key %in% ordered && most(key) >= needed[[key]], names(needed))
}

# The rows of the markers that lie furthest from chance, in that order.
strongest_rows <- function(view, top) {
  rows <- view$rows
  measure <- measures[[c(rows[["measure"]], view[["measure"]], "auc")[1L]]]
  height <- orient(rows$estimate, identical(measure$better, "lower"))
  distance <- ifelse(is.na(rows$.chance), height, abs(rows$estimate - rows$.chance))
  # Different measures cannot be ranked together, so the first decides.
  distance[rows$.measure != rows$.measure[1L]] <- NA
  key <- c(intersect(view$subject, varying_keys(view)), varying_keys(view), view$subject)[1L]
  names <- view$labels[[key]]
  rank <- match(names, utils::head(unique(names[order(-distance)]), top))
  slice_view(view, order(rank, na.last = NA))
}
