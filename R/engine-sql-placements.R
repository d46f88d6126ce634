# The steps of a statement that give each usable row its placements: for each marker, the mass of
# the other class below it in its group, with ties as half. They end in `rustroc_placed`, with the
# columns `below_1`, `below_2` and so on.

# On one machine, sorting the rows is less work than joining them to a tally.
place_by_windows <- function(sql, scores) {
  place <- if (length(sql$eligible) == 0L) placement_by_ranks else placement_by_sums
  steps <- character()
  from <- "rustroc_used"
  for (marker in seq_along(scores)) {
    placed <- place(scores[marker], sql, sql_numbers(0.5, sql$dialect))
    kept <- c(sql$columns, sprintf("below_%d", seq_len(marker - 1L)), scores[-seq_len(marker)])
    name <- if (marker < length(scores)) paste0("rustroc_placed_", marker) else "rustroc_placed"
    steps[name] <- sql_select(c(kept, stats::setNames(placed, paste0("below_", marker))), from)
    from <- name
  }
  steps
}

# A row's midrank among all rows, less that in its class. Engines count far faster than they add.
placement_by_ranks <- function(score, sql, half) {
  doubled <- function(partition) {
    sprintf("(RANK() %s + COUNT(*) %1$s)", sql_over(partition, score, NULL))
  }
  sprintf("(%s - %s) * %s", doubled(sql$partition), doubled(c(sql$partition, "is_case")), half)
}

# The other class's mass through a row's score, less half of its mass at that score.
placement_by_sums <- function(score, sql, half) {
  sums <- function(start) {
    over <- sql_over(sql$partition, score, paste("RANGE BETWEEN", start, "AND CURRENT ROW"))
    paste0("SUM(", split_by_class(sql$mass), ") ", over)
  }
  below <- sprintf("%s - %s * %s", sums("UNBOUNDED PRECEDING"), sums("CURRENT ROW"), half)
  if_case(below[1L], below[2L])
}

# On a cluster, no task may sort all the rows, so each marker's tally is joined back to them.
place_by_joins <- function(sql, scores) {
  markers <- seq_along(scores)
  tallies <- Map(tally_steps, list(sql), scores, sample_cut_points(sql, scores))
  joins <- sprintf(
    "JOIN rustroc_running_%s t%d ON t%2$d.group_id = u.group_id AND t%2$d.score = u.%1$s",
    scores,
    markers
  )
  below <- function(class) sprintf("t%d.through_%d - t%1$d.mass_%2$d / 2", markers, class)
  columns <- c(paste0("u.", sql$columns), named_by_marker("below", if_case(below(0L), below(1L))))
  from <- paste(c("rustroc_used u", joins), collapse = "\n")
  c(unlist(unname(tallies)), rustroc_placed = sql_select(columns, from))
}
