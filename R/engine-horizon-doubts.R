# Warnings of the horizons that have no estimate, and of those where it rests on too little.

horizon_remedy <- "Choose 'times' between the first event and the last time, in the same unit."

# Why each estimate is `NA`, or `NA` where it is not.
horizon_faults <- function(estimates) {
  faults <- rep("it is past the end of follow-up", length(estimates$estimate))
  is_within <- estimates$counts$past < 1
  # A measure of risks has reasons of its own, and gives them.
  faults[is_within & estimates$shared$measure$reads == "risks"] <- NA
  if (identical(estimates$shared$measure$key, "integrated.auc")) {
    faults[is_within] <- "there are no cases by the first of 'times'"
  }
  faults[is_within & estimates$subjects[1L, ] == 0] <- "there are no controls"
  faults[is_within & estimates$subjects[2L, ] == 0] <- "there are no cases"
  # With delayed entry, nobody has a weight at a horizon that falls between the subjects.
  is_empty <- colSums(estimates$subjects) == 0 & !estimates$shared$measure$spans_follow_up
  faults[is_within & is_empty] <- "nobody is at risk then"
  has_events <- (estimates$counts[["events"]] %||% 0) > 0
  faults[is_within & has_events] <- "no two subjects can be compared"
  faults[estimates$counts$used == 0] <- "no row is complete"
  replace(faults, !is.na(estimates$estimate), NA)
}

# Words that start a sentence on the estimates of some `keys`, such as `At time 5 in group "a"`.
name_horizons <- function(keys, groups) {
  times <- sort(unique(keys$time))
  in_groups <- function(time) {
    own <- unique(group_labels(groups$keys)[sort(keys$group[keys$time == time])])
    paste0(if (length(own) > 1L) " in groups " else " in group ", quoted(own, 3L))
  }
  within <- if (!is.null(groups)) vapply(utils::head(times, 5L), in_groups, "")
  if (!is.finite(times[1L])) {
    return(paste0("Over all of follow-up", within))
  }
  places <- paste0(format_times(utils::head(times, 5L)), within)
  paste("At time", toString(c(places, if (length(times) > 5L) "later")))
}

review_horizons <- function(estimates, study) {
  faults <- horizon_faults(estimates)
  where <- \(is_meant) name_horizons(lapply(estimates$keys, `[`, which(is_meant)), study$groups)
  reason <- \(fault) paste0(where(faults == fault), ", an estimate is NA because ", fault, ".")
  reasons <- vapply(unique(faults[!is.na(faults)]), reason, "")
  if (length(reasons) > 0L) {
    has_remedy <- is.finite(estimates$keys$time[1L]) &&
      !all(faults %in% c(NA, "no row is complete"))
    warn("horizon", "{paste(reasons, collapse = ' ')}", if (has_remedy) horizon_remedy)
  }
  is_unstable <- estimates$counts$unstable > 0 & is.na(faults)
  review_weights <- if (has_entry(study)) review_entry_weights else review_censoring_weights
  review_weights(is_unstable, where, study)
  weights <- rbind(estimates$counts$control_weight, estimates$counts$case_weight)
  is_heavy <- weights > 5 & estimates$effective < 20 & rep(is.na(faults), each = 2L)
  if (any(is_heavy[, !(is_unstable & has_entry(study))], na.rm = TRUE)) {
    late <- if (has_entry(study)) " or enter late" else "" # nolint: object_usage_linter.
    remedy <- if (has_entry(study)) "'times' at which more are at risk" else "earlier 'times'"
    warn(
      "heavy_weights",
      "{where(colSums(is_heavy, na.rm = TRUE) > 0)}, so many are censored{late} that a few subjects
       carry the estimate, with censoring weights of about {round(max(weights[which(is_heavy)]))}.
       The estimate and its interval can mislead.",
      paste0("Choose ", remedy, ".")
    )
  }
  # A class of one has no standard error, and a warning says so.
  has_error <- is.na(faults) & colSums(estimates$independent < 2) == 0
  is_few <- has_error & colSums(estimates$subjects < 6 | estimates$independent < 3) > 0
  if (any(is_few) && !any(is_heavy, na.rm = TRUE)) {
    warn(
      "small_sample",
      "{where(is_few)}, the cases or the controls are fewer than 6 subjects or 3 clusters. With so
       few, intervals and tests may not keep their level.",
      "Pool groups, or choose 'times' with more events before them and more subjects after."
    )
  }
}

review_censoring_weights <- function(is_unstable, where, study) {
  if (any(is_unstable, na.rm = TRUE)) {
    warn(
      "censoring_weights",
      "{where(is_unstable)}, the model of censoring gives some subjects almost no chance of being
       followed, so others cannot stand in for them. Extreme weights are capped, and the estimate
       can be biased.",
      "Choose earlier 'times', or name fewer or coarser covariates in 'censoring'."
    )
  }
}

review_entry_weights <- function(is_unstable, where, study) {
  if (any(is_unstable, na.rm = TRUE)) {
    warn(
      "entry_weights",
      "{where(is_unstable)}, an event came when very few were at risk, so they cannot stand in for
       the rest. Its weight is capped, and the estimate can be biased.",
      c("If few are left by the horizon, choose an earlier one.", landmark_remedy)
    )
  } else if (has_horizons(study)) {
    warn_empty_period(study)
  }
}

landmark_remedy <- "To start at a landmark by which more have entered, keep the rows with exit >
  landmark, and write Surv(pmax(entry, landmark), exit, status)."

# Nothing shows how many events came while nobody was at risk, so no weight makes up for them.
warn_empty_period <- function(study) {
  follow_up <- study$rows$follow_up
  rows <- which(!is.na(follow_up$status) & follow_up$entry < max(study$outcome$horizon$times))
  groups <- row_groups(study)[rows]
  rows <- rows[order(groups, follow_up$entry[rows])]
  groups <- sort(groups)
  followed_to <- stats::ave(follow_up$time[rows], groups, FUN = cummax)
  gap <- which(follow_up$entry[rows[-1L]] > followed_to[-length(rows)] & diff(groups) == 0)[1L]
  if (!is.na(gap)) {
    warn(
      "entry_weights",
      "Nobody{if (!is.null(study$groups)) ' of one group' else ''} is at risk from time
       {followed_to[gap]} to {follow_up$entry[rows[gap + 1L]]}, so the events of that period are
       unknown, and the estimate can be biased.",
      landmark_remedy
    )
  }
}
