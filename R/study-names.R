# Whether what the user wrote is a column of the data or a variable.

# The column that a term names, or `NULL` if it gives values. A bare name is a column unless only a
# variable has it, so a slip is reported as a missing column. A string is a column, and so is an
# argument's variable that holds one. `env` is for a term that is no quosure.
term_column <- function(term, columns, env = emptyenv()) {
  is_argument <- rlang::is_quosure(term)
  written <- if (is_argument) rlang::quo_squash(term) else term
  if (!is.name(written)) {
    return(if (rlang::is_string(written)) written)
  }
  name <- as.character(written)
  env <- if (is_argument) rlang::quo_get_env(term) else env
  if (name %in% columns || !is_variable(name, env)) {
    name
  } else if (is_argument && rlang::is_string(get(name, env))) {
    get(name, env)
  }
}

is_variable <- function(name, env) {
  # An argument that is missing exists too.
  exists(name, env) && !is.function(tryCatch(get(name, env), error = \(error) identity))
}

# The columns that an argument such as `by` names. It cannot give values, so a variable that holds
# the names of columns, or `NULL`, counts before a column that is called like it.
named_columns <- function(quosure, argument, columns) {
  names <- tryCatch(rlang::eval_tidy(quosure), error = identity)
  if (!is.null(names) && !(is.character(names) && all(names %in% columns))) {
    written <- rlang::quo_squash(quosure)
    parts <- if (rlang::is_call(written, "c")) rlang::call_args(written) else list(written)
    bare <- unlist(lapply(parts, term_column, columns, rlang::quo_get_env(quosure)))
    names <- if (length(bare) == length(parts)) bare else names
  }
  is_one <- argument %in% c("by", "folds") || length(names) == 1L
  if (!is.null(names) && !(is.character(names) && is_one)) {
    abort(
      "column",
      "'{argument}' must name a column of 'data', bare or as a string.",
      "To use other values, add them to 'data' as a column."
    )
  }
  unlist(lapply(unname(names), check_column, columns = columns))
}
