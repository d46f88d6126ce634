# The terms of a request as columns of a lazy table, with the meaning that they have in R.

# An engine and R agree on these for any numbers. Other functions are checked on this many rows.
portable_functions <- c("(", "+", "-", "*", "abs", "==", "!=", "<", "<=", ">", ">=", "&", "|", "!")
most_checked_rows <- 1e5

#' The request with a quosure for each term, and a column's name for each part of the design
#' @param request (list) From `new_request()`.
#' @noRd
lazy_request <- function(request) {
  for (name in names(compact(list(id = request$design$id, na.action = request$na.action)))) {
    abort("unsupported", "'{name}' needs the rows, which stay in the database.")
  }
  columns <- column_names(request$data)
  as_term <- function(term) lazy_term(term, columns, request$env)
  request$outcome <- as_term(request$outcome)
  request$markers <- lapply(request$markers, as_term)
  for (name in names(request$design)) {
    term <- as_term(request$design[[name]])
    if (!rlang::quo_is_symbol(term)) {
      abort("column", "'{name}' must name a column of a lazy table.", "Add one with mutate().")
    }
    request$design[[name]] <- term_label(term)
  }
  request
}

#' @param term (quosure, language or string) A column that was given bare, quoted, as a variable
#'   that holds its name, or as an expression.
#' @param columns (character) The table's.
#' @param env (environment) The formula's.
#' @noRd
lazy_term <- function(term, columns, env) {
  is_argument <- rlang::is_quosure(term)
  written <- if (is_argument) rlang::quo_squash(term) else term
  # dbplyr would take a name that is not a column from the caller's variables.
  if (!any(all.vars(written) %in% columns)) {
    held <- if (is_argument) tryCatch(rlang::eval_tidy(term), error = function(error) NULL)
    name <- if (rlang::is_string(held)) held else c(all.vars(written), label_of(written))[1L]
    written <- as.name(check_column(columns, name))
  }
  if (rlang::is_call(written, "I", n = 1L)) {
    written <- written[[2L]]
  }
  rlang::new_quosure(written, if (is_argument) rlang::quo_get_env(term) else env)
}

#' The columns that a request uses, under our names
#' @param request (list) From `lazy_request()`.
#' @param scores,keys (character) Our names for the markers and the `by` columns.
#' @noRd
select_terms <- function(request, scores, keys) {
  data <- dplyr::ungroup(request$data)
  if (!is.null(request$subset)) {
    data <- dplyr::filter(data, !!with_r_meaning(request$subset, data))
  }
  named <- c(
    rlang::set_names(as.character(request$by), keys),
    row_count = request$design$counts,
    row_weight = request$design$weights,
    cluster_id = request$design$cluster
  )
  computed <- c(list(outcome = request$outcome), rlang::set_names(request$markers, scores))
  terms <- c(lapply(computed, with_r_meaning, data), rlang::syms(named))
  # Neutral names first: one of ours might otherwise hide a user's column from a later term.
  neutral <- paste0(unused_name(), "_", seq_along(terms))
  dplyr::transmute(data, !!!rlang::set_names(terms, neutral)) |>
    dplyr::collapse() |>
    dplyr::select(dplyr::all_of(rlang::set_names(neutral, names(terms))))
}

#' A term for the engine, which is refused if the engine computes something else than R would
#' @param term (quosure) The term.
#' @param data (tbl_lazy) The table.
#' @noRd
with_r_meaning <- function(term, data) {
  written <- rlang::quo_squash(term)
  inputs <- intersect(all.vars(written), colnames(data))
  if (!is.call(written) || length(inputs) == 0L) {
    return(term)
  }
  for_engine <- rlang::quo_set_expr(term, divide_as_doubles(written))
  result <- unused_name()
  tried <- dplyr::transmute(
    data,
    !!!rlang::syms(inputs),
    !!!stats::setNames(list(for_engine), result)
  )
  tried <- dplyr::collect(utils::head(tried, most_checked_rows))
  # A function that only the engine knows has no other meaning to compare with.
  in_r <- tryCatch(suppressWarnings(rlang::eval_tidy(term, tried)), error = function(error) NULL)
  if (length(in_r) == nrow(tried) && !is_same_column(in_r, tried[[result]])) {
    abort(
      "database",
      "The database computes {label_of(written)} differently from R.",
      "If you want the database's meaning, add the column with mutate(). If not, collect() first."
    )
  }
  functions <- setdiff(all.names(written), all.vars(written))
  if (
    !is.null(in_r) && nrow(tried) == most_checked_rows && !all(functions %in% portable_functions)
  ) {
    warn(
      "database",
      "The database and R agree on {label_of(written)} in the first {format_count(nrow(tried))} rows.
       The others were not checked.",
      "To accept the database's meaning without this warning, add the column with mutate()."
    )
  }
  for_engine
}

