# The interval objects.

interval_kinds <- c("auc", "thresholds", "sp", "se", "coords")

#' @param x (ci) An interval.
#' @noRd
interval_kind <- function(x) {
  interval_kinds[inherits(x, paste0("ci.", interval_kinds), which = TRUE) > 0L]
}

#' @param limits (numeric, matrix or list) The limits.
#' @param kind (string) One of `interval_kinds`.
#' @param options (list) `conf.level`, `boot.n` and `boot.stratified`.
#' @param details (list) Further attributes.
#' @noRd
new_interval <- function(limits, kind, options, details) {
  classes <- c(paste0(c("rustroc_ci.", "ci."), kind), "ci", class(limits))
  attributes(limits) <- c(attributes(limits), options, details, list(class = classes))
  limits
}

#' @param conf.level,boot.n,boot.stratified (number, number, flag) As the user gave them.
#' @noRd
ci_options <- function(conf.level, boot.n, boot.stratified) {
  list(conf.level = check_level(conf.level), boot.n = boot.n, boot.stratified = boot.stratified)
}

#' Where an interval was measured, and the matrices of limits by coordinate
#' @param x (ci) An interval.
#' @noRd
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

#' @param curve (roc or smooth.roc) A curve.
#' @param caller (string) The function that the user called.
#' @noRd
warn_separated <- function(curve, caller) {
  if (!is_smoothed(curve) && full_area(curve) %in% 0:1) {
    warn(
      "degenerate",
      "The score separates the classes completely, so every replicate does too, and {caller} gives
       intervals of no width.",
      "choose_threshold() gives intervals with width."
    )
  }
}
