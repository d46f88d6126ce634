# What differs between SQL engines, and the pieces of text that our statements are made of.
#
# Every statement only reads. Steps are named in a WITH clause and never stored, so a login that may
# not write is enough, and nothing can be left behind.

# An engine that is not listed gets standard SQL.
standard_sql <- list(
  name = "other",
  double = "DOUBLE PRECISION",
  text = "VARCHAR(1000)",
  infinity = "1.7976931348623157e308",
  # A test that two values are equal or both NULL, in a form that the engine can join by.
  same = "%s IS NOT DISTINCT FROM %s",
  # Text that is compared byte by byte, whatever the column's collation.
  exact = "%s",
  # Text from its bytes, for engines whose settings decide what a backslash means.
  from_hex = NULL,
  # What makes a nested query compute each value once, however often it is used.
  fence = NULL
)

dialects <- list(
  duckdb_connection = list(
    name = "duckdb",
    quote = "\"",
    text = "VARCHAR",
    infinity = "CAST('Infinity' AS DOUBLE)",
    exact = "CAST(%s AS VARCHAR) COLLATE \"binary\"",
    type_of = "typeof(%s)"
  ),
  SQLiteConnection = list(
    name = "sqlite",
    quote = "`",
    text = "TEXT",
    infinity = "9e999",
    same = "%s IS %s",
    exact = "%s COLLATE BINARY",
    fence = "LIMIT -1 OFFSET 0"
  ),
  PostgreSQL = list(
    name = "postgres",
    quote = "\"",
    text = "TEXT",
    infinity = "CAST('Infinity' AS DOUBLE PRECISION)",
    same = "ARRAY[%s] = ARRAY[%s]",
    exact = "CAST(%s AS TEXT) COLLATE \"C\"",
    from_hex = "convert_from(decode('%s', 'hex'), 'UTF8')",
    type_of = "CAST(pg_typeof(%s) AS TEXT)"
  ),
  spark_connection = list(
    name = "spark",
    quote = "`",
    double = "DOUBLE",
    text = "STRING",
    infinity = "CAST('Infinity' AS DOUBLE)",
    type_of = "typeof(%s)",
    from_hex = "CAST(X'%s' AS STRING)",
    is_distributed = TRUE,
    random = "rand()"
  )
)
dialects$PqConnection <- dialects$PostgreSQLConnection <- dialects$PostgreSQL

dialect_of <- function(connection) {
  known <- Find(function(class) inherits(connection, class), names(dialects))
  own <- if (!is.null(known)) dialects[[known]]
  c(replace(standard_sql, names(own), own), list(connection = connection))
}

sql_names <- function(names, dialect) {
  mark <- dialect$quote
  if (is.null(mark)) {
    return(as.character(DBI::dbQuoteIdentifier(dialect$connection, names)))
  }
  paste0(mark, gsub(mark, strrep(mark, 2L), names, fixed = TRUE), mark)
}

sql_strings <- function(text, dialect) {
  if (is.null(dialect$from_hex)) {
    return(as.character(DBI::dbQuoteString(dialect$connection, text)))
  }
  bytes <- vapply(enc2utf8(text), function(one) paste(charToRaw(one), collapse = ""), "")
  sprintf(dialect$from_hex, bytes)
}

# Numbers that every engine reads as doubles. Without an exponent they would be decimals.
sql_numbers <- function(values, dialect) {
  infinite <- paste0(ifelse(values < 0, "-", ""), dialect$infinity)
  ifelse(is.finite(values), sql_double(sprintf("%.16e", values), dialect), infinite)
}

sql_double <- function(values, dialect) sprintf("CAST(%s AS %s)", values, dialect$double)

# Tests that values are neither NULL nor NaN, which engines order above infinity. Adding zero keeps
# an engine from answering out of a Parquet file's statistics, which omit NaN.
sql_is_number <- function(values, dialect) {
  sprintf("%s + 0 <= %s", sql_double(values, dialect), dialect$infinity)
}

sql_count <- function(tests) sprintf("COUNT(CASE WHEN %s THEN 1 END)", tests)

sql_all <- function(tests) if (length(tests) == 0L) "1 = 1" else paste(tests, collapse = " AND ")

sql_select <- function(columns, from, where = NULL, by = NULL) {
  aliases <- rlang::names2(columns)
  paste0(
    "SELECT ",
    paste0(columns, ifelse(nzchar(aliases), paste(" AS", aliases), ""), collapse = ", "),
    "\nFROM ",
    from,
    if (length(where) > 0L) paste("\nWHERE", sql_all(where)),
    if (length(by) > 0L) paste("\nGROUP BY", paste(by, collapse = ", "))
  )
}

sql_over <- function(partition, order, frame = "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW") {
  partition <- if (length(partition) > 0L) paste("PARTITION BY", paste(partition, collapse = ", "))
  order <- paste(order, "ASC", collapse = ", ")
  paste(c("OVER (", partition, "ORDER BY", order, frame, ")"), collapse = " ")
}

sql_nested <- function(statement) paste0("(\n", statement, "\n) rustroc_rows")

sql_with <- function(steps, last) {
  paste0("WITH ", paste0(names(steps), " AS (\n", steps, "\n)", collapse = ",\n"), "\n", last)
}

fetch_result <- function(statement, dialect) {
  if (dialect$name != "spark") {
    return(DBI::dbGetQuery(dialect$connection, statement))
  }
  # sparklyr's dbGetQuery() looks for placeholders, and trips over a ' or ? in a column's name.
  result <- sparklyr::invoke(sparklyr::spark_session(dialect$connection), "sql", statement)
  as.data.frame(sparklyr::sdf_collect(result))
}

# Run a query whose columns are all numbers.
fetch_numbers <- function(statement, dialect) {
  list2DF(lapply(fetch_result(statement, dialect), as.double))
}

# Say what an engine is doing. It reports no progress from within a statement.
with_status <- function(label, work) {
  if (isTRUE(getOption("rustroc.progress", interactive()))) {
    cli::cli_progress_message("{label}")
  }
  work
}

is_arrow <- function(data) {
  inherits(data, c("Dataset", "ArrowTabular", "RecordBatchReader", "arrow_dplyr_query"))
}

# A name for a column, made without R's random number generator.
unused_name <- function() basename(tempfile("rustroc_"))
