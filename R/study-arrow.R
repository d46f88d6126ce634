# Arrow's data sets, tables, queries and readers. Each is read once, from start to end, so a reader
# that cannot start again is as good as any other.

# The reader of study-lazy.R.
arrow_reader <- function(data, columns, ranked) {
  columns <- unname(columns)
  source <- open_arrow(data, columns)
  # Batches that have been read and not passed on, and their rows.
  held <- list()
  size <- 0
  # Each file has levels of its own for a factor. These are the different lists, for each column.
  listed <- list()
  note_levels <- function(table) {
    levels_of <- function(chunk) as.character(as.vector(chunk$dictionary()))
    for (name in Filter(function(name) inherits(table[[name]]$type, "DictionaryType"), columns)) {
      listed[[name]] <<- unique(c(listed[[name]], lapply(table[[name]]$chunks, levels_of)))
    }
  }
  # A factor whose files do not settle the order of its levels says no more than text does.
  settle <- function(x, name) {
    if (is.null(listed[[name]]) || !is.factor(x)) {
      return(x)
    }
    levels <- merge_levels(listed[[name]])
    if (is.null(levels) && name %in% ranked) {
      refuse_unsettled_levels(name)
    }
    if (is.null(levels)) as.character(x) else factor(x, levels, ordered = is.ordered(first[[name]]))
  }
  hold <- function(most) {
    while (size <= most && !is.null(batch <- source$read_next_batch())) {
      held[[length(held) + 1L]] <<- batch[columns]
      size <<- size + batch$num_rows
    }
    size
  }
  take <- function(count = length(held), is_whole = TRUE) {
    taken <- held[seq_len(count)]
    held <<- held[-seq_len(count)]
    size <<- size - sum(vapply(taken, nrow, 0L))
    table <- do.call(arrow::Table$create, taken)
    note_levels(table)
    rows <- arrow_rows(table)
    check_arrow_digits(table, rows, is_whole)
    for (name in names(listed)) {
      if (!is_whole && !name %in% ranked) {
        # Labels are put in order after the last batch.
        class(rows[[name]]) <- "factor"
      } else if (length(listed[[name]]) > 1L) {
        rows[[name]] <- settle(rows[[name]], name)
      }
    }
    rows
  }
  if (hold(0) == 0) {
    refuse_no_rows()
  }
  first <- arrow_rows(arrow::Table$create(utils::head(held[[length(held)]], 1000)))
  list(
    first = first,
    settle = settle,
    collect = function(most) if (with_status("Reading the table", hold(most)) <= most) take(),
    each_batch = function(rows, visit) {
      read <- 0
      # Only these know their size without being read.
      total <- if (inherits(data, c("ArrowTabular", "InMemoryDataset"))) nrow(data) else NA
      while (hold(rows) > 0) {
        batch <- take(max(1L, sum(cumsum(vapply(held, nrow, 0)) <= rows)), is_whole = FALSE)
        codes <- lapply(batch[ranked], levels)
        if (read > 0 && !identical(codes, earlier)) {
          refuse_unsettled_levels(ranked[!mapply(identical, codes, earlier)][1L])
        }
        earlier <- codes
        read <- read + nrow(batch)
        visit(batch, read / total)
      }
    }
  )
}

# The one order of all the levels that keeps the order of each list, or NULL.
merge_levels <- function(lists) {
  levels <- unique(unlist(lists))
  codes <- lapply(lists, match, levels)
  steps <- vctrs::vec_unique(vctrs::data_frame(
    from = unlist(lapply(codes, utils::head, -1L)),
    to = unlist(lapply(codes, utils::tail, -1L))
  ))
  following <- split(steps$to, factor(steps$from, seq_along(levels)))
  waiting <- tabulate(steps$to, length(levels))
  ready <- which(waiting == 0L)
  order <- integer(length(levels))
  for (place in seq_along(levels)) {
    if (length(ready) != 1L) {
      return(NULL)
    }
    order[place] <- ready
    ready <- following[[ready]]
    waiting[ready] <- waiting[ready] - 1L
    ready <- ready[waiting[ready] == 0L]
  }
  levels[order]
}

refuse_unsettled_levels <- function(name) {
  abort(
    "levels",
    "The levels of '{name}' differ from one file or batch to another, so their order is not known.",
    "Number them with mutate(), as in case_when(as.character({name}) == \"low\" ~ 1, ...), or write
     every file with the same levels."
  )
}

# Doubles must not tie wide decimals or nanoseconds. One batch cannot show a tie with another, so
# its values must be short enough to rule that out.
check_arrow_digits <- function(table, rows, is_whole) {
  for (name in names(Filter(function(x) is.double(x) && !inherits(x, "integer64"), rows))) {
    column <- table[[name]]
    is_wide <- inherits(column$type, "DecimalType") && column$type$precision() > 15
    if (!is_wide && !grepl("[ns", column$type$ToString(), fixed = TRUE)) {
      next
    }
    column <- unique(if (is_wide) column else column$cast(arrow::int64()))
    is_lost <- if (is_whole) {
      length(column) > vctrs::vec_unique_count(rows[[name]])
    } else {
      digits <- gsub("E.*|[^0-9]", "", as.vector(column$cast(arrow::utf8())))
      # A double holds 15 digits of any number, and the microseconds of a date.
      any(grepl(if (is_wide) "[1-9].{14,}[1-9]" else "^.{16,}[1-9]", digits))
    }
    if (is_lost) refuse_lost_digits(name)
  }
}

# Returns a `RecordBatchReader`, with the rows in their order where the table has one.
open_arrow <- function(data, columns) {
  if (inherits(data, "RecordBatchReader")) {
    data
  } else if (inherits(data, "arrow_dplyr_query")) {
    arrow::as_record_batch_reader(dplyr::select(dplyr::ungroup(data), dplyr::all_of(columns)))
  } else {
    arrow::Scanner$create(data, projection = columns)$ToRecordBatchReader()
  }
}

arrow_rows <- function(table) {
  rows <- list2DF(as.list(as.data.frame(table)))
  # Arrow rounds unsigned 64-bit integers and whole decimals to doubles.
  for (name in names(Filter(function(x) is.double(x) && !is.object(x), rows))) {
    is_whole <- grepl("^uint64$|^decimal.*, 0[)]$", table[[name]]$type$ToString())
    if (is_whole && any(abs(rows[[name]]) >= 2^53, na.rm = TRUE)) {
      rows[[name]] <- as_long_numbers(as.vector(table[[name]]$cast(arrow::utf8())))
    }
  }
  rows
}
