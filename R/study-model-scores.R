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
#' * **A binomial or quasibinomial [stats::glm()]** gives its predicted probability. So do
#'   `mgcv::gam()`, `mgcv::bam()`, `geepack::geeglm()`, `rms::Glm()`, and `rms::lrm()` of two
#'   classes.
#' * **`neuralnet::neuralnet()`** gives its output for a case, from its first repetition. The net
#'   must have one output, or two for a factor.
#' * **`survival::coxph()` and `rms::cph()`** give their linear predictor. The outcome is censored,
#'   so you must also give `times`, or ask for a concordance with `measure`.
#'
#' Any other class is refused until it has a method, even if it inherits from one of these. Fits
#' from the survey package are refused, because their scores alone would lose the design. So are
#' conditional logistic models, Cox models with strata, frailties, several states or effects that
#' vary in time, and rms fits with an offset. Give their predictions as a column instead.
#'
#' @section Which class is the case:
#' The case is chosen as for any outcome, and `levels` overrides that. The score is always that of
#' the case: if a glm predicts the other class with probability `p`, the score is `1 - p`. So
#' `direction = ">"` is refused.
#'
#' `newdata` may code its outcome in another way than the training data did. Classes are matched by
#' name, or else by meaning, as 1, `TRUE` and `"yes"` are. If the model was fitted to 0 and 1, and
#' the labels of `newdata` do not say which is which, give `levels`: its case is the model's 1. Any
#' other mismatch is an error.
#'
#' @section Where the rows come from:
#' With `newdata`, the outcome and every predictor come from there. A predictor that was written as
#' `train$x` cannot, and is refused.
#'
#' Without `newdata`, the outcome is the one that the fit stored, so rms fits need `y = TRUE`. A Cox
#' model stores its clusters only with `model = TRUE`. Otherwise they are read from its data, and it
#' is an error if those no longer give the fit's outcome and scores.
#'
#' @section Weights, trials and clusters:
#' | From the fit | On the training data | On `newdata` |
#' |---|---|---|
#' | Numbers of trials | `counts` | `counts` |
#' | Whole prior weights of a binomial model | `counts` | Not used |
#' | Other weights | `weights` | Not used |
#' | Clusters, or an `id` that repeats | `cluster` | `cluster`, if it has the column |
#'
#' Your own `counts`, `weights` or `cluster` take their place. These arguments and `by` name columns
#' of `newdata`, so to use them on the training data, give that as `newdata`.
#'
#' @section Comparing models:
#' Models are paired by the names of their rows, so it does not matter if they dropped different
#' rows for missing values. The comparison uses the rows that all of them score. The curve of a
#' model has those names as its `id`. The clusters of one model apply to the others too.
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
#'   * `outcome` holds 0 and 1, logical values, a factor of two levels, or a `Surv` object. Text
#'     leaves it to `levels` to say which class the score is for.
#'   * `score` is higher for 1, `TRUE`, the second level or an earlier event. It is `NA` where the
#'     model gives none.
#'   * `reverse` is optional. It is the score of the other class, and is `1 - score` by default.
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
  if (!is.null(family) && !family[1L] %in% c("binomial", "quasibinomial")) {
    abort(
      "unsupported",
      "A glm of the {family} family does not predict two classes.",
      "Fit it with family = binomial, or give the outcome and predict()'s scores as columns."
    )
  }
  require_known_fit(model)
  stored <- fitted_binomial(model)
  if (is.null(newdata)) {
    scores <- binomial_scores(fitted_scores(model), stored$outcome, stored$masses, family)
  } else {
    link <- linear_predictor(model, newdata)
    outcome <- new_outcome(model, newdata)
    trials <- if (is_proportion(outcome) || is_proportion(stored$outcome)) {
      fitted_column(model, model$call$weights, newdata)
    }
    if (is_proportion(outcome) && !are_whole(trials)) {
      abort(
        "outcome",
        "The outcome is a proportion, but 'newdata' does not say of how many trials.",
        "Fit the model to cbind(successes, failures), and give 'newdata' those columns."
      )
    }
    if (NCOL(outcome) == 1L && !is_proportion(outcome)) {
      outcome <- match_classes(outcome, levels(stored$outcome) %||% 0:1)
    }
    scores <- new_scores(row.names(newdata), model$family$linkinv(link))
    scores <- binomial_scores(scores, outcome, if (are_whole(trials)) trials, "binomial")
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
  scores <- if (is.null(newdata)) {
    weights <- if (!is.null(model$call$weights)) model$weights
    outcome <- match_classes(fitted_outcome(model), classes)
    binomial_scores(fitted_scores(model), outcome, weights, "binomial")
  } else {
    scores <- new_scores(row.names(newdata), stats::plogis(linear_predictor(model, newdata)))
    binomial_scores(scores, match_classes(new_outcome(model, newdata), classes), NULL, "binomial")
  }
  with_clusters(scores, model, newdata)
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
  if (is.null(newdata)) {
    scores <- fitted_scores(model)
    scores$outcome <- fitted_outcome(model)
    scores$weights <- model[["weights"]]
  } else {
    scores <- new_scores(row.names(newdata), linear_predictor(model, newdata))
    scores$outcome <- new_outcome(model, newdata)
  }
  with_clusters(scores, model, newdata)
}

