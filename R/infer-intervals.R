# Intervals of one estimate.

# Each interval's name in print.
area_intervals <- c(
  hybrid = "hybrid of t and score",
  delong = "DeLong",
  logit = "logit",
  score = "Newcombe's score"
)

# Returns the `low` and the `high` limits.
estimate_limits <- function(evidence, method, conf.level) {
  area <- evidence$estimate
  z <- stats::qnorm((1 + conf.level) / 2)
  reach <- sqrt(evidence$variance) *
    if (evidence$has_own_df) stats::qt((1 + conf.level) / 2, evidence$df) else z
  logit <- function() {
    shift <- ifelse(area > 0 & area < 1, reach / (area * (1 - area)), reach)
    centre <- stats::qlogis(area)
    list(low = stats::plogis(centre - shift), high = stats::plogis(centre + shift))
  }
  score <- function() {
    refuse_pooled(evidence, "method = \"score\"")
    sizes <- informative_sizes(evidence)
    core(rs_score_limits, area, sizes[1L, ], sizes[2L, ], z)
  }
  limits <- switch(
    method,
    delong = list(low = pmax(area - reach, 0), high = pmin(area + reach, 1)),
    logit = logit(),
    score = score(),
    hybrid = for_each_distinct(evidence, function(distinct) hybrid_limits(distinct, conf.level))
  )
  lapply(limits, nan_to_na)
}

# Small groups can have only so many results, so each is solved once.
for_each_distinct <- function(evidence, solve) {
  if (length(evidence$estimate) < 1000L) {
    return(solve(evidence))
  }
  sizes <- evidence[c("subjects", "independent", "effective")]
  by_class <- lapply(sizes, function(size) list(size[1L, ], size[2L, ]))
  columns <- c(evidence[c("estimate", "variance", "df")], unlist(by_class, recursive = FALSE))
  kinds <- number_combinations(list2DF(stats::setNames(columns, seq_along(columns))))
  lapply(solve(slice_evidence(evidence, kinds$first)), `[`, kinds$numbers)
}

# The numbers of controls and cases for the score interval, which assumes independent subjects.
# Clusters carry between one subject's information and all their members'. Within that range, the
# sizes are those at which independent subjects would give about the observed variance.
informative_sizes <- function(evidence) {
  area <- evidence$estimate
  subjects <- evidence$subjects
  clustered <- which(colSums(evidence$independent) < colSums(subjects) & evidence$variance > 0)
  sizes <- evidence$effective
  shape <- (1 - area) / (2 - area) + area / (1 + area)
  variance_if_independent <- area * (1 - area) * shape * colMeans(1 / subjects)
  matched <- subjects * rep(pmin(variance_if_independent / evidence$variance, 1), each = 2L)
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
