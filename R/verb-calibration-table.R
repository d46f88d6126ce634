#' How well predicted risks match the outcomes
#'
#' A model can rank its subjects well and still give them risks that are far off. This function
#' judges the risks themselves, for each marker in each group, with confidence intervals.
#'
#' Each marker must hold the predicted risk of being a case, from 0 to 1. One that is
#' [named for the control][rustroc-outcomes] is taken from 1. With many classes, each is judged
#' against the rest.
#'
#' @section Measures:
#' `"brier"` is the Brier score: the mean squared difference between the predicted risk and the
#' outcome, which is 1 for a case and 0 for a control. It runs from 0 to 1, and lower is better. It
#' rewards both ranking and calibration. Giving everyone the prevalence `p` scores `p * (1 - p)`, so
#' groups that differ in prevalence differ in their scores even if the risks are right in both.
#'
#' With a censored outcome, each subject whose state at the horizon is known is weighted by the
#' inverse of the chance of staying uncensored. A competing event makes a control.
#'
#' The standard error comes from each subject's influence, and allows for the prevalence being
#' estimated. The interval is a t interval on the logit scale. It needs two cases and two controls,
#' and with fewer than about ten of either it is wider than its level requires.
#'
#' @inheritParams auc_table
#' @param measure (character or NULL) What to estimate. By default, every measure.
#' @param times (number or NULL) For an outcome `Surv(time, status)`, the horizon that the risks are
#'   for. See [rustroc-censored].
#' @return A data frame like that of [auc_table()], with a row for each `marker` and `measure`.
#' @seealso [rustroc-support] for the arguments that can be combined.
#' @examples
#' calibration_table(titanic_scores, survived ~ logistic, by = observed)
#' @export
calibration_table <- function(
  data,
  formula,
  ...,
  measure = NULL,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  strata = NULL,
  times = NULL,
  cause = NULL,
  levels = NULL,
  conf.level = 0.95,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  newdata = NULL
) {
  keys <- check_measures(measure %||% offered_measures("calibration_table"), "calibration_table")
  chosen <- lapply(keys, new_measure, list(is_named = TRUE))
  if ("adjust" %in% ...names()) {
    require_features(list(chosen[[1L]]$feature, adjust_feature))
  }
  route_dots(rlang::enquos(...), report = abort)
  options <- list(method = "hybrid", conf.level = check_level(conf.level, open = TRUE))
  spec <- replace(study_spec(environment(), names(match.call())), "direction", "<")
  study <- as_study(data, if (!missing(formula)) formula, spec)
  if (is_censored(study) && length(unique(times)) != 1L) {
    abort("argument", "A risk is for one horizon.", "Give one number as 'times'.")
  }
  study <- each_study(study, function(one) {
    one$rows$scores[one$reversed] <- lapply(one$rows$scores[one$reversed], \(risk) 1 - risk)
    with_scores(one, one$rows$scores)
  })
  table_of_study(study, list(measures = chosen, average = "none", options = options))
}
