# autoplot() of tables and comparisons: what each holds, and which figure suits it.

#' Figures of estimates, for a report
#'
#' `autoplot()` draws any table or comparison with its intervals, whatever the study's design.
#'
#' | The result | The figure |
#' |---|---|
#' | Markers, groups, classes, readers or contrasts | A forest plot |
#' | A censored outcome at two or more `times` | Lines with bands, against the horizon |
#' | A date among the `by` columns | Lines with bands, against the date |
#' | Accuracy at five or more cut-offs | Lines with bands, against the cut-off |
#' | Net benefit at two or more risk thresholds | A decision curve |
#' | More than 50 markers or groups | The estimates in order of size, with their intervals |
#'
#' Each measure gets a panel. A grey line shows the value of a useless marker, or for differences
#' the value under the null hypothesis, unless the lines lie far from it. The caption says what the
#' intervals are, and gives whatever all the rows share, such as the horizon, the event of interest
#' or the reference. Horizons or dates at either end that have no estimate are left out. Among many
#' pairs of long names, each name becomes a letter that the caption explains.
#'
#' The figure's data keep the columns of the table, so `+ facet_wrap(~site)` works for a `by` column
#' called `site`. Your facets replace the figure's own panels. So if it has several measures, keep
#' them apart with `+ facet_grid(measure ~ site, scales = "free")`.
#'
#' For a part of a table, use `measure`, `top` or `dplyr::filter()`: `[` gives a plain data frame.
#'
#' @inheritSection autoplot.roc Figures for a journal
#' @param object (rustroc_table or rustroc_comparison) A table or a comparison of this package.
#' @param band (flag) Whether to shade the [band][rustroc-censored] that covers all horizons at
#'   once, in place of the interval at each. A result with several measures or classes, or a
#'   filtered table, has the band only if it was made with `band = TRUE`.
#' @param which (string) The part of a comparison to draw: its `"estimates"`, its `"contrasts"`, or
#'   for a multi-reader study the estimates of each of its `"readers"`.
#' @param conf.int (flag) Whether a decision curve shades each marker's pointwise intervals.
#' @param ... (any) Must be empty.
#' @param measure (character or NULL) The measures to draw, of those in the table. By default all.
#' @param along (string, FALSE or NULL) A column of numbers or dates to draw lines against, such as
#'   a year among the `by` columns. `FALSE` asks for a forest plot.
#' @param top (whole number or NULL) Draw only this many markers or contrasts, in order: those
#'   furthest from the grey line or, where there is none, the highest.
#' @param numbers (flag or NULL) Whether a forest plot writes each estimate and its interval. By
#'   default it does if there is room, which is for about a dozen estimates.
#' @return A ggplot.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' models <- survived ~ logistic + neural_net
#' ggplot2::autoplot(auc_table(titanic_scores, models, by = observed))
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
  facts <- about_table(object)
  rows <- long_table(object, facts)
  at <- described_rows(object)
  if (!is.null(at)) {
    rows[names(facts$band)] <- lapply(facts$band, `[`, at)
  }
  estimate_figure(rows, facts, mget(figure_options), check_flag(band, "band"))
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
  which <- choose_one(which, c("estimates", "contrasts", "readers"), "which")
  object <- current_comparison(object)
  rows <- if (which == "readers") reader_rows(object) else comparison_rows(object, which)
  facts <- about_comparison(object, which)
  # The tables of a comparison name the average only if they have several measures.
  if (!is.null(object[["average"]]) && is.null(rows[["average"]])) {
    rows <- cbind(average = object[["average"]], rows)
  }
  rows[names(facts$bands[[which]])] <- as.list(facts$bands[[which]])
  estimate_figure(rows, facts, mget(figure_options), check_flag(band, "band"))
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
  facts <- about_table(object)
  rows <- long_table(object, facts)
  check_flag(conf.int, "conf.int")
  is_policy <- rows[["marker"]] %in% names(policies)
  has_risks <- length(unique(rows[["threshold"]][is_policy])) > 1L
  if (has_risks && identical(measure %||% "net.benefit", "net.benefit") && is.null(c(along, top))) {
    warn_idle("numbers", "a forest plot")
    return(decision_figure(estimate_view(pick_measures(rows, "net.benefit"), facts), conf.int))
  }
  estimate_figure(rows, facts, mget(figure_options))
}

# A table as a plain data frame with a row for each estimate, and its groups hidden.
long_table <- function(table, about) {
  rows <- hide_groups(table, about$groups)
  if (all(paste0(threshold_rates, ".low") %in% names(rows))) {
    # choose_threshold() has a column for each measure.
    keys <- rows[intersect(c("marker", "threshold", "positive.if"), names(rows))]
    one_rate <- function(rate) {
      limits <- stats::setNames(rows[paste0(rate, c("", ".low", ".high"))], estimate_names)
      cbind(keys, measure = rate, limits)
    }
    rows <- do.call(rbind, lapply(threshold_rates, one_rate))
  }
  lacking <- setdiff(estimate_names, names(rows))
  if (length(lacking) > 0L) {
    abort(
      "argument",
      "The table lacks {quoted(lacking)}, which its figure needs.",
      "Draw it before you rename or drop its columns."
    )
  }
  rows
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
  columns <- c(names(columns_before(readers, "estimate")), estimate_names)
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

estimate_figure <- function(rows, facts, options, wants_band = FALSE) {
  view <- estimate_view(pick_measures(rows, options$measure), facts)
  if (!is.null(options$top)) {
    view <- strongest_rows(view, check_count(options$top, "top"))
  }
  along <- if (!isFALSE(options$along)) choose_axis(view, options$along)
  roles <- forest_roles(view)
  wants_names <- !is.null(options$top) || isFALSE(options$along)
  if (is.null(along) && (wants_names || roles$size <= max_forest_rows)) {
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
