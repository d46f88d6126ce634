# A fit's terms evaluated in new rows, and its classes matched with theirs.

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
