# The steps of a statement that give each usable row its placements: for each marker, the mass of
# the other class below it in its group, with ties as half.

# Steps that end in `rustroc_placed`, with the columns `below_1`, `below_2` and so on.
placement_steps <- function(study, scores) {
  is_distributed <- isTRUE(study$table$sql$dialect$is_distributed)
  (if (is_distributed) place_by_joins else place_by_windows)(study, scores)
}

# On one machine, sorting the rows is less work than joining them to a tally.
place_by_windows <- function(study, scores) {
  layout <- row_layout(study)
  steps <- character()
  from <- "rustroc_used"
  for (marker in seq_along(scores)) {
    place <- if (layout$is_plain) placement_by_ranks else placement_by_sums
    placed <- place(scores[marker], layout, sql_numbers(0.5, study$table$sql$dialect))
    kept <- c(layout$columns, sprintf("below_%d", seq_len(marker - 1L)), scores[-seq_len(marker)])
    name <- if (marker < length(scores)) paste0("rustroc_placed_", marker) else "rustroc_placed"
    steps[name] <- sql_select(c(kept, stats::setNames(placed, paste0("below_", marker))), from)
    from <- name
  }
  steps
}

# A row's midrank among all rows, less that in its class. Engines count far faster than they add.
placement_by_ranks <- function(score, layout, half) {
  doubled <- function(partition) {
    sprintf("(RANK() %s + COUNT(*) %1$s)", sql_over(partition, score, NULL))
  }
  sprintf("(%s - %s) * %s", doubled(layout$group), doubled(c(layout$group, "is_case")), half)
}

# The other class's mass through a row's score, less half of its mass at that score.
placement_by_sums <- function(score, layout, half) {
  sums <- function(start) {
    over <- sql_over(layout$group, score, paste("RANGE BETWEEN", start, "AND CURRENT ROW"))
    paste0("SUM(", split_by_class(layout$mass), ") ", over)
  }
  below <- sprintf("%s - %s * %s", sums("UNBOUNDED PRECEDING"), sums("CURRENT ROW"), half)
  sprintf("CASE WHEN is_case = 1 THEN %s ELSE %s END", below[1L], below[2L])
}

# On a cluster, no task may sort all the rows, so each marker's tally is joined back to them.
place_by_joins <- function(study, scores) {
  markers <- seq_along(scores)
  tallies <- Map(tally_steps, list(study), scores, sample_cut_points(study, scores))
  joins <- sprintf(
    "JOIN rustroc_running_%s t%d ON t%2$d.group_id = u.group_id AND t%2$d.score = u.%1$s",
    scores,
    markers
  )
  below <- function(class) sprintf("t%d.through_%d - t%1$d.mass_%2$d / 2", markers, class)
  placed <- sprintf("CASE WHEN is_case = 1 THEN %s ELSE %s END", below(0L), below(1L))
  columns <- c(
    paste0("u.", row_layout(study)$columns),
    stats::setNames(placed, paste0("below_", markers))
  )
  from <- paste(c("rustroc_used u", joins), collapse = "\n")
  c(unlist(unname(tallies)), rustroc_placed = sql_select(columns, from))
}
