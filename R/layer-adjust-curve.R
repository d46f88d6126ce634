# The covariate-adjusted curve from the core, and points on it.

# Of a study with one marker. Returns `by_group`, the `specificity` and `sensitivity` at the corners
# of each curve, and the numbers of rows that the adjustment has `left_out`.
adjusted_curves <- function(study) {
  adjusted <- core_adjusted(rs_adjusted_curves, study)
  warn_incomplete_strata(adjusted$census)
  is_empty <- vapply(adjusted$found, function(curve) length(curve$specificity) == 0L, NA)
  unknown <- list(specificity = NA_real_, sensitivity = NA_real_)
  list(
    by_group = replace(adjusted$found, is_empty, list(unknown)),
    left_out = vapply(adjusted$census[unadjusted_reasons], sum, 0)
  )
}

# A curve's sensitivity at some specificities. Where it rises straight up, its top counts.
read_adjusted_curve <- function(curve, specificity) {
  if (anyNA(curve$sensitivity)) {
    return(list(specificity = specificity, sensitivity = NA * specificity))
  }
  rates <- 1 - curve$specificity
  left <- findInterval(1 - specificity + 1e-12, rates)
  right <- pmin(left + 1L, length(rates))
  along <- ifelse(right > left, (1 - specificity - rates[left]) / (rates[right] - rates[left]), 0)
  heights <- curve$sensitivity
  list(
    specificity = specificity,
    sensitivity = heights[left] + pmax(along, 0) * (heights[right] - heights[left])
  )
}
