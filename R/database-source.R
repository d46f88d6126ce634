# The user's lazy table, checked and brought to one shape. Past this file every column name is
# ours, and outcomes and groups are numbers, so none of the user's text is in any later SQL.

# More distinct outcomes than this are not fetched: the column cannot be a class label.
most_outcomes <- 1000L

#' Check a lazy table, and number its groups and outcomes
#'
#' @param data (tbl_lazy) The user's table.
#' @param request (list) As for `database_estimates()`.
#' @param choose_levels (function) From the distinct outcomes to `c(control, case)`.
#' @param workspace (environment) From `open_workspace()`.
#' @return (list) `groups`, a data frame; `group_ids`, their numbers in the engine; `outcomes` and
#'   `levels`; `scores`, the names of the score columns; `all_rows`, a lazy table that has them; and
#'   `rows`, its controls and cases with `group_id`, `cluster_id` if any, and `class_amounts()`.
#' @noRd
prepare_source <- function(data, request, choose_levels, workspace) {
  scores <- paste0("score_", seq_along(request$markers))
  keys <- sprintf("key_%d", seq_along(request$by))
  rows <- select_terms(data, request, scores, keys)
  check_column_types(rows, request, scores)
  rows <- prepare_design(rows, request)
  groups <- number_groups(rows, keys, request$by, workspace)
  classes <- number_classes(groups$rows, choose_levels, label_of(request$response), workspace)
  kept <- c("group_id", scores, intersect("cluster_id", colnames(rows)))
  usable <- classes$rows |>
    dplyr::transmute(!!!rlang::syms(kept), !!!class_amounts(colnames(rows))) |>
    dplyr::filter(.data$mass_0 + .data$mass_1 > 0L)
  list(
    rows = usable,
    all_rows = rows,
    scores = scores,
    outcomes = classes$outcomes,
    levels = classes$levels,
    groups = groups$values,
    group_ids = groups$ids
  )
}

#' The columns that a request uses, under our names
#'
#' @param data (tbl_lazy)
#' @param request (list)
#' @param scores,keys (character) Our names for the markers and the `by` columns.
#' @noRd
select_terms <- function(data, request, scores, keys) {
  named <- c(
    rlang::set_names(as.character(request$by), keys),
    row_count = request$counts,
    row_weight = request$weights,
    cluster_id = request$cluster
  )
  terms <- c(
    list(outcome = request$response),
    rlang::set_names(request$markers, scores),
    rlang::syms(named)
  )
  terms <- lapply(terms, check_term, colnames(data))
  # Neutral names first: one of ours might otherwise hide a user's column from a later term.
  neutral <- paste0(unused_name(), "_", seq_along(terms))
  quosures <- lapply(terms, rlang::new_quosure, env = request$env)
  dplyr::ungroup(data) |>
    dplyr::transmute(!!!rlang::set_names(quosures, neutral)) |>
    dplyr::collapse() |>
    dplyr::select(dplyr::all_of(rlang::set_names(neutral, names(terms))))
}

#' A term that reads the table, without the `I()` that a formula needs around arithmetic
#'
#' @param term (symbol or call)
#' @param columns (character) The table's.
#' @noRd
check_term <- function(term, columns) {
  # dbplyr would take a name that is not a column from the caller's variables.
  if (!any(all.vars(term) %in% columns)) {
    column_of(as.list(rlang::set_names(columns)), c(all.vars(term), label_of(term))[1L])
  }
  if (rlang::is_call(term, "I", n = 1L)) term[[2L]] else term
}

#' Refuse scores, counts and weights that are not numbers
#'
#' @param rows (tbl_lazy) From `select_terms()`.
#' @param request (list)
#' @param scores (character)
#' @noRd
check_column_types <- function(rows, request, scores) {
  labels <- c(
    rlang::set_names(names(request$markers), scores),
    row_count = request$counts,
    row_weight = request$weights
  )
  rows <- dplyr::select(rows, dplyr::all_of(names(labels)))
  if (inherits(dbplyr::remote_con(rows), "SQLiteConnection")) {
    # SQLite types each value, not each column, and would cast stray text to zero.
    tests <- lapply(rlang::syms(rlang::set_names(names(labels))), function(column) {
      rlang::expr(max(typeof(!!column) %in% c("text", "blob"), na.rm = TRUE))
    })
    refused <- unlist(collect_numbers(dplyr::summarise(rows, !!!tests))) %in% 1
  } else {
    empty <- dplyr::collect(utils::head(rows, 0L))
    refused <- !vapply(empty, function(column) is.numeric(column) || is.logical(column), NA)
  }
  for (column in names(labels)[refused]) {
    abort(
      if (column %in% scores) "score" else "design",
      "'",
      labels[[column]],
      "' must hold numbers only. Convert it with mutate() first."
    )
  }
}

