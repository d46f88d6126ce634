# From a study to estimates with their covariance, wherever its rows are.

# Returns matrices with a column for each set in each group, the sets varying fastest: * `estimate`,
# and for every two markers the `covariance` and the variance of their `difference`; * with a row
# for each class, the `subjects`, how many are `independent` (the clusters that hold the class, or
# else its subjects), and their `effective` number; * `clusters`, their number, which is `NaN` if
# there are none. With a censored outcome, a set has a column for each horizon: see
# `split_horizons()`. A concordance also has the numbers of `all_subjects` and of `events`.
estimate_study <- function(study, measure = new_measure("auc"), joint = TRUE) {
  require_support(study, measure)
  if (has_many_horizons(study)) {
    return(estimate_in_batches(study, function(part) estimate_study(part, measure, joint)))
  }
  if (!is.null(study$imputations %||% study$folds)) {
    pool <- if (is.null(study$imputations)) estimate_folds else estimate_imputations
    return(pool(study, function(part) estimate_study(part, measure, joint)))
  }
  if (!is.null(measure$estimates)) {
    return(measure$estimates)
  }
  if (joint && length(study$reversed)^2 * (study$groups$count %||% 1) > max_covariances) {
    abort(
      "limit",
      "The covariances of {length(study$reversed)} markers in {study$groups$count} groups would take
       more than the limit of 2 GB.",
      "Compare fewer markers or groups at once, or use auc_table()."
    )
  }
  if (!is.null(measure$average)) {
    return(estimate_average(study, measure, joint))
  }
  if (!is.null(study$sparse)) {
    study <- study_of_kinds(study)
  }
  if (is_censored(study)) {
    return(estimate_censored(study, measure, joint))
  }
  estimates <- switch(
    study$source,
    rows = estimate_rows(study, measure, joint),
    table = estimate_table(study, joint),
    study$estimates
  )
  lapply(estimates, matrix, ncol = length(estimates$clusters))
}

# The areas of paired curves, as one set.
estimate_together <- function(studies, pairing = NULL) {
  estimates <- estimate_study(paired_study(studies, pairing))
  if (all(lengths(pairing) == 0L)) {
    check_unedited(studies, estimates$estimate[, 1L])
  } else {
    lapply(studies, check_rows)
  }
  estimates
}

paired_study <- function(studies, pairing = NULL) {
  if (length(studies) == 1L) {
    return(studies[[1L]])
  }
  join_studies(if (is.null(pairing)) studies else Map(subset_study, studies, pairing))
}

# The areas of independent curves, as a set each.
estimate_apart <- function(studies) {
  each <- lapply(unname(studies), function(study) estimate_together(list(study)))
  do.call(Map, c(list(cbind), each))
}

# The bare value of a measure for each marker, with the masses of `controls` and `cases` behind it.
measure_rows <- function(study, measure = list(name = "auc")) {
  core(rs_values, at_horizon(study), measure)
}

check_rows <- function(study) {
  if (study$source == "rows") {
    check_unedited(list(study), measure_rows(study)$value)
  }
  study
}
