# The evidence on two-by-two tables: for each cell its specificity, sensitivity and prevalence, each
# as a proportion of some effective number of subjects.

# From the result of `estimate_cutoffs()`. Each cell has its `keys`, its `threshold`, the `counts`
# of its table and any `squares` of their weights, the `risks` of net benefit, and the number of
# thresholds that were `searched` for its own. Matrices have a row for each cell and a column for
# each share: the `value` and its `complement`, whether it `is_known`, and the other fields of a
# proportion. A sample `is_simple` if it is one of independent subjects who count alike.
new_shares <- function(estimates, study, asked) {
  # The position of each cell's three shares among the estimates.
  at <- unname(do.call(cbind, split(seq_along(estimates$estimate), estimates$keys$part)))
  # Every part of a pooled study has a prevalence, so those estimates count all its subjects.
  cells <- slice_estimates(estimates, at[, 3L])
  is_policy <- cells$keys$marker > length(study$markers)
  is_uncut <- is.na(cells$threshold) & !is_policy
  shares <- list(
    estimates = estimates,
    at = at,
    keys = cells$keys,
    threshold = cells$threshold,
    searched = cells$searched,
    counts = lapply(cells$table, replace, is_uncut, NA),
    squares = cells$squares,
    value = array(estimates$estimate[at], dim(at)),
    is_known = cbind(is_policy, is_policy, !is.null(asked$prevalence), deparse.level = 0L),
    subjects = t(cells$subjects),
    clusters = cells$clusters,
    is_simple = is_simple_sample(study),
    axis = match(asked$cutoffs$axis, c("specificity", "sensitivity")),
    required = asked$cutoffs$required[cells$keys$cut],
    curves = estimates$shared$curves[cells$curve],
    risks = if (any(benefit_measures %in% asked$measures)) {
      asked$risk %||% asked$cutoffs$thresholds[cbind(1L, cells$keys$group, cells$keys$cut)]
    }
  )
  shares$value[is_uncut, 1:2] <- NA
  shares$complement <- share_complements(shares)
  shares$size <- cbind(shares$subjects, rowSums(shares$subjects))
  shares$df <- array(Inf, dim(shares$size))
  if (!shares$is_simple) {
    shares <- with_design_shares(shares, cells)
  }
  if (!is.null(asked$prevalence)) {
    shares$value[, 3L] <- asked$prevalence
    shares$complement[, 3L] <- 1 - asked$prevalence
  }
  shares
}

is_simple_sample <- function(study) {
  all(names(study_features(study)) %in% c("counts", "model", "lazy", "classes"))
}

# What the limits of a simple sample need, from its `counts` alone.
shares_of_counts <- function(counts, prevalence, searched) {
  size <- cbind(counts$tn + counts$fp, counts$tp + counts$fn, Reduce(`+`, counts))
  value <- cbind(counts$tn, counts$tp, size[, 2L]) / size
  value[, 3L] <- prevalence %||% value[, 3L]
  list(
    counts = counts,
    searched = searched,
    value = value,
    complement = 1 - value,
    is_known = col(value) == 3L & !is.null(prevalence),
    is_simple = TRUE,
    size = size,
    df = Inf
  )
}

with_design_shares <- function(shares, cells) {
  own_df <- function(class) {
    degrees_of_freedom(lapply(cells[class_size_fields], \(all) all[class, , drop = FALSE]))
  }
  df <- cbind(own_df(1L), own_df(2L), pmin(own_df(1L), own_df(2L)))
  if (isTRUE(cells$shared$has_own_df)) {
    df <- pmin(df, replace(shares$estimates$df[shares$at], shares$is_known, Inf))
  }
  if (!all(is.na(shares$clusters))) {
    # Near 0 or 1 a few clusters hold most of the rarer result, and the variance rests on those.
    # The factor, its floor and the 4 are tuned on the one-class clusters of the trial "accuracy".
    kept <- pmax(4 * shares$value * shares$complement, 0.5, na.rm = TRUE)
    df <- pmax(df * kept, pmin(df, 4))
  }
  shares$masses <- cell_masses(shares, cells)
  all <- seq_len(nrow(df))
  of_share <- function(share, hits, misses) {
    variance <- share_covariance(shares, all, all, share, share)
    design_proportion(shares$masses, hits, misses, variance, df[, share])
  }
  each <- Map(of_share, 1:3, list("tn", "tp", c("tp", "fn")), list("fp", "fn", c("tn", "fp")))
  for (field in c("size", "df", "unseen_hit", "unseen_miss")) {
    shares[[field]] <- unname(do.call(cbind, lapply(each, `[[`, field)))
  }
  shares
}

