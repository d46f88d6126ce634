# The methods of model_scores() for binomial regressions and neuralnet.

#' @export
model_scores.glm <- function(model, newdata = NULL) {
  require_binomial(model$family)
  require_known_fit(model)
  scores <- scores_of_fit(model, newdata)
  scores <- with_trials(scores, model, newdata, fitted_binomial(model), model$family)
  with_clusters(scores, model, newdata)
}

#' @export
model_scores.glmerMod <- function(model, newdata = NULL) {
  require_binomial(stats::family(model))
  frame <- stats::model.frame(model)
  risks <- if (is.null(newdata)) {
    lme4::getME(model, "mu")
  } else {
    stats::predict(model, own_rows(model, newdata), type = "response", allow.new.levels = TRUE)
  }
  scores <- new_scores(row.names(newdata %||% frame), risks)
  stored <- list(outcome = frame[[1L]], masses = stats::model.weights(frame))
  with_trials(scores, model, newdata, stored, stats::family(model))
}

require_binomial <- function(family) {
  if (!is.null(family) && !family$family[1L] %in% c("binomial", "quasibinomial")) {
    abort(
      "unsupported",
      "A model of the {family$family} family does not predict two classes.",
      "Fit it with family = binomial, or give the outcome and predict()'s scores as columns."
    )
  }
}

# Adds the outcome and any numbers of trials. `stored` is as from `fitted_binomial()`.
with_trials <- function(scores, model, newdata, stored, family) {
  if (is.null(newdata)) {
    outcome <- stored$outcome %||% outcome_of_fit(model, NULL)
    return(binomial_scores(scores, outcome, stored$masses, family$family == "binomial"))
  }
  outcome <- new_outcome(model, newdata)
  trials <- if (is_proportion(outcome) || is_proportion(stored$outcome)) {
    fitted_column(model, stats::getCall(model)$weights, newdata)
  }
  if (NCOL(outcome) == 1L && !is_proportion(outcome)) {
    outcome <- match_classes(outcome, levels(stored$outcome) %||% 0:1)
  }
  binomial_scores(scores, outcome, if (are_whole(trials)) trials)
}

#' @export
model_scores.lrm <- function(model, newdata = NULL) {
  require_known_fit(model)
  classes <- names(model$freq)
  if (length(classes) != 2L) {
    abort(
      "unsupported",
      "The model is ordinal, with {length(classes)} classes.",
      "Give predict()'s scores as a column, with an outcome of two classes such as grade >= 2."
    )
  }
  scores <- scores_of_fit(model, newdata)
  outcome <- match_classes(outcome_of_fit(model, newdata), classes)
  weights <- if (is.null(newdata) && !is.null(model$call$weights)) model$weights
  with_clusters(binomial_scores(scores, outcome, weights), model, newdata)
}

#' @export
model_scores.nn <- function(model, newdata = NULL) {
  require_known_fit(model)
  outcome <- net_outcome(model)
  outputs <- if (is.null(newdata)) model$net.result[[1L]] else stats::predict(model, newdata)
  scores <- new_scores(row.names(newdata %||% model$data), outputs[, outcome$output])
  if (ncol(outputs) == 2L) {
    scores$reverse <- as.vector(outputs[, -outcome$output])
  }
  found <- if (is.null(newdata)) outcome$values else new_outcome(model, newdata, outcome$term)
  scores$outcome <- match_classes(found, levels(as.factor(outcome$values)))
  scores
}

# A glm's `outcome` as it was written, and its prior weights as `masses`.
fitted_binomial <- function(model) {
  frame <- model[["model"]]
  if (!is.null(frame)) {
    return(list(outcome = frame[[1L]], masses = stats::model.weights(frame)))
  }
  kind <- attr(stats::terms(model), "dataClasses")[[1L]]
  outcome <- model[["y"]]
  masses <- model$prior.weights
  if (kind == "nmatrix.2") {
    return(list(outcome = if (!is.null(outcome)) cbind(outcome, 1 - outcome) * masses))
  }
  if (kind %in% c("factor", "ordered")) {
    # The labels are only in the data, which count if they still agree with the stored 0 and 1.
    data <- model[["data"]]
    terms <- stats::terms(model)
    found <- try_or_null(eval(terms[[2L]], data, environment(terms)))
    labels <- factor(found[match(names(masses), row.names(data) %||% seq_along(found))])
    is_same <- length(outcome) > 0L &&
      identical(unname(outcome == 1), as.integer(labels) > 1L & unname(masses) > 0)
    if (!is_same) {
      abort("model", "The fit did not store the names of its classes.", "Fit it with model = TRUE.")
    }
    outcome <- labels
  }
  list(outcome = outcome, masses = if (!is.null(model$call$weights)) masses)
}

is_proportion <- function(x) {
  is.double(x) && NCOL(x) == 1L && any(unclass(x) > 0 & unclass(x) < 1, na.rm = TRUE)
}

are_whole <- function(x) !is.null(x) && all(abs(x - round(x)) < 1e-6, na.rm = TRUE)

# Whole `masses` are counts, if they `are_trials`. Successes and failures each get a row.
binomial_scores <- function(scores, outcome, masses, are_trials = TRUE) {
  if (is_proportion(outcome)) {
    if (is.null(masses)) {
      abort(
        "outcome",
        "The outcome is a proportion, but the data do not say of how many trials.",
        "Fit the model to cbind(successes, failures), and give any 'newdata' those columns."
      )
    }
    outcome <- cbind(outcome, 1 - outcome)
  }
  if (NCOL(outcome) == 2L) {
    masses <- as.vector(outcome * (masses %||% 1))
    scores <- vctrs::vec_rep(scores, 2L)
    scores$outcome <- replace(rep(1:0, each = nrow(outcome)), is.na(masses), NA)
    masses[is.na(masses)] <- 0
    are_trials <- TRUE
  } else {
    scores$outcome <- if (nlevels(outcome) > 2L) outcome != levels(outcome)[1L] else c(outcome)
  }
  if (are_trials && are_whole(masses)) {
    scores$counts <- round(masses)
  } else {
    scores$weights <- masses
  }
  scores
}

# A neural net's outcome: its `term`, its `values` in training, and the `output` for a case. A net
# keeps no formula, and the labels of a factor's outputs may be in the wrong order. So the outcome
# is the term or column that splits the rows as the outputs' targets do.
net_outcome <- function(model) {
  targets <- model$response
  labels <- model$model.list$response
  if (is.null(model$net.result) || ncol(targets) > 2L || length(unique(c(targets))) != 2L) {
    abort("unsupported", "The neural net must have converged, and must predict two classes.")
  }
  if (ncol(targets) == 1L) {
    term <- if (labels %in% names(model$data)) as.name(labels) else str2lang(labels)
    return(list(term = term, values = as.vector(targets), output = 1L))
  }
  formula <- model$call$formula
  written <- if (rlang::is_call(formula, "~")) formula[[2L]]
  for (term in c(written, lapply(names(model$data), as.name))) {
    values <- try_or_null(factor(eval(term, model$data, globalenv())))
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
