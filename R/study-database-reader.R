# A database's table, read whole or in batches that no driver has to hold all at once.

# A table of up to this many rows takes one statement, and is read only once.
first_rows <- 20000

# The reader of study-lazy.R.
database_reader <- function(data, columns) {
  query <- new_query(data, columns)
  settle_sqlite_types(query, columns, names(columns))
  check_digits(query, columns)
  first <- fetch_first(query, first_rows + 1)
  is_whole <- nrow(first) <= first_rows
  # A table may grow or be a sample, but one that gives less than it just gave is running dry.
  check_size <- function(size) if (size <= first_rows) refuse_changing_table() else size
  count <- sql_select("COUNT(*)", query$from)
  delayedAssign("size", check_size(fetch_numbers(count, query$dialect)[[1L]]))
  list(
    first = first,
    most = if (isTRUE(query$dialect$is_distributed)) most_rows_from_cluster,
    collect = function(most) {
      if (is_whole) {
        return(if (nrow(first) <= most) first)
      }
      if (size <= most) {
        rows <- with_status(paste("Collecting", format_count(size), "rows"), fetch_rows(query))
        check_size(nrow(rows))
        rows
      }
    },
    each_batch = function(rows, visit) {
      read <- 0
      total <- if (is_whole) nrow(first) else size
      batch_method(query$dialect)(query, rows, function(batch) {
        read <<- read + nrow(batch)
        visit(mend_batch(batch, query, first), min(1, read / total))
      })
      if (read < nrow(first)) refuse_changing_table()
    }
  )
}

batch_method <- function(dialect) {
  switch(
    dialect$name,
    duckdb = batches_through_files,
    postgres = batches_from_cursor,
    spark = refuse_stream("Spark's driver cannot send rows in batches"),
    batches_from_result
  )
}

batches_from_result <- function(query, rows, visit) {
  result <- DBI::dbSendQuery(query$dialect$connection, query_text(query))
  on.exit(DBI::dbClearResult(result))
  while (nrow(batch <- DBI::dbFetch(result, rows)) > 0L) {
    visit(batch)
  }
}

# Some of PostgreSQL's drivers fetch a whole result at once, so the server keeps the place.
batches_from_cursor <- function(query, rows, visit) {
  connection <- query$dialect$connection
  cursor <- unused_name()
  # This fails if the cursor was never made, and must not hide the reason for that.
  on.exit(try(DBI::dbExecute(connection, paste("CLOSE", cursor)), silent = TRUE))
  declare <- paste("DECLARE", cursor, "NO SCROLL CURSOR WITH HOLD FOR", query_text(query))
  with_status("Running the query", DBI::dbExecute(connection, declare))
  fetch <- paste("FETCH", format_count(rows), "FROM", cursor)
  while (nrow(batch <- DBI::dbGetQuery(connection, fetch)) > 0L) {
    visit(batch)
  }
}

# DuckDB's driver holds a whole result in memory, but the engine writes files in constant memory.
batches_through_files <- function(query, rows, visit) {
  connection <- query$dialect$connection
  setting <- "SELECT current_setting('enable_external_access')"
  if (!isTRUE(DBI::dbGetQuery(connection, setting)[[1L]])) {
    refuse_stream("this DuckDB may not write the files that its rows would pass through")
  }
  folder <- tempfile("rustroc_")
  on.exit(unlink(folder, recursive = TRUE))
  # A file is closed after that many of DuckDB's usual row groups.
  copy <- sprintf(
    "COPY (%s) TO %s (FORMAT parquet, COMPRESSION uncompressed, ROW_GROUPS_PER_FILE %.0f%s)",
    query_text(query),
    sql_strings(folder, query$dialect),
    ceiling(rows / 122880),
    # Its usual search for a dictionary of each score takes a fifth of the time.
    if (rlang::is_installed("duckdb", version = "1.2.0")) ", DICTIONARY_SIZE_LIMIT 4096" else ""
  )
  withCallingHandlers(
    with_status("Running the query", DBI::dbExecute(connection, copy)),
    error = function(error) {
      failure <- paste0("No space left on device|IO Error[^\n]*", basename(folder))
      if (grepl(failure, conditionMessage(error))) abort_disk()
    }
  )
  read <- "SELECT * FROM read_parquet(%s, hive_partitioning = false)"
  for (file in list.files(folder, full.names = TRUE)) {
    visit(DBI::dbGetQuery(connection, sprintf(read, sql_strings(file, query$dialect))))
    unlink(file)
  }
}

# A batch with the names and the types that collecting would give.
mend_batch <- function(batch, query, first) {
  names(batch) <- names(first)
  for (name in names(rounded_columns(batch, query))) {
    refuse_long_numbers(name)
  }
  for (name in names(Filter(is.factor, first))) {
    batch[[name]] <- factor(batch[[name]], levels(first[[name]]))
  }
  with_logicals(batch, query)
}
