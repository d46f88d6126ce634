#' The scores of a fitted model
#'
#' @description
#' You can give a fitted model to [roc()], [auc_table()] or [compare_auc()] in place of the data and
#' the formula. The last two also take a named list of models. They call `model_scores()` to get
#' each row's outcome and score, so you can make another kind of model work by writing a method for
#' it, as in the examples.
#'
#' Give the rows on which to judge the model as `newdata`. Without it, the model scores the rows
#' that it was fitted to. That overstates how well it does, and the print says so.
#'
#' @section The models that work:
#' * **A binomial or quasibinomial [stats::glm()]** gives its predicted probability. If the outcome
#'   is a factor, its first level is the control. Numbers of trials are taken as `counts`, and so
#'   are the prior weights of a binomial model if they are whole numbers. Other prior weights are
#'   taken as sampling `weights`.
#' * **`neuralnet::neuralnet()`** gives its output for a case, from its first repetition. The net
#'   must have one output, or two for a factor, whose second level is the case.
#' * **`survival::coxph()`** gives its linear predictor, with its weights and clusters. The outcome
#'   is censored, so you must also give `times`, or ask for a concordance with `measure`.
#'
#' Fits from the survey package are refused, because their scores alone would lose the design. So
#' are stratified Cox models, whose linear predictor does not rank subjects of different strata.
#'
#' A model's weights and clusters also apply to `newdata`, if that has their columns. Your own
#' `counts`, `weights` or `cluster` take their place. These arguments and `by` name columns of
#' `newdata`, so to use them on the training data, give that as `newdata`.
#'
#' @section Comparing models:
#' Models are paired by the names of their rows, so it does not matter if they dropped different
#' rows for missing values. The comparison uses the rows that all of them score. The curve of a
#' model has those names as its `id`.
#'
#' A tibble numbers its rows afresh whenever some are taken out. If you fitted the models to
#' different subsets of one, give the rows to compare them on as `newdata`. A warning says when the
#' training data of two models do not line up, if the models keep their data.
#'
#' DeLong's test is not valid for nested models that are scored on their training data. The larger
#' model nearly always has the higher area there, and the difference is not normally distributed
#' (Demler, Pencina and D'Agostino 2012). Such a comparison gets a warning, which names the
#' likelihood-ratio test as the one to use.
#'
#' @param model (any) A fitted model.
#' @param newdata (data frame or NULL) The rows to score, with their outcome. `NULL` stands for the
#'   training data.
#' @return A data frame with these columns:
#'   * `row` is the name of the row in `newdata` or in the training data. A name occurs twice if its
#'     row stands for both cases and controls.
#'   * `outcome` holds 0 and 1, logical values, a factor whose second level is the case, or a `Surv`
#'     object.
#'   * `score` is higher for cases, and is `NA` where the model gives none.
#'   * `counts`, `weights` and `cluster` are optional.
#' @references Demler OV, Pencina MJ, D'Agostino RB (2012). Misuse of DeLong test to compare AUCs
#'   for nested models. *Statistics in Medicine* 31, 2577-2587.
#' @examples
#' odd <- infert[c(TRUE, FALSE), ]
#' even <- infert[c(FALSE, TRUE), ]
#' small <- glm(case ~ spontaneous, binomial, odd)
#' large <- glm(case ~ spontaneous + induced + parity, binomial, odd)
#' roc(large)
#' compare_auc(list(small = small, large = large), newdata = even)
#'
#' # A method for another kind of model. A package would register it in its NAMESPACE.
#' .S3method("model_scores", "lm", function(model, newdata = NULL) {
#'   frame <- if (is.null(newdata)) model.frame(model) else model.frame(terms(model), newdata)
#'   score <- predict(model, newdata)[rownames(frame)]
#'   data.frame(row = rownames(frame), outcome = model.response(frame), score = score)
#' })
#' auc_table(lm(case ~ spontaneous, odd), newdata = even)
#' @export
model_scores <- function(model, newdata = NULL) UseMethod("model_scores")

