#' Areas of many markers in many groups
#'
#' The area of each marker in each group, with its DeLong standard error and an interval that holds
#' [its level in small samples][rustroc-inference]. Each marker uses the rows where it is present. A
#' lazy table is computed in its database: see `vignette("large-data")`.
#'
#' @inherit auc_score details
#' @section The Kolmogorov-Smirnov distance:
#' `measure = "ks"` gives the largest gap between the distribution functions of the controls and of
#' the cases, which is the statistic of [stats::ks.test()]. It does not depend on `direction`. The
#' standard error is that of the gap at the threshold where it is largest. Because a largest gap is
#' biased upwards, the interval reaches further down than up: its lower limit allows for the error
#' at every threshold at once. It is not computed in a database.
#' @param data (data frame or dbplyr lazy table) The data. Its dplyr groups act as `by`.
#' @param formula (formula) `outcome ~ marker + ...`. A dot stands for all other columns.
#' @param by (columns or NULL) The columns that define groups: bare names such as `c(site, sex)`,
#'   strings, or a variable that holds strings. `NA` forms a group of its own.
#' @param counts,weights,cluster (column or NULL) The columns that hold the design, named in the
#'   same ways; see [roc()].
#' @param conf.level (number) The confidence level.
#' @param method (string) The interval of an area; see [ci.auc()].
#' @param measure (string) `"auc"`; `"ks"` for the Kolmogorov-Smirnov distance; or `"harrell"` or
#'   `"uno"` for the concordance with a censored outcome.
#' @param times (numeric or NULL) For an outcome `Surv(time, status)`, the horizons. They are sorted,
#'   and add the column `time`. See [rustroc-censored].
#' @param cause (string or NULL) With competing risks, the event of interest. By default the first.
#' @param competing (string) Whether those with a competing event are a `"control"`, or `"exclude"`d.
#' @param band (flag) Add `band.low` and `band.high`, which hold at all of `times` at once.
#' @inheritParams auc_score
#' @return A data frame: the `by` columns, `marker`, `measure` if that was given, `estimate`,
#'   `std.error`, `conf.low`, `conf.high`, `n.cases`, `n.controls`, the interval's degrees of
#'   freedom `df`, and with `cluster` also `n.clusters`. A group that lacks a class has `NA`, with
#'   one warning for all of them. The print names the interval, the case class and any rows that
#'   were left out; [row_counts()] has their numbers.
#' @examples
#' auc_table(titanic_scores, survived ~ logistic + neural_net, by = observed)
#' auc_table(titanic_scores, survived ~ logistic + neural_net, measure = "ks")
#' @export
auc_table <- function(
  data,
  formula,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  levels = NULL,
  direction = "<",
  conf.level = 0.95,
  method = c("hybrid", "delong", "logit", "score"),
  ...,
  measure = "auc",
  times = NULL,
  cause = NULL,
  competing = c("control", "exclude"),
  band = FALSE
) {
  route_dots(rlang::enquos(...), report = abort)
  options <- interval_options(method, conf.level)
  chosen <- table_measure(measure)
  if (!identical(chosen$model, "area")) {
    warn_idle("method", "measure = \"auc\"")
    options$method <- "hybrid"
  }
  columns <- rlang::enquos(by = by, counts = counts, weights = weights, cluster = cluster)
  horizon <- list(times = times, cause = cause, competing = competing)
  study <- study_of_table(data, formula, columns, levels, direction, horizon)
  band <- check_band(band, has_horizons(study))
  estimates <- estimate_study(study, chosen, joint = FALSE)
  review <- review_study(study, estimates, joint = FALSE)
  results <- estimate_columns(estimates, options, chosen)
  over_time <- over_time_basis(horizons_of(study), estimates, options, chosen)
  results <- with_band(results, if (band) table_band(over_time))
  keys <- c(
    with_horizons(list2DF(list(marker = study$markers)), horizons_of(study)),
    list(measure = if (!missing(measure)) chosen$name)
  )
  keys <- lapply(compact(keys), rep_len, length(results$estimate))
  new_table(
    bind_groups(group_keys(study), c(keys, results)),
    describe_intervals(options$conf.level, area_intervals[[options$method]]),
    review$classes,
    name_row_counts(review$row.counts, study$markers),
    over_time
  )
}
