# Tests from estimates and their variances.

test_alternatives <- c("two.sided", "less", "greater")

# The value of a difference under the null.
null_difference <- function(margin, alternative) {
  if (margin != 0 && alternative == "two.sided") {
    abort(
      "argument",
      "A 'margin' needs a one-sided test.",
      "Set alternative = \"greater\" or \"less\"."
    )
  }
  if (alternative == "greater") 0 - margin else margin
}

# Wald tests and their intervals. With no variance, a difference of nothing gives p = 1 (0.5 on one
# side) and any other gives `NA`.
wald_test <- function(estimate, variance, null, alternative, conf.level, df = Inf) {
  std_error <- nan_to_na(sqrt(variance))
  statistic <- (estimate - null) / std_error
  is_exact <- which(std_error == 0)
  statistic[is_exact] <- c(NA, 0)[1L + (estimate == null)[is_exact]]
  df[is.na(df)] <- Inf
  level <- if (alternative == "two.sided") (1 + conf.level) / 2 else conf.level
  reach <- std_error * stats::qt(level, df)
  list(
    estimate = estimate,
    std.error = std_error,
    conf.low = estimate - if (alternative == "less") Inf else reach,
    conf.high = estimate + if (alternative == "greater") Inf else reach,
    statistic = statistic,
    p.value = t_probability(statistic, df, alternative),
    df = rep_len(df, length(estimate))
  )
}

t_probability <- function(statistic, df, alternative) {
  switch(
    alternative,
    two.sided = 2 * stats::pt(-abs(statistic), df),
    less = stats::pt(statistic, df),
    greater = stats::pt(statistic, df, lower.tail = FALSE)
  )
}
