# The rates at a threshold, with their intervals.

# The four rates, then their limits.
rates_with_limits <- function(study, thresholds, counts, odds, limits_of) {
  study <- at_horizon(study)
  hits <- with(counts, list(sensitivity = tp, specificity = tn, ppv = tp, npv = tn))
  totals <- with(
    counts,
    list(sensitivity = tp + fn, specificity = tn + fp, ppv = tp + fp, npv = tn + fn)
  )
  sizes <- if (is.null(study$design$weights %||% study$clusters)) {
    totals
  } else {
    core(rs_effective_sizes, study, orient(thresholds, study$reversed))
  }
  rates <- lapply(stats::setNames(nm = names(hits)), function(name) {
    share <- nan_to_na(hits[[name]] / totals[[name]])
    c(list(estimate = share), limits_of(share, sizes[[name]]))
  })
  if (!is.null(odds)) {
    complement <- function(rate) {
      list(estimate = 1 - rate$estimate, low = 1 - rate$high, high = 1 - rate$low)
    }
    rates$ppv <- predictive_value(rates$sensitivity, complement(rates$specificity), odds)
    rates$npv <- predictive_value(rates$specificity, complement(rates$sensitivity), 1 / odds)
  }
  c(lapply(rates, `[[`, "estimate"), do.call(c, lapply(rates, `[`, c("low", "high"))))
}

# Clopper and Pearson's interval, for the rates at a threshold that was chosen for them. The choice
# flatters the rates, so the lower limit shares its error among the thresholds. Close thresholds err
# together, and in simulations any number of them acted as five at most.
adjusted_limits <- function(share, size, conf.level, df, searched) {
  limits <- function(tail) beta_limits(share, cautious_size(size, df, tail), tail)
  tail <- (1 - conf.level) / 2
  list(low = limits(tail / min(max(searched, 1), 5))$low, high = limits(tail)$high)
}

# A predictive value, `right / (right + odds * wrong)`, with its limits.
predictive_value <- function(right, wrong, odds) {
  right <- lapply(right, log)
  wrong <- lapply(wrong, log)
  centre <- right$estimate - wrong$estimate
  down <- sqrt((right$low - right$estimate)^2 + (wrong$high - wrong$estimate)^2)
  up <- sqrt((right$high - right$estimate)^2 + (wrong$low - wrong$estimate)^2)
  # A rate of 0 has no logarithm, so there the two limits are combined directly.
  log_ratios <- list(
    estimate = centre,
    low = ifelse(is.finite(centre), centre - down, right$low - wrong$high),
    high = ifelse(is.finite(centre), centre + up, right$high - wrong$low)
  )
  lapply(log_ratios, function(log_ratio) nan_to_na(stats::plogis(log_ratio - log(odds))))
}

# How a rule's threshold does on the subjects that a replicate did not draw. Returns the mean
# `rates`, and the `limits` of the threshold.
out_of_bag <- function(study, rule, odds, boot.n, conf.level) {
  # These rules take each replicate's own prevalence, which must then vary.
  options <- list(
    boot.n = boot.n,
    boot.stratified = !is.nan(rule$ratio) && rule$criterion != "cost"
  )
  parts <- bootstrap(
    list(check_rows(study)),
    list(list(new_measure("out.of.bag", rule))),
    options
  )[[1L]]
  values <- do.call(rbind, lapply(parts, as.vector))
  values <- drop_failed(values, is.na(values["specificity", ] + values["sensitivity", ]))
  sp <- mean(values["specificity", ])
  se <- mean(values["sensitivity", ])
  rates <- c(
    sensitivity.oob = se,
    specificity.oob = sp,
    ppv.oob = se / (se + odds * (1 - sp)),
    npv.oob = odds * sp / (odds * sp + 1 - se)
  )
  limits <- percentiles(orient(values["threshold", , drop = FALSE], study$reversed), conf.level)
  list(
    rates = as.list(nan_to_na(rates)),
    limits = list(threshold.low = limits[1L], threshold.high = limits[3L])
  )
}
