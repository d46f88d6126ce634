# The study of a lazy table. Past this file every column name is ours, and outcomes and groups are
# numbers, so none of the user's text is in any later SQL.
#
# In place of columns the study has lazy tables. `all_rows` has every row, with its `group_id`, the
# `score_columns`, and `is_case`, which is NULL outside the two classes. `rows` has the controls and
# the cases, with their `class_amounts()`. Both have `cluster_id` if there are clusters.

# More distinct outcomes than this are not fetched: the column cannot be a class label.
most_outcomes <- 1000L

#' @param request (list) From `new_request()`.
#' @param rules (list) As for `read_outcome()`.
#' @param workspace (environment) From `local_workspace()`.
#' @noRd
study_of_lazy_table <- function(request, rules, workspace) {
  request <- lazy_request(request)
  scores <- paste0("score_", seq_along(request$markers))
  keys <- sprintf("key_%d", seq_along(request$by))
  given <- count_given_rows(request$data)
  rows <- select_terms(request, scores, keys)
  check_column_types(rows, request, scores, keys)
  rows <- prepare_design(rows, request$design)
  groups <- number_groups(rows, keys, request$by, workspace)
  classes <- number_classes(groups$rows, rules, term_label(request$outcome), workspace)
  kept <- c("group_id", scores, intersect("cluster_id", colnames(rows)))
  usable <- classes$rows |>
    dplyr::transmute(!!!rlang::syms(kept), !!!class_amounts(colnames(rows))) |>
    dplyr::filter(.data$mass_0 + .data$mass_1 > 0L)
  study <- list(
    source = "table",
    response = classes$values,
    levels = classes$levels,
    score_columns = scores,
    design = request$design,
    groups = groups$groups,
    all_rows = classes$rows,
    rows = usable,
    given = classes$given,
    left_out = classes$left_out,
    workspace = workspace
  )
  study$census <- take_census(study)
  counts <- c(study$given, study$census$given, if (is.null(request$subset)) given)
  if (any(counts != study$given)) {
    refuse_changing_table()
  }
  study
}

#' @param data (tbl_lazy) The user's table.
#' @noRd
count_given_rows <- function(data) {
  count <- function() collect_numbers(dplyr::summarise(dplyr::ungroup(data), n = dplyr::n()))$n
  given <- count()
  if (given == 0) {
    abort(
      "empty",
      "The table has no rows.",
      "A stream that can be read only once is empty after that: store it with dplyr::compute()."
    )
  }
  if (count() != given) {
    refuse_changing_table()
  }
  given
}

refuse_changing_table <- function() {
  abort(
    "database",
    "The table gave different rows each time it was read.",
    "If it is a sample, a stream or still being written, fix its rows with dplyr::compute() first."
  )
}

#' Counts of the rows that can be used, and sums that change if the table does
#' @param study (list) The study of a lazy table.
#' @noRd
take_census <- function(study) {
  has_class <- quote(!is.na(is_case))
  masses <- rlang::syms(intersect(c("row_count", "row_weight"), colnames(study$all_rows)))
  all_of <- function(tests) Reduce(function(left, right) call("&", left, right), tests)
  is_eligible <- all_of(c(has_class, lapply(masses, function(mass) call(">", mass, 0L))))
  has_score <- lapply(study$score_columns, is_number)
  tests <- c(
    list(classed = has_class, eligible = is_eligible, complete = all_of(c(is_eligible, has_score))),
    stats::setNames(
      lapply(has_score, function(test) all_of(c(is_eligible, test))),
      paste0("has_", study$score_columns)
    )
  )
  # Each score is squeezed between -1 and 1, so that its sum cannot overflow.
  fingerprints <- lapply(lapply(study$score_columns, as_double), function(score) {
    sum_of(rlang::expr(dplyr::case_when(
      abs(!!score) < !!double_literal(1e300) ~ !!score / (1L + abs(!!score)) * (1L + .data$is_case)
    )))
  })
  names(fingerprints) <- paste0("sum_", study$score_columns)
  sums <- c(list(given = sum_of(1L)), lapply(tests, count_where), fingerprints)
  collect_numbers(dplyr::summarise(study$all_rows, !!!sums))
}

