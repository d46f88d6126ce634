# Intervals of one estimate.

area_interval_methods <- c("hybrid", "delong", "logit", "score")

#' Estimates one by one: a value in each vector, or a column in each matrix, for every estimate
#' @param estimates (list) From `estimate_study()`.
#' @noRd
each_estimate <- function(estimates) {
  size <- nrow(estimates$estimate)
  sets <- rep(seq_len(ncol(estimates$estimate)), each = size)
  on_diagonal <- as.vector(diag(size) == 1)
  sizes <- estimates[c("subjects", "independent", "effective", "clusters")]
  c(
    list(
      estimate = nan_to_na(as.vector(estimates$estimate)),
      variance = nan_to_na(as.vector(estimates$covariance[on_diagonal, ]))
    ),
    lapply(sizes, function(part) part[, sets, drop = FALSE])
  )
}

#' @param each (list) Areas, from `each_estimate()`.
#' @param method (string) One of `area_interval_methods`.
#' @param conf.level (number) The confidence level.
#' @return The `low` and the `high` limits.
#' @noRd
area_limits <- function(each, method, conf.level) {
  area <- each$estimate
  z <- stats::qnorm((1 + conf.level) / 2)
  reach <- z * sqrt(each$variance)
  logit <- function() {
    shift <- ifelse(area > 0 & area < 1, reach / (area * (1 - area)), reach)
    centre <- stats::qlogis(area)
    list(low = stats::plogis(centre - shift), high = stats::plogis(centre + shift))
  }
  score <- function() {
    sizes <- informative_sizes(each)
    core(rs_score_limits, area, sizes[1L, ], sizes[2L, ], z)
  }
  limits <- switch(
    method,
    delong = list(low = pmax(area - reach, 0), high = pmin(area + reach, 1)),
    logit = logit(),
    score = score(),
    hybrid = span(logit(), score())
  )
  lapply(limits, nan_to_na)
}

#' @param first,second (list) Limits. Where either are undefined, so is the span.
#' @noRd
span <- function(first, second) {
  list(low = pmin(first$low, second$low), high = pmax(first$high, second$high))
}

#' The numbers of controls and cases for the score interval, which assumes independent subjects
#'
#' Clusters carry between one subject's information and all their members'. Within that range, the
#' sizes are those at which independent subjects would give about the observed variance.
#' @inheritParams area_limits
#' @noRd
informative_sizes <- function(each) {
  area <- each$estimate
  subjects <- each$subjects
  clustered <- which(colSums(each$independent) < colSums(subjects) & each$variance > 0)
  sizes <- each$effective
  shape <- (1 - area) / (2 - area) + area / (1 + area)
  variance_if_independent <- area * (1 - area) * shape * colMeans(1 / subjects)
  matched <- subjects * rep(pmin(variance_if_independent / each$variance, 1), each = 2L)
  sizes[, clustered] <- pmax(sizes, matched)[, clustered]
  sizes
}

#' Wilson's score interval for proportions
#' @param share,size (numeric) Proportions, and their effective numbers of subjects.
#' @param conf.level (number) The confidence level.
#' @noRd
wilson_limits <- function(share, size, conf.level) {
  pull <- stats::qnorm((1 + conf.level) / 2)^2 / size
  reach <- sqrt(pull * share * (1 - share) + pull^2 / 4)
  limit <- function(side) nan_to_na((share + pull / 2 + side * reach) / (1 + pull))
  # At a share of 0 or 1, rounding must not leave the estimate outside.
  list(low = replace(limit(-1), share == 0, 0), high = replace(limit(1), share == 1, 1))
}

#' The limits and the median of each row's replicates
#' @param values (matrix) Replicates, as columns.
#' @param conf.level (number) The confidence level.
#' @param row_names (character or NULL) Names for the result's rows.
#' @noRd
percentiles <- function(values, conf.level, row_names = NULL) {
  probabilities <- c((1 - conf.level) / 2, 0.5, 1 - (1 - conf.level) / 2)
  limits <- core(rs_quantiles, values, nrow(values), probabilities)
  labels <- paste0(formatC(100 * probabilities, digits = 7L, width = 1L, format = "fg"), "%")
  matrix(nan_to_na(limits), ncol = 3L, byrow = TRUE, dimnames = list(row_names, labels))
}

#' Say why a variance of zero, or none, would mislead
#' @param variance (number) The variance.
#' @param areas (numeric) The full areas behind it. They are evaluated only if needed.
#' @param caller (string) The function that the user called.
#' @noRd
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
      "ci.auc(method = \"score\") gives an interval with width."
    )
  }
}
