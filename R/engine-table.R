# Estimates and tallies of a table that is not collected, from its streamed files or from SQL.

# Returns as `estimate_study()`.
estimate_table <- function(study, measure, joint) {
  markers <- seq_along(study$table$score_columns)
  sets <- if (joint) list(markers) else markers
  interleave_sets(lapply(sets, estimate_set, study = study, measure = measure), study)
}

# Returns the matrices of `estimate_study()`, with a column for each group.
estimate_set <- function(study, markers, measure = new_measure("auc")) {
  sql <- study$table$sql
  found <- if (!is.null(study$table$files)) {
    with_progress(label = "Ranking rows", function(progress) {
      core(rs_stream_estimates, study, measure, markers, progress = progress)
    })
  } else if (measure$name %in% c("auc", names(sql_ratios(sql))) && is.null(measure$prevalence)) {
    estimate_in_database(study, markers, measure$name)
  } else {
    at <- if (!is.null(measure$prevalence)) " at a 'prevalence'"
    refuse_source("table", paste0(measure$label, at, ", unless it can be streamed,"))
  }
  found <- lapply(found, matrix, ncol = group_count(study))
  if (is.null(study$table$design$weights %||% study$table$design$cluster)) {
    found$effective <- replace(found$subjects, found$subjects == 0, NaN)
  }
  remove_rounding_noise(found)
}

# A marker's tally, thinned if that was asked for. Returns a data frame by rising `score`, with each
# class's `mass` and `subjects`. A row of a thinned tally merges the scores from `score` to
# `highest`.
tally_table <- function(study, marker, max.scores, thin) {
  thin <- if (isTRUE(thin <= max.scores)) thin
  most <- thin %||% max.scores
  found <- if (is.null(study$table$files)) {
    score <- study$table$score_columns[marker]
    with_status("Tallying in the database", tally_in_database(study$table$sql, score, most, thin))
  } else {
    with_progress(label = "Tallying rows", function(progress) {
      core(rs_stream_tally, study$table$files, marker, most, thin, progress = progress)
    })
  }
  if (is.null(thin)) {
    check_few_scores(found$size, study$markers[marker], max.scores)
  }
  tally <- list2DF(found[setdiff(names(found), c("size", if (found$size <= most) "highest"))])
  # Use ranks for scores that the engine tells apart and doubles do not.
  if (any(utils::head(tally$highest %||% tally$score, -1L) >= tally$score[-1L])) {
    warn_ranked(study$markers[marker])
    tally[intersect(c("score", "highest"), names(tally))] <- as.double(seq_len(nrow(tally)))
  }
  tally
}

check_few_scores <- function(size, name, max.scores) {
  if (size > max.scores) {
    abort(
      "limit",
      "'{name}' has {format_count(size)} distinct scores, and 'max.scores' is
       {format_count(max.scores)}.",
      "Set thin = {format_count(floor(min(1000, max.scores)))} for a curve of about that many exact
       points, with the exact AUC, or raise 'max.scores'."
    )
  }
}

# A study in memory with a row for each class at each distinct score.
study_of_tally <- function(tally, levels, is_weighted) {
  mass <- c(tally$mass_0, tally$mass_1)
  used <- mass > 0
  subjects <- c(tally$subjects_0, tally$subjects_1)[used]
  design <- list(counts = if (is_weighted) subjects else mass[used])
  design$weights <- if (is_weighted) mass[used] / subjects
  outcome <- known_outcome(rep(levels, each = nrow(tally))[used], levels)
  new_study(outcome, list(rep(tally$score, 2L)[used]), design = as_design(design, sum(used)))
}
