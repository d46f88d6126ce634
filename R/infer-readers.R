# Contrasts of means over readers, from what layer-readers-pooling.R keeps.

# The variance of a contrast whose squared weights add up to one, pooled over some cells.
pooled_variance <- function(parts, cells, is_published) {
  rank <- length(cells) - 1
  reduce <- function(square) {
    square <- square[cells, cells]
    (sum(diag(square)) - sum(square) / length(cells)) / rank
  }
  reader_variance(replace(parts, "df", min(parts$df[cells])), reduce, rank, is_published)
}

# Its covariance gives each contrast the pooled variance. "delong" stands for Hillis's test.
reader_family <- function(estimates, test) {
  parts <- estimates$shared$readers
  cells <- estimates$cell
  pooled <- pooled_variance(parts, cells, test == "delong")
  covariance <- if (parts$fixed && test == "hybrid") {
    parts$over_cases[cells, cells, drop = FALSE]
  } else {
    outer(estimates$variance, estimates$variance, `+`) /
      2 -
      pooled$variance * (1 - diag(length(cells)))
  }
  list(
    covariance = covariance,
    difference = difference_variances(covariance),
    df = if (!parts$fixed) pooled$df
  )
}

# Whether there are enough readers and cases for the published test to keep its level (the grid's
# trial "readers"). By normal theory, Hillis's test errs in up to 8% with three readers and 6.4%
# with four. It takes the cases' part as known, which errs in 8% with 10 in a class and 6.5% with
# 20. For fixed readers that part is all of the variance, and they need 30.
has_enough_readings <- function(parts) {
  df <- if (all(is.na(parts$df))) 0 else min(parts$df, na.rm = TRUE)
  if (parts$fixed) df >= 29 else df >= 19 && parts$count >= 4
}
