# Rows of a database's table, brought into R with the values that they have there.

# Returns an environment. Its `columns` may be casts of those that are `stored`. The engine is asked
# for their `types` only if they are needed.
new_query <- function(data, columns) {
  require_sql(data)
  stored <- columns
  # Most engines ignore letter case, and would read the column `a` for `A`.
  if (anyDuplicated(tolower(colnames(data))) > 0L) {
    stored <- paste0(unused_name(), "_", seq_along(columns))
    data <- dplyr::select(dplyr::ungroup(data), dplyr::all_of(stats::setNames(columns, stored)))
  }
  query_of_text(dbplyr::sql_render(data), columns, dialect_of(dbplyr::remote_con(data)), stored)
}

query_of_text <- function(statement, columns, dialect, stored = columns) {
  stored <- stats::setNames(sql_names(stored, dialect), columns)
  query <- rlang::env(dialect = dialect, from = sql_nested(statement), stored = stored)
  query$columns <- stored
  delayedAssign("types", engine_types(query), assign.env = query)
  query
}

query_text <- function(query, columns = query$columns) {
  sql_select(stats::setNames(columns, paste0("column_", seq_along(columns))), query$from)
}

engine_types <- function(query) {
  if (query$dialect$name == "sqlite") {
    has_fractions <- sprintf("TOTAL(typeof(%s) = 'real')", query$columns)
    found <- unlist(fetch_numbers(query_text(query, has_fractions), query$dialect))
    return(ifelse(unname(found) > 0, "real", "integer"))
  }
  if (is.null(query$dialect$type_of)) {
    return(character(length(query$columns)))
  }
  # A row of NULLs has the types, and the table is not read for it.
  none <- sql_nested(sql_select(unname(query$columns), query$from, "1 = 0"))
  row <- list(from = paste("(SELECT 1 AS rustroc_one) rustroc_row LEFT JOIN", none, "ON 1 = 1"))
  statement <- query_text(row, sprintf(query$dialect$type_of, query$columns))
  tolower(unlist(fetch_result(statement, query$dialect), use.names = FALSE))
}

fetch_rows <- function(query, most = Inf) {
  limit <- if (is.finite(most)) sprintf(" LIMIT %.0f", most)
  fetch <- function(columns) {
    rows <- fetch_result(paste0(query_text(query, columns), limit), query$dialect)
    with_logicals(stats::setNames(rows, names(query$columns)), query)
  }
  rows <- fetch(query$columns)
  long <- rounded_columns(rows, query)
  if (length(long) > 0L) {
    as_text <- sprintf("CAST(%s AS %s)", query$columns[long], query$dialect$text)
    rows <- fetch(replace(query$columns, long, as_text))
    rows[long] <- lapply(rows[long], as_long_numbers)
  }
  rows
}

fetch_first <- function(query, most) {
  rows <- fetch_rows(query, most)
  if (nrow(rows) == 0L) refuse_no_rows() else rows
}

# The columns of whole numbers that a driver has rounded to doubles, which may tie them.
rounded_columns <- function(rows, query) {
  is_long <- function(x) {
    is.double(x) && !is.object(x) && max(max(x, 0, na.rm = TRUE), -min(x, 0, na.rm = TRUE)) >= 2^53
  }
  is_exact <- function(at) grepl("int|decimal|numeric", query$types[at])
  # The types take a statement, which costs less than a look at many rows and more than one at few.
  tests <- list(function(at) is_long(rows[[at]]), is_exact)
  tests <- if (nrow(rows) > 1e5) rev(tests) else tests
  Filter(tests[[2L]], Filter(tests[[1L]], stats::setNames(seq_along(rows), names(rows))))
}

# Whole numbers as `integer64`, or still as text if they are too long even for that.
as_long_numbers <- function(text) {
  text <- sub("[.]0*$", "", text)
  if (!all(is.na(text) | grepl("^-?[0-9]+$", text))) {
    return(as.numeric(text))
  }
  rlang::check_installed("bit64", "to read 64-bit integers.")
  numbers <- suppressWarnings(bit64::as.integer64(text))
  if (identical(as.character(numbers), text)) numbers else text
}

# PostgreSQL's ODBC driver gives logicals as text.
with_logicals <- function(rows, query) {
  is_digit <- function(x) is.character(x) && length(x) > 0L && x[1L] %in% c(0:1, NA)
  for (column in which(query$dialect$name == "postgres" & vapply(rows, is_digit, NA))) {
    if (query$types[column] == "boolean") rows[[column]] <- rows[[column]] == "1"
  }
  rows
}

# R gets wide decimals and nanoseconds as doubles, which must not tie values that differ. Long
# whole numbers are read as text instead.
check_digits <- function(query, labels, is_checked = TRUE) {
  if (!any(is_checked)) {
    return()
  }
  types <- if (query$dialect$name == "sqlite") character(length(labels)) else query$types
  is_time <- types %in% c("timestamp_ns", "time_ns")
  is_wide <- grepl("^numeric$|^decimal[(](1[6-9]|[23][0-9]), ?[1-9]", types)
  for (column in which(is_checked & (is_time | is_wide | query$stored != query$columns))) {
    x <- query$stored[[column]]
    coarse <- if (is_time[column]) sub("_ns", "", types[column]) else query$dialect$double
    counts <- c(
      sprintf("COUNT(DISTINCT %s) - COUNT(DISTINCT CAST(%1$s AS %s))", x, coarse),
      if (is_wide[column]) sql_count(sprintf("%s <> ROUND(%1$s)", x))
    )
    if (all(fetch_numbers(query_text(query, counts), query$dialect) > 0)) {
      refuse_lost_digits(labels[[column]])
    }
  }
}

# SQLite gives each value a type of its own. Its driver reads stray text as zero, and cuts off the
# fractions in a column that also has whole numbers beyond 2^31, so the query casts such a column.
settle_sqlite_types <- function(query, labels, kinds, are_numbers = FALSE) {
  if (query$dialect$name != "sqlite") {
    return()
  }
  columns <- unname(query$columns)
  # SQLite orders all numbers before all text, so the two ends show whether a column has both.
  ends <- c(
    lowest = "typeof(MIN(%s))",
    highest = "typeof(MAX(%s))",
    value = "quote(MAX(%s))",
    is_long = "quote(MAX(typeof(%s) = 'integer' AND %1$s NOT BETWEEN -2147483647 AND 2147483647))"
  )
  statement <- query_text(query, sprintf(rep(ends, each = length(columns)), columns))
  found <- matrix(unlist(fetch_result(statement, query$dialect)), ncol = 4L)
  colnames(found) <- names(ends)
  has_text <- found[, "highest"] %in% c("text", "blob")
  for (column in which(has_text & (are_numbers | found[, "lowest"] != found[, "highest"]))) {
    abort(
      kinds[[column]],
      "'{labels[[column]]}' holds the text {found[column, 'value']} where numbers are expected.",
      "Give the column one type with mutate(). If that text means missing, use na_if()."
    )
  }
  for (column in which(found[, "is_long"] == "1")) {
    if (query$types[column] == "real") {
      query$columns[column] <- sql_double(columns[column], query$dialect)
    } else if (anyNA(suppressWarnings(fetch_result("SELECT 2147483648", query$dialect)))) {
      abort(
        "database",
        "'{labels[[column]]}' holds whole numbers beyond 2^31, which this connection reads as NA.",
        "Connect with bigint = \"integer64\"."
      )
    }
  }
}