#' @export
model_scores.glm <- function(model, newdata = NULL) {
  family <- model$family$family
  if (inherits(model, "svyglm")) {
    refuse_survey_fit()
  }
  if (!family %in% c("binomial", "quasibinomial")) {
    abort(
      "unsupported",
      "A glm of the {family} family does not predict two classes.",
      "Fit it with family = binomial, or give the outcome and predict()'s scores as columns."
    )
  }
  frame <- stats::model.frame(model)
  outcome <- frame[[1L]]
  if (is.null(newdata)) {
    scores <- new_scores(row.names(frame), model$fitted.values)
    masses <- stats::model.weights(frame)
  } else {
    scores <- new_scores(row.names(newdata), stats::predict(model, newdata, type = "response"))
    masses <- fitted_column(model, "weights", newdata)
    outcome <- with_fitted_levels(new_outcome(stats::formula(model), newdata), levels(outcome))
  }
  binomial_scores(scores, outcome, masses, family == "binomial")
}

#' @export
model_scores.nn <- function(model, newdata = NULL) {
  outcome <- net_outcome(model)
  if (is.null(newdata)) {
    scores <- new_scores(row.names(model$data), model$net.result[[1L]][, outcome$output])
    scores$outcome <- outcome$values
  } else {
    rlang::check_installed("neuralnet", "to score new data with a neural net.")
    scores <- new_scores(row.names(newdata), stats::predict(model, newdata)[, outcome$output])
    found <- new_outcome(stats::reformulate("1", outcome$term, env = globalenv()), newdata)
    scores$outcome <- with_fitted_levels(found, levels(outcome$values))
  }
  scores
}

#' @export
model_scores.coxph <- function(model, newdata = NULL) {
  rlang::check_installed("survival", "to read a Cox model.")
  if (inherits(model, "svycoxph")) {
    refuse_survey_fit()
  }
  specials <- attr(stats::terms(model), "specials")
  if (inherits(model, "coxphms") || length(c(specials$strata, specials$tt)) > 0L) {
    abort(
      "unsupported",
      "With strata, several states or effects that vary in time, a Cox model's linear predictor does
       not rank all subjects by their risk.",
      "Give the predicted risks at the horizon as a column, or the strata as 'by'."
    )
  }
  if (is.null(newdata)) {
    scores <- new_scores(names(model$residuals), model$linear.predictors)
    scores$outcome <- model$y %||% stats::model.frame(model)[[1L]]
    scores$weights <- model$weights
    scores$cluster <- if (!is.null(model$call$cluster)) stats::model.frame(model)[["(cluster)"]]
  } else {
    predicted <- stats::predict(model, newdata, type = "lp", na.action = stats::na.pass)
    scores <- new_scores(row.names(newdata), predicted)
    scores$outcome <- new_outcome(stats::formula(model), newdata)
    scores$weights <- fitted_column(model, "weights", newdata)
    scores$cluster <- fitted_column(model, "cluster", newdata)
  }
  scores
}

#' @param rows (character) The rows' names.
#' @param score (numeric) Their scores.
#' @noRd
new_scores <- function(rows, score) list2DF(list(row = rows, score = as.vector(score)))

refuse_survey_fit <- function() {
  abort(
    "unsupported",
    "A fit from the survey package has a design, which its scores alone would lose.",
    "Add predict()'s scores to the design with update(), and give that as 'data'."
  )
}

#' @param formula (formula) A model's.
#' @inheritParams model_scores
#' @noRd
new_outcome <- function(formula, newdata) {
  # A variable of the same name outside the data would be the outcome of other rows.
  needed <- all.vars(formula[[2L]])
  if (!any(needed %in% names(newdata))) {
    abort("column", "'newdata' must hold the outcome, but it has no column {quoted(needed)}.")
  }
  evaluate_expression(formula[[2L]], newdata, environment(formula))
}

