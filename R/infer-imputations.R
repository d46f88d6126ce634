# Degrees of freedom and tests after multiple imputation. Evidence on imputed data also holds the
# `imputed` estimates, with a row for each imputation, and the `complete_df` that it would have if
# nothing were missing.

with_imputations <- function(evidence, estimates) {
  if (is.null(estimates$imputed)) {
    return(evidence)
  }
  markers <- nrow(estimates$estimate)
  shape <- c(markers, nrow(estimates$imputed) / markers, ncol(estimates$imputed))
  evidence$imputed <- matrix(aperm(array(estimates$imputed, shape), c(2L, 1L, 3L)), shape[2L])
  evidence$complete_df <- evidence$df
  evidence$has_own_df <- TRUE
  evidence$df <- missing_information(evidence$imputed, evidence$variance, evidence$df)$df
  evidence
}

# Barnard and Rubin's degrees of freedom `df`, and the imputations' share of the variance, `fmi`.
missing_information <- function(imputed, variance, complete_df) {
  count <- nrow(imputed)
  shifted <- imputed - rep(imputed[1L, ], each = count)
  between <- colSums((shifted - rep(colMeans(shifted), each = count))^2) / (count - 1)
  share <- ifelse(between > 0, pmin((1 + 1 / count) * between / variance, 1), 0)
  df <- combined_df((count - 1) / share^2, share, complete_df)
  # Their formula takes 2 off the degrees of freedom even of a quantity that no imputation touches.
  list(df = ifelse(share > 0, df, complete_df), fmi = share)
}

combined_df <- function(large_df, share, complete_df) {
  observed_df <- (1 - share) * complete_df * (1 - 2 / (complete_df + 3))
  # Below 1, which needs nearly all information to be missing, t has no usable quantiles.
  pmax(1 / (1 / large_df + 1 / observed_df), pmin(complete_df, 1))
}

# The column `fmi`, if the data were imputed.
imputation_column <- function(evidence) {
  if (!is.null(evidence$imputed)) {
    missing_information(evidence$imputed, evidence$variance, evidence$complete_df)["fmi"]
  }
}

# What the imputations add to the covariance of some estimates.
imputation_covariance <- function(evidence) {
  (1 + 1 / nrow(evidence$imputed)) * stats::cov(evidence$imputed)
}

# A family as it would be if the imputed values had been observed.
as_if_complete <- function(family) {
  added <- imputation_covariance(family$evidence)
  family$covariance <- family$covariance - added
  if (!is.null(family$difference)) {
    family$difference <- family$difference - (outer(diag(added), diag(added), `+`) - 2 * added)
  }
  family$evidence$variance <- pmax(diag(family$covariance), 0)
  family$evidence$df <- family$evidence$complete_df
  family$evidence$imputed <- NULL
  family
}

# A global test of complete data, widened for the imputations (Li, Raghunathan and Rubin 1991).
pool_global_test <- function(test, family, basis) {
  if (is.na(test$p.value) || test$df == 0) {
    return(test)
  }
  within <- eigen(basis %*% as_if_complete(family)$covariance %*% t(basis), symmetric = TRUE)
  varies <- within$values > 1e-10 * within$values[1L]
  axes <- t(basis) %*% within$vectors[, varies, drop = FALSE]
  between <- colSums(axes * (imputation_covariance(family$evidence) %*% axes))
  increase <- mean(between / within$values[varies])
  if (!isTRUE(increase > 0)) {
    return(test)
  }
  pieces <- sum(varies) * (nrow(family$evidence$imputed) - 1)
  large_df <- if (pieces > 4) {
    4 + (pieces - 4) * (1 + (1 - 2 / pieces) / increase)^2
  } else {
    pieces * (1 + 1 / sum(varies)) * (1 + 1 / increase)^2 / 2
  }
  test$statistic <- test$statistic / (1 + increase)
  test$df.residual <- combined_df(large_df, increase / (1 + increase), test$df.residual)
  test$p.value <- stats::pf(test$statistic, test$df, test$df.residual, lower.tail = FALSE)
  test
}

# As `missing_information()` for some contrasts, or `NULL` if the data were not imputed.
imputed_contrasts <- function(evidence, matrix, contrasts) {
  if (!is.null(evidence$imputed)) {
    # An undefined estimate has already spoilt the variance of the contrasts that involve it.
    imputed <- replace(evidence$imputed, is.na(evidence$imputed), 0)
    missing_information(imputed %*% t(unname(matrix)), contrasts$variance, contrasts$df)
  }
}

refuse_pooled <- function(evidence, setting) {
  if (!is.null(evidence$pooled)) {
    abort("unsupported", "{setting} cannot allow for {evidence$pooled}.", "Leave it out.")
  }
}
