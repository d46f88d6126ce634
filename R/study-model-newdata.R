# A fit's terms evaluated in new rows, and its classes matched with theirs.

terms_of <- function(model) try_or_null(stats::terms(model))

# `newdata`, if all of the model's predictors would come from it.
own_rows <- function(model, newdata) {
  terms <- terms_of(model)
  refuse_lost_offset(model, terms)
  predictors <- as.list(attr(terms, "variables"))[-(1:2)]
  for (term in c(predictors, stats::getCall(model)$offset)) {
    refuse_other_rows(term, newdata, environment(terms))
  }
  newdata
}

# These fits include their offset in the training scores, but predict() drops it for new rows.
refuse_lost_offset <- function(model, terms) {
  as_argument <- inherits(model, c("gam", "glmerMod")) && !is.null(stats::getCall(model)$offset)
  as_term <- inherits(model, c("survreg", "multinom")) && !is.null(attr(terms, "offset"))
  if (as_argument || as_term) {
    abort(
      "unsupported",
      "The predictions of a {class(model)[1L]} fit for 'newdata' leave out its offset.",
      if (as_argument) {
        "Write the offset in the model's formula, as offset()."
      } else {
        "Add the offset to the linear predictor, and give the scores and the outcome as columns."
      }
    )
  }
}

# `predict(rows)` for a model that would drop or refuse incomplete rows. One without a formula takes
# only its `columns`.
predict_complete <- function(model, newdata, predict, columns = NULL) {
  terms <- terms_of(model)
  rows <- if (is.null(terms)) predictor_columns(newdata, columns) else own_rows(model, newdata)
  used <- if (is.null(terms)) columns else intersect(all.vars(terms[[3L]]), names(rows))
  is_complete <- vctrs::vec_detect_complete(as.data.frame(rows)[used])
  found <- as.matrix(predict(vctrs::vec_slice(rows, is_complete)))
  found <- matrix(found, sum(is_complete))
  found[match(seq_along(is_complete), which(is_complete)), , drop = FALSE]
}

# The columns of a model that was fitted to a matrix. model.matrix() names a dummy for its factor
# and its level.
predictor_columns <- function(newdata, columns) {
  rows <- as.data.frame(newdata)
  for (name in setdiff(columns %||% "(unnamed)", names(rows))) {
    has_level <- function(source) name %in% paste0(source, levels(as.factor(rows[[source]])))
    source <- Find(has_level, names(newdata)[startsWith(name, names(newdata))])
    if (is.null(source)) {
      abort(
        "column",
        "The model was fitted to a column '{name}', which 'newdata' lacks.",
        "Fit it to named columns, and give 'newdata' the same ones."
      )
    }
    rows[[name]] <- as.numeric(as.character(rows[[source]]) == substring(name, nchar(source) + 1L))
  }
  rows[columns]
}

# The outcome of a model that knows only its column, or those of its time and status.
column_term <- function(names) {
  if (length(names) == 2L) {
    return(rlang::call2("Surv", !!!rlang::syms(names), .ns = "survival"))
  }
  if (length(names) == 1L) as.name(names)
}

# The outcome in `newdata`: the user's, or else the `term` that the model was fitted to.
new_outcome <- function(model, newdata, term = NULL) {
  if ("(outcome)" %in% names(newdata %||% refuse_training())) {
    return(newdata[["(outcome)"]])
  }
  formula <- terms_of(model) %||% stats::as.formula("~1", user_frame())
  has_formula <- length(formula) == 3L
  term <- term %||% if (has_formula) formula[[2L]] else model$call[["y"]]
  term <- without_tables(term, newdata, environment(formula))
  if (!any(all.vars(term) %in% names(newdata))) {
    abort(
      c(if (!has_formula) "unnamed_outcome", "column"),
      "'newdata' must hold the outcome, and has no column for {label_of(term %||% 'it')}.",
      "Name it in a formula, as in auc_table(model, outcome ~ ., newdata = test)."
    )
  }
  refuse_other_rows(term, newdata, environment(formula))
  # A term such as as.numeric(class) - 1 means the order of levels that it was fitted with.
  columns <- as.list(newdata)
  training <- try_or_null(model[["data"]])
  for (name in if (is.call(term) && is.data.frame(training)) all.vars(term)) {
    known <- levels(training[[name]])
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
    NROW(try_or_null(eval(term, env))) != 1L
  if (is_column) as.name(column) else term
}

# A term that gives several values for one row of `newdata` takes them from somewhere else.
refuse_other_rows <- function(term, newdata, env, is_whole = TRUE) {
  if (all(all.vars(term) %in% names(newdata))) {
    return()
  }
  first <- utils::head(newdata, 1L)
  value <- try_or_null(suppressWarnings(eval(term, first, env)))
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
