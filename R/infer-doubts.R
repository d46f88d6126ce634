# When a published method cannot be trusted, and when none can. The verbs then take the hybrid
# method, and a method that was asked for by name warns.
#
# The bar is an error of at most 7% at the 5% level. bench/coverage.R measures how often a published
# method errs where none of these rules doubts it, as "classic.unwarned".

# Whether a test that takes its variance as known errs too often on a sample of this size, by
# Hotelling's distribution.
is_too_small <- function(df, rank = 1) {
  if (identical(rank, 1)) {
    return(df < fewest_known_df)
  }
  residual <- pmax.int(df - rank + 1, 1)
  critical <- stats::qchisq(0.95, rank) * residual / (rank * df)
  df <= rank | stats::pf(critical, rank, residual, lower.tail = FALSE) > 0.07
}

# The same rule for one contrast, solved for the degrees of freedom.
fewest_known_df <- stats::uniroot(
  function(df) 2 * stats::pt(stats::qnorm(0.025), df) - 0.07,
  c(1, 100),
  tol = 1e-12
)$root

# The subjects of the smaller class that each area expects on the rarer side.
ranked_wrongly <- function(estimates) {
  fewest <- pmin.int(estimates$effective[1L, ], estimates$effective[2L, ])
  fewest * (0.5 - abs(estimates$estimate - 0.5))
}

# Whether DeLong's or a percentile interval of each area covers too rarely. As with a proportion,
# the normal approximation needs five of those subjects (Cochran 1954).
is_fragile_area <- function(estimates) is_too_small(estimates$df) | ranked_wrongly(estimates) < 5

# Whether all areas of some contrast are so extreme that under three subjects are ranked wrongly.
# DeLong's test then holds, but its interval of a real difference errs in up to 20% of samples. A
# bound of two left 7.4%, at areas of 0.99 and 0.9 with 50 in each class (the trial "unequal").
has_extreme_contrast <- function(estimates, matrix) {
  is_extreme <- ranked_wrongly(estimates) < 3
  any(is_extreme, na.rm = TRUE) && 0 %in% (abs(matrix) %*% (!is_extreme %in% TRUE))
}

# Whether a finding at the 5% or the 0.1% level is more than the hybrid test can bear out. The
# margins are the bars themselves: 7%, and screening's 0.2%.
is_overstated <- function(p.value, hybrid) {
  (p.value <= 0.05 & hybrid > 0.07) | (p.value <= 0.001 & hybrid > 0.002)
}

# Why the published `tests` of a family, or the bootstrap's, are in doubt: for the sample's "size"
# or for a "finding". It is `NULL` if they are not.
doubt_of_tests <- function(tests, family, matrix, options, basis = NULL) {
  estimates <- family$estimates
  if (!is.null(family[["df"]])) {
    # Hillis's test has degrees of freedom of its own.
    if (has_enough_readings(estimates$shared$readers)) {
      return(NULL)
    }
    family <- new_family(estimates, "hybrid")
  } else if (any(is_too_small(estimates$df, max(1, tests$global$df, na.rm = TRUE)), na.rm = TRUE)) {
    return("size")
  }
  options$conf.level <- NA
  own <- tests$contrasts$p.value
  global <- if (!identical(tests$global$p.value, own)) tests$global$p.value
  doubts <- c(
    if (any(own <= 0.05, na.rm = TRUE)) {
      is_overstated(own, test_contrasts(family, matrix, options, "hybrid")$p.value)
    },
    if (isTRUE(global <= 0.05)) is_overstated(global, test_jointly(family, basis, "hybrid")$p.value)
  )
  if (any(doubts, na.rm = TRUE)) "finding"
}

warn_fragile_family <- function(family) {
  remedy <- "Set test = \"hybrid\", which keeps its level."
  if (is.null(family[["df"]])) {
    problem <- "DeLong's tests can give p-values that are too small here"
    return(warn_small_sample(family$estimates, problem, remedy))
  }
  warn(
    "small_sample",
    "With {min(family$estimates$shared$readers$count)} random readers, Hillis's degrees of freedom
     can give p-values that are too small, and the hybrid test does not bear out a finding here.",
    remedy
  )
}

warn_small_sample <- function(estimates, problem, remedy) {
  units <- if (has_design(estimates)) "effective subjects or clusters" else "subjects"
  fewest <- round(min(estimates$effective, na.rm = TRUE), 1L)
  warn("small_sample", paste("With", fewest, units, "in the smaller class, {problem}."), "{remedy}")
}

# Warn where percentiles of replicates rest on too few clusters.
warn_few_resampled_clusters <- function(study) {
  clusters <- length(unique(study$rows$design$cluster))
  if (clusters > 0L && is_too_small(clusters - 1)) {
    warn(
      "small_sample",
      "With {clusters} cluster{?s}, bootstrap intervals cover the true rates too rarely.",
      "accuracy_table(cluster = ) gives intervals that allow for so few."
    )
  }
}

# One warning for all the rows whose sample is too small for DeLong's interval.
warn_fragile_areas <- function(estimates) {
  # An interval that is missing, or that has no width, has had a warning of its own.
  fragile <- which(is_fragile_area(estimates) & estimates$variance > 0)
  if (length(fragile) > 0L) {
    count <- length(estimates$estimate)
    some <- if (count > 1L) paste(" for", length(fragile), "of the", count, "estimates")
    warn_small_sample(
      slice_estimates(estimates, fragile),
      paste0("DeLong's interval covers the true area too rarely", some),
      "Set method = \"hybrid\", which keeps its level."
    )
  }
}