# The classes that the methods above were written for, with the package that predicts from each.
known_fits <- c(
  glm = "stats",
  gam = "mgcv",
  bam = "mgcv",
  geeglm = "geepack",
  Glm = "rms",
  lrm = "rms",
  cph = "rms",
  coxph = "survival",
  coxph.null = "survival",
  coxph.penal = "survival",
  nn = "neuralnet"
)

# A subclass may keep and predict anything. One with a method of its own came here by NextMethod().
require_known_fit <- function(model) {
  class <- class(model)[1L]
  if (inherits(model, c("svyglm", "svycoxph"))) {
    abort(
      "unsupported",
      "A fit from the survey package has a design, which its scores alone would lose.",
      "Add predict()'s scores to the design with update(), and give that as 'data'."
    )
  }
  if (!class %in% names(known_fits) && !has_scores_method(class)) {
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

has_scores_method <- function(class) !is.null(utils::getS3method("model_scores", class, TRUE))

refuse_unknown_fit <- function(model) {
  if (inherits(model, "mira")) {
    abort(
      "argument",
      "'data' holds a model for each imputation, and not their scores.",
      "Add each model's scores to its table in mice::complete(imputed, \"all\"), and give that
       list."
    )
  }
  abort(
    "argument",
    "The model is of class {quoted(class(model)[1L])}, for which model_scores() has no method.",
    "Give a data frame with the outcome and predict()'s scores, or see ?model_scores to add one."
  )
}

new_scores <- function(rows, score) list2DF(list(row = rows, score = as.vector(score)))

fitted_scores <- function(model) {
  link <- model$linear.predictors
  rows <- row.names(model[["model"]]) %||% names(model$residuals) %||% names(link)
  if (is.null(rows)) {
    # lrm() names no row of a numeric outcome.
    omitted <- if (is.list(model$na.action)) model$na.action$omit
    rows <- as.character(setdiff(seq_len(length(link) + length(omitted)), omitted))
  }
  score <- if (inherits(model, "lrm")) stats::plogis(link) else model$fitted.values %||% link
  new_scores(rows, score)
}

# Never from model.frame(), which reads the data again as they are now.
fitted_outcome <- function(model) {
  model[["y"]] %||% model[["model"]][[1L]] %||% refuse_unstored("its outcome", "y")
}

refuse_unstored <- function(what, argument) {
  abort(
    "model",
    "The fit did not store {what}, and its data may have changed since.",
    "Fit it with {argument} = TRUE, or give the rows to score as 'newdata'."
  )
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
    found <- tryCatch(eval(terms[[2L]], data, environment(terms)), error = function(error) NULL)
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

linear_predictor <- function(model, newdata) {
  terms <- stats::delete.response(stats::terms(model))
  for (term in c(as.list(attr(terms, "variables"))[-1L], model$call$offset)) {
    refuse_other_rows(term, newdata, environment(terms))
  }
  if (inherits(model, "rms")) {
    return(stats::predict(model, newdata, type = "lp"))
  }
  type <- if (inherits(model, "coxph")) "lp" else "link"
  stats::predict(model, newdata, type = type, na.action = stats::na.pass)
}

new_outcome <- function(model, newdata) {
  formula <- stats::terms(model)
  term <- without_tables(formula[[2L]], newdata, environment(formula))
  if (!any(all.vars(term) %in% names(newdata))) {
    abort("column", "'newdata' must hold the outcome, {label_of(term)}, but has no such column.")
  }
  refuse_other_rows(term, newdata, environment(formula))
  # A term such as as.numeric(class) - 1 means the order of levels that it was fitted with.
  columns <- as.list(newdata)
  for (name in if (is.call(term) && is.data.frame(model[["data"]])) all.vars(term)) {
    known <- levels(model[["data"]][[name]])
    if (!is.null(known) && name %in% names(columns) && all(columns[[name]] %in% c(known, NA))) {
      columns[[name]] <- factor(columns[[name]], known, ordered = is.ordered(columns[[name]]))
    }
  }
  evaluate_expression(term, columns, environment(formula))
}

# A term of the fit's call, such as its clusters, if `newdata` has the columns.
fitted_column <- function(model, term, newdata) {
  env <- environment(stats::terms(model))
  term <- without_tables(term, newdata, env)
  if (length(all.vars(term)) > 0L && all(all.vars(term) %in% names(newdata))) {
    evaluate_expression(term, newdata, env)
  }
}

# `train$y` becomes `y`, if `newdata` has that column. A single value is a setting, and stays.
without_tables <- function(term, newdata, env) {
  if (!is.call(term)) {
    return(term)
  }
  if (!rlang::is_call(term, c("$", "[["))) {
    return(as.call(lapply(as.list(term), without_tables, newdata, env)))
  }
  column <- if (rlang::is_call(term, "$")) as.character(term[[3L]]) else term[[3L]]
  is_column <- rlang::is_string(column, names(newdata)) &&
    !label_of(term[[2L]]) %in% names(newdata) &&
    NROW(tryCatch(eval(term, env), error = function(error) NULL)) != 1L
  if (is_column) as.name(column) else term
}

# A term that gives several values for one row of `newdata` takes them from somewhere else.
refuse_other_rows <- function(term, newdata, env, is_whole = TRUE) {
  if (all(all.vars(term) %in% names(newdata))) {
    return()
  }
  first <- utils::head(newdata, 1L)
  value <- tryCatch(suppressWarnings(eval(term, first, env)), error = function(error) NULL)
  if (NROW(value) > 1L && (is_whole || NROW(value) == nrow(newdata))) {
    abort(
      "column",
      "The model's {label_of(term)} would not come from 'newdata', but from other rows.",
      "Fit the model with plain column names and 'data', and give 'newdata' those columns."
    )
  }
  if (is.null(value) && is.call(term)) {
    lapply(as.list(term)[-1L], refuse_other_rows, newdata, env, FALSE)
  }
}

# The outcome with the model's `classes` in their order, under the labels that it has itself.
match_classes <- function(outcome, classes) {
  labels <- attr(outcome, "labels", exact = TRUE)
  plain <- as_outcome(outcome, "outcome")
  values <- outcome_values(plain)
  classes <- as.character(classes)
  is_binary <- identical(classes, c("0", "1")) || identical(classes, c("FALSE", "TRUE"))
  if (is_binary && !is.character(values) && all(values %in% 0:1)) {
    return(if (is.null(labels)) as.vector(plain) else outcome)
  }
  text <- as.character(values)
  if (!all(text %in% classes) && all(values %in% labels)) {
    text <- names(labels)[match(values, labels)]
  }
  at <- class_positions(text, classes)
  rows <- match(as.vector(plain), values)
  if (!is.null(at)) {
    shown <- replace(classes, rev(at), rev(text))
    return(structure(at[rows], levels = shown, class = "factor"))
  }
  if (is_binary && length(values) == 2L) {
    return(text[rows])
  }
  abort(
    "outcome",
    "The outcome in 'newdata' holds {quoted(text)}, but the model knows {quoted(classes)}.",
    "Recode it to the model's classes, and leave out the rows of any other."
  )
}

# Which of the `classes` each label is: by its name, its spelling or its meaning. Else NULL.
class_positions <- function(labels, classes) {
  keys <- spelling_keys(labels)
  spelt <- match(keys, spelling_keys(classes))
  is_case <- class_meanings(labels)
  if (all(is.na(spelt)) && !is.na(worded_case(labels))) {
    is_case <- 1:2 == worded_case(labels)
  }
  case <- worded_case(classes)
  meant <- if (length(unique(keys)) == length(unique(is_case))) ifelse(is_case, case, 3L - case)
  Find(Negate(anyNA), list(match(labels, classes), spelt, meant))
}

# Scores with the `cluster` of each row, if the fit has clusters.
with_clusters <- function(scores, model, newdata) {
  term <- cluster_term(model)
  if (is.null(term)) {
    return(scores)
  }
  cluster <- if (is.null(newdata)) {
    fitted_clusters(model, scores)
  } else {
    fitted_column(model, term, newdata)
  }
  if (!identical(term, model$call[["id"]]) || anyDuplicated(cluster) > 0L) {
    scores$cluster <- if (!is.null(cluster)) rep(unname(cluster), length.out = nrow(scores))
  }
  scores
}

cluster_term <- function(model) {
  if (!inherits(model, "rms")) {
    return(if (inherits(model, c("coxph", "geeglm"))) model$call[["cluster"]] %||% model$call$id)
  }
  if (!is.null(model$clusterInfo)) {
    return(str2lang(model$clusterInfo$name))
  }
  if (is.null(model$naive.var)) {
    return(NULL)
  }
  # cph() drops cluster() from the formula that it stores.
  written <- tryCatch(
    attr(stats::terms(eval(model$call$formula, environment(model$terms))), "variables"),
    error = function(error) NULL
  )
  term <- Find(function(term) rlang::is_call(term, "cluster"), as.list(written))
  if (is.null(term) && is.null(model$call$robust)) {
    abort(
      "model",
      "The fit has clusters, but no longer says which.",
      "Write its formula in the call to cph(), or give predict()'s scores with 'cluster'."
    )
  }
  term[[2L]]
}

fitted_clusters <- function(model, scores) {
  frame <- model[["model"]]
  at <- c(grep("^([(]cluster[)]$|cluster[(])", names(frame)), which(names(frame) == "(id)"))
  stored <- if (length(at) > 0L) frame[[at[1L]]] else model[["id"]]
  if (!is.null(stored) || is.null(model$call[["cluster"]]) && isTRUE(model$n.id == nrow(scores))) {
    return(stored)
  }
  # The data are used only if they still give every row its stored outcome and score.
  env <- environment(stats::terms(model))
  again <- tryCatch(
    {
      names <- c(all.vars(stats::terms(model)), all.vars(cluster_term(model)))
      data <- eval(model$call$data, env) %||% list2DF(mget(names, env, inherits = TRUE))
      model_scores(model, as.data.frame(data)[unique(scores$row), , drop = FALSE])
    },
    error = function(error) NULL
  )
  if (is.null(again$cluster) || anyNA(again$score) || !are_same_scores(scores, again)) {
    abort(
      "model",
      "The fit did not store its clusters, and they cannot be found in its data as they are now.",
      "Give the training rows as 'newdata', or fit a Cox model with model = TRUE."
    )
  }
  again$cluster
}

are_same_scores <- function(one, other) {
  values <- function(scores) cbind(outcome_numbers(scores$outcome), scores$score + 1)
  nrow(one) == nrow(other) && !any(differs(values(one), values(other)))
}

is_proportion <- function(x) {
  is.double(x) && NCOL(x) == 1L && any(unclass(x) > 0 & unclass(x) < 1, na.rm = TRUE)
}

are_whole <- function(x) !is.null(x) && all(abs(x - round(x)) < 1e-6, na.rm = TRUE)

binomial_scores <- function(scores, outcome, masses, family) {
  are_trials <- family == "binomial"
  outcome <- outcome %||% refuse_unstored("its outcome", "y")
  if (NCOL(outcome) == 2L) {
    successes <- outcome * (masses %||% 1)
  } else if (is_proportion(outcome)) {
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

# An outcome as numbers that are equal where it is, however its classes are spelt.
outcome_numbers <- function(outcome) {
  matrix(as.numeric(unclass(outcome)) - is.factor(outcome), NROW(outcome))
}

differs <- function(one, other) {
  if (ncol(one) != ncol(other)) {
    return(rep(TRUE, nrow(one)))
  }
  # A Cox model merges times that differ by rounding.
  rowSums(abs(one - other) > 1e-6 * abs(one), na.rm = TRUE) > 0
}
