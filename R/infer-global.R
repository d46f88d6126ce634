# Tests that several contrasts are all 0. Each returns `statistic`, `df`, `p.value`, `df.residual`.

f_test <- function(statistic, df, residual) {
  p.value <- stats::pf(statistic, df, residual, lower.tail = FALSE)
  list(statistic = statistic, df = df, p.value = p.value, df.residual = residual)
}

undefined_global <- f_test(NA_real_, NA_real_, NA_real_)

# The Wald test, with a covariance that may be singular.
chi_square_test <- function(estimate, covariance) {
  if (!all(is.finite(estimate), is.finite(covariance))) {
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

# Welch's F test of independent samples, for any contrasts (Johansen 1980, Biometrika 67:85-92).
welch_test <- function(wald, estimates, basis, df) {
  rank <- wald$df
  leverages <- stats::hat(t(basis) * sqrt(estimates$variance), intercept = FALSE)
  noise <- sum(leverages^2 / (df %||% sample_df(estimates)))
  divisor <- rank + 2 * noise - 6 * noise / (rank + 2)
  f_test(wald$statistic / divisor, rank, rank * (rank + 2) / (3 * noise))
}

# For each sample, one less than its subjects, or with clusters than the most that hold one class.
sample_df <- function(estimates) {
  counts <- estimates$independent
  is_clustered <- colSums(counts) < colSums(estimates$subjects)
  ifelse(is_clustered, pmax.int(counts[1L, ], counts[2L, ]), colSums(counts)) - 1
}

# The estimates' correlations, which count as 0 where an estimate shows no variance. The subjects
# that decide a measure can all fall alike on two markers by chance, so one of them is taken not to.
family_correlations <- function(family, moderated) {
  correlations <- family$covariance / tcrossprod(sqrt(family$estimates$variance))
  correlations[!is.finite(correlations)] <- 0
  correlations[] <- pmin.int(correlations, 1 - 1 / max(min(moderated$in_range), 1, na.rm = TRUE))
  correlations[row(correlations) == col(correlations)] <- 1
  correlations
}

# Hotelling's test inverts a covariance, which needs several degrees of freedom for each contrast.
# For four markers it had a power of 0 to 3% with 6 cases, and erred in 10% with 5 clusters (the
# trial "paired"). With enough it is the better one, as it sees a small gap between close markers.
takes_box_test <- function(family, rank) {
  df <- min(family$estimates$complete_df %||% family$estimates$df)
  is.null(family$difference) || (rank > 1L && is.null(family[["df"]]) && isTRUE(df < 5 * rank))
}

# Hotelling's test, with the observed variances or the moderated ones, whichever speak less against
# the null.
hotelling_test <- function(wald, moderated, correlations, basis) {
  df <- max(min(moderated$df), wald$df)
  if (!isTRUE(wald$df > 0)) {
    return(replace(wald, "df.residual", df))
  }
  errors <- sqrt(restricted_fit(moderated, basis)$variances)
  covariance <- correlations * tcrossprod(errors)
  at_null <- chi_square_test(c(basis %*% moderated$centre), basis %*% covariance %*% t(basis))
  hotelling_f(min(wald$statistic, at_null$statistic, na.rm = TRUE), wald$df, df)
}

hotelling_f <- function(squares, rank, df) {
  f_test(squares * (df - rank + 1) / (rank * df), rank, df - rank + 1)
}

# Large clusters and heavy weights pull an estimate towards themselves, which makes its variance too
# small. The degrees of freedom allow for that in one group, but not in a sum over many: without
# this factor, ten groups of three unequal clusters erred in 14% of the trial "groups".
unevenness_factor <- function(estimates) {
  1 + 3 * apply(1 / estimates$effective - 1 / estimates$independent, 2L, max)
}

# Weighting each estimate by its own variance would favour the small groups that were lucky. The
# weights follow the sizes instead, and the weighted sum of squares is set against its expectation,
# with Box's degrees of freedom (Brunner, Dette and Munk 1997).
box_test <- function(family, moderated, basis) {
  estimates <- family$estimates
  if (anyNA(estimates$variance + estimates$df) || anyNA(family$inner)) {
    return(undefined_global)
  }
  is_paired <- !is.null(family$difference)
  if (!is_paired || any(estimates$keys$group != estimates$keys$group[1L])) {
    moderated$dispersion <- moderated$dispersion * unevenness_factor(estimates)
  }
  fit <- restricted_fit(moderated, basis)
  squares <- sum((moderated$centre - fit$truths)^2 / moderated$inverse_size)
  # Estimates that are all 0 or all 1 leave no variance at the null, and then their sizes decide.
  variances <- if (squares < 1e-24) moderated$inverse_size else fit$variances
  terms <- fit$form * tcrossprod(sqrt(variances))
  shares <- diag(terms) / sum(diag(terms))
  if (is_paired) {
    terms <- terms %*% family_correlations(family, moderated)
  }
  expected <- sum(diag(terms))
  df <- expected^2 / sum(terms * t(terms))
  residual <- if (is_paired) df / sum(shares / moderated$df) else 1 / sum(shares^2 / moderated$df)
  observed <- if (is_paired) sum(fit$form * family$inner) / moderated$stretch^2
  f_test(if (squares < 1e-24) 0 else squares / max(expected, observed), df, residual)
}

# The nearest shares whose contrasts are all 0. Returns those `truths`, the `variances` there, and
# the matrix of the quadratic `form` that gives their distance from the estimates.
restricted_fit <- function(moderated, basis) {
  root <- sqrt(moderated$inverse_size)
  form <- tcrossprod(qr.Q(qr(t(basis) * root)) / root)
  truths <- moderated$centre - root^2 * as.vector(form %*% moderated$centre)
  variances <- moderated$dispersion * pmax(truths * (1 - truths), 0)
  list(truths = truths, form = form, variances = variances)
}
