# A marker's tally, brought from the engine into R.

#' @param study (list) The study of a lazy table.
#' @param marker (number) Which marker.
#' @param max.scores (number) The most distinct scores to collect.
#' @param thin (number or NULL) About how many to keep of more.
#' @return The classes' `totals`. If neither is zero, also the `tally` from `collect_tally()`, and
#'   the exact `estimates` of the area, for higher scores pointing to a case.
#' @noRd
collect_marker <- function(study, marker, max.scores, thin) {
  workspace <- local_workspace(study$rows)
  score <- study$score_columns[marker]
  rows <- complete_rows(study$rows, score)
  tallies <- tally_markers(rows, score, FALSE, workspace)
  totals <- vapply(tallies[[1L]]$totals[c("total_0", "total_1")], sum, 0)
  collected <- list(totals = totals)
  if (all(totals > 0)) {
    collected$tally <- collect_tally(tallies[[1L]]$tally, study$markers[marker], max.scores, thin)
    collected$estimates <- lapply(estimate_from_tallies(rows, tallies, study$groups$ids), as.vector)
  }
  check_unchanged(study)
  collected
}

#' Bring a tally into R, thinned if that was asked for
#' @param tally (tbl_lazy) From `tally_in_engine()`.
#' @param name (string) The marker's name.
#' @inheritParams collect_marker
#' @return A data frame by rising `score`, with the amounts. A row of a thinned tally merges the
#'   scores from `score` to `highest`.
#' @noRd
collect_tally <- function(tally, name, max.scores, thin) {
  size <- collect_numbers(dplyr::count(tally))$n
  if (min(size, thin) > max.scores) {
    abort(
      "limit",
      "'{name}' has {format_count(size)} distinct scores, and 'max.scores' is
       {format_count(max.scores)}.",
      "Set thin = {format_count(floor(min(1000, max.scores)))} for a curve of about that many exact
       points, with the exact AUC, or raise 'max.scores'."
    )
  }
  amounts <- amount_columns(tally)
  tally <- dplyr::mutate(
    tally,
    score = as.numeric(.data$score),
    progress = (.data$through_0 / .data$total_0 + .data$through_1 / .data$total_1) / 2L
  )
  tally <- if (size > (thin %||% Inf)) {
    thin_tally(tally, thin)
  } else {
    dplyr::select(tally, "score", "progress", dplyr::all_of(amounts))
  }
  tally <- collect_numbers(tally)
  separate_scores(tally[order(tally$score, tally$progress), ], name)
}

#' Merge runs of scores along which the curve hardly moves
#'
#' @param tally (tbl_lazy) With `progress` along the curve, from 0 to 1.
#' @param thin (number) How many runs, roughly.
#' @noRd
thin_tally <- function(tally, thin) {
  # A run starts at each score that a class's median is made of. The thinned tally then has the
  # same medians, and so the same guessed direction.
  passed <- function(class, share) {
    columns <- rlang::syms(paste0(c("through_", "total_"), class))
    rlang::expr(as.integer(!!columns[[1L]] > !!columns[[2L]] * !!double_literal(share)))
  }
  medians <- Map(passed, c(0, 0, 1, 1), 0.5 + c(-1, 1) * placement_noise)
  step <- rlang::expr(round(.data$progress * !!thin))
  run <- Reduce(function(left, right) call("+", left, right), medians, step)
  dplyr::mutate(tally, run = !!run, value = .data$score) |>
    dplyr::group_by(.data$run) |>
    dplyr::summarise(
      score = min(.data$value, na.rm = TRUE),
      highest = max(.data$value, na.rm = TRUE),
      progress = min(.data$progress, na.rm = TRUE),
      !!!sums_of(amount_columns(tally))
    )
}

#' Use ranks for scores that the engine tells apart and doubles do not
#' @param tally (data frame) By rising score.
#' @inheritParams collect_tally
#' @noRd
separate_scores <- function(tally, name) {
  if (any(utils::head(tally$highest %||% tally$score, -1L) >= tally$score[-1L])) {
    warn_ranked(name)
    tally[intersect(c("score", "highest"), names(tally))] <- as.double(seq_len(nrow(tally)))
  }
  tally
}

#' A study in memory with a row for each class at each distinct score
#' @param tally (data frame) From `collect_tally()`.
#' @param levels (vector) The control's value and the case's.
#' @noRd
study_of_tally <- function(tally, levels) {
  mass <- c(tally$mass_0, tally$mass_1)
  used <- mass > 0
  subjects <- c(tally$subjects_0, tally$subjects_1)[used]
  design <- if (is.null(subjects)) {
    list(counts = mass[used])
  } else {
    list(counts = subjects, weights = mass[used] / subjects)
  }
  outcome <- known_outcome(rep(levels, each = nrow(tally))[used], levels)
  new_study(outcome, list(rep(tally$score, 2L)[used]), design = as_design(design, sum(used)))
}
