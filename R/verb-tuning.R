#' The AUC as a metric for tidymodels
#'
#' A 'yardstick' metric that takes the arguments of `yardstick::roc_auc()` and computes the area
#' with rustroc. Put it in `yardstick::metric_set()` to tune a model.
#'
#' As in all of tidymodels, `event_level` alone chooses the event. You get a warning if the column
#' of probabilities is named for the other level.
#'
#' With more than two classes, give a column for each, named for its class (as `.pred_setosa` is) or
#' in the order of the levels. [rustroc-classes] describes the averages, and what an absent class
#' does to them. A group that lacks one of two classes gives `NA`, with a warning.
#'
#' @param data (data frame) The predictions, which may be grouped.
#' @param truth (column) The observed class, a factor.
#' @param ... (columns) The predicted probabilities, selected as in `dplyr::select()`. With two
#'   classes this is one column, the probability of the event.
#' @param estimator (string or NULL) `"binary"` for two classes. For more, the average:
#'   `"hand_till"`, `"macro"` or `"macro_weighted"`. The default is `"hand_till"`, or with case
#'   weights `"macro"`.
#' @param na_rm (flag) Leave out incomplete rows. If `FALSE`, a missing value gives `NA`.
#' @param event_level (string) Whether the `"first"` or the `"second"` of two levels is the event.
#' @param case_weights (column or NULL) Numbers, or tidymodels' importance or frequency weights.
#' @return A tibble with any grouping columns, `.metric`, `.estimator` and `.estimate`.
#' @seealso [auc_summary()] for 'caret', and `vignette("cross-validation")` for a whole analysis.
#' @examplesIf rlang::is_installed("yardstick")
#' passengers <- transform(titanic_scores, survived = factor(survived))
#' fast_roc_auc(passengers, survived, logistic, event_level = "second")
#' @export
fast_roc_auc <- function(
  data,
  truth,
  ...,
  estimator = NULL,
  na_rm = TRUE,
  event_level = "first",
  case_weights = NULL
) {
  rlang::check_installed("yardstick", "to use fast_roc_auc().")
  if (!is.data.frame(data)) {
    abort(
      "argument",
      "'data' must be a data frame, not of class {quoted(class(data))}.",
      "For vectors, use auc_score()."
    )
  }
  dots <- rlang::enquos(...)
  route_dots(dots[rlang::have_name(dots)], report = abort)
  na_rm <- check_flag(na_rm, "na_rm")
  event <- match(choose_one(event_level, event_levels, "event_level"), event_levels)
  classes <- metric_classes(dplyr::pull(data, {{ truth }}), "truth")
  columns <- names(dplyr::select(dplyr::ungroup(data), ...))
  has_weights <- !rlang::quo_is_null(rlang::enquo(case_weights))
  choices <- if (length(classes) == 2L) "binary" else names(yardstick_averages)
  default <- if (has_weights && length(classes) > 2L) "macro"
  estimator <- choose_one(estimator %||% default, choices, "estimator")
  labels <- column_classes(columns, classes, event)

  area_of_group <- function(truth, estimate, case_weights, ...) {
    scores <- stats::setNames(as.data.frame(estimate), labels)
    weights <- if (has_weights) vctrs::vec_data(case_weights)
    if (!na_rm && any_missing(list(truth, scores, weights))) {
      return(NA_real_)
    }
    found <- area_of_predictions(truth, scores, weights, estimator)
    if (length(found$absent) > 0L) {
      warn(
        "absent_class",
        "'truth' has no usable rows of {quoted(found$absent)}, so the area
         {if (is.na(found$area)) 'is NA' else 'is an average over the other classes'}.",
        "When resampling, set 'strata' to the outcome, so that each fold has every class."
      )
    }
    found$area
  }
  table <- yardstick::prob_metric_summarizer(
    "fast_roc_auc",
    area_of_group,
    data,
    {{ truth }},
    ...,
    case_weights = {{ case_weights }}
  )
  table$.estimator <- rep(estimator, nrow(table))
  table
}
attributes(fast_roc_auc) <- yardstick_attributes

event_levels <- c("first", "second")

# Our name for each of yardstick's averages.
yardstick_averages <- c(hand_till = "hand.till", macro = "macro", macro_weighted = "weighted")

metric_classes <- function(outcome, name) {
  if (nlevels(outcome) < 2L) {
    abort(
      "levels",
      "'{name}' must be a factor with two or more levels, because their order says which class is
       the event.",
      "Convert it with factor()."
    )
  }
  levels(outcome)
}

