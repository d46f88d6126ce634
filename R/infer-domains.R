# Groups of one survey share its strata and clusters, so they are compared as paired estimates are.

# The covariance of one marker's estimates in all groups, which share strata and clusters.
covariance_across_groups <- function(study, measure, estimates) {
  if (!is.null(study$imputations)) {
    within <- once_each(lapply(study$imputations, function(one) {
      covariance_across_groups(one, measure, estimate_study(one, measure))
    }))
    return(mean_of(within) + imputation_covariance(new_evidence(estimates, measure)))
  }
  if (!is.null(measure$average)) {
    study <- with_class_scores(study, 1L)
    measure <- average_request(measure)
  }
  variances <- as.vector(estimates$covariance)
  values <- replace(as.vector(estimates$estimate), is.na(variances), NA)
  whole <- replace(study, "groups", list(NULL))
  found <- if (inherits(study$survey, "svyrep.design")) {
    replicate_covariances(whole, replicate_estimates(study, measure, TRUE), values, length(values))
  } else {
    terms <- row_terms(study, measure, TRUE)
    total_covariances(whole, domain_terms(study, terms, seq_along(values)), length(values))
  }
  covariance <- matrix(found$covariance, length(values))
  # Each domain keeps its own variance, which survey may have adjusted for a lonely cluster.
  scale <- ifelse(diag(covariance) > 0, sqrt(variances / diag(covariance)), 1)
  covariance <- `diag<-`(covariance * outer(scale, scale), variances)
  replace(covariance, outer(is.na(variances), is.na(variances), `|`), NaN)
}

# A family of all the groups, for each horizon if there are any.
domain_families <- function(estimates, covariance, measure) {
  evidence <- new_evidence(estimates, measure)
  count <- attr(estimates, "horizons")$count %||% 1L
  lapply(seq_len(count), function(horizon) {
    own <- seq(horizon, length(evidence$estimate), by = count)
    list(
      evidence = slice_evidence(evidence, own),
      covariance = covariance[own, own],
      difference = difference_variances(covariance[own, own])
    )
  })
}
