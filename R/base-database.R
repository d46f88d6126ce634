# Temporary tables, small results brought back from a database, and pieces of queries.

#' Start tracking temporary tables
#' @param data (tbl_lazy) The user's table.
#' @param frame (environment) The tables are dropped when this function's frame ends.
#' @importFrom rlang .data
#' @noRd
local_workspace <- function(data, frame = parent.frame()) {
  rlang::check_installed(c("DBI", "dbplyr", "dplyr", "withr"), "to compute in a database.")
  if (!inherits(data, "tbl_sql")) {
    abort("database", "'data' is a lazy table with no database behind it.")
  }
  workspace <- rlang::env(connection = dbplyr::remote_con(data), tables = character())
  withr::defer(drop_tables(workspace), frame)
  workspace
}

#' @param workspace (environment) From `local_workspace()`.
#' @noRd
drop_tables <- function(workspace) {
  # Newest first, since on Spark each is a view of the ones before it.
  for (name in rev(workspace$tables)) {
    # This fails for a table whose creation failed, and must not hide that first error.
    try(DBI::dbRemoveTable(workspace$connection, name), silent = TRUE)
  }
}

#' Evaluate a query into a temporary table
#' @param query (tbl_lazy) The query.
#' @inheritParams drop_tables
#' @noRd
store_table <- function(query, workspace) {
  force(query)
  name <- unused_name()
  workspace$tables <- c(workspace$tables, name)
  dplyr::compute(query, name = name, temporary = TRUE, analyze = FALSE)
}

#' A name for a table or column, made without R's random number generator
#'
#' @noRd
unused_name <- function() {
  basename(tempfile("rustroc_"))
}

#' Collect a query whose columns are all numbers
#'
#' @param query (tbl_lazy)
#' @return (data.frame) Doubles, whichever type each driver gives to sums and counts.
#' @noRd
collect_numbers <- function(query) {
  list2DF(lapply(dplyr::collect(query), as.double))
}

#' Expressions that sum columns
#'
#' @param columns (character) Names of columns.
#' @return (list of calls) Named as the columns.
#' @noRd
sums_of <- function(columns) {
  lapply(rlang::syms(rlang::set_names(columns)), sum_of)
}

#' @param term (symbol or call)
#' @noRd
sum_of <- function(term) {
  rlang::expr(sum(!!term, na.rm = TRUE))
}

#' @param test (call) A condition, whose rows are counted. A row where it is NULL does not count.
#' @noRd
count_where <- function(test) sum_of(rlang::expr(dplyr::case_when(!!test ~ 1L, TRUE ~ 0L)))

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

#' The rows where every one of some scores is present
#'
#' @param rows (tbl_lazy)
#' @param scores (character) Names of columns.
#' @noRd
complete_rows <- function(rows, scores) {
  dplyr::filter(rows, !!!lapply(scores, is_number))
}
