# Intervals of one estimate.

# Each interval's name in print.
area_intervals <- c(
  hybrid = "hybrid of t and score",
  delong = "DeLong",
  logit = "logit",
  score = "Newcombe's score"
)
interval_names <- c(area_intervals, link = "t, on the logit or log scale if bounded")

# The `low` and the `high` limits, and their `df`. "delong" and "score" need areas.
estimate_limits <- function(estimates, method, conf.level) {
  estimate <- estimates$estimate
  range <- estimates$shared$measure$range
  # The published intervals take the variance of one sample as known.
  has_df <- method == "link" || isTRUE(estimates$shared$has_own_df)
  df <- if (has_df) estimates$df else rep(Inf, length(estimate))
  tail <- (1 + conf.level) / 2
  critical <- if (has_df) t_quantile(tail, df) else stats::qnorm(tail)
  reach <- sqrt(estimates$variance) * critical
  limits <- if (method == "hybrid") {
    hybrid_limits(estimates, conf.level)
  } else if (method == "score") {
    refuse_pooled(estimates, "method = \"score\"")
    sizes <- informative_sizes(estimates)
    core(rs_score_limits, estimate, sizes[1L, ], sizes[2L, ], stats::qnorm(tail))
  } else if (method == "delong") {
    list(low = pmax.int(estimate - reach, range[1L]), high = pmin.int(estimate + reach, range[2L]))
  } else {
    limits_within(range, estimate, reach)
  }
  if (!is.null(estimates$shared$measure$large_loss)) {
    limits <- with_large_loss(limits, estimates, critical)
  }
  if (!is.null(estimates$shared$measure$noise)) {
    limits <- list(low = pmax(less_noise(estimates) - reach, 0), high = pmin(estimate + reach, 1))
  }
  limits <- allow_for_bias(limits, estimates)
  list(low = nan_to_na(limits$low), high = nan_to_na(limits$high), df = limits[["df"]] %||% df)
}

# The limit that a mean's bias pushes towards the truth moves back by as much.
allow_for_bias <- function(limits, estimates) {
  bias <- estimates$counts$bias
  if (!is.null(bias)) {
    limits$low <- pmax(limits$low - pmax(bias, 0), estimates$shared$measure$range[1L])
    limits$high <- pmin(limits$high - pmin(bias, 0), estimates$shared$measure$range[2L])
  }
  limits
}

# A sample without its rare large losses has a low mean and a low variance. Like a mid-p limit of a
# count, the upper limit allows for half of one more, and for less once the sample's losses add up
# to four. Without that, the trial "brier" erred in over 20% at an area of 0.99.
with_large_loss <- function(limits, estimates, critical) {
  measure <- estimates$shared$measure
  sizes <- telling_sizes(estimates)
  # The scaled score is 1 less a loss that is divided by the variance of the outcome.
  is_scaled <- measure$better == "higher"
  as_loss <- if (is_scaled) function(value) 1 - value else identity
  step <- measure$large_loss * if (is_scaled) colSums(1 / sizes) else 1 / colSums(sizes)
  step <- step * pmin(4 * step / as_loss(estimates$estimate), 1)
  range <- sort(as_loss(measure$range))
  centre <- pmin(as_loss(estimates$estimate) + step / 2, range[2L])
  worst <- limits_within(range, centre, sqrt(estimates$variance + step^2) * critical)$high
  replace(limits, if (is_scaled) "low" else "high", list(as_loss(worst)))
}

# Noise keeps an estimated distance above 0 even if the true one is 0, as it does a noncentral chi.
# Small samples are overfitted besides: without the term in `df`, risks that are right were rejected
# in up to 16% of the trial "calibration".
less_noise <- function(estimates) {
  noise <- estimates$shared$measure$noise * (1 + 20 / estimates$df) * estimates$variance
  # A mean over levels has the noise of one of them.
  noise <- noise * (estimates$counts$levels %||% 1)
  sqrt(pmax(estimates$estimate^2 - noise, 0))
}

# Limits that are symmetric on the scale that opens up a range: the logit if it has two ends, and
# the logarithm if it has only one.
limits_within <- function(range, estimate, reach) {
  if (!any(is.finite(range))) {
    return(list(low = estimate - reach, high = estimate + reach))
  }
  if (!is.finite(range[1L])) {
    mirrored <- limits_within(-rev(range), -estimate, reach)
    return(list(low = -mirrored$high, high = -mirrored$low))
  }
  above <- estimate - range[1L]
  width <- range[2L] - range[1L]
  is_inside <- above > 0 & above < width
  factor <- exp(ifelse(is_inside, reach / (above * (1 - above / width)), reach))
  move <- function(factor) range[1L] + above * factor / (1 + above / width * (factor - 1))
  list(low = move(1 / factor), high = move(factor))
}

# The numbers of controls and cases for the score interval, which assumes independent subjects.
# Clusters carry between one subject's information and all their members'. Within that range, the
# sizes are those at which independent subjects would give about the observed variance.
informative_sizes <- function(estimates) {
  area <- estimates$estimate
  subjects <- estimates$subjects
  clustered <- which(colSums(estimates$independent) < colSums(subjects) & estimates$variance > 0)
  sizes <- estimates$effective
  shape <- (1 - area) / (2 - area) + area / (1 + area)
  variance_if_independent <- area * (1 - area) * shape * colMeans(1 / subjects)
  matched <- subjects * rep(pmin(variance_if_independent / estimates$variance, 1), each = 2L)
  sizes[, clustered] <- pmax(sizes, matched)[, clustered]
  sizes
}

# The limits and the median of each row's replicates.
percentiles <- function(values, conf.level, row_names = NULL) {
  probabilities <- c((1 - conf.level) / 2, 0.5, 1 - (1 - conf.level) / 2)
  limits <- core(rs_quantiles, values, nrow(values), probabilities)
  labels <- paste0(formatC(100 * probabilities, digits = 7L, width = 1L, format = "fg"), "%")
  matrix(nan_to_na(limits), ncol = 3L, byrow = TRUE, dimnames = list(row_names, labels))
}

# Say why a variance of zero, or none, would mislead.
warn_degenerate <- function(variance, areas, caller) {
  if (is.na(variance)) {
    warn(
      "degenerate",
      "{caller} needs at least two cases and two controls (with clusters, two clusters that hold
       each), so the result is NA."
    )
  } else if (variance == 0) {
    cause <- if (all(areas %in% 0:1)) {
      "The score separates the classes completely"
    } else {
      "The score is constant, or the scores order the subjects alike"
    }
    warn(
      "degenerate",
      paste0(cause, ", so {caller} finds a variance of 0. Another sample would still differ."),
      "ci.auc(method = \"hybrid\") gives an interval with width."
    )
  }
}
