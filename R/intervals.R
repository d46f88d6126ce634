# Intervals and p-values from estimates and their variances.

area_interval_methods <- c("hybrid", "delong", "logit", "score")

#' @param area,variance (numeric) Areas as proportions, and their variances.
#' @param estimates (list) From `estimate_rows()`, with a column for each area.
#' @param method (string) One of `area_interval_methods`.
#' @param conf.level (number) The confidence level.
#' @return A matrix of lower and upper limits, with a column for each area.
#' @noRd
area_limits <- function(area, variance, estimates, method, conf.level) {
  z <- stats::qnorm((1 + conf.level) / 2)
  reach <- z * sqrt(variance)
  logit <- function() {
    is_inner <- area > 0 & area < 1
    shift <- ifelse(is_inner, reach / (area * (1 - area)), reach)
    stats::plogis(rbind(stats::qlogis(area) - shift, stats::qlogis(area) + shift))
  }
  score <- function() {
    sizes <- matrix(informative_sizes(area, variance, estimates), 2L)
    unname(do.call(rbind, core(rs_score_limits, area, sizes[1L, ], sizes[2L, ], z)))
  }
  limits <- switch(
    method,
    delong = rbind(pmax(area - reach, 0), pmin(area + reach, 1)),
    logit = logit(),
    score = score(),
    hybrid = span(logit(), score())
  )
  nan_to_na(limits)
}

#' @param first,second (matrix) Lower and upper limits. Where the first are undefined, so is the
#'   span.
#' @noRd
span <- function(first, second) {
  rbind(pmin(first[1L, ], second[1L, ]), pmax(first[2L, ], second[2L, ]))
}

#' The numbers of controls and cases for the score interval, which assumes independent subjects
#'
#' Clusters carry between one subject's information and all their members'. Within that range, the
#' sizes are those at which independent subjects would give about the observed variance.
#' @inheritParams area_limits
#' @noRd
informative_sizes <- function(area, variance, estimates) {
  subjects <- estimates$subjects
  clustered <- which(colSums(estimates$units) < colSums(subjects) & variance > 0)
  sizes <- estimates$effective
  shape <- (1 - area) / (2 - area) + area / (1 + area)
  independent <- area * (1 - area) * shape * colMeans(1 / subjects)
  matched <- subjects * rep(pmin(independent / variance, 1), each = 2L)
  sizes[, clustered] <- pmax(sizes, matched)[, clustered]
  sizes
}

test_alternatives <- c("two.sided", "less", "greater")

#' The value of a difference under the null
#' @param margin (number) The non-inferiority margin.
#' @param alternative (string) The alternative.
#' @param unit (number) 1 or 100.
#' @noRd
null_difference <- function(margin, alternative, unit = 1) {
  margin <- check_number(margin, "margin", -unit, unit)
  if (margin != 0 && alternative == "two.sided") {
    abort(
      "argument",
      "A 'margin' needs a one-sided test: set alternative = \"greater\" or \"less\"."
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

#' @param estimates (list) From `estimate_rows()`.
#' @return For each column, the subjects, or with clusters the most that hold one class.
#' @noRd
independent_units <- function(estimates) {
  units <- estimates$units
  ifelse(
    colSums(units) < colSums(estimates$subjects),
    pmax(units[1L, ], units[2L, ]),
    colSums(units)
  )
}

#' Wilson's score interval for proportions
#' @param share,size (numeric) Proportions, and their effective numbers of subjects.
#' @param conf.level (number) The confidence level.
#' @noRd
wilson_limits <- function(share, size, conf.level) {
  pull <- stats::qnorm((1 + conf.level) / 2)^2 / size
  reach <- sqrt(pull * share * (1 - share) + pull^2 / 4)
  limit <- function(side) (share + pull / 2 + side * reach) / (1 + pull)
  # At a share of 0 or 1, rounding must not leave the estimate outside.
  nan_to_na(cbind(ifelse(share == 0, 0, limit(-1)), ifelse(share == 1, 1, limit(1))))
}
