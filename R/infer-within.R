# What a mean over levels adds to its row, from what layer-within.R keeps.

# `limits` are those of the mean, which the prediction interval always holds.
prediction_columns <- function(estimates, limits, conf.level) {
  counts <- estimates$counts
  tail <- (1 + conf.level) / 2
  # One fewer than the mean has (Higgins, Thompson and Spiegelhalter 2009), where it can spare one.
  df <- pmax(estimates$df - 1, pmin(estimates$df, 2))
  # A spread that is estimated as 0 says little. Without the second term, the interval covered as
  # few as 76% of new levels (the trial "within").
  reach <- pmax(
    t_quantile(tail, df) * sqrt(counts$between + estimates$variance),
    stats::qnorm(tail) * sqrt(counts$between + 1.5 * counts$between_error + estimates$variance)
  )
  own <- limits_within(estimates$shared$measure$range, estimates$estimate, reach)
  own <- allow_for_bias(own, estimates)
  list(
    pred.low = nan_to_na(pmin(own$low, limits$low)),
    pred.high = nan_to_na(pmax(own$high, limits$high)),
    tau = nan_to_na(sqrt(counts$between) + 0 * estimates$estimate)
  )
}

# The same for a measure of accuracy, whose `own` limits are known. Its shares are taken to go
# together in a new level as their means do.
accuracy_prediction <- function(measure, shares, limits, own, tail) {
  in_cells <- lapply(limits[c("low", "high")], `[`, order(shares$at))
  each <- lapply(prediction_columns(shares$estimates, in_cells, 1 - 2 * tail), \(x) x[shares$at])
  of_shares <- function(x, known) ifelse(shares$is_known, known, x)
  new <- list(
    low = of_shares(each$pred.low, shares$value),
    high = of_shares(each$pred.high, shares$value)
  )
  found <- accuracy_limits(measure, NULL, shares, new, tail, credit = 0)
  tau <- joint_effect(accuracy_slopes(measure, shares) * of_shares(each$tau, 0), measure, shares)
  levels <- shares$estimates$counts$levels
  counts <- lapply(used_shares(measure), function(share) levels[shares$at[, share]])
  list(
    pred.low = pmin(found$low, own$conf.low),
    pred.high = pmax(found$high, own$conf.high),
    tau = nan_to_na(tau),
    n.levels = do.call(pmin, counts)
  )
}

# For each mean, a table of its levels, or `NULL` if those were not kept. The levels of one
# imputation would mislead.
level_tables <- function(estimates, options) {
  kept <- estimates$shared$levels
  if (is.null(kept) || !is.null(estimates$imputed)) {
    return(NULL)
  }
  own <- kept$estimates
  limits <- estimate_limits(own, options$method, options$conf.level)
  columns <- list(estimate = own$estimate, conf.low = limits$low, conf.high = limits$high)
  columns <- on_own_scale(columns, own$shared$measure$line)
  rows <- list2DF(c(list(level = kept$labels), columns, size_columns(own)))
  unname(split(rows, kept$target)[estimates$target])
}
