# What the terms of a request need from a lazy table.

# Each value of these depends on one row alone, so a batch gives what the whole table would.
row_functions <- c(
  c("(", "I", "+", "-", "*", "/", "^", "%%", "%/%"),
  c("==", "!=", "<", "<=", ">", ">=", "&", "|", "!", "xor"),
  c("abs", "sign", "sqrt", "exp", "expm1", "log", "log1p", "log2", "log10", "pmin", "pmax"),
  c("round", "signif", "floor", "ceiling", "trunc", "plogis", "qlogis", "pnorm", "qnorm"),
  c("ifelse", "if_else", "coalesce", "is.na", "is.nan", "is.finite"),
  c("tolower", "toupper", "trimws"),
  c("as.numeric", "as.double", "as.integer", "as.logical", "as.character")
)

functions_in <- function(expression) setdiff(all.names(expression), all.vars(expression))

request_terms <- function(request) {
  reserved <- intersect(request$reserved, column_names(request$data))
  parts <- list(
    outcome = list(request$outcome),
    score = request$markers,
    design = request$design,
    column = c(as.list(union(request$by, reserved)), request$subset)
  )
  stats::setNames(do.call(c, unname(parts)), rep(names(parts), lengths(parts)))
}

# The columns that a request reads.
used_columns <- function(request) {
  columns <- column_names(request$data)
  terms <- request_terms(request)
  inputs <- lapply(terms, term_inputs, columns, request$env)
  used <- stats::setNames(unlist(inputs, use.names = FALSE), rep(names(terms), lengths(inputs)))
  if (length(used) == 0L) {
    check_column(columns, label_of(request$outcome))
  }
  used[!duplicated(used)]
}

# The columns that are used as more than labels, so that the codes of a factor would matter.
ranked_columns <- function(request) {
  on_labels <- c("I", "(", "==", "!=", "%in%", "&", "|", "!", "c", "is.na")
  on_labels <- c(on_labels, "as.character", "tolower", "toupper", "trimws")
  is_ranked <- function(term, kind) {
    written <- without_as_is(term)
    functions <- functions_in(written)
    if (kind == "outcome" && rlang::is_call(written, "factor", n = 2L) && is_in_order(written)) {
      functions <- setdiff(functions, "factor")
    }
    if (is.call(written)) !all(functions %in% on_labels) else kind == "score"
  }
  terms <- request_terms(request)
  terms <- terms[mapply(is_ranked, terms, names(terms))]
  as.character(unique(unlist(lapply(terms, term_inputs, column_names(request$data), request$env))))
}

term_inputs <- function(term, columns, env) {
  column <- term_column(term, columns, env)
  if (!is.null(column)) {
    return(check_column(columns, column))
  }
  term <- rlang::as_quosure(term, env)
  written <- rlang::quo_squash(term)
  inputs <- intersect(c(all.vars(written), strings_in(written)), columns)
  held <- if (length(inputs) == 0L) try_or_null(rlang::eval_tidy(term))
  if (rlang::is_string(held)) check_column(columns, held) else inputs
}

strings_in <- function(code) {
  if (is.call(code)) {
    unlist(lapply(as.list(code), strings_in))
  } else if (is.character(code)) {
    code
  }
}

# Let the engine compute the terms that have no meaning in R, as columns under their own labels.
with_engine_terms <- function(request) {
  added <- list()
  hand_over <- function(term) {
    quosure <- rlang::as_quosure(term, request$env)
    if (!rlang::quo_is_call(quosure) || !needs_engine(quosure)) {
      return(term)
    }
    added[[label_of(term)]] <<- rlang::quo_set_expr(quosure, without_as_is(quosure))
    column <- as.name(label_of(term))
    if (rlang::is_quosure(term)) rlang::quo_set_expr(term, column) else column
  }
  if (!is_surv_call(request$outcome)) {
    request$outcome <- hand_over(request$outcome)
  }
  request$markers <- lapply(request$markers, hand_over)
  request["subset"] <- list(if (!is.null(request$subset)) hand_over(request$subset))
  if (length(added) > 0L) {
    request$data <- withCallingHandlers(
      dplyr::mutate(dplyr::ungroup(request$data), !!!added),
      error = function(error) {
        abort("column", "{names(added)} cannot be evaluated: {conditionMessage(error)}")
      }
    )
  }
  request
}

needs_engine <- function(term) {
  written <- rlang::quo_squash(term)
  functions <- functions_in(written)
  is_known <- vapply(functions, exists, NA, envir = rlang::quo_get_env(term))
  # The name after `::` is not found by itself.
  (!all(is_known) && !any(c("::", ":::") %in% functions)) ||
    any(c("sql", "n", "row_number") %in% functions) ||
    any(c(".data", ".env") %in% all.vars(written))
}

without_as_is <- function(term) {
  written <- rlang::quo_squash(term)
  if (rlang::is_call(written, "I", n = 1L)) written[[2L]] else written
}

# Whether each value of a term depends on its own row alone.
is_by_row <- function(expression, columns, env) {
  is_constant <- function(part) !any(all.vars(part) %in% columns)
  if (is_constant(expression)) {
    return(length(try_or_null(eval(expression, env))) == 1L)
  }
  # factor() takes its levels from all the rows, unless they are given.
  if (rlang::is_call(expression, c("%in%", "factor"), n = 2L) && is_in_order(expression)) {
    return(is_by_row(expression[[2L]], columns, env) && is_constant(expression[[3L]]))
  }
  if (!rlang::is_call(expression, row_functions)) {
    return(is.name(expression))
  }
  all(vapply(as.list(expression)[-1L], is_by_row, NA, columns, env))
}

# Whether a call gives the values first, and then the set that they are matched to.
is_in_order <- function(call) {
  names <- rlang::names2(as.list(call)[-1L])
  names[1L] %in% c("", "x") && names[2L] %in% c("", "levels")
}

# The request of a table that is not collected: a quosure for each term, and a column's name for
# each part of the design.
lazy_request <- function(request) {
  given <- c(names(request$design), if (!is.null(request$na.action)) "na.action")
  for (name in setdiff(given, sampling_features)) {
    refuse_source("table", paste0("'", name, "'"))
  }
  columns <- column_names(request$data)
  as_term <- function(term) lazy_term(term, columns, request$env)
  request$outcome <- as_term(request$outcome)
  request$markers <- lapply(request$markers, as_term)
  for (name in names(request$design)) {
    term <- as_term(request$design[[name]])
    if (!rlang::quo_is_symbol(term)) {
      abort(
        "column",
        "'{name}' must name a column of a table that is not collected.",
        "Add one with mutate()."
      )
    }
    request$design[[name]] <- label_of(term)
  }
  request
}

lazy_term <- function(term, columns, env) {
  is_argument <- rlang::is_quosure(term)
  term <- rlang::as_quosure(term, env)
  written <- without_as_is(term)
  # A variable from outside the table cannot be matched with its rows.
  if (!any(all.vars(written) %in% columns)) {
    held <- if (is_argument) try_or_null(rlang::eval_tidy(term))
    name <- if (rlang::is_string(held)) held else c(all.vars(written), label_of(written))[1L]
    written <- as.name(check_column(columns, name))
  }
  rlang::quo_set_expr(term, written)
}