#' Some engines divide whole numbers without the remainder
#' @param expression (language or constant) A term, or a part of one.
#' @noRd
divide_as_doubles <- function(expression) {
  if (!is.call(expression)) {
    return(expression)
  }
  parts <- as.list(expression)
  parts[-1L] <- lapply(parts[-1L], divide_as_doubles)
  if (rlang::is_call(expression, "/", n = 2L)) {
    parts[[2L]] <- call("as.numeric", parts[[2L]])
  }
  as.call(parts)
}

#' @param in_r,in_engine (vector) A term's values, as each computed them.
#' @noRd
is_same_column <- function(in_r, in_engine) {
  if (!is.numeric(in_r) && !is.logical(in_r)) {
    return(identical(as.character(in_r), as.character(in_engine)))
  }
  in_r <- as.numeric(in_r)
  in_engine <- suppressWarnings(as.numeric(in_engine))
  # A column of 4-byte floats has about seven digits.
  is_close <- in_r == in_engine | abs(in_r - in_engine) <= 1e-6 * pmin(abs(in_r), abs(in_engine))
  all(is.na(in_r) == is.na(in_engine)) && all(is_close, na.rm = TRUE)
}

#' Refuse scores, counts and weights that are not numbers, and columns of several types
#' @param rows (tbl_lazy) From `select_terms()`.
#' @inheritParams select_terms
#' @noRd
check_column_types <- function(rows, request, scores, keys) {
  numbers <- c(
    rlang::set_names(names(request$markers), scores),
    row_count = request$design$counts,
    row_weight = request$design$weights
  )
  if (inherits(dbplyr::remote_con(rows), "SQLiteConnection")) {
    labels <- c(
      outcome = term_label(request$outcome),
      rlang::set_names(as.character(request$by), keys),
      cluster_id = request$design$cluster
    )
    return(check_sqlite_types(rows, numbers, labels))
  }
  empty <- dplyr::collect(utils::head(dplyr::select(rows, dplyr::all_of(names(numbers))), 0L))
  is_valid <- vapply(empty, function(column) is.numeric(column) || is.logical(column), NA)
  for (column in names(numbers)[!is_valid]) {
    abort(
      fault_kind(column),
      "'{numbers[[column]]}' must hold numbers only.",
      "Convert it with mutate() first."
    )
  }
}

#' SQLite gives each value a type of its own, and its driver reads stray text as zero
#' @inheritParams check_column_types
#' @param numbers,labels (named character) The user's names for our columns of numbers, and for
#'   those that may hold either numbers or text.
#' @noRd
check_sqlite_types <- function(rows, numbers, labels) {
  columns <- c(numbers, labels)
  count_of <- function(types) {
    tests <- lapply(rlang::syms(names(columns)), function(column) {
      count_where(rlang::expr(typeof(!!column) %in% !!types))
    })
    unlist(collect_numbers(dplyr::summarise(rows, !!!stats::setNames(tests, seq_along(tests)))))
  }
  needs_numbers <- names(columns) %in% names(numbers) | count_of(c("integer", "real")) > 0
  for (column in names(columns)[which(count_of(c("text", "blob")) > 0 & needs_numbers)]) {
    stray <- rows |>
      dplyr::filter(typeof(!!as.name(column)) %in% c("text", "blob")) |>
      dplyr::transmute(text = as.character(!!as.name(column)))
    refuse_stray_text(column, columns[[column]], dplyr::collect(utils::head(stray, 1L))$text)
  }
}

#' @param column,label (string) Our name for a column, and the user's.
#' @param text (string) A value in it.
#' @noRd
refuse_stray_text <- function(column, label, text) {
  abort(
    fault_kind(column),
    "'{label}' holds the text {quoted(text)} where numbers are expected.",
    "Give the column one type with mutate(). If that text means missing, use na_if()."
  )
}

#' @inheritParams refuse_stray_text
#' @noRd
fault_kind <- function(column) {
  switch(sub("_.*", "", column), score = "score", outcome = "outcome", key = "column", "design")
}
