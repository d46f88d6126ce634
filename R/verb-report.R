# What tables and comparisons have in common: their keys, their parts, and what they say of a study.

# The keys of some estimates as columns. `.group` stands for the `by` columns until the table is
# finished, so that no name of theirs can be taken for one of ours.
key_columns <- function(keys, markers, order) {
  columns <- list(.group = keys$group, time = keys$time, marker = markers[keys$marker])
  is_shown <- c(.group = TRUE, time = is.finite(sum(keys$time[1L])), marker = TRUE) &
    lengths(columns) > 0L
  columns[order[is_shown[order]]]
}

finish_columns <- function(columns, groups) {
  index <- columns$.group
  columns$.group <- NULL
  if (is.null(groups) || is.null(index)) {
    return(vctrs::new_data_frame(columns))
  }
  bind_groups(vctrs::vec_slice(groups$keys, index), columns)
}

# The table of a study's `columns`. `about` gains the facts that name what its rows are of.
new_study_table <- function(columns, study, about, subclass = NULL) {
  about$groups <- as.character(if (!is.null(columns$.group)) names(study$groups$keys))
  about$within <- study$layers$within$name
  about$cause <- study$outcome$horizon$cause
  new_table(finish_columns(columns, study$groups), about, subclass)
}

# The tables of all parts as one, with the parts' keys `before` a column. The rows of each value of
# `within` stay together.
stack_parts <- function(tables, parts, before, within) {
  if (length(tables) == 1L && length(parts[[1L]]$keys) == 0L) {
    return(tables[[1L]])
  }
  keys <- lapply(stats::setNames(nm = names(parts[[1L]]$keys)), function(name) {
    rep(unlist(lapply(parts, function(part) part$keys[[name]])), each = length(within))
  })
  if (length(tables) == 1L) {
    return(append(tables[[1L]], keys, match(before, names(tables[[1L]])) - 1L))
  }
  columns <- as.list(vctrs::vec_rbind(!!!lapply(tables, list2DF)))
  columns <- append(columns, keys, match(before, names(columns)) - 1L)
  lapply(columns, `[`, order(rep(within, length(parts))))
}

# A figure can show the bands of this many lines, so those are found even if no one asks for them.
max_banded_series <- 50L

needs_band <- function(study, is_asked, series) {
  has_line <- length(study$outcome$horizon$times) > 1L && !has_many_horizons(study)
  is_asked || (has_line && series <= max_banded_series)
}

band_columns <- c("band.low", "band.high")

with_band <- function(columns, band) append(columns, band, match("conf.high", names(columns)))

check_band <- function(band, is_timed) {
  band <- check_flag(band, "band")
  if (band && !is_timed) {
    abort(
      "argument",
      "'band' covers the horizons of a censored outcome, and there are none.",
      "Write the outcome as Surv(time, status), and give 'times'."
    )
  }
  band
}

# Warns of what is amiss with a study's `estimates`. Gives the lines of a print on its `classes` and
# its design, and its `row.counts`: for all its markers if they are `joint`, and else for each.
review_study <- function(
  study,
  estimates,
  joint,
  average = "none",
  sampling = describe_sampling(study)
) {
  keys <- estimates$keys
  times <- study$outcome$horizon$times
  # A row for each horizon, and a column for each set of markers.
  over_groups <- function(counts) {
    horizons <- max(length(times), 1L)
    cell <- horizons * (keys$marker - 1L) + if (is.null(times)) 1L else match(keys$time, times)
    sums <- if (is.null(study$groups)) {
      replace(counts, cell, counts)
    } else {
      sum_by(counts, cell, max(cell))
    }
    matrix(sums, horizons)[, if (joint) 1L else TRUE, drop = FALSE]
  }
  classes <- if (!is.null(times)) {
    review_horizons(estimates, study)
    describe_follow_up(study, over_groups(estimates$counts$censored))
  } else if (is.null(study$rows$class_scores)) {
    describe_classes(study)
  } else {
    describe_many_classes(study, average)
  }
  used <- over_groups(estimates$counts$used)[1L, ]
  given <- length(study$rows$coded)
  # If the engine used every row, no pass over them is needed.
  is_whole <- study$source == "rows" && is.null(study$rows$design$counts) && all(used == given)
  counts <- if (is_whole) {
    new_row_counts(given, list(missing.score = 0 * used))
  } else {
    count_rows(study, joint)
  }
  for (reason in names(estimates$counts$left_out)) {
    counts[[reason]] <- as.numeric(over_groups(estimates$counts$left_out[[reason]])[1L, ])
    counts$used <- counts$used - counts[[reason]]
  }
  list(
    classes = c(classes, study$notes, sampling, estimates$shared$notes),
    row.counts = if (joint) counts else name_row_counts(counts, study$markers)
  )
}

describe_sampling <- function(study) {
  is_weighted <- !is.null(study$rows$design$weights %||% study$table$design$weights)
  study$sampling$note %||% if (is_weighted) "Estimates use sampling weights."
}

# The `lines` of a print, with what layers say of the other `parts`, and the notes of the measures.
with_part_notes <- function(lines, parts, chosen) {
  notes <- lapply(parts, function(part) part$estimates$shared$notes)
  lines <- c(lines, unlist(c(notes, lapply(chosen, `[[`, "note")), use.names = FALSE))
  lines[!duplicated(lines)]
}

# The facts of show-table.R that follow from a study and its measures.
about_study <- function(study, chosen) {
  chance <- vapply(chosen, `[[`, 0, "chance")
  names(chance) <- vapply(chosen, `[[`, "", "key")
  # A model's score follows its case, whichever that is.
  can_swap <- is.null(c(study$outcome$horizon, study$rows$class_scores, study$fits))
  list(
    groups = as.character(names(study$groups$keys)),
    within = study$layers$within$name,
    chance = chance,
    reversed = stats::setNames(study$reversed, study$markers),
    levels = if (can_swap) as.vector(study$outcome$levels),
    of.models = !is.null(study$fits),
    # The name of a marker outweighs 'direction', unless 'levels' is given too.
    needs.levels = can_swap && !is.null(study$outcome$control_markers)
  )
}
