# The terms of a request as columns of a lazy table, with the meaning that they have in R.

# An engine and R agree on these for any numbers. Other functions are checked on this many rows.
portable_functions <- c("(", "+", "-", "*", "abs", "==", "!=", "<", "<=", ">", ">=", "&", "|", "!")
most_checked_rows <- 1e5

# The columns that a request uses, under our names. Those that are `named` need no computing.
select_terms <- function(request, scores, named) {
  data <- dplyr::ungroup(request$data)
  if (!is.null(request$subset)) {
    data <- dplyr::filter(data, !!with_r_meaning(request$subset, data))
  }
  computed <- c(list(outcome = request$outcome), rlang::set_names(request$markers, scores))
  terms <- c(lapply(computed, with_r_meaning, data), rlang::syms(named))
  # Neutral names first: one of ours might otherwise hide a user's column from a later term.
  neutral <- paste0(unused_name(), "_", seq_along(terms))
  dplyr::transmute(data, !!!rlang::set_names(terms, neutral)) |>
    dplyr::collapse() |>
    dplyr::select(dplyr::all_of(rlang::set_names(neutral, names(terms))))
}

# A term for the engine, which is refused if the engine computes something else than R would.
with_r_meaning <- function(term, data) {
  written <- rlang::quo_squash(term)
  inputs <- intersect(all.vars(written), colnames(data))
  if (!is.call(written) || length(inputs) == 0L) {
    return(term)
  }
  for_engine <- rlang::quo_set_expr(term, divide_as_doubles(written))
  result <- unused_name()
  terms <- c(rlang::syms(inputs), stats::setNames(list(for_engine), result))
  tried <- dplyr::transmute(data, !!!terms)
  tried <- withCallingHandlers(
    {
      query <- new_query(tried, c(inputs, result))
      settle_sqlite_types(query, c(inputs, label_of(written)), rep("column", length(inputs) + 1L))
      fetch_rows(query, most_checked_rows)
    },
    error = function(error) if (!inherits(error, "rustroc_error")) refuse_term(written, error)
  )
  # A function that only the engine knows has no other meaning to compare with.
  in_r <- try_or_null(suppressWarnings(rlang::eval_tidy(term, tried)))
  if (length(in_r) == nrow(tried) && !is_same_column(in_r, tried[[result]])) {
    abort(
      "database",
      "The database computes {label_of(written)} differently from R.",
      "If you want the database's meaning, add the column with mutate(). If not, raise
       options(rustroc.memory = ) until the table fits."
    )
  }
  is_portable <- all(functions_in(written) %in% portable_functions)
  if (!is.null(in_r) && nrow(tried) == most_checked_rows && !is_portable) {
    warn(
      "database",
      "The database and R agree on {label_of(written)} in the first {format_count(nrow(tried))}
       rows. The others were not checked.",
      "To accept the database's meaning without this warning, add the column with mutate()."
    )
  }
  for_engine
}

refuse_term <- function(written, error) {
  abort(
    "database",
    "The table is not collected, and the database cannot compute {label_of(written)}:
     {conditionMessage(error)}",
    "Add a column that it can compute with mutate(), or raise options(rustroc.memory = ) until the
     table fits. An outcome needs no factor(): set 'levels' instead."
  )
}

# Some engines divide whole numbers without the remainder.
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
