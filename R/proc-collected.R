# The curve of a marker that was tallied in a database.

#' @param study (list) The study of a lazy table.
#' @param marker (number) Which of its markers.
#' @param options (list) The checked options of `roc()`, perhaps with `max.scores` and `thin`.
#' @return As `curve_of_columns()`.
#' @noRd
collect_curve <- function(study, marker, options) {
  max.scores <- check_number(options$max.scores %||% 1e6, "max.scores", 1, Inf)
  thin <- if (!is.null(options$thin)) check_count(options$thin, "thin")
  if (!options$quiet) {
    note_levels(study, options)
  }
  row_counts <- list2DF(lapply(count_rows(study, joint = FALSE), `[`, marker))
  if (!options$na.rm && row_counts$missing.outcome + row_counts$missing.score > 0) {
    return(NULL)
  }
  found <- collect_marker(study, marker, max.scores, thin)
  if (any(found$totals == 0)) {
    refuse_empty_class(found$totals, study)
  }
  curve <- new_curve(
    study_of_tally(found$tally, study$levels),
    options$direction,
    options$percent
  )$curve
  is_thinned <- !is.null(found$tally$highest)
  if (is_thinned) {
    curve$thresholds <- thresholds_between_runs(found$tally, curve$direction)
  }
  exact <- found$estimates
  area <- if (curve$direction == ">") 1 - exact$estimate else exact$estimate
  curve$row.counts <- row_counts
  curve$collected <- list(
    area = area,
    variance = exact$covariance,
    subjects = exact$subjects,
    units = exact$independent,
    effective = exact$effective,
    clusters = exact$clusters,
    thinned = is_thinned,
    design = !is.null(study$design$weights %||% study$design$cluster)
  )
  built <- list(curve = curve, area = area)
  if (options$direction == "auto") note_guess(built, options$quiet) else built
}

#' The full curve's thresholds at the points that thinning kept
#' @param tally (data frame) A thinned tally.
#' @param direction (string) "<" or ">".
#' @noRd
thresholds_between_runs <- function(tally, direction) {
  ends <- unique(c(rbind(tally$score, tally$highest)))
  study <- new_study(known_outcome(rep(0:1, each = length(ends)), 0:1), list(c(ends, ends)))
  between_ends <- sort(new_curve(study, direction, FALSE)$curve$thresholds)
  kept <- between_ends[c(1L, match(tally$highest, ends) + 1L)]
  if (direction == ">") rev(kept) else kept
}
