# The tally of one marker, with its running sums, built inside the engine.
#
# On a cluster, one window over all the scores would pass through a single task. So there the scores
# are cut into ranges, the sums run within each range, and a small step holds what lies below each.

most_ranges <- 256
sampled_per_range <- 64

# Cut points that share the rows about evenly among ranges. They come from a sample, which affects
# the balance of the work but not its result.
sample_cut_points <- function(sql, scores) {
  dialect <- sql$dialect
  ranges <- min(most_ranges, ceiling(sqrt(sql$size) / 4))
  if (ranges <= 1 || !isTRUE(dialect$is_distributed)) {
    return(lapply(scores, function(score) numeric()))
  }
  chance <- sql_numbers(ranges * sampled_per_range / sql$size, dialect)
  columns <- stats::setNames(sql_double(scores, dialect), scores)
  tests <- c(paste(dialect$random, "<", chance), paste(sql$is_case, "IS NOT NULL"))
  sampled <- fetch_numbers(sql_select(columns, sql_nested(sql$terms), tests), dialect)
  lapply(sampled, function(values) {
    values <- values[which(abs(values) < 1e308)]
    cuts <- stats::quantile(values, seq_len(ranges - 1) / ranges, type = 1, names = FALSE)
    unique(cuts[!is.na(cuts)])
  })
}

# An expression for the range that holds `score`. It finds a block of cut points, then a place
# within it. Spark took twice as long over the deep nesting of a binary search.
range_of_score <- function(cuts, dialect) {
  first_below <- function(limits, results) {
    if (length(limits) == 0L) {
      return(as.character(results))
    }
    tests <- paste("WHEN", sql_double("score", dialect), "<", sql_numbers(limits, dialect), "THEN")
    paste("CASE", paste(c(tests, "ELSE"), results, collapse = " "), "END")
  }
  blocks <- in_batches(seq_len(length(cuts) + 1L), sqrt(most_ranges))
  within <- vapply(blocks, function(block) first_below(cuts[utils::head(block, -1L)], block), "")
  first_below(cuts[utils::head(vapply(blocks, max, 0L), -1L)], within)
}

# Steps that follow `used_steps()` and end in `rustroc_running_<score>`. That has a row for each
# `group_id` and distinct `score`, with each class's `mass`, `subjects` and mass `through` that
# score.
tally_steps <- function(sql, score, cuts) {
  names <- paste("rustroc", c("tally", "ranges", "running"), score, sep = "_")
  amounts <- c(
    named_by_class("mass", sprintf("SUM(%s)", split_by_class(sql$mass))),
    named_by_class("subjects", sprintf("SUM(%s)", split_by_class(sql$count)))
  )
  keys <- c("group_id", score = score)
  tally <- sql_select(c(keys, amounts), "rustroc_used", by = keys)
  if (length(cuts) == 0L) {
    through <- sprintf("SUM(mass_%d) %s", 0:1, sql_over(sql$partition, "score"))
    running <- sql_select(c("*", named_by_class("through", through)), names[1L])
    return(stats::setNames(c(tally, running), names[-2L]))
  }
  ranged <- sql_select(c("*", range_id = range_of_score(cuts, sql$dialect)), sql_nested(tally))
  range <- c("group_id", "range_id")
  before <- sql_over("group_id", "range_id", "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING")
  below <- named_by_class("before", sprintf("COALESCE(SUM(SUM(mass_%d)) %s, 0)", 0:1, before))
  through <- sprintf("before_%d + SUM(mass_%1$d) %s", 0:1, sql_over(paste0("t.", range), "score"))
  joined <- paste(names[1L], "t JOIN", names[2L], "r ON", sql_all(sprintf("t.%s = r.%1$s", range)))
  running <- sql_select(c("t.*", named_by_class("through", through)), joined)
  stats::setNames(c(ranged, sql_select(c(range, below), names[1L], by = range), running), names)
}

# Bring a marker's tally into R. Returns the `size` of the full tally and, unless it is too large,
# the columns of `tally_table()`.
tally_in_database <- function(sql, score, most, thin) {
  dialect <- sql$dialect
  used <- used_steps(sql, score, scales_by_class = FALSE)
  count <- sql_select(sprintf("COUNT(DISTINCT %s)", score), "rustroc_used")
  size <- fetch_numbers(sql_with(used, count), dialect)[[1L]]
  if (size > most && is.null(thin)) {
    return(list(size = size))
  }
  totals <- named_by_class("total", sprintf("SUM(mass_%d)", 0:1))
  steps <- c(
    used,
    tally_steps(sql, score, sample_cut_points(sql, score)[[1L]]),
    rustroc_totals = sql_select(totals, paste0("rustroc_tally_", score)),
    rustroc_runs = sql_select(
      c("*", run = if (size > most) run_of_score(thin, dialect) else "score"),
      paste0("rustroc_running_", score, " CROSS JOIN rustroc_totals")
    )
  )
  amounts <- c("mass_0", "mass_1", "subjects_0", "subjects_1")
  columns <- c(
    lowest = sql_double("MIN(score)", dialect),
    highest = sql_double("MAX(score)", dialect),
    progress = "MIN(through_0 + through_1)",
    stats::setNames(sprintf("SUM(%s)", amounts), amounts)
  )
  tally <- fetch_numbers(sql_with(steps, sql_select(columns, "rustroc_runs", by = "run")), dialect)
  tally <- tally[order(tally$lowest, tally$progress), ]
  c(list(size = size, score = tally$lowest), tally[c("highest", amounts)])
}

# An expression that is the same for a run of scores along which the curve hardly moves.
run_of_score <- function(thin, dialect) {
  shares <- sprintf("through_%d / NULLIF(total_%1$d, 0)", 0:1)
  step <- sprintf("(%s + %s) / 2 * %s", shares[1L], shares[2L], sql_numbers(thin, dialect))
  step <- paste(step, "+", sql_numbers(0.5, dialect))
  # SQLite may lack FLOOR(), and the other engines' casts round.
  step <- sprintf(if (dialect$name == "sqlite") "CAST(%s AS INTEGER)" else "FLOOR(%s)", step)
  # A run also starts at each score that a class's median is made of. The thinned tally then has the
  # same medians, and so the same guessed direction.
  limits <- sql_numbers(0.5 + c(-1, 1) * placement_noise, dialect)
  passed <- sprintf("CASE WHEN %s > %s THEN 1 ELSE 0 END", rep(shares, each = 2L), limits)
  paste(c(step, passed), collapse = " + ")
}
