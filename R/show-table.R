# A table of results, which also says what it was computed from.

#' @param table (data frame) The results.
#' @param intervals (string) From `describe_intervals()`.
#' @param classes (string or NULL) From `describe_classes()`.
#' @param row_counts (data frame or NULL) From `count_rows()`.
#' @param over_time (list or NULL) From `over_time_basis()`.
#' @noRd
new_table <- function(table, intervals, classes = NULL, row_counts = NULL, over_time = NULL) {
  about <- list(
    intervals = intervals,
    classes = classes,
    row.counts = row_counts,
    size = nrow(table)
  )
  about$over.time <- over_time
  structure(table, about = about, class = c("rustroc_table", "data.frame"))
}

#' @param table (rustroc_table) A table.
#' @param facts (named list) More about it, for `format()` and the figures.
#' @noRd
with_about <- function(table, facts) {
  attr(table, "about") <- c(attr(table, "about"), compact(facts))
  table
}

#' What a table says of its input, unless rows were since taken away or bound to it
#' @param table (rustroc_table) The table.
#' @noRd
about_table <- function(table) {
  about <- attr(table, "about")
  if (identical(about$size, nrow(table))) about
}

#' @export
print.rustroc_table <- function(x, ...) {
  NextMethod()
  about <- about_table(x)
  writeLines(c(about$intervals, about$classes, describe_row_counts(about$row.counts)))
  invisible(x)
}

# A part of the table is a plain data frame.
#' @export
`[.rustroc_table` <- function(x, ...) {
  x <- structure(x, about = NULL, class = "data.frame")
  x[...]
}
