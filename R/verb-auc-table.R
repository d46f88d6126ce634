#' Areas of many markers in many groups
#'
#' The area of each marker in each group, with its DeLong standard error and an interval that holds
#' [its level in small samples][rustroc-inference]. Each marker uses the rows where it is present. A
#' lazy table may be larger than memory: see `vignette("large-data")`.
#'
#' @inherit auc_score details
#' @param data (data frame, lazy table or matrix) The data. Its dplyr groups act as `by`. For
#'   a dense or sparse matrix, see [rustroc-wide].
#' @param formula (formula) `outcome ~ marker + ...`. A dot stands for all other columns.
#' @param by (columns or NULL) The columns that define groups: bare names such as `c(site, sex)`,
#'   strings, or a variable that holds strings. `NA` forms a group of its own.
#' @param counts,weights,cluster (column or NULL) The columns that hold the design, named in the
#'   same ways; see [roc()].
#' @param conf.level (number) The confidence level.
#' @param method (string) The interval of an area; see [ci.auc()].
#' @param measure (character) One or more of `"auc"`, `"gini"`, `"ks"`, `"average.precision"` and
#'   `"partial.auc"`, or with a censored outcome `"harrell"` and `"uno"`. See [rustroc-measures].
#' @param partial.auc (two numbers or FALSE) The range of a partial area, in proportions.
#' @param partial.auc.focus (string) Whether that is a range of specificity or of sensitivity.
#' @param partial.auc.correct (flag) Rescale the partial area, so that the diagonal has 0.5 and a
#'   perfect marker 1.
#' @param average (string) How to sum up the [many classes][rustroc-classes] of a marker such as
#'   `cbind(A, B, C)`. `"none"` gives each class against the rest.
#' @param markers.in (string) Whether a matrix has its markers in its columns or in its rows.
#' @param null.auc (number or NULL) An area to [test][rustroc-wide] each estimate against. This adds
#'   the columns `statistic`, `p.value` and `p.adjusted`.
#' @param alternative (string) For those tests: `"greater"` if the area is to be above `null.auc`.
#' @param p.adjust.method (string) Any method of [stats::p.adjust()], applied to all their rows.
#' @param times (numeric or NULL) For an outcome `Surv(time, status)`, the horizons. They are
#'   sorted, and add the column `time`. See [rustroc-censored].
#' @param cause (string or NULL) With competing risks, the event of interest. By default the first.
#' @param competing (string) Whether those with a competing event are a `"control"`, or
#'   `"exclude"`d.
#' @param band (flag) Add `band.low` and `band.high`, which hold at all of `times` at once.
#' @param strata (column or NULL) The strata within which clusters or subjects were drawn; see
#'   [surveys][rustroc-surveys], which also covers a survey design as `data`.
#' @param adjust (formula or NULL) [Covariates][rustroc-adjustment], such as `~ age + sex`.
#' @param reader,id (column or NULL) The reader and the case of each reading in a
#'   [multi-reader study][rustroc-readers]. `by` is then the modality.
#' @param fixed.readers (flag) Whether conclusions are about these readers alone.
#' @param folds (one or two columns, or NULL) The fold of each held-out score, or its repeat and
#'   its fold. The estimate is then the mean over folds; see [rustroc-folds].
#' @param refit (flag) Whether the error over `folds` allows for the models having been refitted.
#' @param newdata (data frame or NULL) If `data` is a fitted model or a named list of them, the rows
#'   to score; see [model_scores()].
#' @inheritParams auc_score
#' @return A data frame: the `by` columns, `marker`, any `class`, `average` or `measure`,
#'   `estimate`,
#'   `std.error`, `conf.low`, `conf.high`, `n.cases`, `n.controls`, the interval's degrees of
#'   freedom `df`, and with `cluster` also `n.clusters`. A group that lacks a class has `NA`, with
#'   one warning for all of them. The print names the interval, the case class and any rows that
#'   were left out; [row_counts()] has their numbers.
#' @examples
#' auc_table(titanic_scores, survived ~ logistic + neural_net, by = observed)
#' auc_table(titanic_scores, survived ~ logistic + neural_net, measure = c("gini", "ks"))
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
  band = FALSE,
  partial.auc = FALSE,
  partial.auc.focus = c("specificity", "sensitivity"),
  partial.auc.correct = FALSE,
  average = c("none", "macro", "weighted", "micro", "hand.till"),
  markers.in = c("columns", "rows"),
  null.auc = NULL,
  alternative = c("two.sided", "less", "greater"),
  p.adjust.method = "holm",
  strata = NULL,
  adjust = NULL,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  newdata = NULL
) {
  route_dots(rlang::enquos(...), report = abort)
  asked <- read_measure_arguments()
  null <- null_options(null.auc, alternative, p.adjust.method, asked$measures)
  if (is.null(null)) {
    warn_idle(c("alternative", "p.adjust.method"), "'null.auc'")
  }
  study <- read_study_arguments(data, formula, takes_sparse = TRUE)
  band <- check_band(band, has_horizons(study))
  parts <- study_parts(study, asked$measures, asked$average, joint = FALSE)
  tables <- for_each_part(parts, \(study, one) table_of(study, one, asked$options, band, null))
  adjust_table(table_of_parts(tables, study, parts), null, asked$measures)
}

#' The table of one measure
#' @param study (list) A study of two classes, or one whose measure averages over its classes.
#' @param chosen (list) The measure.
#' @param options (list) From `interval_options()`.
#' @param band (flag) Whether to add the band over the horizons.
#' @param null (list or NULL) From `null_options()`.
#' @noRd
table_of <- function(study, chosen, options, band, null) {
  estimates <- estimate_design(study, chosen, joint = FALSE, options$method)
  review <- review_study(study, estimates, joint = FALSE)
  results <- estimate_columns(estimates, options, chosen)
  if (options$method == "delong") {
    warn_fragile_areas(new_evidence(estimates, chosen))
  }
  results <- with_tests(results, null, estimates, chosen)
  over_time <- over_time_basis(horizons_of(study), estimates, options, chosen)
  results <- with_band(results, if (band) table_band(over_time))
  keys <- with_horizons(list2DF(list(marker = study$markers)), horizons_of(study))
  keys <- lapply(keys, rep_len, length(results$estimate))
  new_table(
    bind_groups(group_keys(study), c(keys, results)),
    describe_intervals(options$conf.level, area_intervals[[options$method]]),
    review$classes,
    name_row_counts(review$row.counts, study$markers),
    over_time
  )
}

#' One warning for all the rows whose sample is too small for DeLong's interval
#' @inheritParams is_fragile_area
#' @noRd
warn_fragile_areas <- function(evidence) {
  # An interval that is missing, or that has no width, has had a warning of its own.
  fragile <- which(is_fragile_area(evidence) & evidence$variance > 0)
  if (length(fragile) > 0L) {
    count <- length(evidence$estimate)
    warn_small_sample(
      slice_evidence(evidence, fragile),
      paste0(
        "DeLong's interval covers the true area too rarely",
        if (count > 1L) paste(" for", length(fragile), "of the", count, "estimates")
      ),
      "Set method = \"hybrid\", which keeps its level."
    )
  }
}
