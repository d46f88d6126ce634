# The evidence on two-by-two tables: for each cell its specificity, sensitivity and prevalence, each
# as a proportion of some effective number of subjects.

# From the result of `estimate_cutoffs()`. Each cell has its `keys`, its `threshold`, the `counts`
# of its table and the `risks` of net benefit. Matrices have a row for each cell and a column for
# each share: the `value` and its `complement`, whether it `is_known`, its effective `size` and that
# size's `df`. A sample `is_simple` if it is one of independent subjects who count alike.
new_shares <- function(estimates, study, asked) {
  # The position of each cell's three shares among the estimates.
  at <- unname(do.call(cbind, split(seq_along(estimates$estimate), estimates$keys$part)))
  cells <- slice_estimates(estimates, at[, 1L])
  is_policy <- cells$keys$marker > length(study$markers)
  is_uncut <- is.na(cells$threshold) & !is_policy
  shares <- list(
    estimates = estimates,
    at = at,
    keys = cells$keys,
    threshold = cells$threshold,
    counts = lapply(cells$table, replace, is_uncut, NA),
    value = array(estimates$estimate[at], dim(at)),
    is_known = cbind(is_policy, is_policy, !is.null(asked$prevalence), deparse.level = 0L),
    subjects = t(cells$subjects),
    clusters = cells$clusters,
    is_simple = all(names(study_features(study)) %in% c("counts", "model")),
    axis = match(asked$cutoffs$axis, c("specificity", "sensitivity")),
    required = asked$cutoffs$required[cells$keys$cut],
    curves = estimates$shared$curves[cells$curve],
    risks = if ("net.benefit" %in% asked$measures) {
      asked$risk %||% asked$cutoffs$thresholds[cbind(1L, cells$keys$group, cells$keys$cut)]
    }
  )
  shares$value[is_uncut, 1:2] <- NA
  shares$value[, 3L] <- asked$prevalence %||% shares$value[, 3L]
  shares$complement <- share_complements(shares)
  with_total <- function(sizes) cbind(sizes, rowSums(sizes))
  shares$size <- with_total(shares$subjects)
  shares$df <- array(Inf, dim(shares$size))
  if (!shares$is_simple) {
    own_df <- function(class) {
      degrees_of_freedom(lapply(cells[class_size_fields], \(all) all[class, , drop = FALSE]))
    }
    shares$df <- cbind(own_df(1L), own_df(2L), pmin(own_df(1L), own_df(2L)))
    if (isTRUE(estimates$shared$has_own_df)) {
      shares$df <- pmin(shares$df, replace(estimates$df[at], shares$is_known, Inf))
    }
    # A design of replicate weights does not name its clusters.
    is_clustered <- !all(is.na(shares$clusters)) | colSums(cells$independent < cells$subjects) > 0
    shares$size <- effective_sizes(shares, with_total(t(cells$effective)), is_clustered)
    if (!all(is.na(shares$clusters))) {
      # Near 0 or 1 a few clusters hold most of the rarer result, and the variance rests on those.
      kept <- pmax(4 * shares$value * (1 - shares$value), 0.5, na.rm = TRUE)
      shares$df <- pmax(shares$df * kept, pmin(shares$df, 4))
    }
  }
  shares
}

# One less each share. A share next to 1 has lost the digits of light rows, which their sums keep.
share_complements <- function(shares) {
  rest <- 1 - shares$value
  sums <- shares$counts
  if (is.null(sums$tp.weighted)) {
    return(rest)
  }
  controls <- sums$fp.weighted + sums$tn.weighted
  cases <- sums$tp.weighted + sums$fn.weighted
  summed <- cbind(
    sums$fp.weighted / controls,
    sums$fn.weighted / cases,
    controls / (controls + cases)
  )
  ifelse(rest < 1e-3 & !shares$is_known & is.finite(summed), summed, rest)
}

