#' A whole validation of predicted risks
#'
#' Gives the one table and the one figure that a validation needs: discrimination, calibration and
#' net benefit. The methods are those of [auc_table()], [calibration_table()] and
#' [accuracy_table()]. For differences, use [compare_auc()] and [compare_calibration()].
#'
#' In knitr the report prints as a table with its notes, for HTML or Word. `format()` gives that
#' table as text, and `tidy()` as numbers. `plot()` and ggplot2's `autoplot()` draw the ROC curve,
#' the calibration curve, the decision curve and the risks of each class. They need about 7 by 7
#' inches. Groups divide each panel further, so draw those one at a time with `which`. A table
#' larger than memory has four measures of calibration, and only the ROC and decision curves.
#'
#' @eval shared_params(validation_report)
#' @param threshold (numeric or NULL) Risks from which one would act. The table then has the
#'   accuracy and the net benefit at each.
#' @param prevalence (number or NULL) The population's share of cases, as in [calibration_table()].
#' @param ... (any) For `plot()`, graphical parameters such as a `col` for each marker.
#' @return A list of tables: `auc`, `calibration`, with a threshold `accuracy`, and for the figure
#'   `gains`, `calibration.curve` and `decision.curve`.
#' @examples
#' report <- validation_report(titanic_scores, survived ~ logistic, threshold = 0.3)
#' report
#' plot(report)
#' @order 1
#' @export
validation_report <- function(
  data,
  formula,
  threshold = NULL,
  ...,
  prevalence = NULL,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  strata = NULL,
  times = NULL,
  cause = NULL,
  censoring = NULL,
  levels = NULL,
  conf.level = 0.95,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  newdata = NULL
) {
  refuse_dots(rlang::enquos(...), measures$calibration.curve, environment())
  if (!is.null(threshold) && !isTRUE(is.numeric(threshold) && all(threshold > 0 & threshold < 1))) {
    abort(
      "argument",
      "'threshold' must be risks above 0 and below 1, such as 0.1.",
      if (is_chosen(threshold)) "Give the column 'threshold' of choose_threshold()'s result."
    )
  }
  spec <- study_spec(environment(), names(match.call()))
  study <- study_of_risks(data, if (!missing(formula)) formula, spec)
  once_each(new_report(study, spec, unname(threshold), prevalence, conf.level))
}

new_report <- function(study, spec, threshold, prevalence, conf.level) {
  accuracy_at <- function(threshold, measure) {
    frame <- rlang::env(threshold = threshold, measure = measure, conf.level = conf.level)
    frame$prevalence <- prevalence
    cut <- study_at_cutoffs(study, threshold, spec)
    table_of_accuracy(cut, read_accuracy(cut, frame))
  }
  noted <- with_prevalence_note(study, prevalence)
  calibration <- table_of_study(noted, read_calibration(noted, NULL, prevalence, conf.level))
  report <- list(calibration = calibration)
  if (length(threshold) > 0L) {
    report$accuracy <- accuracy_at(threshold, c(threshold_rates, "net.benefit"))
  }
  # These bins give the ROC curve under every design. They are finest where rare cases crowd.
  report$gains <- table_of_gains(study, (1:399 / 400)^2, prevalence)
  # A table that is not collected has neither a slope nor a curve.
  if (study$source != "table") {
    report$calibration.curve <- table_of_curves(noted, prevalence, conf.level)
  }
  report$decision.curve <- accuracy_at(risk_grid(report$gains, threshold), "net.benefit")
  # The areas come last, because they use up the files of a streamed table.
  areas <- table_of_study(study, read_measures(list(conf.level = conf.level), given = NULL))
  structure(append(report, list(auc = areas), after = 1L), class = "rustroc_report")
}

# About 25 round thresholds, from 0 to past any `threshold` and the risks of 95% of the cases.
risk_grid <- function(gains, threshold) {
  rows <- long_table(gains, about_table(gains))
  top <- max(rows$threshold[which(rows$captured >= 0.05)], 1.2 * threshold, 0)
  grid <- signif(pretty(c(0, if (top > 0) min(top, 1) else 1), 25L), 6L)
  grid[grid < 1]
}
