# Rubin's rules for the estimates and their covariance. infer-imputations.R has the degrees of
# freedom and the tests.

# Returns as `estimate_study()`. Its part `imputed` stacks the estimates of every imputation, and
# any `df` is still that of complete data.
estimate_imputations <- function(study, estimate) {
  each <- once_each(lapply(study$imputations, estimate))
  pooled <- each[[1L]]
  for (field in names(pooled)) {
    pooled[[field]] <- mean_of(lapply(each, `[[`, field))
  }
  deviations <- lapply(each, function(one) one$estimate - pooled$estimate)
  for (field in c("covariance", "difference")) {
    pooled[[field]] <- pooled[[field]] + between_imputations(deviations, field)
  }
  pooled$imputed <- do.call(rbind, lapply(each, `[[`, "estimate"))
  horizons <- lapply(each, attr, "horizons")
  attr(pooled, "horizons") <- if (!is.null(horizons[[1L]])) pool_horizons(horizons, deviations)
  structure(pooled, pooled = "imputations")
}

mean_of <- function(parts) {
  parts[[1L]] + Reduce(`+`, lapply(parts, `-`, parts[[1L]])) / length(parts)
}

# What the imputations add to a variance: (1 + 1/m) times the variance between them.
between_imputations <- function(deviations, field) {
  count <- length(deviations)
  squares <- Reduce(function(sum, one) sum + pair_products(one)[[field]], deviations, 0)
  (1 + 1 / count) * squares / (count - 1)
}

pool_horizons <- function(horizons, deviations) {
  pooled <- horizons[[1L]]
  for (field in c("covariance", "subjects", "censored", "past", "weights")) {
    pooled[[field]] <- mean_of(lapply(horizons, `[[`, field))
  }
  pooled$past <- pooled$past > 0
  across <- lapply(deviations, matrix, ncol = ncol(pooled$covariance))
  pooled$covariance <- pooled$covariance + between_imputations(across, "covariance")
  pooled
}
