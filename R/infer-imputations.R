# Contrasts and tests after multiple imputation, from what layer-imputations.R keeps.

# What the imputations add to the covariance of some estimates.
imputation_covariance <- function(estimates) {
  (1 + 1 / nrow(estimates$imputed)) * stats::cov(estimates$imputed)
}

# As `covariance_of()`. Independent samples still share their imputations.
whole_covariance_of <- function(estimates, first, second) {
  found <- covariance_of(estimates, first, second)
  apart <- which(estimates$block[first] != estimates$block[second])
  if (!is.null(estimates$imputed) && length(apart) > 0L) {
    count <- nrow(estimates$imputed)
    deviations <- estimates$imputed - rep(estimates$estimate, each = count)
    products <- deviations[, first[apart], drop = FALSE] * deviations[, second[apart], drop = FALSE]
    found[apart] <- (1 + 1 / count) * colSums(products) / (count - 1)
  }
  found
}

whole_covariance <- function(estimates) {
  all <- seq_along(estimates$estimate)
  outer(all, all, function(first, second) whole_covariance_of(estimates, first, second))
}

# A family as it would be if the imputed values had been observed.
as_if_complete <- function(family) {
  added <- imputation_covariance(family$estimates)
  family$covariance <- family$covariance - added
  if (!is.null(family$difference)) {
    family$difference <- family$difference - difference_variances(added)
  }
  family$inner <- if (is.null(family$difference)) family$covariance else -family$difference / 2
  family$estimates$variance <- pmax(diag(family$covariance), 0)
  family$estimates$df <- family$estimates$complete_df
  family$estimates$imputed <- NULL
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
  between <- colSums(axes * (imputation_covariance(family$estimates) %*% axes))
  increase <- mean(between / within$values[varies])
  if (!isTRUE(increase > 0)) {
    return(test)
  }
  pieces <- sum(varies) * (nrow(family$estimates$imputed) - 1)
  large_df <- if (pieces > 4) {
    4 + (pieces - 4) * (1 + (1 - 2 / pieces) / increase)^2
  } else {
    pieces * (1 + 1 / sum(varies)) * (1 + 1 / increase)^2 / 2
  }
  residual <- combined_df(large_df, increase / (1 + increase), test$df.residual)
  f_test(test$statistic / (1 + increase), test$df, residual)
}

# As `missing_information()`, for some contrasts.
imputed_contrasts <- function(estimates, matrix, contrasts) {
  # An undefined estimate has already spoilt the variance of the contrasts that involve it.
  imputed <- replace(estimates$imputed, is.na(estimates$imputed), 0)
  missing_information(imputed %*% t(unname(matrix)), contrasts$variance, contrasts$df)
}

refuse_pooled <- function(estimates, setting) {
  if (!is.null(estimates$shared$pooled)) {
    abort("unsupported", "{setting} cannot allow for {estimates$shared$pooled}.", "Leave it out.")
  }
}