# Korn and Graubard's sizes: those at which a binomial share would have the observed variance. A
# share of 0 or 1 shows no variance, and gets Kish's size, in which a cluster counts once. No share
# gets more than the subjects, nor without clusters more than Kish's size.
effective_sizes <- function(shares, kish, is_clustered) {
  cells <- seq_len(nrow(kish))
  variances <- vapply(1:3, \(share) share_covariance(shares, cells, cells, share, share), 0 * cells)
  sizes <- shares$value * shares$complement / variances
  most <- kish
  most[is_clustered, ] <- shares$size[is_clustered, ]
  # The classes' sizes do not add up to a limit for the prevalence, which their weights also shape.
  most[, 3L] <- shares$size[, 3L]
  ifelse(is.na(sizes), kish, pmin(sizes, most))
}

# The covariance of a share in some cells with a share in other cells of the same sets.
share_covariance <- function(shares, first, second, one, other) {
  found <- whole_covariance_of(shares$estimates, shares$at[first, one], shares$at[second, other])
  replace(found, shares$is_known[first, one] | shares$is_known[second, other], 0)
}

# The same as correlations, which are 0 where a share shows no variance.
share_correlation <- function(shares, first, second, one, other) {
  variances <- share_covariance(shares, first, first, one, one) *
    share_covariance(shares, second, second, other, other)
  found <- share_covariance(shares, first, second, one, other) / sqrt(pmax(variances, 0))
  pmax(pmin(replace(found, !is.finite(found), 0), 1), -1)
}

# The size at which a normal quantile reaches as far as Student's does.
cautious_size <- function(size, df, tail) {
  # Quantiles of t are slow, and many shares have the same degrees of freedom.
  distinct <- unique(as.vector(df))
  size * (stats::qnorm(tail) / stats::qt(tail, distinct)[match(df, distinct)])^2
}

# Clopper and Pearson's limits of proportions. `credit`: how much of the observed count's own chance
# is left out of the tail: 0 for the exact limits, and 0.5 for Jeffreys'.
beta_limits <- function(value, size, tail, credit = 0) {
  lower <- function(value) {
    # qbeta() warns when it cannot give the last digits of a limit that is all but 0 or 1.
    limit <- suppressWarnings(
      stats::qbeta(tail, value * size + credit, (1 - value) * size + 1 - credit)
    )
    pmin(value, nan_to_na(limit))
  }
  list(low = lower(value), high = pmax(value, 1 - lower(1 - value)))
}

# The limits of every share. With a required rate, those of the other allow for the threshold.
# Returns the matrices `low` and `high`, and with a required rate how far the threshold alone can
# move the other rate, as `swing`.
share_limits <- function(shares, tail, credit) {
  value <- shares$value
  size <- cautious_size(shares$size, shares$df, tail)
  limits <- lapply(beta_limits(value, size, tail, credit), function(limit) {
    ifelse(shares$is_known, value, limit)
  })
  if (is.null(shares$curves)) {
    return(limits)
  }
  other <- 3L - shares$axis
  moved <- rates_at_threshold_limits(shares, size[, shares$axis], tail) - value[, other]
  moved[shares$is_known[, other], ] <- 0
  reach <- function(limit, side) sqrt((limit[, other] - value[, other])^2 + moved[, side]^2)
  limits$low[, other] <- pmax(value[, other] - reach(limits$low, 1L), 0)
  limits$high[, other] <- pmin(value[, other] + reach(limits$high, 2L), 1)
  c(limits, list(swing = moved[, 2L] - moved[, 1L]))
}

# The lowest and the highest other rate within the threshold's own interval. The threshold is a
# quantile of one class, so two of that class's ordered scores bound it whatever their distribution.
# In a class that is too small, no score is extreme enough, and the bound is the end of the curve.
rates_at_threshold_limits <- function(shares, size, tail) {
  size <- pmax(round(size), 1)
  # Counting the rarer side keeps the digits of a rate such as 0.999.
  errors <- function(...) stats::qbinom(tail, size, 1 - shares$required, ...)
  rates <- 1 - cbind(errors() - 1, errors(lower.tail = FALSE)) / size
  read <- function(cell) read_curve(shares$curves[[cell]], rates[cell, ], "other")
  t(vapply(seq_along(size), read, numeric(2L)))
}
