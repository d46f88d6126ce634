# The rates at a threshold, with their intervals.

#' The four rates as proportions, then their limits
#' @param curve (roc) A curve.
#' @param thresholds (numeric) Some of its thresholds.
#' @param counts (list) `tp`, `fp`, `tn` and `fn` at them.
#' @param odds (number or NULL) Controls for each case, if a prevalence was stated.
#' @param conf.level (number) The confidence level.
#' @noRd
rates_with_limits <- function(curve, thresholds, counts, odds, conf.level) {
  cells <- list(
    sensitivity = c("tp", "fn"),
    specificity = c("tn", "fp"),
    ppv = c("tp", "fp"),
    npv = c("tn", "fn")
  )
  is_simple <- is.null(curve$design$weights %||% curve$design$cluster)
  sizes <- if (!is_simple) core(rs_effective_sizes, curve_rows(curve), orient(thresholds, curve))
  rates <- sapply(names(cells), simplify = FALSE, function(rate) {
    cell <- cells[[rate]]
    total <- counts[[cell[1L]]] + counts[[cell[2L]]]
    share <- nan_to_na(counts[[cell[1L]]] / total)
    size <- if (is_simple) total else sizes[[rate]]
    cbind(share, wilson_limits(share, size, conf.level), deparse.level = 0L)
  })
  if (!is.null(odds)) {
    complement <- function(rate) 1 - rate[, c(1L, 3L, 2L), drop = FALSE]
    rates$ppv <- predictive_value(rates$sensitivity, complement(rates$specificity), odds)
    rates$npv <- predictive_value(rates$specificity, complement(rates$sensitivity), 1 / odds)
  }
  limits <- lapply(rates, function(rate) list(low = rate[, 2L], high = rate[, 3L]))
  c(lapply(rates, function(rate) rate[, 1L]), do.call(c, limits))
}

#' A predictive value, `right / (right + odds * wrong)`, with its limits
#' @param right,wrong (matrix) Estimate, lower and upper limit of the rate of such calls in the
#'   class that is predicted, and in the other.
#' @param odds (number) The size of the other class over that of the predicted one.
#' @noRd
predictive_value <- function(right, wrong, odds) {
  log_ratio <- function(i, j) log(right[, i]) - log(wrong[, j])
  reach <- function(i, j) sqrt(log(right[, i] / right[, 1L])^2 + log(wrong[, j] / wrong[, 1L])^2)
  # A rate of 0 has no logarithm, so there the two limits are combined directly.
  is_inner <- right[, 1L] > 0 & wrong[, 1L] > 0
  low <- ifelse(is_inner, log_ratio(1L, 1L) - reach(2L, 3L), log_ratio(2L, 3L))
  high <- ifelse(is_inner, log_ratio(1L, 1L) + reach(3L, 2L), log_ratio(3L, 2L))
  nan_to_na(stats::plogis(cbind(log_ratio(1L, 1L), low, high, deparse.level = 0L) - log(odds)))
}
