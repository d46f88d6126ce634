# Tests that several contrasts are all 0. Each returns `statistic`, `df`, `p.value`, `df.residual`.

undefined_global <- list(
  statistic = NA_real_,
  df = NA_real_,
  p.value = NA_real_,
  df.residual = NA_real_
)

# The Wald test, with a covariance that may be singular.
chi_square_test <- function(estimate, covariance) {
  if (anyNA(covariance)) {
    return(undefined_global)
  }
  # On the scale of correlations, one tolerance serves contrasts of any precision.
  scale <- sqrt(pmax(diag(covariance), 0))
  scale[scale == 0] <- .Machine$double.eps
  parts <- eigen(covariance / tcrossprod(scale), symmetric = TRUE)
  scores <- as.vector(crossprod(parts$vectors, estimate / scale))
  varies <- parts$values > 1e-10
  if (any(abs(scores[!varies]) > 1e-3 * max(1, abs(scores[varies])))) {
    return(undefined_global)
  }
  statistic <- sum(scores[varies]^2 / parts$values[varies])
  df <- as.numeric(sum(varies))
  p.value <- if (df == 0) 1 else stats::pchisq(statistic, df, lower.tail = FALSE)
  list(statistic = statistic, df = df, p.value = p.value, df.residual = Inf)
}

# The F test of contrasts that share one pooled variance.
pooled_f_test <- function(wald, df) {
  if (!isTRUE(wald$df > 0 && is.finite(df))) {
    return(wald)
  }
  ratio <- wald$statistic / wald$df
  p.value <- exp(log_f_tail(ratio, wald$df, df))
  list(statistic = ratio, df = wald$df, p.value = p.value, df.residual = df)
}

# The hybrid test of paired estimates: Hotelling's, checked against the model's variances.
hotelling_test <- function(wald, estimates, basis, correlations) {
  df <- min(estimates$df)
  residual <- df - wald$df + 1
  if (!isTRUE(residual > 0)) {
    return(undefined_global)
  }
  if (wald$df == 0) {
    return(replace(wald, "df.residual", df))
  }
  contrasts <- as.vector(basis %*% estimates$estimate)
  modelled <- lapply(
    restricted_fit(estimates, basis)[c("cautious", "matched")],
    function(variance) {
      covariance <- basis %*% (correlations * tcrossprod(sqrt(variance))) %*% t(basis)
      test <- chi_square_test(contrasts, covariance)
      if (is.na(test$statistic)) Inf else test$statistic
    }
  )
  cautious <- log_f_tail(modelled$cautious / wald$df, wald$df, Inf)
  tails <- log_hotelling_tail(c(wald$statistic, modelled$matched), wald$df, df)
  f_test_with(max(tails[1L], min(cautious, tails[2L])), wald$df, residual)
}

log_hotelling_tail <- function(statistic, rank, df) {
  residual <- df - rank + 1
  log_f_tail(statistic * residual / (rank * df), rank, residual)
}

# The hybrid test of independent estimates. Weighting each estimate by its own variance would favour
# the small groups that were lucky. The weights follow the sizes instead, and the weighted sum of
# squares is set against its expectation, with Box's degrees of freedom (Brunner, Dette and Munk
# 1997).
box_test <- function(estimates, basis) {
  if (anyNA(estimates$variance + estimates$df)) {
    return(undefined_global)
  }
  fit <- restricted_fit(estimates, basis)
  sizes <- inverse_sizes(estimates)
  squares <- sum((estimates$estimate - fit$truths)^2 / sizes)
  diagonal <- diag(fit$form)
  against <- function(variance, df) {
    expected <- sum(diagonal * variance)
    # Estimated variances differ by luck, and sizes do not tell all, so each gets half a say.
    by_size <- sizes / nrow(basis)
    shares <- if (expected > 0) (by_size + variance / expected) / 2 else by_size
    list(
      ratio = if (squares < 1e-24) 0 else squares / expected,
      df = 1 / sum(fit$form^2 * tcrossprod(shares)),
      residual = 1 / sum((diagonal * shares)^2 / df)
    )
  }
  # Heavy weights pull an estimate towards themselves, which makes its variance too small. The
  # degrees of freedom allow for that in one estimate, but not in a sum over many.
  unevenness <- apply(1 / estimates$effective - 1 / estimates$independent, 2L, max)
  observed <- against(estimates$variance * (1 + 3 * unevenness), estimates$df)
  tail_of <- function(test) log_f_tail(test$ratio, test$df, test$residual)
  modelled <- min(tail_of(against(fit$cautious, Inf)), tail_of(against(fit$matched, estimates$df)))
  f_test_with(max(tail_of(observed), modelled), observed$df, observed$residual)
}

# The nearest values whose contrasts are all 0. Returns those `truths`, the model's variances there,
# and the matrix of the quadratic `form` that gives their distance from the estimates.
restricted_fit <- function(estimates, basis) {
  root <- sqrt(inverse_sizes(estimates))
  form <- tcrossprod(qr.Q(qr(t(basis) * root)) / root)
  truths <- estimates$estimate - root^2 * as.vector(form %*% estimates$estimate)
  variances <- core(rs_null_variances, estimates, pmin(pmax(truths, 0), 1))
  c(list(truths = truths, form = form), variances)
}

log_f_tail <- function(statistic, df, residual) {
  stats::pf(statistic, df, residual, lower.tail = FALSE, log.p = TRUE)
}

f_test_with <- function(log_p, df, residual) {
  statistic <- stats::qf(log_p, df, residual, lower.tail = FALSE, log.p = TRUE)
  list(statistic = statistic, df = df, p.value = exp(log_p), df.residual = residual)
}