# With a column for each of tp, fp, tn and fn, as parts of the table's mass: what was `seen`, the
# `mean` weight of a subject, the weight behind the class's size by `kish`, in which a cluster
# counts once, and that of a subject who may have gone `unseen`.
cell_masses <- function(shares, cells) {
  by_cell <- function(by_class) {
    array(by_class[, c(2L, 1L, 1L, 2L)], c(nrow(by_class), 4L), list(NULL, count_cells))
  }
  classes <- by_cell(cbind(shares$complement[, 3L], shares$value[, 3L]))
  rates <- cbind(shares$value, shares$complement)[, c(2L, 4L, 1L, 5L), drop = FALSE]
  seen <- classes * rates
  kish <- classes / by_cell(t(cells$effective))
  mean <- classes / by_cell(shares$subjects)
  # A design of replicate weights does not name its clusters.
  is_clustered <- !all(is.na(shares$clusters)) | colSums(cells$independent < cells$subjects) > 0
  is_clustered <- is_clustered | !is.null(cells$counts$levels)
  usual <- kish
  usual[is_clustered, ] <- mean[is_clustered, ]
  heavy <- by_cell(t(cells$heaviest))
  if (length(shares$counts) > 0L) {
    counts <- do.call(cbind, shares$counts[count_cells])
    mean[which(counts > 0)] <- (seen / counts)[which(counts > 0)]
  }
  unseen <- pmax(usual, classes * heavy / pmax(1 - heavy, .Machine$double.eps))
  list(seen = seen, mean = mean, kish = kish, unseen = unseen, is_clustered = is_clustered)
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
  ifelse(rest < 1e-3 & is.finite(summed), summed, rest)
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

# The limits of every share. With a required rate, those of the other allow for the threshold.
# Returns the matrices `low` and `high`, and with a required rate how far the threshold alone can
# move the other rate, as `swing`.
share_limits <- function(shares, tail, credit) {
  value <- shares$value
  # No choice of threshold flatters the prevalence.
  searched <- ifelse(col(value) == 3L, 1, shares$searched)
  limits <- lapply(proportion_limits(shares, tail, credit, searched), function(limit) {
    ifelse(shares$is_known, value, limit)
  })
  if (is.null(shares$curves)) {
    return(limits)
  }
  other <- 3L - shares$axis
  moved <- rates_at_threshold_limits(shares, tail) - value[, other]
  moved[shares$is_known[, other], ] <- 0
  reach <- function(limit, side) sqrt((limit[, other] - value[, other])^2 + moved[, side]^2)
  limits$low[, other] <- pmax(value[, other] - reach(limits$low, 1L), 0)
  limits$high[, other] <- pmin(value[, other] + reach(limits$high, 2L), 1)
  c(limits, list(swing = moved[, 2L] - moved[, 1L]))
}

# The lowest and the highest other rate within the threshold's own interval. The threshold is a
# quantile of one class, so two of that class's ordered scores bound it whatever their distribution.
# In a class that is too small, no score is extreme enough, and the bound is the end of the curve.
rates_at_threshold_limits <- function(shares, tail) {
  size <- pmax(threshold_size(shares, tail), 1)
  # Counting the rarer side keeps the digits of a rate such as 0.999.
  errors <- function(...) stats::qbinom(tail, size, 1 - shares$required, ...)
  rates <- 1 - cbind(errors() - 1, errors(lower.tail = FALSE)) / size
  read <- function(cell) read_curve(shares$curves[[cell]], rates[cell, ], "other")
  t(vapply(seq_along(size), read, numeric(2L)))
}

# The subjects behind the threshold of a required rate. One who is unseen would move it by their
# whole mass, so none counts for less.
threshold_size <- function(shares, tail) {
  size <- cautious_size(shares$size, shares$df, tail)
  round(pmin(size, 1 / (shares$unseen_miss %||% 0))[, shares$axis])
}
