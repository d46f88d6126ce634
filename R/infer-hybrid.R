# The hybrid test of an estimate or a contrast, and the interval that inverts it.

#' Tests and intervals in small samples
#'
#' @description
#' DeLong's test and interval assume a large sample. With few cases, few clusters or a high area,
#' they err more often than their level says. rustroc's own functions therefore use what we call the
#' hybrid test, and the interval that goes with it.
#'
#' They are made to err in at most 7% of samples at the 5% level, and in at most 0.2% at the 0.1%
#' level, from 6 cases or 3 clusters upward. `vignette("validation")` shows the simulation.
#'
#' pROC's methods, and DeLong's paired tests, keep their published numbers. A warning of class
#' `rustroc_small_sample` says when the sample is too small for them.
#' The intervals in tables are always two-sided.
#'
#' @section The hybrid test:
#' A small sample often lacks the rare subjects whom a marker ranks wrongly. Its estimate is then
#' too high, and its estimated variance too low. So the hybrid test runs two tests, of which only
#' one relies on that variance, and reports the larger p-value.
#'
#' * **A t test with the observed variance.** The variance of an area depends on the area itself. It
#'   is therefore rescaled from the estimate `e` to the value `a` under the null hypothesis, by the
#'   factor `a (1 - a) / (e (1 - e))`, as in Wilson's interval for a proportion. The variance of a
#'   paired difference is used as it was observed.
#' * **A score test with the variance that a model predicts at `a`.** For an area, the model is
#'   Hanley and McNeil's, with the smaller class taken as the one that varies more. At an area of
#'   0.5, that gives the variance of Wilcoxon's test. Other measures use the variance of a
#'   proportion.
#'
#' The model's variance has an upper limit. Imagine that subjects with the most extreme scores were
#' added to the sample until its estimate reached `a`. The limit is the variance of that sample. In
#' a large sample few such subjects are needed, so the hybrid test comes close to DeLong's.
#'
#' To test a difference, the estimates are moved until they meet the null hypothesis. Each moves in
#' inverse proportion to the size of its sample, and paired estimates keep their correlation.
#'
#' The hybrid interval holds all the values that the test does not reject. The `statistic` of a
#' result is the value of t that gives the reported p-value on `df` degrees of freedom.
#'
#' @section Degrees of freedom:
#' `df` is one less than the number of subjects, or of clusters, in the smaller class. With uneven
#' weights or clusters of uneven size, it is at most Kish's effective number of them, less a half.
#' For a difference between independent samples, their degrees of freedom are combined by
#' Satterthwaite's formula.
#'
#' With clusters, the score test is run in two ways, and keeps a value only if neither rejects it.
#' In one, each cluster counts as one subject. In the other, which is a t test, the clusters count
#' for as many subjects as their observed variance suggests.
#'
#' @section Global tests:
#' A global test asks whether several areas are all equal. Paired markers get Hotelling's F test.
#' Independent groups get the F test of Brunner, Dette and Munk, which weights the groups by their
#' size and has Box's fractional degrees of freedom. Each test is computed both with the observed
#' variances and with the model's, and the larger p-value is reported.
#'
#' @section Where no method holds:
#' A weighted sample with fewer than 30 subjects in a class may hold none of the subjects who carry
#' the largest weights, and nothing in the data then shows it. A global test of paired markers needs
#' more clusters than it has contrasts, and is `NA` otherwise. In both cases you get a warning.
#' @references Hanley JA, McNeil BJ (1982). *Radiology* 143, 29-36.
#'
#'   Wilson EB (1927). *Journal of the American Statistical Association* 22, 209-212.
#'
#'   Brunner E, Dette H, Munk A (1997). Box-type approximations in nonparametric factorial designs.
#'   *Journal of the American Statistical Association*.
#' @name rustroc-inference
NULL

# Returns the `low` and `high` limit of each estimate.
hybrid_limits <- function(estimates, conf.level) {
  tail <- (1 - conf.level) / 2
  limits <- hybrid_core(estimates, NULL, estimates$df, tail, NULL)
  if (estimates$shared$measure$model == "distance") {
    # The widest of many gaps is biased upwards. Kolmogorov's quantile covers all gaps at once.
    tail <- stats::pnorm(-sqrt(-2 * log(tail)))
    limits$low <- hybrid_core(estimates, NULL, estimates$df, tail, NULL)$low
  }
  if (isTRUE(estimates$shared$measure$is_lifted)) {
    limits$low <- hybrid_core(without_lift(estimates), NULL, estimates$df, tail, NULL)$low
  }
  is_void <- is.na(estimates$variance + estimates$df)
  limits$low[is_void] <- limits$high[is_void] <- NA
  limits[c("low", "high")]
}

# Lower each estimate by half of one of the subjects that it rests on. A sample lacks the extremes
# of its population, which lifts the ends of its curve.
without_lift <- function(estimates, least = 0) {
  sizes <- estimates$effective * estimates$shared$measure$shares
  lowered <- pmax(estimates$estimate - 0.5 / pmin(sizes[1L, ], sizes[2L, ]), least)
  replace(estimates, "estimate", list(pmin(estimates$estimate, lowered)))
}

# Returns the columns of `wald_test()`. The statistic is the t that has the p-value. A `conf.level`
# of `NA` saves the search for the limits.
hybrid_test <- function(estimates, null, alternative, conf.level, contrasts = NULL) {
  estimate <- contrasts$estimate %||% estimates$estimate
  variance <- contrasts$variance %||% estimates$variance
  df <- contrasts$df %||% estimates$df
  tail <- (1 - conf.level) / if (alternative == "two.sided") 2 else 1
  found <- hybrid_core(estimates, contrasts, df, tail, null)
  if (isTRUE(tail > 0.5)) {
    found[c("low", "high")] <- found[c("high", "low")]
  }
  found$statistic[!is.finite(found$statistic)] <- NA
  test <- list(
    conf.low = if (alternative == "less") rep(-Inf, length(estimate)) else found$low,
    conf.high = if (alternative == "greater") rep(Inf, length(estimate)) else found$high,
    statistic = found$statistic,
    p.value = t_probability(found$statistic, df, alternative),
    df = df
  )
  if (anyNA(variance + df)) {
    test <- lapply(test, replace, is.na(variance + df), NA)
  }
  c(list(estimate = estimate, std.error = nan_to_na(sqrt(variance))), test)
}

hybrid_core <- function(estimates, contrasts, df, tail, null) {
  # Quantiles of t are slow, and many markers share their degrees of freedom.
  distinct <- unique.default(df)
  t <- stats::qt(tail, distinct)[match(df, distinct)]
  critical <- list(t = t, df = as.numeric(df), z = stats::qnorm(tail))
  core(rs_hybrid, estimates, contrasts, critical, null)
}

# Numbers in proportion to the variances, but free of the sample's luck.
inverse_sizes <- function(estimates) colSums(1 / estimates$effective)
