# Reading the points of a curve. `points` holds a `threshold`, `specificity` and `sensitivity` for
# each point, by rising specificity; the classes' `totals`; whether the rates are `counted`, that is
# ratios of whole numbers; and the `scale` on which the core must compare them with a target.

point_columns <- c("threshold", "specificity", "sensitivity")

other_axis <- function(axis) if (axis == "specificity") "sensitivity" else "specificity"

subset_points <- function(points, index) {
  points[point_columns] <- lapply(points[point_columns], `[`, index)
  points
}

measure_points <- function(points, measure = new_measure("auc")) core(rs_measure, points, measure)

# The points at given rates. Between two of the curve's own, the threshold is `NA`.
locate_rates <- function(points, axis, targets) {
  found <- core(rs_locate, points, axis, as.numeric(targets))
  points$threshold <- points$threshold[as.integer(found$point)]
  points[[axis]] <- as.numeric(targets)
  points[[other_axis(axis)]] <- found$other
  points
}

locate_thresholds <- function(points, study, thresholds) {
  check_thresholds(points, study)
  own <- orient(points$threshold, study$reversed)
  given <- orient(thresholds, study$reversed)
  # One distinct score lies between two of the curve's thresholds. The rows tell on which side of
  # it a given threshold falls.
  before <- findInterval(given, own)
  study <- at_horizon(study)
  study$rows$design <- NULL
  counts <- core(rs_counts, study, c(own[before], given))
  below <- matrix(counts$tn + counts$fn, ncol = 2L)
  points <- subset_points(points, before + (below[, 2L] > below[, 1L]))
  points$threshold <- thresholds
  points
}

# Refuse thresholds that were edited, where they must be compared with the scores.
check_thresholds <- function(points, study) {
  own <- orient(points$threshold, study$reversed)
  # If they are sorted, the lowest and highest finite thresholds speak for the rest.
  inner <- if (length(own) > 2L) own[c(2L, length(own) - 1L)]
  score <- study$rows$scores[[1L]]
  ends <- range(orient(c(min(score), max(score)), study$reversed))
  is_within <- all(inner >= ends[1L] & inner <= ends[2L])
  require_intact(!is.unsorted(own) && is_within, "'thresholds' or 'predictor'")
}

# The best points by a rule: its `criterion`, that criterion's `ratio`, and `floors` on the rates.
best_points <- function(points, rule) {
  points[point_columns] <- core(rs_best, points, rule)
  points
}

# The corners of a curve that no other point betters on both axes.
local_maxima <- function(points) {
  is_corner <- c(diff(points$sensitivity) < 0, TRUE) & c(TRUE, diff(points$specificity) > 0)
  subset_points(points, is_corner)
}

# The count behind a rate: a whole number, unless it is further from one than rounding explains.
rate_to_count <- function(rate, total) {
  count <- rate * total
  whole <- core(rs_whole_counts, as.numeric(count), as.numeric(total))
  attributes(whole) <- attributes(count)
  whole
}

rates_to_counts <- function(specificity, sensitivity, controls, cases) {
  rates <- list(tp = sensitivity, fp = 1 - specificity, tn = specificity, fn = 1 - sensitivity)
  Map(rate_to_count, rates, list(cases, controls, controls, cases))
}

point_counts <- function(points, study) {
  study <- at_horizon(study)
  totals <- points$totals
  counts <- rates_to_counts(points$specificity, points$sensitivity, totals[1L], totals[2L])
  if (is.null(study$rows$design$weights) || all(is.na(points$threshold))) {
    return(counts)
  }
  own <- which(!is.na(points$threshold))
  # A rate next to 1 has lost the digits of a few light rows, so the rows add them back.
  summed <- core(rs_counts, study, orient(points$threshold[own], study$reversed))
  for (name in names(counts)) {
    is_same <- abs(summed[[name]] - counts[[name]][own]) <= 1e-12 * sum(totals)
    counts[[name]][own[is_same]] <- summed[[name]][is_same]
  }
  counts
}
