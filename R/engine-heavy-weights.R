# Heavy weights that a class hardly shows. The core's heavy_weights.rs has the rule.

# Sets `heaviest`: for each class, the share of its mass that one unseen row of the sample's heavy
# weight would have. It stays 0 where the class shows enough such rows.
with_heavy_weights <- function(estimates, study) {
  has_two_classes <- length(study$outcome$codes) == 2L && !is_censored(study)
  if (study$source == "rows" && has_two_classes) {
    shares <- matrix(core(rs_unseen_shares, study), 2L)
    estimates$heaviest <- shares[, estimates$keys$group, drop = FALSE]
    estimates$shared$allows_for_heavy <- TRUE
  }
  estimates
}