#' What a model's argument, such as `weights`, is in new data that has its columns
#' @inheritParams model_scores
#' @param argument (string) The argument.
#' @noRd
fitted_column <- function(model, argument, newdata) {
  term <- model$call[[argument]]
  if (length(all.vars(term)) > 0L && all(all.vars(term) %in% names(newdata))) {
    evaluate_expression(term, newdata, environment(stats::formula(model)))
  }
}

#' New data may order its classes in another way, or lack one
#' @param outcome (any) The outcome in new data.
#' @param levels (character or NULL) Its levels in the training data, if it is a factor there.
#' @noRd
with_fitted_levels <- function(outcome, levels) {
  if (is.null(levels)) {
    return(outcome)
  }
  unknown <- setdiff(as.character(unique(outcome)), c(levels, NA))
  if (length(unknown) > 0L) {
    abort(
      "outcome",
      "The outcome in 'newdata' holds {quoted(unknown)}, but the model knows {quoted(levels)}."
    )
  }
  factor(as.character(outcome), levels)
}

#' @param scores (data frame) From `new_scores()`.
#' @param outcome (vector or matrix) In any form that a binomial model takes.
#' @param masses (numeric or NULL) The prior weights.
#' @param are_trials (flag) Whether those count subjects if they are whole numbers.
#' @noRd
binomial_scores <- function(scores, outcome, masses, are_trials) {
  if (NCOL(outcome) == 2L) {
    successes <- outcome * (masses %||% 1)
  } else if (is.double(outcome) && any(outcome > 0 & outcome < 1, na.rm = TRUE)) {
    if (is.null(masses)) {
      abort("outcome", "The outcome is a proportion, but the data do not say of how many trials.")
    }
    successes <- cbind(outcome, 1 - outcome) * masses
  } else {
    successes <- NULL
    scores$outcome <- if (nlevels(outcome) > 2L) outcome != levels(outcome)[1L] else c(outcome)
  }
  if (!is.null(successes)) {
    scores <- vctrs::vec_rep(scores, 2L)
    masses <- as.vector(successes)
    scores$outcome <- replace(rep(1:0, each = nrow(successes)), is.na(masses), NA)
    masses[is.na(masses)] <- 0
    are_trials <- TRUE
  }
  if (!is.null(masses) && are_trials && isTRUE(all(abs(masses - round(masses)) < 1e-6))) {
    scores$counts <- round(masses)
  } else {
    scores$weights <- masses
  }
  scores
}

#' A neural net's outcome: its `term`, its `values` in training, and the `output` for a case
#'
#' A net keeps no formula, and the labels of a factor's outputs may be in the wrong order. So the
#' outcome is the term or column that splits the rows as the outputs' targets do.
#' @inheritParams model_scores
#' @noRd
net_outcome <- function(model) {
  targets <- model$response
  labels <- model$model.list$response
  if (is.null(model$net.result) || ncol(targets) > 2L) {
    abort("unsupported", "The neural net must have converged, and must predict two classes.")
  }
  if (ncol(targets) == 1L) {
    term <- if (labels %in% names(model$data)) as.name(labels) else str2lang(labels)
    return(list(term = term, values = as.vector(targets), output = 1L))
  }
  formula <- model$call$formula
  written <- if (rlang::is_call(formula, "~")) formula[[2L]]
  for (term in c(written, lapply(names(model$data), as.name))) {
    values <- tryCatch(factor(eval(term, model$data, globalenv())), error = function(error) NULL)
    if (setequal(levels(values), labels)) {
      output <- which(colSums(targets != (values == levels(values)[2L])) == 0)
      if (length(output) == 1L) {
        return(list(term = term, values = values, output = output))
      }
    }
  }
  abort(
    "unsupported",
    "No column of the neural net's data has its classes, {quoted(labels)}.",
    "Make the outcome one column, and fit the net to that."
  )
}
