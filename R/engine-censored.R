# Censored outcomes. Estimates at a horizon look like those of a group, and a curve at a horizon
# looks like a weighted one, so that what follows needs to know of neither.

estimate_censored <- function(study, measure, joint) {
  if (!has_horizons(study) && !isTRUE(measure$spans_follow_up)) {
    abort(
      "argument",
      "{measure$label} of a censored outcome needs 'times', by which a case has had the event.",
      c(
        "Give a horizon in the unit of the follow-up, such as times = 1825 for five years of days.",
        "For one number over all of follow-up, use auc_table() with measure = \"harrell\"."
      )
    )
  }
  count <- length(study$horizon$times)
  markers <- length(study$reversed)
  cells <- count^2 * markers^(1 + joint) * (study$groups$count %||% 1)
  if (cells > max_covariances) {
    abort(
      "limit",
      "The covariances across {count} horizons would take more than the limit of 2 GB.",
      "Use fewer 'times', markers or groups at once."
    )
  }
  found <- estimate_rows(study, measure, joint)
  estimates <- split_horizons(found, count)
  if (isTRUE(measure$spans_follow_up)) {
    # A concordance has no classes to count: a subject can be on both sides of its pairs.
    estimates[c("all_subjects", "events")] <- lapply(found$horizons[c("subjects", "events")], t)
  }
  structure(estimates, only_censoring_weights = is.null(study$design$weights))
}

# The covariance across horizons takes the square of their number, so past this many only a band
# has it.
max_joint_horizons <- 100L

has_many_horizons <- function(study) {
  length(study$horizon$times) > max_joint_horizons && is.null(study$horizon$band)
}

# As `estimate(study)`, without the covariance across horizons.
estimate_in_batches <- function(study, estimate) {
  times <- study$horizon$times
  batches <- unname(split(times, (seq_along(times) - 1L) %/% max_joint_horizons))
  at_times <- function(study, times) {
    study$horizon$times <- times
    study$imputations <- if (!is.null(study$imputations)) lapply(study$imputations, at_times, times)
    study
  }
  each <- once_each(lapply(batches, function(batch) {
    estimates <- estimate(at_times(study, batch))
    attr(estimates, "horizons")[c("count", "covariance")] <- NULL
    estimates
  }))
  sets <- seq_len(ncol(each[[1L]]$estimate) / max_joint_horizons)
  by_set <- order(unlist(lapply(lengths(batches), function(count) rep(sets, each = count))))
  bind <- function(...) if (is.matrix(..1)) cbind(...)[, by_set, drop = FALSE] else c(...)[by_set]
  estimates <- each[[1L]]
  estimates[] <- do.call(Map, c(list(bind), each))
  horizons <- do.call(Map, c(list(bind), lapply(each, attr, "horizons")))
  structure(estimates, horizons = c(list(count = length(times)), horizons))
}

# The core's estimates over all horizons, in the form that `estimate_study()` promises. Returns a
# column for each horizon of each set. The attribute `horizons` has their `count`, the `covariance`
# across them with a column for each set, and for each of our columns the `subjects` who were
# followed, those `censored`, whether it is `past` follow-up, and the classes' mean censoring
# `weights`.
split_horizons <- function(found, count) {
  columns <- length(found$clusters) * count
  size <- length(found$estimate) / columns
  per_column <- function(part) matrix(part, ncol = columns)
  # The core takes the rows as one class, so it cannot tell when a class is too small to vary.
  is_lacking <- colSums(per_column(found$independent) < 2) > 0
  is_void <- matrix(is.na(found$estimate) | rep(is_lacking, each = size), size * count)
  side <- seq_len(size * count)
  cells <- list(row = rep(side, length(side)), column = rep(side, each = length(side)))
  is_within <- (cells$row - 1L) %/% size == (cells$column - 1L) %/% size
  squares <- lapply(found[c("covariance", "difference")], function(part) {
    matrix(replace(part, is_void[cells$row, ] | is_void[cells$column, ], NaN), length(side)^2)
  })
  # For the same reason its variance lacks each class's factor n / (n - 1), which matters with few
  # events. The classes count for that much less. Clusters have had a factor of their own.
  if (anyNA(found$clusters)) {
    found$effective <- found$effective * (1 - 1 / pmax(found$subjects, 2))
  }
  estimates <- c(
    found["estimate"],
    lapply(squares, function(square) square[is_within, ]),
    found[c("subjects", "independent", "effective")],
    list(clusters = rep(found$clusters, each = count))
  )
  each <- found$horizons
  horizons <- list(
    count = count,
    covariance = squares$covariance,
    subjects = each$subjects,
    censored = each$censored,
    past = each$past == 1,
    weights = rbind(each$control_weight, each$case_weight)
  )
  structure(lapply(estimates, per_column), horizons = horizons)
}

