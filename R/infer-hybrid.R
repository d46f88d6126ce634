# The hybrid test of an estimate or a contrast, and the interval that inverts it.

#' Tests and intervals in small samples
#'
#' @description
#' rustroc's own tests and intervals are made to err at most 7% of the time at the 5% level, and
#' 0.2% at the 0.1% level, from 6 cases or 3 clusters upward. `vignette("validation")` shows the
#' simulation. pROC's methods, and DeLong's paired tests, keep their published numbers, and a
#' warning of class `rustroc_small_sample` says when the sample is too small for them. A table
#' gives the interval that its `method` names without that warning, and intervals in tables are
#' always two-sided.
#'
#' @section The hybrid test:
#' A small sample often lacks the rare subjects that a marker gets wrong. Its estimate is then too
#' high and its variance too low. So the p-value is the larger of two:
#'
#' * **A t test on the observed variance.** That is scaled from the estimate `e` to the value `a`
#'   under the null by `a (1 - a) / (e (1 - e))`, as in Wilson's interval. A paired difference keeps
#'   its variance as observed.
#' * **A score test on a model's variance** at `a`. For an area this is Hanley and McNeil's, with
#'   the smaller class as the one that varies more; at 0.5 it is that of Wilcoxon's test. Other
#'   measures take that of a proportion. It is capped at the variance of the sample if it
#'   reached `a` by gaining subjects with the most extreme scores, so in large samples the test
#'   nears DeLong's.
#'
#' For a contrast, the null moves each estimate in inverse proportion to its sample's size, and
#' paired estimates keep their correlation. The interval holds the values that the test accepts. The
#' `statistic` is the t that has the reported p-value on `df` degrees of freedom.
#'
#' @section Degrees of freedom:
#' `df` is one less than the subjects or clusters of the smaller class. With uneven weights or
#' clusters it is at most Kish's effective number less a half. An unpaired contrast combines those
#' of its samples by Satterthwaite's formula. With clusters, the score test accepts a value only if
#' it does so both when each cluster counts as one subject, and by t when the clusters count for as
#' many subjects as their observed variance suggests.
#'
#' @section Global tests:
#' Paired markers get Hotelling's F, and independent groups the F of Brunner, Dette and Munk, which
#' weights them by size and has Box's fractional degrees of freedom. Each is also computed on the
#' model's variances, and the larger p-value is reported.
#'
#' @section Where no method holds:
#' A weighted sample with under 30 subjects in a class can lack its heavy rows altogether. A paired
#' global test needs more clusters than it has contrasts, and is `NA` otherwise. Both warn.
#'
#' @references Hanley JA, McNeil BJ (1982). *Radiology* 143, 29-36.
#'
#'   Wilson EB (1927). *Journal of the American Statistical Association* 22, 209-212.
#'
#'   Brunner E, Dette H, Munk A (1997). Box-type approximations in nonparametric factorial designs.
#'   *Journal of the American Statistical Association*.
#' @name rustroc-inference
NULL

#' @param evidence (list) From `new_evidence()`.
#' @param conf.level (number) The confidence level.
#' @return The `low` and `high` limit of each estimate.
#' @noRd
hybrid_limits <- function(evidence, conf.level) {
  tail <- (1 - conf.level) / 2
  limits <- hybrid_core(evidence, NULL, evidence$df, tail, NULL)
  if (evidence$model == "distance") {
    # The widest of many gaps is biased upwards. Kolmogorov's quantile covers all gaps at once.
    tail <- stats::pnorm(-sqrt(-2 * log(tail)))
    limits$low <- hybrid_core(evidence, NULL, evidence$df, tail, NULL)$low
  }
  if (isTRUE(evidence$is_lifted)) {
    limits$low <- hybrid_core(without_lift(evidence), NULL, evidence$df, tail, NULL)$low
  }
  lapply(limits[c("low", "high")], replace, is.na(evidence$variance + evidence$df), NA)
}

#' Lower each estimate by half of one of the subjects that it rests on
#'
#' A sample lacks the extremes of its population, which lifts the ends of its curve.
#' @inheritParams hybrid_limits
#' @param least (number) No estimate is taken past this.
#' @noRd
without_lift <- function(evidence, least = 0) {
  sizes <- evidence$effective * evidence$shares
  lowered <- pmax(evidence$estimate - 0.5 / pmin(sizes[1L, ], sizes[2L, ]), least)
  replace(evidence, "estimate", list(pmin(evidence$estimate, lowered)))
}

#' @inheritParams hybrid_limits
#' @param null (number) The value under the null.
#' @param alternative (string) The alternative.
#' @param contrasts (list or NULL) The `estimate`, `variance` and `df` of contrasts, their
#'   `weights` as rows, and if paired the `correlations`. `NULL` tests each estimate.
#' @return The columns of `wald_test()`. The statistic is the t that has the p-value.
#' @noRd
hybrid_test <- function(evidence, null, alternative, conf.level, contrasts = NULL) {
  estimate <- contrasts$estimate %||% evidence$estimate
  variance <- contrasts$variance %||% evidence$variance
  df <- contrasts$df %||% evidence$df
  tail <- (1 - conf.level) / if (alternative == "two.sided") 2 else 1
  found <- hybrid_core(evidence, contrasts, df, tail, null)
  if (tail > 0.5) {
    found[c("low", "high")] <- found[c("high", "low")]
  }
  gap <- estimate - null
  z <- lapply(found$variances, function(variance) ifelse(gap == 0, 0, abs(gap) / sqrt(variance)))
  cautious <- -stats::qt(stats::pnorm(-z$cautious, log.p = TRUE), df, log.p = TRUE)
  statistic <- sign(gap) * pmin(z$observed, pmax(cautious, z$matched))
  statistic[is.infinite(statistic)] <- NA
  test <- list(
    conf.low = if (alternative == "less") rep(-Inf, length(gap)) else found$low,
    conf.high = if (alternative == "greater") rep(Inf, length(gap)) else found$high,
    statistic = statistic,
    p.value = t_probability(statistic, df, alternative),
    df = df
  )
  c(
    list(estimate = estimate, std.error = nan_to_na(sqrt(variance))),
    lapply(test, replace, is.na(variance + df), NA)
  )
}

#' @inheritParams hybrid_test
#' @param df (numeric) The degrees of freedom of each result.
#' @param tail (number) The chance of missing the truth on one side.
#' @noRd
hybrid_core <- function(evidence, contrasts, df, tail, null) {
  # Quantiles of t are slow, and many markers share their degrees of freedom.
  distinct <- unique(df)
  critical <- list(t = stats::qt(tail, distinct)[match(df, distinct)], z = stats::qnorm(tail))
  core(rs_hybrid, evidence, contrasts, critical, null)
}
