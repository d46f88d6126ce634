# Sums over the bins of a gains table. A bin ends where `positive.rate` would put its threshold.

# A table that is not collected is tallied in this many runs of scores, at about 50 bytes each.
most_tallied <- 1e6

# For a study of two classes without imputations: a row for each `group`, `marker` and `bin` in each
# fold or reader. `shares` are those at which the bins end.
sum_bins <- function(study, shares, prevalence) {
  parts <- compact(list(group = row_groups(study), study$rows$fold, study$rows$reader))
  parts <- split(seq_along(parts$group), number_rows(parts))
  groups <- row_groups(study)[vapply(parts, `[`, 0L, 1L)]
  of_part <- function(rows, group, marker) {
    tally <- if (study$source == "table") {
      tally_of_group(study, group, marker)
    } else {
      tally_of_rows(slice_study(with_scores(study, study$rows$scores[marker]), rows))
    }
    if (length(tally$score) > 0L) {
      if (!is.null(prevalence) && length(unique(tally$is_case[tally$mass > 0])) < 2L) {
        abort("one_class", "A stated 'prevalence' needs both cases and controls in every group.")
      }
      tally$mass <- at_prevalence(tally$mass, tally$is_case, prevalence)
      cbind(group, marker, sum_tally(tally, study$reversed[marker], shares))
    }
  }
  each <- lapply(seq_along(study$reversed), \(marker) Map(of_part, parts, groups, marker))
  vctrs::vec_rbind(!!!unname(do.call(c, each)))
}

# The masses with the cases' share set to any `prevalence`.
at_prevalence <- function(mass, is_case, prevalence) {
  if (is.null(prevalence)) {
    return(mass)
  }
  totals <- c(sum(mass[!is_case]), sum(mass[is_case]))
  mass * (c(1 - prevalence, prevalence) / totals)[is_case + 1L]
}

# Each row's `score`, whether it `is_case`, its `subjects` and their `mass`.
tally_of_rows <- function(study) {
  study <- with_cases_in_time(with_groups(study, NULL))
  study <- at_horizon(slice_study(study, which(is_usable(study))))
  ones <- rep(1, length(study$rows$coded))
  list(
    score = as.numeric(study$rows$scores[[1L]]),
    is_case = row_classes(study) == 2L,
    subjects = study$rows$design$counts %||% ones,
    mass = design_masses(study$rows$design) %||% ones
  )
}

# The same from a table that is not collected. A run of scores also has its `highest`.
tally_of_group <- function(study, group, marker) {
  files <- study$table$files
  sql <- study$table$sql
  if (!is.null(files$group)) {
    files$class[files$group != group] <- NA
    study$table$files <- utils::modifyList(files, list(group = NULL, groups = 1))
  } else if (length(sql$keys) > 0L) {
    study$table$sql$eligible <- c(sql$eligible, sprintf("group_id = %.0f", sql$ids[group]))
  }
  tally <- tally_table(study, marker, most_tallied, thin = most_tallied)
  unit <- if ("row_weight" %in% sql$columns) {
    steps <- used_steps(study$table$sql, character(), FALSE, also = c(unit = "heaviest_0"))
    fetch_numbers(sql_with(steps, sql_select("MAX(unit)", "rustroc_used")), sql$dialect)[[1L]]
  }
  both <- vctrs::vec_rep(tally[names(tally) %in% c("score", "highest")], 2L)
  both$is_case <- rep(c(FALSE, TRUE), each = nrow(tally))
  both$subjects <- c(tally$subjects_0, tally$subjects_1)
  both$mass <- c(tally$mass_0, tally$mass_1) * (unit %||% files$weight_unit %||% 1)
  both
}

sum_tally <- function(tally, reversed, shares) {
  tally <- lapply(tally, `[`, order(tally$score, decreasing = !reversed))
  # Tied rows all have the share that the last of them reaches. The slack is `read_curve()`'s.
  ties <- rle(tally$score)$lengths
  reached <- cumsum(tally$mass)[cumsum(ties)] / sum(tally$mass)
  bin <- rep(findInterval(reached - 1e-13, shares) + 1L, ties)
  amounts <- cbind(
    subjects = tally$subjects,
    cases = tally$subjects * tally$is_case,
    mass = tally$mass,
    case_mass = tally$mass * tally$is_case,
    score_mass = tally$mass * tally$score,
    outside = tally$score < 0 | tally$score > 1
  )
  last <- which(!duplicated(bin, fromLast = TRUE))
  ends <- if (reversed) tally$highest %||% tally$score else tally$score
  data.frame(bin = bin[last], threshold = ends[last], rowsum(amounts, bin), row.names = NULL)
}