# A study of two classes, in which weights stand in for the censoring. This serves whatever takes
# the censoring curve as known. Rows without a class are gone.
at_horizon <- function(study) {
  if (!is_censored(study)) {
    return(study)
  }
  weights <- core(rs_censoring_weights, study)
  kept <- which(weights > 0)
  design <- as.list(subset_design(study$design, kept))
  design$weights <- (design$weights %||% 1) * weights[kept]
  study[c("follow_up", "horizon")] <- NULL
  subset_study(study, kept, design)
}

horizon_remedy <- "Choose 'times' between the first event and the last time, in the same unit."

# Why each column of estimates is `NA`, or `NA` where it is not.
horizon_faults <- function(estimates) {
  faults <- rep("it is past the end of follow-up", ncol(estimates$estimate))
  is_within <- !attr(estimates, "horizons")$past
  faults[is_within & estimates$subjects[1L, ] == 0] <- "there are no controls"
  faults[is_within & estimates$subjects[2L, ] == 0] <- "there are no cases"
  faults[attr(estimates, "horizons")$subjects == 0] <- "no row is complete"
  replace(faults, !is.na(estimates$estimate[1L, ]), NA)
}

# Words that start a sentence on some columns of estimates, such as `At time 5 in group "a"`.
name_horizons <- function(is_meant, times, groups) {
  columns <- which(is_meant)
  meant <- rep_len(times, length(is_meant))[columns]
  first_few <- function(words) toString(c(utils::head(words, 5L), if (length(words) > 5L) "later"))
  if (is.null(groups)) {
    places <- format_times(unique(meant))
  } else {
    labels <- rep(group_labels(groups$keys), each = length(is_meant) / groups$count)[columns]
    within <- vapply(
      sort(unique(meant)),
      function(time) {
        own <- unique(labels[meant == time])
        paste0(if (length(own) > 1L) "in groups " else "in group ", quoted(own, 3L))
      },
      ""
    )
    places <- paste(format_times(sort(unique(meant))), within)
  }
  if (is.finite(times[1L])) {
    paste("At time", first_few(places))
  } else {
    paste(c("Over all of follow-up", if (!is.null(groups)) within), collapse = " ")
  }
}

# Warn of the horizons that have no estimate, and of those where it rests on too little.
review_horizons <- function(estimates, times, groups = NULL) {
  faults <- horizon_faults(estimates)
  where <- function(is_meant) name_horizons(is_meant, times, groups)
  reasons <- vapply(
    unique(faults[!is.na(faults)]),
    function(fault) paste0(where(faults == fault), ", an estimate is NA because ", fault, "."),
    ""
  )
  if (length(reasons) > 0L) {
    warn(
      "horizon",
      "{paste(reasons, collapse = ' ')}",
      if (is.finite(times[1L]) && !all(faults %in% c(NA, "no row is complete"))) horizon_remedy
    )
  }
  weights <- attr(estimates, "horizons")$weights
  is_heavy <- weights > 5 & estimates$effective < 20 & rep(is.na(faults), each = 2L)
  if (any(is_heavy, na.rm = TRUE)) {
    warn(
      "heavy_weights",
      "{where(colSums(is_heavy, na.rm = TRUE) > 0)}, so many are censored that a few subjects carry
       the estimate, with censoring weights of about {round(max(weights[which(is_heavy)]))}. The
       estimate and its interval can mislead.",
      "Choose earlier 'times'."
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