# The class that each column of probabilities is for.
column_classes <- function(columns, classes, event) {
  expected <- if (length(classes) == 2L) classes[event] else classes
  if (length(columns) != length(expected)) {
    abort(
      "shape",
      "An outcome of {length(classes)} classes needs {length(expected)} column{?s} of probabilities,
       but {length(columns)} {?was/were} selected.",
      "Select the probabilities of {quoted(expected)}."
    )
  }
  named <- class_labels(columns, classes)
  if (setequal(named, expected)) {
    return(named)
  }
  if (length(classes) == 2L && columns %in% paste0(c("", ".pred_"), classes[-event])) {
    warn(
      "levels",
      "The event is {quoted(expected)}, but the column '{columns}' is named for the other class, so
       the area is probably reversed.",
      "Set event_level = {quoted(event_levels[-event])}, or use the column of {quoted(expected)}."
    )
  }
  expected
}

# The `area` of a model's predictions on their complete rows, and the classes that are `absent`.
area_of_predictions <- function(outcome, scores, weights, estimator) {
  if (any_missing(list(outcome, scores, weights))) {
    is_complete <- stats::complete.cases(outcome, scores, weights)
    outcome <- outcome[is_complete]
    scores <- scores[is_complete, , drop = FALSE]
    weights <- weights[is_complete]
  }
  classes <- levels(outcome)
  has_mass <- if (is.null(weights)) outcome else outcome[weights != 0]
  absent <- classes[tabulate(has_mass, length(classes)) == 0L]
  area <- if (length(classes) - length(absent) < 2L) {
    NA_real_
  } else if (estimator == "binary") {
    levels <- c(setdiff(classes, names(scores)), names(scores))
    auc_score(outcome, scores[[1L]], levels = levels, weights = weights)
  } else {
    design <- compact(list(weights = weights))
    study <- study_of_columns(
      list(response = outcome, markers = list(estimate = scores), design = design),
      list(levels = classes, takes_classes = TRUE)
    )
    measure <- new_measure("auc", list(average = yardstick_averages[[estimator]]))
    estimate_study(study, measure)$estimate
  }
  list(area = area, absent = absent)
}

#' The AUC as a summary function for caret
#'
#' Give `auc_summary` to `caret::trainControl()` as its `summaryFunction`, together with
#' `classProbs = TRUE`. Then `caret::train(metric = "AUC")` chooses the model with the largest area.
#'
#' With two classes, the area is that of the first level's probability, and equals the `ROC` of
#' `caret::twoClassSummary()`. With more, it is the mean area of each class against the rest, and
#' equals the `AUC` of `caret::multiClassSummary()`. Unlike those functions, this one uses any
#' `weights` that you gave to `train()`.
#'
#' Incomplete rows are left out. The area is `NA` in a resample that lacks a class, or where the
#' model could not be fitted.
#'
#' @param data (data frame) The held-out predictions, as caret gives them: the observed class `obs`,
#'   a column of probabilities named for each class, and perhaps `weights`.
#' @param lev (character or NULL) The classes. The default is the levels of `obs`.
#' @param model (string or NULL) Not used.
#' @return A number named `AUC`.
#' @seealso [fast_roc_auc()] for tidymodels, and `vignette("cross-validation")`.
#' @examples
#' obs <- factor(titanic_scores$survived, c(1, 0), c("survived", "died"))
#' auc_summary(with(titanic_scores, data.frame(obs, survived = logistic, died = 1 - logistic)))
#' @export
auc_summary <- function(data, lev = NULL, model = NULL) {
  if (!is.data.frame(data) || is.null(data[["obs"]])) {
    abort(
      "argument",
      "'data' must be a data frame of caret's predictions, with the observed class in 'obs'.",
      "Give auc_summary to caret::trainControl() as its summaryFunction, or use auc_table()."
    )
  }
  outcome <- if (is.null(lev)) data[["obs"]] else factor(data[["obs"]], lev)
  classes <- metric_classes(outcome, "obs")
  is_binary <- length(classes) == 2L
  needed <- if (is_binary) classes[1L] else classes
  if (!all(needed %in% names(data))) {
    abort(
      "argument",
      "The predictions have no probabilities of {quoted(setdiff(needed, names(data)))}, and an area
       needs them.",
      "Set classProbs = TRUE in caret::trainControl()."
    )
  }
  weights <- if (!"weights" %in% classes) data[["weights"]]
  # caret first tries this function on a few made-up rows, where a warning of an absent class would
  # be a false alarm.
  found <- area_of_predictions(outcome, data[needed], weights, if (is_binary) "binary" else "macro")
  c(AUC = found$area)
}