#' Refuse a table that has changed since its study was made
#' @inheritParams take_census
#' @noRd
check_unchanged <- function(study) {
  # An engine adds in no fixed order, so equal sums may differ by rounding.
  gaps <- abs(unlist(take_census(study)) - unlist(study$census))
  if (any(gaps > min(0.5, 1e-11 * study$given), na.rm = TRUE)) {
    refuse_changing_table()
  }
}

#' Give each combination of the `by` columns a number
#' @param rows (tbl_lazy) From `select_terms()`.
#' @param keys,by (character) Our names for the `by` columns, and the user's.
#' @inheritParams study_of_lazy_table
#' @return The `rows` with `group_id`, and the `groups`: their sorted `keys` and their `ids`.
#' @noRd
number_groups <- function(rows, keys, by, workspace) {
  if (length(keys) == 0) {
    return(list(rows = dplyr::mutate(rows, group_id = 1L), groups = list(ids = 1, count = 1)))
  }
  lookup <- store_table(number_values(rows, keys), workspace)
  found <- dplyr::collect(lookup)
  if (nrow(found) > 0) {
    found <- found[order(index_groups(found[keys])$index), ]
  }
  # dbplyr's own way to match NULL with NULL would make Spark try every group on every row.
  same_group <- paste0("LHS.", keys, " IS NOT DISTINCT FROM RHS.", keys, collapse = " AND ")
  rows <- dplyr::inner_join(
    rows,
    dplyr::select(lookup, dplyr::all_of(keys), group_id = "id"),
    sql_on = same_group,
    x_as = "LHS",
    y_as = "RHS",
    suffix = c("_row", "_group")
  )
  values <- list2DF(rlang::set_names(as.list(found[keys]), by))
  list(rows = rows, groups = list(keys = values, ids = as.double(found$id), count = nrow(found)))
}

#' Tell the controls from the cases
#'
#' R reads the distinct outcomes, by the same rules as in memory. They are then matched by a join,
#' so they need no quoting and keep the engine's own type.
#' @inheritParams number_groups
#' @inheritParams read_outcome
#' @noRd
number_classes <- function(rows, rules, name, workspace) {
  lookup <- store_table(number_values(rows, "outcome", most_outcomes + 1L), workspace)
  found <- dplyr::collect(lookup)
  if (nrow(found) > most_outcomes) {
    abort(
      "swapped",
      "'{name}' has more than {most_outcomes} distinct values.",
      "Did you swap it with the score? The outcome comes first."
    )
  }
  outcome <- read_outcome(found$outcome, rules, name)
  classes <- row_classes(outcome)
  # No outcome has the id 0: it keeps the SQL valid when a class is absent.
  ids <- lapply(1:2, function(class) c(0L, as.integer(found$id[classes %in% class])))
  lookup <- lookup |>
    dplyr::filter(.data$id %in% !!unlist(ids)) |>
    dplyr::transmute(.data$outcome, is_case = as.integer(.data$id %in% !!ids[[2]]))
  sizes <- as.double(found$n)
  is_missing <- is_missing_outcome(outcome$response)
  list(
    rows = dplyr::left_join(rows, lookup, by = "outcome"),
    values = outcome$response,
    levels = outcome$levels,
    given = sum(sizes),
    left_out = list(
      missing.outcome = sum(sizes[is_missing]),
      other.class = sum(sizes[!is_missing & is.na(classes)])
    )
  )
}

#' The distinct values of some columns, each with its number of rows `n` and an `id` from one up
#' @inheritParams number_groups
#' @param columns (character) The columns.
#' @param most (number or NULL) How many values to take at most.
#' @noRd
number_values <- function(rows, columns, most = NULL) {
  values <- dplyr::count(rows, !!!rlang::syms(columns))
  if (!is.null(most)) {
    values <- utils::head(values, most)
  }
  values |>
    dbplyr::window_order(!!!rlang::syms(columns)) |>
    dplyr::mutate(id = dplyr::row_number()) |>
    dbplyr::window_order()
}
