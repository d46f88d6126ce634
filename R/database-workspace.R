# Temporary tables, and small results brought back from the engine.

#' Start tracking the temporary tables of one call
#'
#' @param data (tbl_lazy) The user's table.
#' @return (environment) To be passed to `close_workspace()` on exit.
#' @importFrom rlang .data
#' @noRd
open_workspace <- function(data) {
  rlang::check_installed(c("DBI", "dbplyr", "dplyr"), "to compute in a database.")
  if (!inherits(data, "tbl_sql")) {
    abort("database", "'data' is a lazy table with no database behind it.")
  }
  rlang::env(connection = dbplyr::remote_con(data), tables = character())
}

#' Drop the temporary tables
#'
#' @param workspace (environment) From `open_workspace()`.
#' @noRd
close_workspace <- function(workspace) {
  # Newest first, since on Spark each is a view of the ones before it.
  for (name in rev(workspace$tables)) {
    # This fails for a table whose creation failed, and must not hide that first error.
    try(DBI::dbRemoveTable(workspace$connection, name), silent = TRUE)
  }
  workspace$tables <- character()
}

#' Evaluate a query into a temporary table
#'
#' @param query (tbl_lazy)
#' @param workspace (environment) From `open_workspace()`.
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
