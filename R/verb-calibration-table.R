#' How well predicted risks match the outcomes
#'
#' A model can rank its subjects well and still give them risks that are far off. These functions
#' judge the risks themselves. Each marker must hold the risk of being a case, from 0 to 1, or of
#' being a control if it is [named for that class][rustroc-outcomes]. With many classes, each is
#' judged against the rest.
#'
#' **A case-control sample needs `weights` or a `prevalence`.** Without them its share of cases is
#' taken for the population's, and the risks seem too low. Judge a model on new data: on its
#' training data a logistic regression has an intercept of 0 and a slope of 1 whatever its worth.
#'
#' @section Measures:
#' With the risk `r`, its log odds `L`, the outcome `y` (1 for a case) and the prevalence `p`:
#'
#' | `measure` | What it is | Best | Scale of the interval |
#' |---|---|---|---|
#' | `"brier"` | The mean of `(y - r)^2` | 0 | Logit |
#' | `"scaled.brier"` | `1 - brier / (p (1 - p))`: 0 if everyone gets `p` | 1 | Log of 1 less it |
#' | `"log.loss"` | Minus the mean log of the chance given to the outcome | 0 | Log |
#' | `"oe.ratio"` | Observed over expected cases. Above 1, risks are too low | 1 | Log |
#' | `"intercept"` | Of `glm(y ~ offset(L), binomial)`. Above 0, risks are too low | 0 | Its own |
#' | `"slope"` | Of `glm(y ~ L, binomial)`. Below 1, risks are too extreme | 1 | Its own |
#' | `"ici"` | The mean distance between `r` and the [curve][calibration_curve] | 0 | Its own |
#'
#' The first three reward ranking as well as calibration, and depend on the prevalence. The
#' intercept that `rms::val.prob()` prints is another one, that of the slope's fit. Noise keeps the
#' ICI above 0 even for risks that are right, so read its lower limit, which allows for that.
#'
#' Risks are never clipped. A case with a risk of 0, or a control with a risk of 1, makes the log
#' loss infinite and the last three `NA`. A constant risk, or one that separates the classes, has no
#' slope and no ICI.
#'
#' @section Designs:
#' A [censored outcome][rustroc-censored] needs the one horizon that the risks are for as `times`,
#' and a competing event makes a control. O/E is then the Kaplan-Meier or Aalen-Johansen estimate
#' over the mean risk of all subjects. Over `folds`, the Brier score and log loss are means. The
#' others are biased in small samples, so they read the risks of all folds at once. With many
#' classes, the class `"(all)"` has the log loss of each subject's own class, and half the sum of
#' the classes' Brier scores. A table that is not collected has the first four measures, or in SQL
#' the Brier score, log loss and O/E.
#'
#' @section Intervals and tests:
#' Standard errors come from each subject's influence, so they hold even if the risks are wrong.
#' Intervals and tests use t, with the degrees of freedom of the smaller class. Contrasts are plain
#' differences, whose intervals are widened for uneven weights or clusters and for the ICI's noise.
#' A sample can lack the rare subjects whose risks are far off, so the worse limit of the first
#' three measures allows for half of one more. With fewer than about ten cases, intervals are wider
#' than their level requires. If the classes are all but separated, the variance of the intercept or
#' slope is raised towards `glm()`'s.
#'
#' @eval shared_params(calibration_table)
#' @param reference,contrasts,p.adjust.method,alternative,margin As in [compare_auc()], for the
#'   plain differences in each measure.
#' @param ... (any) Must be empty.
#' @param measure (character or NULL) What to estimate. By default, every measure.
#' @param prevalence (number or NULL) The share of cases in the population, if the sample was drawn
#'   by outcome. It is taken as known.
#' @return A table like that of [auc_table()], with a row for each `marker` and `measure`, or a
#'   comparison like that of [compare_auc()].
#' @examples
#' calibration_table(titanic_scores, survived ~ logistic)
#' compare_calibration(titanic_scores, survived ~ logistic + neural_net, measure = "brier")
#' @export
calibration_table <- function(
  data,
  formula,
  ...,
  measure = NULL,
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
  within = NULL,
  newdata = NULL
) {
  refuse_dots(rlang::enquos(...), measures$brier, environment())
  study <- calibration_study(data, environment(), names(match.call()))
  table_of_study(study, read_calibration(study, measure, prevalence, conf.level))
}

#' @rdname calibration_table
#' @export
compare_calibration <- function(
  data,
  formula,
  ...,
  measure = NULL,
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
  reference = NULL,
  contrasts = NULL,
  p.adjust.method = "holm",
  alternative = c("two.sided", "less", "greater"),
  margin = 0,
  conf.level = 0.95,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  within = NULL,
  newdata = NULL
) {
  refuse_dots(rlang::enquos(...), measures$brier, environment())
  study <- calibration_study(data, environment(), names(match.call()))
  asked <- read_calibration(study, measure, prevalence, conf.level)
  options <- c(asked$options, read_tests(environment()), test = "t")
  compare_study(study, asked, NULL, options, \(names) contrast_matrix(names, reference, contrasts))
}

calibration_study <- function(data, frame, given) {
  study <- study_of_risks(data, given_formula(frame), study_spec(frame, given))
  with_prevalence_note(study, frame$prevalence)
}

# A study in which every marker is the risk of being a case.
study_of_risks <- function(data, formula, spec) {
  study <- as_study(data, formula, replace(spec, "direction", "<"))
  if (is_censored(study) && (!has_horizons(study) || length(study$outcome$horizon$times) > 1L)) {
    abort("argument", "A risk is for one horizon.", "Give one number as 'times'.")
  }
  each_study(study, function(one) {
    if (one$source == "table" || !any(one$reversed)) {
      return(one)
    }
    one$rows$scores[one$reversed] <- lapply(one$rows$scores[one$reversed], \(risk) 1 - risk)
    with_scores(one, one$rows$scores)
  })
}

# Checks a stated `prevalence`. Without one, a plain sample may be taken for what it is not.
with_prevalence_note <- function(study, prevalence) {
  note <- if (!is.null(check_prevalence(prevalence, study))) {
    paste0("Cases and controls are weighted to a prevalence of ", format(prevalence), ".")
  } else if (is.null(c(describe_sampling(study), study$rows$class_scores)) && !is_censored(study)) {
    c(advice = "A case-control sample needs 'weights' or 'prevalence'.")
  }
  replace(study, "notes", list(c(study$notes, note)))
}

# As `read_measures()`. By default, a table that is not collected gets the measures that it can.
read_calibration <- function(study, measure, prevalence, conf.level) {
  usual <- offered_measures("calibration_table")
  if (study$source == "table") {
    streamed <- Filter(function(key) "table" %in% measures[[key]]$sources, usual)
    usual <- if (is.null(study$table$files)) names(sql_ratios(study$table$sql)) else streamed
  }
  keys <- check_measures(measure %||% usual, "calibration_table")
  list(
    measures = lapply(keys, new_measure, compact(list(is_named = TRUE, prevalence = prevalence))),
    average = "none",
    options = list(method = "link", conf.level = check_level(conf.level, open = TRUE)),
    are_areas = FALSE
  )
}
