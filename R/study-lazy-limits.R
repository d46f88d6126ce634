# How much of a lazy table fits in R, and the reasons why a table cannot be read.

# A row takes about this many times its own size: the driver has a copy, and the core ranks it.
copies_of_a_row <- 3

# Spark sends rows slowly, and through one process.
most_rows_from_cluster <- 1e6

memory_budget <- function() {
  check_number(getOption("rustroc.memory", 2e9), "rustroc.memory", 1, Inf)
}

rows_in_budget <- function(rows) {
  bytes <- function(column) {
    if (is.character(column)) max(8, utils::object.size(column) / max(1, length(column))) else 8
  }
  floor(memory_budget() / (copies_of_a_row * sum(vapply(rows, bytes, 0))))
}

# Give up streaming. Unless the user asked for that plan, a database then does the work itself.
refuse_stream <- function(obstacle) {
  obstacle <- fill_template(obstacle, parent.frame())
  remedy <- "Raise options(rustroc.memory = ) until the table fits. A table in a database, though
    not one in Arrow, can also be left there with options(rustroc.plan = \"sql\")."
  text <- compose_message("The table cannot be streamed: {obstacle}.", remedy, environment())
  stop(replace(new_condition("not_streamed", "error", text), "obstacle", obstacle))
}

refuse_long_numbers <- function(name) refuse_stream("'{name}' has more digits than a double")

refuse_lost_digits <- function(name) {
  abort(
    "digits",
    "'{name}' has more digits than a double, so R could tie values that differ in the table.",
    c(
      "Use mutate() to subtract a typical value, to make a time a whole number of nanoseconds, or to
       make labels text. To accept the ties, use mutate() with as.numeric().",
      "A database can also rank decimal scores itself, with options(rustroc.plan = \"sql\")."
    )
  )
}

require_sql <- function(data) {
  if (is_arrow(data)) {
    abort(
      "unsupported",
      "The option rustroc.plan is \"sql\", but Arrow has no SQL engine.",
      "Set it to \"auto\", or hand the data to DuckDB with arrow::to_duckdb()."
    )
  }
  if (!inherits(data, "tbl_sql")) {
    abort("database", "'data' is a lazy table with no database behind it.")
  }
}

refuse_no_rows <- function() {
  abort(
    "empty",
    "The table has no rows.",
    "A stream that can be read only once is empty after that: store it with dplyr::compute()."
  )
}

refuse_changing_table <- function() {
  abort(
    "database",
    "The table gave different rows each time it was read.",
    "If it is a sample, a stream that can be read only once, or still being written, fix its rows
     with dplyr::compute() first."
  )
}
