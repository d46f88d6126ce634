# Differences in a measure between two cells, with their tests.

# A p-value is where a limit meets the null. Limits are found at these normal quantiles, which
# include those of the usual levels, and are nearly linear between them.
quantile_ladder <- c(
  c(0.5, 1, 2.8, 3.6, 4, 4.5, 5, 6, 7, 8),
  -stats::qnorm(c(0.1, 0.05, 0.025, 0.01, 0.005, 0.001, 0.0005))
)

# For each measure, its columns in a table of contrasts. Ratios are compared by the difference of
# their logarithms. `.first` and `.second` are the slopes of a contrast in its two terms.
accuracy_contrasts <- function(shares, pairs, options) {
  z <- stats::qnorm(options$tail)
  ladder <- sort(unique(c(-z, quantile_ladder)))
  tails <- stats::pnorm(-ladder)
  delayedAssign("limits", lapply(tails, share_limits, shares = shares, credit = smoothed_credit))
  lapply(accuracy_measures[options$measures], function(measure) {
    is_ratio <- measure$link == "log"
    link <- accuracy_links[[if (is_ratio) "log" else "none"]]
    values <- accuracy_estimates(measure, shares)
    estimates <- link$to(values)
    estimate <- nan_to_na(estimates[pairs$first] - estimates[pairs$second])
    is_mcnemar <- has_mcnemar(measure, shares, pairs)
    tango <- if (any(is_mcnemar)) {
      tango_test(estimate, discordance(measure, shares, pairs), options$null, -z)
    }
    found <- if (all(is_mcnemar)) {
      tango
    } else if (has_reader_test(measure, shares)) {
      reader_test(estimate, measure, shares, pairs, options$null, options$tail)
    } else {
      correlation <- if (pairs$are_related) accuracy_correlation(measure, shares, pairs) else 0
      proportion <- as_proportion(measure, shares)
      rung <- function(limits, tail) {
        own <- accuracy_limits(measure, proportion, shares, limits, tail, smoothed_credit)
        difference_limits(estimates, lapply(own, link$to), pairs, correlation)
      }
      rungs <- lapply(seq_along(ladder), function(at) rung(limits[[at]], tails[at]))
      null <- link$to(link$from(0) + options$null)
      invert_limits(estimate, rungs, ladder, null, match(-z, ladder))
    }
    for (part in names(tango)) {
      found[[part]][is_mcnemar] <- tango[[part]][is_mcnemar]
    }
    found$low[options$alternative == "less"] <- -Inf
    found$high[options$alternative == "greater"] <- Inf
    df <- accuracy_df(measure, shares)
    p <- t_probability(found$statistic, found$df %||% Inf, options$alternative)
    p[is.na(estimate)] <- NA
    by_family <- function(fun, ...) stats::ave(p, pairs$family, FUN = \(p) fun(p, ...))
    first <- if (is_ratio) 1 / values[pairs$second] else rep(1, length(p))
    second <- if (is_ratio) -values[pairs$first] * first^2 else -first
    columns <- list(
      estimate = link$from(estimate),
      std.error = if (is.null(shares$curves)) contrast_error(measure, shares, pairs, first, second),
      conf.low = link$from(found$low),
      conf.high = link$from(found$high),
      p.value = p,
      p.adjusted = by_family(stats::p.adjust, options$p.adjust.method),
      p.global = if (has_global_test(pairs, options)) by_family(range_test, pairs$terms),
      df = found$df %||% pmin(df[pairs$first], df[pairs$second]),
      .first = first,
      .second = second
    )
    lapply(compact(columns), replace, is.na(estimate), NA)
  })
}

has_global_test <- function(pairs, options) pairs$terms > 2L && options$alternative == "two.sided"

# Tukey and Kramer's test that some terms are all equal, from the two-sided p-values of their pairs.
# With few of the pairs, Bonferroni's bound on the same statistic is the closer one.
range_test <- function(p, terms) {
  least <- min(p, 1, na.rm = TRUE)
  tukey <- stats::ptukey(-sqrt(2) * stats::qnorm(least / 2), terms, Inf, lower.tail = FALSE)
  # ptukey() subtracts from 1, and so has no digits in the far tail.
  min(max(tukey, 1e-8), least * length(p))
}

# By the delta method.
contrast_error <- function(measure, shares, pairs, first, second) {
  slopes <- accuracy_slopes(measure, shares)
  rows <- function(cells) slopes[cells, , drop = FALSE]
  between <- function(one, other) {
    accuracy_covariance(shares, rows(one), rows(other), one, other, used_shares(measure))
  }
  variance <- function(cells) between(cells, cells)
  own <- first^2 * variance(pairs$first) + second^2 * variance(pairs$second)
  nan_to_na(sqrt(pmax(own + 2 * first * second * between(pairs$first, pairs$second), 0)))
}

# For each pair, whether its values are proportions of the same independent subjects, at thresholds
# that were fixed beforehand.
has_mcnemar <- function(measure, shares, pairs) {
  is_of_classes <- setequal(c(tp = "fn", tn = "fp")[measure$hits], measure$misses)
  is_binomial <- pairs$are_paired && is_of_classes && !is.null(binomial_counts(measure, shares))
  is_binomial & pmax(shares$searched[pairs$first], shares$searched[pairs$second]) == 1
}

