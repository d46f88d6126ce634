# Columns from formulas and data frames.

#' The outcome and the markers of a formula, unevaluated
#' @param formula (formula) `outcome ~ marker + ...`.
#' @param columns (character) The names that a dot stands for.
#' @noRd
formula_parts <- function(formula, columns = character()) {
  if (!inherits(formula, "formula") || length(formula) != 3L) {
    abort("formula", "'formula' must have the form response ~ predictor.")
  }
  template <- list2DF(stats::setNames(rep(list(NA), length(columns)), columns))
  terms <- stats::terms(formula, data = template)
  variables <- as.list(attr(terms, "variables"))[-1L]
  if (length(attr(terms, "order")) == 0L || any(attr(terms, "order") > 1L)) {
    abort(
      "formula",
      "The right side of 'formula' must list predictors joined by +. ",
      "Put arithmetic inside I(), as in I(-x) or I(a * b)."
    )
  }
  markers <- variables[row(attr(terms, "factors"))[attr(terms, "factors") > 0L]]
  names(markers) <- vapply(markers, label_of, "")
  list(response = variables[[1L]], markers = markers, env = environment(formula))
}

#' @param expression (language or constant) What the user wrote for a column.
#' @noRd
label_of <- function(expression) {
  is_name <- is.name(expression) || (is.character(expression) && length(expression) == 1L)
  if (is_name) as.character(expression) else deparse1(expression, nlines = 3L)
}

#' @param data (data frame or list) Columns.
#' @param name (string) One of their names.
#' @noRd
column_of <- function(data, name) {
  if (!is.character(name) || length(name) != 1L) {
    abort("column", "A column must be named by one string.")
  }
  if (!name %in% names(data)) {
    nearest <- if (length(data) > 0L) {
      paste0(" The nearest is ", quoted(nearest_name(name, names(data))), ".")
    }
    separator <- if (length(data) == 1L) " With only one column, was the right separator used?"
    abort("column", "Column '", name, "' not present in data.", nearest, separator)
  }
  if (sum(names(data) %in% name) > 1L) {
    abort("column", "Several columns are named '", name, "'.")
  }
  data[[name]]
}

#' @param expression (language) A term of a formula.
#' @param data (data frame, list or NULL) Where to look first.
#' @param env (environment) Where to look next.
#' @noRd
evaluate_column <- function(expression, data, env) {
  if (is.name(expression) && is.list(data)) {
    name <- as.character(expression)
    if (name %in% names(data) || !exists(name, env) || is.function(get(name, env))) {
      return(column_of(data, name))
    }
  }
  eval(expression, data, env)
}

#' Evaluate `id`, `counts`, `weights` and `cluster` as columns, bare or quoted, or as vectors
#' @param data (data frame, list or NULL) Columns.
#' @param ... (any) The user's dots.
#' @param id,counts,weights,cluster (unevaluated) As the user gave them.
#' @noRd
design_columns <- function(data, ..., id = NULL, counts = NULL, weights = NULL, cluster = NULL) {
  given <- rlang::enquos(id = id, counts = counts, weights = weights, cluster = cluster)
  lapply(given, function(quosure) {
    value <- rlang::eval_tidy(quosure, if (is.list(data)) data)
    if (is.list(data) && rlang::is_string(value)) column_of(data, value) else value
  })
}

#' The outcome, markers and design of a formula
#' @param formula (formula) `outcome ~ marker + ...`.
#' @param data (data frame, list, matrix or NULL) Columns.
#' @param ... (any) The user's dots, for the design.
#' @param subset (unevaluated) Rows to keep.
#' @param na.action (function or NULL) Applied to the outcome and markers.
#' @noRd
read_formula <- function(formula, data = NULL, ..., subset = NULL, na.action = NULL) {
  if (is.matrix(data)) {
    data <- as.data.frame(data)
  }
  named_design <- vapply(rlang::enquos(...)[...names() %in% design_arguments], design_label, "")
  parts <- formula_parts(formula, setdiff(names(data), named_design))
  response <- as_column(evaluate_column(parts$response, data, parts$env), "response")
  markers <- lapply(parts$markers, evaluate_column, data, parts$env)
  design <- Filter(Negate(is.null), design_columns(data, ...))
  columns <- c(markers, design)
  for (index in seq_along(columns)) {
    check_same_length(columns[[index]], response, names(columns)[index])
  }
  if (is.null(names(response)) && !inherits(response, "haven_labelled")) {
    same_rows <- is.data.frame(data) && nrow(data) == length(response)
    names(response) <- if (same_rows) row.names(data) else seq_along(response)
  }
  rows <- rlang::eval_tidy(rlang::enquo(subset), if (is.list(data)) data)
  if (!is.null(na.action)) {
    rows <- apply_na_action(na.action, c(list(response), markers), rows)
  }
  take <- function(x) {
    if (is.null(rows)) {
      x
    } else if (is.null(dim(x))) {
      x[rows]
    } else {
      x[rows, , drop = FALSE]
    }
  }
  if (is.logical(rows)) {
    rows <- rows & !is.na(rows)
  }
  list(
    response = take(response),
    markers = lapply(markers, take),
    design = lapply(design, take),
    response.name = label_of(parts$response)
  )
}

#' @param quosure (quosure) A design argument.
#' @noRd
design_label <- function(quosure) label_of(rlang::quo_get_expr(quosure))

#' @param na.action (function or string) Such as `na.omit`.
#' @param columns (list) The outcome and markers.
#' @param rows (index or NULL) The subset.
#' @noRd
apply_na_action <- function(na.action, columns, rows) {
  complete <- ifelse(do.call(stats::complete.cases, unname(columns)), TRUE, NA)
  frame <- data.frame(row = seq_along(complete), complete = complete)
  if (!is.null(rows)) {
    frame <- frame[stats::na.omit(frame$row[rows]), ]
  }
  match.fun(na.action)(frame)$row
}
