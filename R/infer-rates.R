# The rates at a threshold that was chosen for them, with their intervals.

# The four `rates` and their `limits`, as columns. `sizes` has each rate's effective number of
# subjects, unless that is its count. `odds` is the number of controls for each case, if a
# prevalence was stated. The limits are Clopper and Pearson's, but the choice flatters the rates, so
# the lower one shares its error among the thresholds that were `searched`. Close thresholds err
# together, and in simulations any number of them acted as five at most.
chosen_rates <- function(counts, sizes, df, odds, conf.level, searched) {
  tail <- (1 - conf.level) / 2
  rate_of <- function(name) {
    hits <- counts[[accuracy_measures[[name]]$hits]]
    total <- hits + counts[[accuracy_measures[[name]]$misses]]
    share <- nan_to_na(hits / total)
    limits <- \(tail) beta_limits(share, cautious_size(sizes[[name]] %||% total, df, tail), tail)
    list(
      estimate = share,
      low = limits(tail / min(max(searched, 1), 5))$low,
      high = limits(tail)$high
    )
  }
  rates <- sapply(c("sensitivity", "specificity", "ppv", "npv"), rate_of, simplify = FALSE)
  if (!is.null(odds)) {
    at <- function(part) cbind(rates$specificity[[part]], rates$sensitivity[[part]], 1 / (1 + odds))
    shares <- list(value = at("estimate"), is_simple = TRUE, is_known = cbind(FALSE, FALSE, TRUE))
    shares$complement <- cbind(1 - shares$value[, 1:2, drop = FALSE], odds / (1 + odds))
    rates[c("ppv", "npv")] <- lapply(accuracy_measures[c("ppv", "npv")], function(measure) {
      limits <- accuracy_limits(measure, shares, list(low = at("low"), high = at("high")))
      c(list(estimate = accuracy_estimates(measure, shares)), limits)
    })
  }
  list(
    rates = lapply(rates, `[[`, "estimate"),
    limits = do.call(c, lapply(rates, `[`, c("low", "high")))
  )
}
