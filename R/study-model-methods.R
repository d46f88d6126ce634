# The methods of model_scores() that come with the package.

#' @export
model_scores.glm <- function(model, newdata = NULL) {
  family <- model$family$family
  if (!is.null(family) && !family[1L] %in% c("binomial", "quasibinomial")) {
    abort(
      "unsupported",
      "A glm of the {family} family does not predict two classes.",
      "Fit it with family = binomial, or give the outcome and predict()'s scores as columns."
    )
  }
  require_known_fit(model)
  stored <- fitted_binomial(model)
  scores <- scores_of_fit(model, newdata)
  if (is.null(newdata)) {
    outcome <- stored$outcome %||% outcome_of_fit(model, NULL)
    scores <- binomial_scores(scores, outcome, stored$masses, are_trials = family == "binomial")
  } else {
    outcome <- new_outcome(model, newdata)
    trials <- if (is_proportion(outcome) || is_proportion(stored$outcome)) {
      fitted_column(model, model$call$weights, newdata)
    }
    if (NCOL(outcome) == 1L && !is_proportion(outcome)) {
      outcome <- match_classes(outcome, levels(stored$outcome) %||% 0:1)
    }
    scores <- binomial_scores(scores, outcome, if (are_whole(trials)) trials)
  }
  with_clusters(scores, model, newdata)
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
  model$terms <- stats::terms(stats::reformulate("1", outcome$term, env = globalenv()))
  found <- if (is.null(newdata)) outcome$values else new_outcome(model, newdata)
  scores$outcome <- match_classes(found, levels(as.factor(outcome$values)))
  scores
}

#' @export
model_scores.coxph <- function(model, newdata = NULL) {
  terms <- stats::terms(model)
  is_unranked <- inherits(model, c("coxphms", "clogit")) ||
    length(unlist(attr(terms, "specials")[c("strata", "strat", "tt")])) > 0L ||
    any(startsWith(setdiff(all.names(terms), all.vars(terms)), "frailty"))
  if (is_unranked) {
    abort(
      "unsupported",
      "With strata, matched sets, frailties, several states or effects that vary in time, a linear
       predictor does not rank all subjects by their risk.",
      "Give the outcome and the predicted risks as columns. Name strata as 'by', and matched sets or
       the groups of a frailty as 'cluster'."
    )
  }
  require_known_fit(model)
  scores <- scores_of_fit(model, newdata)
  scores$outcome <- outcome_of_fit(model, newdata)
  scores$weights <- if (is.null(newdata)) model[["weights"]]
  with_clusters(scores, model, newdata)
}

# The classes that the methods above were written for, with the package that predicts from each.
known_fits <- c(
  c(glm = "stats", gam = "mgcv", bam = "mgcv", geeglm = "geepack", nn = "neuralnet"),
  c(Glm = "rms", lrm = "rms", cph = "rms"),
  c(coxph = "survival", coxph.null = "survival", coxph.penal = "survival")
)

# A subclass may keep and predict anything. One with a method of its own came here by NextMethod().
require_known_fit <- function(model) {
  if (inherits(model, c("svyglm", "svycoxph"))) {
    abort(
      "unsupported",
      "A fit from the survey package has a design, which its scores alone would lose.",
      "Add predict()'s scores to the design with update(), and give that as 'data'."
    )
  }
  if (!class(model)[1L] %in% names(known_fits) && !has_method("model_scores", class(model)[1L])) {
    refuse_unknown_fit(model)
  }
  # Until its package is loaded, a saved fit would get the predict() of its parent class.
  rlang::check_installed(known_fits[intersect(class(model), names(known_fits))], "to read the fit.")
  if (inherits(model, "rms") && "offset" %in% all.names(model$sformula)) {
    abort(
      "unsupported",
      "The predictions of an rms fit leave out its offset.",
      "Add the offset to predict()'s scores, and give them and the outcome as columns."
    )
  }
}

new_scores <- function(rows, score) list2DF(list(row = rows, score = as.vector(score)))

# The `row` and `score` of a glm, an lrm or a Cox model.
scores_of_fit <- function(model, newdata) {
  inverse <- if (inherits(model, "lrm")) stats::plogis else model[["family"]]$linkinv %||% identity
  if (!is.null(newdata)) {
    return(new_scores(row.names(newdata), inverse(linear_predictor(model, newdata))))
  }
  link <- model$linear.predictors
  # lrm() names no row of a numeric outcome.
  omitted <- if (is.list(model$na.action)) model$na.action$omit
  rows <- row.names(model[["model"]]) %||% names(model$residuals) %||% names(link)
  rows <- rows %||% as.character(setdiff(seq_len(length(link) + length(omitted)), omitted))
  new_scores(rows, model$fitted.values %||% inverse(link))
}

# Never from model.frame(), which reads the training data again as they are now.
outcome_of_fit <- function(model, newdata) {
  if (!is.null(newdata)) {
    return(new_outcome(model, newdata))
  }
  problem <- "The fit did not store its outcome, and its data may have changed since."
  remedy <- "Fit it with y = TRUE, or give the rows to score as 'newdata'."
  model[["y"]] %||% model[["model"]][[1L]] %||% abort("model", problem, remedy)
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
