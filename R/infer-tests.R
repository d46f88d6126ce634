# Tests from estimates and their variances.

test_alternatives <- c("two.sided", "less", "greater")

#' The value of a difference under the null
#' @param margin (number) The non-inferiority margin.
#' @param alternative (string) The alternative.
#' @noRd
null_difference <- function(margin, alternative) {
  if (margin != 0 && alternative == "two.sided") {
    abort(
      "argument",
      "A 'margin' needs a one-sided test.",
      "Set alternative = \"greater\" or \"less\"."
    )
  }
  if (alternative == "greater") 0 - margin else margin
}

#' Wald tests and their intervals
#'
#' With no variance, a difference of nothing gives p = 1 (0.5 on one side) and any other gives `NA`.
#' @param estimate,variance (numeric) Estimates and their variances.
#' @param null (number) The value under the null.
#' @param alternative (string) The alternative.
#' @param conf.level (number) The confidence level.
#' @param df (numeric) Degrees of freedom.
#' @noRd
wald_test <- function(estimate, variance, null, alternative, conf.level, df = Inf) {
  std_error <- nan_to_na(sqrt(variance))
  statistic <- ifelse(std_error > 0, (estimate - null) / std_error, ifelse(estimate == null, 0, NA))
  df[is.na(df)] <- Inf
  reach <- std_error *
    stats::qt(if (alternative == "two.sided") (1 + conf.level) / 2 else conf.level, df)
  list(
    estimate = estimate,
    std.error = std_error,
    conf.low = estimate - if (alternative == "less") Inf else reach,
    conf.high = estimate + if (alternative == "greater") Inf else reach,
    statistic = as.numeric(statistic),
    p.value = switch(
      alternative,
      two.sided = 2 * stats::pt(-abs(statistic), df),
      less = stats::pt(statistic, df),
      greater = stats::pt(statistic, df, lower.tail = FALSE)
    )
  )
}

#' Welch and Satterthwaite's degrees of freedom
#' @param variances (numeric) The variances of independent terms of a sum.
#' @param sizes (numeric) The number of independent units behind each.
#' @noRd
welch_df <- function(variances, sizes) sum(variances)^2 / sum(variances^2 / (sizes - 1))

#' @param estimates (list) From `estimate_study()`.
#' @return For each column, the subjects, or with clusters the most that hold one class.
#' @noRd
independent_count <- function(estimates) {
  independent <- estimates$independent
  ifelse(
    colSums(independent) < colSums(estimates$subjects),
    pmax(independent[1L, ], independent[2L, ]),
    colSums(independent)
  )
}

#' The Wald test that all estimates are 0, with a covariance that may be singular
#' @param estimate (numeric) The estimates.
#' @param covariance (matrix) Their covariance.
#' @noRd
chi_square_test <- function(estimate, covariance) {
  undefined <- list(statistic = NA_real_, df = NA_real_, p.value = NA_real_)
  if (anyNA(covariance)) {
    return(undefined)
  }
  # On the scale of correlations, one tolerance serves contrasts of any precision.
  scale <- sqrt(pmax(diag(covariance), 0))
  scale[scale == 0] <- .Machine$double.eps
  parts <- eigen(covariance / tcrossprod(scale), symmetric = TRUE)
  scores <- as.vector(crossprod(parts$vectors, estimate / scale))
  varies <- parts$values > 1e-10
  if (any(abs(scores[!varies]) > 1e-3 * max(1, abs(scores[varies])))) {
    return(undefined)
  }
  statistic <- sum(scores[varies]^2 / parts$values[varies])
  df <- as.numeric(sum(varies))
  list(
    statistic = statistic,
    df = df,
    p.value = if (df == 0) 1 else stats::pchisq(statistic, df, lower.tail = FALSE)
  )
}