# The `size` of the sample behind each difference, and the `share` of it on which the two disagree.
# In a class of n, that share is the squared difference of the rates plus n - 1 times its variance.
discordance <- function(measure, shares, pairs) {
  size <- count <- 0
  for (class in intersect(used_shares(measure), 1:2)) {
    subjects <- shares$subjects[pairs$first, class]
    gap <- shares$value[pairs$first, class] - shares$value[pairs$second, class]
    at <- shares$at[, class]
    variance <- covariance_of(shares$estimates, at[pairs$first], at[pairs$second], "differences")
    found <- round(subjects * (gap^2 + ifelse(subjects > 1, (subjects - 1) * variance, 0)))
    count <- count + replace(found, subjects == 0, 0)
    size <- size + subjects
  }
  list(size = size, share = count / size)
}

# Tango's score test of paired proportions, and the limits that invert it. At a null of no
# difference, it is McNemar's test.
tango_test <- function(estimate, discordant, null, z) {
  # The share of subjects on whom only the second marker is right.
  lost <- (discordant$share - estimate) / 2
  statistic <- function(null) {
    slope <- (2 - estimate) * null - discordant$share
    lost_if_null <- (sqrt(pmax(slope^2 + 8 * lost * null * (1 - null), 0)) - slope) / 4
    variance <- pmax(2 * lost_if_null + null * (1 - null), 0) / discordant$size
    ifelse(estimate == null, 0, (estimate - null) / sqrt(variance))
  }
  limit <- function(outside) {
    inside <- estimate
    for (halving in 1:50) {
      middle <- (inside + outside) / 2
      is_accepted <- abs(statistic(middle)) <= z
      inside <- ifelse(is_accepted, middle, inside)
      outside <- ifelse(is_accepted, outside, middle)
    }
    as.numeric(inside)
  }
  list(low = limit(-1), high = limit(1), statistic = as.numeric(statistic(null)))
}

# The correlation of two markers' errors in a measure, on the same subjects. Each share counts by
# the width of its interval, which unlike its variance is never 0.
accuracy_correlation <- function(measure, shares, pairs) {
  first <- pairs$first
  second <- pairs$second
  limits <- share_limits(shares, 0.025, smoothed_credit)
  effects <- with(share_effects(measure, shares, limits), high - low)
  # Markers that agree on everyone in a sample need not agree on everyone else, so each rate gets
  # two more subjects on whom they disagree.
  between <- function(one, other) {
    found <- share_correlation(shares, first, second, one, other)
    if (one != other || one == 3L) {
      return(found)
    }
    weight <- shares$unseen_miss[, one] %||% (1 / shares$size[, one])
    if (any(shares$masses$is_clustered)) {
      # A few clusters can agree as wholes, so up to 4 degrees of freedom these are effective
      # subjects. Single ones erred in 9% with 8 one-class clusters (the trial "accuracy.paired").
      weight <- pmax(weight, pmin(4 / shares$df[, one], 1) / shares$size[, one])
    }
    spread <- sqrt(shares$value[, one] * shares$complement[, one] / shares$size[, one]) / weight
    added <- 1 / (spread[first] * spread[second])
    pmax(found - added, pmin(found, 0))
  }
  relation <- function(one, other) {
    if (is.null(limits$swing) || one != other || one != 3L - shares$axis) {
      return(between(one, other))
    }
    # Part of this rate's error comes from the threshold, and so from the other class.
    part <- pmin(limits$swing / (limits$high - limits$low)[, one], 1)
    between(one, one) *
      sqrt((1 - part[first]^2) * (1 - part[second]^2)) +
      between(shares$axis, shares$axis) * part[first] * part[second]
  }
  sizes <- joint_effect(effects, measure, shares)
  rows <- function(cells) effects[cells, , drop = FALSE]
  found <- combine_effects(rows(first), rows(second), relation, used_shares(measure)) /
    (sizes[first] * sizes[second])
  pmax(pmin(replace(found, !is.finite(found), 0), 1), -1)
}

# Zou and Donner's limits of differences, from those of their terms.
difference_limits <- function(estimates, limits, pairs, correlation) {
  estimate <- estimates[pairs$first] - estimates[pairs$second]
  limit <- function(own, other, side) {
    one <- (own - estimates)[pairs$first]
    two <- (estimates - other)[pairs$second]
    found <- estimate + side * sqrt(pmax(one^2 + two^2 - 2 * correlation * one * two, 0))
    # An infinite ratio has no distance from its limit, so there both go to their limits at once.
    ifelse(is.finite(found), found, own[pairs$first] - other[pairs$second])
  }
  list(low = limit(limits$low, limits$high, -1), high = limit(limits$high, limits$low, 1))
}

# The limits at one rung of a ladder, and the normal `statistic` at which a limit meets the null.
# Exact limits keep some width at a level of 0, so the ladder starts from the estimate instead.
invert_limits <- function(estimate, rungs, ladder, null, shown) {
  rungs <- c(list(list(low = estimate, high = estimate)), rungs)
  ladder <- c(0, ladder)
  follow <- function(side, sign) {
    gaps <- lapply(rungs, function(rung) sign * (rung[[side]] - null))
    z <- 0
    for (rung in seq_along(ladder)[-1L]) {
      before <- gaps[[rung - 1L]]
      gaps[[rung]] <- pmin(gaps[[rung]], before)
      part <- ifelse(gaps[[rung]] > 0, 1, ifelse(before > 0, 1 / (1 - gaps[[rung]] / before), 0))
      z <- z + replace(part, is.nan(part), 0) * (ladder[rung] - ladder[rung - 1L])
    }
    list(limit = null + sign * gaps[[shown + 1L]], z = z)
  }
  low <- follow("low", 1)
  high <- follow("high", -1)
  list(low = low$limit, high = high$limit, statistic = low$z - high$z)
}
