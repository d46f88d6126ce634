# Arrow's data sets, tables, queries and readers. Each is read once, from start to end, so a reader
# that cannot start again is as good as any other.

#' The reader of study-lazy.R
#' @param data (Arrow object) The table.
#' @param columns (character) The columns to read.
#' @noRd
arrow_reader <- function(data, columns) {
  columns <- unname(columns)
  source <- open_arrow(data, columns)
  # Batches that have been read and not passed on, and their rows.
  held <- list()
  size <- 0
  known_levels <- list()
  # Each file may list a factor's levels in its own order. A code must mean the same in each batch.
  with_known_levels <- function(rows) {
    for (name in names(Filter(function(x) is.factor(x) && !is.ordered(x), rows))) {
      known_levels[[name]] <<- union(known_levels[[name]], levels(rows[[name]]))
      if (!identical(levels(rows[[name]]), known_levels[[name]])) {
        rows[[name]] <- factor(rows[[name]], known_levels[[name]])
      }
    }
    rows
  }
  hold <- function(most) {
    while (size <= most && !is.null(batch <- source$read_next_batch())) {
      held[[length(held) + 1L]] <<- batch[columns]
      size <<- size + batch$num_rows
    }
    size
  }
  take <- function(count = length(held)) {
    taken <- held[seq_len(count)]
    held <<- held[-seq_len(count)]
    size <<- size - sum(vapply(taken, nrow, 0L))
    with_known_levels(arrow_rows(do.call(arrow::Table$create, taken)))
  }
  if (hold(0) == 0) {
    refuse_no_rows()
  }
  list(
    first = arrow_rows(arrow::Table$create(utils::head(held[[length(held)]], 1000))),
    collect = function(most) if (with_status("Reading the table", hold(most)) <= most) take(),
    each_batch = function(rows, visit) {
      read <- 0
      # Only these know their size without being read.
      total <- if (inherits(data, c("ArrowTabular", "InMemoryDataset"))) nrow(data) else NA
      while (hold(rows) > 0) {
        batch <- take(max(1L, sum(cumsum(vapply(held, nrow, 0)) <= rows)))
        read <- read + nrow(batch)
        visit(batch, read / total)
      }
    }
  )
}

#' @inheritParams arrow_reader
#' @return A `RecordBatchReader`, with the rows in their order where the table has one.
#' @noRd
open_arrow <- function(data, columns) {
  if (inherits(data, "RecordBatchReader")) {
    data
  } else if (inherits(data, "arrow_dplyr_query")) {
    arrow::as_record_batch_reader(dplyr::select(dplyr::ungroup(data), dplyr::all_of(columns)))
  } else {
    arrow::Scanner$create(data, projection = columns)$ToRecordBatchReader()
  }
}

#' An R vector of a column's type, found without reading a row
#' @param column (Arrow query) A query of one column.
#' @noRd
empty_arrow_column <- function(column) {
  as.data.frame(arrow::Table$create(schema = arrow::infer_schema(column)))[[1L]]
}

#' @param table (Arrow Table) Some rows.
#' @noRd
arrow_rows <- function(table) {
  rows <- list2DF(as.list(as.data.frame(table)))
  # Arrow rounds unsigned 64-bit integers to doubles.
  for (name in names(Filter(function(x) is.double(x) && !is.object(x), rows))) {
    if (table[[name]]$type == arrow::uint64() && any(rows[[name]] >= 2^53, na.rm = TRUE)) {
      rows[[name]] <- as_long_numbers(as.vector(table[[name]]$cast(arrow::utf8())))
    }
  }
  rows
}