#' A test that a column is neither NULL nor NaN
#'
#' Engines that have NaN order it above infinity.
#'
#' @param column (string)
#' @noRd
is_number <- function(column) {
  rlang::expr(!!as_double(column) <= Inf)
}

#' A column as doubles, whose sums cannot overflow as those of 64-bit integers do
#'
#' Adding zero keeps the engine from answering a comparison out of a Parquet file's statistics,
#' which leave NaN out.
#'
#' @param column (string)
#' @noRd
as_double <- function(column) {
  rlang::expr((as.numeric(!!as.name(column)) + 0L))
}

#' A number as SQL that every engine reads as a double
#'
#' Without an exponent it would be a decimal, of 38 digits at most.
#'
#' @param value (number) Finite.
#' @noRd
double_literal <- function(value) {
  dbplyr::sql(sprintf("%.16e", value))
}

#' Give each combination of the `by` columns a number
#'
#' @param rows (tbl_lazy)
#' @param keys (character) Our names for the `by` columns.
#' @param by (character) The user's.
#' @param workspace (environment)
#' @return (list) `rows` with `group_id`; the sorted `values` of the groups; and their `ids`.
#' @noRd
number_groups <- function(rows, keys, by, workspace) {
  if (length(keys) == 0) {
    return(list(rows = dplyr::mutate(rows, group_id = 1L), values = list2DF(nrow = 1), ids = 1))
  }
  lookup <- store_table(number_rows(distinct_values(rows, keys)), workspace)
  found <- dplyr::collect(lookup)
  if (nrow(found) > 0) {
    found <- found[order(index_groups(found[keys])$index), ]
  }
  # dbplyr's own way to match NULL with NULL would make Spark try every group on every row.
  same_group <- paste0("LHS.", keys, " IS NOT DISTINCT FROM RHS.", keys, collapse = " AND ")
  rows <- dplyr::inner_join(
    rows,
    dplyr::rename(lookup, group_id = "id"),
    sql_on = same_group,
    x_as = "LHS",
    y_as = "RHS",
    suffix = c("_row", "_group")
  )
  values <- list2DF(rlang::set_names(as.list(found[keys]), by))
  list(rows = rows, values = values, ids = as.double(found$id))
}

#' Keep the controls and the cases, and tell them apart
#'
#' The labels are matched by a join, so they need no quoting and keep the engine's own type.
#'
#' @param rows (tbl_lazy)
#' @param choose_levels (function)
#' @param name (string) The outcome's, for messages.
#' @param workspace (environment)
#' @return (list) `rows` with `is_case`, 0 or 1; the distinct `outcomes`; and the `levels`.
#' @noRd
number_classes <- function(rows, choose_levels, name, workspace) {
  lookup <- distinct_values(rows, "outcome") |>
    utils::head(most_outcomes + 1L) |>
    number_rows() |>
    store_table(workspace)
  found <- dplyr::collect(lookup)
  if (nrow(found) > most_outcomes) {
    abort(
      "swapped",
      "'",
      name,
      "' has more than ",
      most_outcomes,
      " distinct values. ",
      "Did you swap it with the predictor? The outcome comes first."
    )
  }
  outcomes <- as_outcome(found$outcome, name)
  levels <- choose_levels(outcomes)
  classes <- class_codes(outcomes, levels)
  # No outcome has the id 0: it keeps the SQL valid when a class is absent.
  ids <- lapply(1:2, function(class) c(0L, as.integer(found$id[classes %in% class])))
  lookup <- lookup |>
    dplyr::filter(.data$id %in% !!unlist(ids)) |>
    dplyr::transmute(.data$outcome, is_case = as.integer(.data$id %in% !!ids[[2]]))
  list(rows = dplyr::inner_join(rows, lookup, by = "outcome"), outcomes = outcomes, levels = levels)
}

#' The distinct values of some columns
#'
#' sparklyr's `distinct()` adds an aggregate for each column, so this groups instead.
#'
#' @param rows (tbl_lazy)
#' @param columns (character)
#' @noRd
distinct_values <- function(rows, columns) {
  dplyr::count(rows, !!!rlang::syms(columns)) |> dplyr::select(dplyr::all_of(columns))
}

#' Add `id`, from one up
#'
#' @param values (tbl_lazy) Distinct rows, few enough to collect.
#' @noRd
number_rows <- function(values) {
  values |>
    dbplyr::window_order(!!!rlang::syms(colnames(values))) |>
    dplyr::mutate(id = dplyr::row_number()) |>
    dbplyr::window_order()
}

#' The rows where every one of some scores is present
#'
#' @param rows (tbl_lazy)
#' @param scores (character) Names of columns.
#' @noRd
complete_rows <- function(rows, scores) {
  dplyr::filter(rows, !!!lapply(scores, is_number))
}
