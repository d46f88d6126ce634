# The interval objects.

interval_kinds <- c("auc", "thresholds", "sp", "se", "coords")

interval_kind <- function(x) {
  interval_kinds[inherits(x, paste0("ci.", interval_kinds), which = TRUE) > 0L]
}

new_interval <- function(limits, kind, options, details) {
  classes <- c(paste0(c("rustroc_ci.", "ci."), kind), "ci", class(limits))
  attributes(limits) <- c(attributes(limits), options, details, list(class = classes))
  limits
}

ci_options <- function(conf.level, boot.n, boot.stratified) {
  list(conf.level = check_level(conf.level), boot.n = boot.n, boot.stratified = boot.stratified)
}

# Where an interval was measured, and the matrices of limits by coordinate.
interval_parts <- function(x) {
  switch(
    interval_kind(x),
    auc = list(limits = list(auc = x)),
    se = list(at = list(specificity = attr(x, "specificities")), limits = list(sensitivity = x)),
    sp = list(at = list(sensitivity = attr(x, "sensitivities")), limits = list(specificity = x)),
    thresholds = list(at = list(threshold = attr(x, "thresholds")), limits = unclass(x)),
    coords = list(at = stats::setNames(list(attr(x, "x")), attr(x, "input")), limits = unclass(x))
  )
}

# Warn of bootstrap intervals that have no width because a rate is 0 or 1. A grid over the whole
# curve always meets such a rate at its ends, so a tenth of the points may.
warn_no_width <- function(curve, limits, is_end) {
  warn_few_resampled_clusters(study_of(curve))
  remedy <- "choose_threshold() gives intervals with width, as binom.test() does for counts."
  if (!is_smoothed(curve) && full_area(curve) %in% 0:1) {
    return(warn(
      "degenerate",
      "The score separates the classes completely, so every replicate does too, and the intervals
       have no width.",
      remedy
    ))
  }
  lacks_width <- function(rate) rate[, 1L] == rate[, 3L] & rate[, 1L] %in% c(0, scale_of(curve))
  count <- sum(Reduce(`|`, lapply(limits, lacks_width), FALSE) & !is_end, na.rm = TRUE)
  if (count > sum(!is_end) / 10) {
    warn(
      "no_width",
      "At {count} point{?s} a rate is 0% or 100% in nearly every replicate, so its interval has no
       width. Another sample would still differ.",
      remedy
    )
  }
}
