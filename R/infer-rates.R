# The rates at a threshold, with their intervals.

# The four rates, then their limits. `sizes` has each rate's effective number of subjects, unless
# that is its count. `odds` is the number of controls for each case, if a prevalence was stated.
# `limits_of()` takes proportions and their sizes.
rates_with_limits <- function(counts, sizes, odds, limits_of) {
  names <- stats::setNames(nm = c("sensitivity", "specificity", "ppv", "npv"))
  rates <- lapply(names, function(name) {
    measure <- accuracy_measures[[name]]
    total <- counts[[measure$hits]] + counts[[measure$misses]]
    share <- nan_to_na(counts[[measure$hits]] / total)
    c(list(estimate = share), limits_of(share, sizes[[name]] %||% total))
  })
  if (!is.null(odds)) {
    at <- function(part) cbind(rates$specificity[[part]], rates$sensitivity[[part]], 1 / (1 + odds))
    shares <- list(value = at("estimate"), is_simple = TRUE, is_known = cbind(FALSE, FALSE, TRUE))
    shares$complement <- cbind(1 - shares$value[, 1:2, drop = FALSE], odds / (1 + odds))
    limits <- list(low = at("low"), high = at("high"))
    rates[c("ppv", "npv")] <- lapply(accuracy_measures[c("ppv", "npv")], function(measure) {
      c(
        list(estimate = accuracy_estimates(measure, shares)),
        accuracy_limits(measure, shares, limits)
      )
    })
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
