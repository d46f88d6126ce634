# Censored outcomes. Estimates at a horizon look like those of a group, and a curve at a horizon
# looks like a weighted one, so that what follows needs to know of neither.

check_horizons <- function(study, measure) {
  if (!has_horizons(study) && !measure$spans_follow_up) {
    abort(
      "argument",
      "{measure$label} of a censored outcome needs 'times', by which a case has had the event.",
      c(
        "Give a horizon in the unit of the follow-up, such as times = 1825 for five years of days.",
        "For one number over all of follow-up, use auc_table() with measure = \"harrell\"."
      )
    )
  }
}

# The covariance across horizons takes the square of their number, so past this many only a band
# has it. With a score for each horizon it takes the fourth power.
max_joint_horizons <- function(study) if (is.null(study$rows$horizon_scores)) 100L else 20L

has_many_horizons <- function(study) {
  horizon <- study$outcome$horizon
  length(horizon$times) > max_joint_horizons(study) && is.null(horizon$band)
}

# As `estimate(study)`, without the covariance across horizons.
estimate_in_batches <- function(study, estimate) {
  batches <- in_batches(study$outcome$horizon$times, max_joint_horizons(study))
  bind_estimates(lapply(batches, function(batch) {
    study$outcome$horizon$times <- batch
    estimates <- estimate(study)
    with_blocks(estimates, number_rows(list(estimates$block, estimates$keys$time)))
  }))
}

# A study of two classes, in which weights stand in for the censoring. This serves whatever takes
# the censoring curve as known. Rows without a class are gone.
at_horizon <- function(study) {
  if (!is_censored(study)) {
    return(study)
  }
  require_features(c(features["censored"], follow_up_features(study), measures$auc["feature"]))
  weights <- core(rs_censoring_weights, study)
  kept <- which(weights > 0)
  study$rows$design$weights <- (study$rows$design$weights %||% 1) * weights
  study$rows[c("follow_up", "censoring")] <- NULL
  study$outcome$horizon <- NULL
  slice_study(study, kept)
}
