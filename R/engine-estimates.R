# From a study without layers to its estimates, wherever its rows are.

# If the markers are `joint`, they are estimated on the rows that have them all, with their
# covariances. If the groups are `linked`, their covariances are found too.
new_scope <- function(joint = TRUE, linked = FALSE, method = "hybrid") {
  list(joint = joint, linked = linked, method = method)
}

estimate_study <- function(
  study,
  measure = new_measure("auc"),
  scope = new_scope(),
  kernel = NULL
) {
  if (length(study$layers) > 0L) {
    abort(
      "internal",
      "Nothing pooled {study$layers[[1L]]$feature$label}, which is a bug in rustroc."
    )
  }
  require_support(study, measure)
  if (!is.null(study$rows$follow_up)) {
    check_horizons(study, measure)
    if (has_many_horizons(study)) {
      return(estimate_in_batches(study, function(part) estimate_study(part, measure, scope)))
    }
    kernel <- if (!is.null(study$rows$horizon_scores)) horizon_kernel else kernel
  }
  markers <- length(study$reversed)
  groups <- group_count(study)
  times <- max(length(study$outcome$horizon$times), 1)
  if (times^2 * markers^(1 + scope$joint) * groups^(1 + scope$linked) > max_covariances) {
    abort(
      "limit",
      "The covariances of {markers} marker{?s} in {groups} group{?s} at {times} horizon{?s} would
       take more than the limit of 2 GB.",
      "Use fewer markers, groups or 'times' at once. auc_table() needs fewer covariances."
    )
  }
  if (!is.null(study$sparse)) {
    study <- study_of_kinds(study)
  }
  if (is.null(kernel)) {
    kernel <- if (is.null(measure$average)) core_kernel else average_kernel
  }
  study <- if (is.null(study$sampling$whole)) study else in_whole_sample(study)
  has_domains <- !is.null(study$sampling) || scope$linked
  wanted <- if (has_domains && !is_replicated(study)) "terms" else "covariances"
  found <- switch(
    study$source,
    rows = kernel(study, measure, scope$joint, wanted),
    table = estimate_table(study, measure, scope$joint),
    study$curve$estimates
  )
  estimates <- estimates_of_core(found, study, measure, scope$joint)
  # Folds allow for heavy weights once they are pooled.
  if (is.null(study$rows$fold)) {
    estimates <- with_heavy_weights(estimates, study)
  }
  if (!has_domains) {
    return(estimates)
  }
  with_sampled_covariances(estimates, found$terms, study, measure, scope, kernel)
}

# The areas of paired curves. `pairing` is from `match_subjects()`.
estimate_together <- function(studies, pairing = NULL) {
  estimates <- estimate_study(paired_study(studies, pairing))
  if (all(lengths(pairing) == 0L)) {
    check_unedited(studies, estimates$estimate)
  } else {
    lapply(studies, check_rows)
  }
  estimates
}

paired_study <- function(studies, pairing = NULL) {
  if (length(studies) == 1L) {
    return(studies[[1L]])
  }
  join_studies(if (is.null(pairing)) studies else Map(slice_study, studies, pairing))
}

# The areas of independent curves.
estimate_apart <- function(studies) {
  each <- lapply(studies, function(study) {
    # Only some of the curves may be of a censored outcome.
    replace(estimate_together(list(study)), c("keys", "counts"), list(list(), list()))
  })
  estimates <- bind_estimates(each)
  estimates$keys <- list(group = rep(1L, length(studies)), marker = seq_along(studies))
  estimates
}

# The bare value of a measure for each marker, with the masses of `controls` and `cases` behind it.
measure_rows <- function(study, measure = list(name = "auc")) {
  core(rs_values, at_horizon(study), measure)
}

# The study of a curve whose rows are about to be used.
check_rows <- function(study) {
  if (study$source == "rows") {
    check_unedited(list(study), measure_rows(study)$value)
  }
  study
}
