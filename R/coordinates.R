# The coordinates that describe a point of a curve, and how points are found.

coordinate_names <- c(
  "threshold",
  "specificity",
  "sensitivity",
  "accuracy",
  "tn",
  "tp",
  "fn",
  "fp",
  "npv",
  "ppv",
  "fdr",
  "fpr",
  "tpr",
  "tnr",
  "fnr",
  "1-specificity",
  "1-sensitivity",
  "1-accuracy",
  "1-npv",
  "1-ppv",
  "precision",
  "recall",
  "lr_pos",
  "lr_neg",
  "youden",
  "closest.topleft"
)

#' @param given (character) Names of coordinates, perhaps abbreviated.
#' @param curve (roc or smooth.roc) A smoothed curve has no thresholds.
#' @param name (string) The argument's name.
#' @noRd
match_coordinates <- function(given, curve, name = "ret") {
  valid <- if (is_smoothed(curve)) coordinate_names[-1L] else coordinate_names
  if ("all" %in% given) {
    if (length(given) > 1L) {
      abort("argument", "ret='all' can't be used with other 'ret' options.")
    }
    return(valid)
  }
  if (length(given) == 0L) {
    abort("argument", "'", name, "' names no coordinate.")
  }
  synonyms <- c(t = "threshold", npe = "1-npv", ppe = "1-ppv")
  given <- ifelse(given %in% names(synonyms), synonyms[given], given)
  vapply(given, choose_one, "", valid, name, USE.NAMES = FALSE)
}

#' @param points (list) Thresholds, specificities and sensitivities, as vectors or matrices.
#' @param ret (character) The coordinates wanted.
#' @param controls,cases (numeric) The masses of the classes, for each point or for all.
#' @param unit (number) 1 or 100.
#' @param ratio (number) The weight of specificity in `youden` and `closest.topleft`.
#' @noRd
coordinate_values <- function(points, ret, controls, cases, unit, ratio) {
  sp <- points$specificity
  se <- points$sensitivity
  if (!all(ret %in% coordinate_names[1:3])) {
    tn <- rate_to_count(sp, controls, unit)
    tp <- rate_to_count(se, cases, unit)
    fp <- rate_to_count(unit - sp, controls, unit)
    fn <- rate_to_count(unit - se, cases, unit)
  }
  value <- function(name) {
    switch(
      name,
      threshold = points$threshold,
      specificity = ,
      tnr = sp,
      sensitivity = ,
      tpr = ,
      recall = se,
      `1-specificity` = ,
      fpr = unit - sp,
      `1-sensitivity` = ,
      fnr = unit - se,
      tn = tn,
      tp = tp,
      fn = fn,
      fp = fp,
      accuracy = (tp + tn) / (controls + cases) * unit,
      `1-accuracy` = (fp + fn) / (controls + cases) * unit,
      npv = tn / (tn + fn) * unit,
      `1-npv` = fn / (tn + fn) * unit,
      ppv = ,
      precision = tp / (tp + fp) * unit,
      `1-ppv` = ,
      fdr = fp / (tp + fp) * unit,
      lr_pos = se / (unit - sp),
      lr_neg = (unit - se) / sp,
      youden = se + ratio * sp,
      closest.topleft = ((unit - se)^2 + ratio * (unit - sp)^2) / unit
    )
  }
  stats::setNames(lapply(ret, value), ret)
}

#' The count behind a rate: a whole number, unless it is further from one than rounding explains
#' @param rate,total (numeric) Rates, and the mass of their class.
#' @param unit (number) 1 or 100.
#' @noRd
rate_to_count <- function(rate, total, unit) {
  count <- rate / unit * total
  whole <- round(count)
  near <- which(abs(count - whole) <= 4 * .Machine$double.eps * total)
  count[near] <- whole[near]
  count
}

#' @param curve (roc or smooth.roc) A curve.
#' @noRd
all_points <- function(curve) {
  list(
    threshold = curve$thresholds %||% rep(NA_real_, length(curve$specificities)),
    specificity = curve$specificities,
    sensitivity = curve$sensitivities
  )
}

#' @param curve (roc or smooth.roc) A curve.
#' @param axis (string) "specificity" or "sensitivity".
#' @param targets (numeric) Rates on that axis, in the curve's unit.
#' @noRd
locate_rates <- function(curve, axis, targets) {
  require_all_points(curve)
  targets <- as.numeric(targets)
  found <- core(rs_locate, curve_points(curve), axis, targets)
  list(
    threshold = (curve$thresholds %||% numeric())[as.integer(found$point)],
    specificity = if (axis == "specificity") targets else found$other,
    sensitivity = if (axis == "specificity") found$other else targets
  )
}

#' @param curve (roc) A curve.
#' @param thresholds (numeric) Thresholds on the scale of its scores.
#' @noRd
locate_thresholds <- function(curve, thresholds) {
  require_all_points(curve)
  n <- core(rs_counts, curve_rows(curve), orient(thresholds, curve))
  rates <- list(specificity = n$tn / (n$tn + n$fp), sensitivity = n$tp / (n$tp + n$fn))
  c(list(threshold = thresholds), lapply(rates, `*`, unit_of(curve)))
}

#' Thresholds to or from the core's scale, on which higher means case
#' @inheritParams locate_thresholds
#' @noRd
orient <- function(thresholds, curve) if (curve$direction == ">") 0 - thresholds else 0 + thresholds

#' Values of a monotone coordinate as rates on one axis
#' @param x (numeric) The values.
#' @param input (string) The coordinate.
#' @param curve (roc or smooth.roc) A curve.
#' @noRd
as_rates <- function(x, input, curve) {
  on_controls <- input %in% c("specificity", "tnr", "tn", "1-specificity", "fpr", "fp")
  if (
    !on_controls &&
      !input %in% c("sensitivity", "tpr", "recall", "tp", "1-sensitivity", "fnr", "fn")
  ) {
    abort("argument", "Coordinate '", input, "' is not monotone and cannot be used as input.")
  }
  unit <- unit_of(curve)
  total <- curve_points(curve)$totals[2L - on_controls]
  is_count <- input %in% c("tn", "tp", "fn", "fp")
  most <- if (is_count) total else unit
  outside <- is.na(x) | x < 0 | x > most
  if (any(outside)) {
    abort("argument", "Input ", input, " (", x[outside][1L], ") not in range (0-", most, ")")
  }
  if (!is_count) {
    warn_if_proportion(x, input, unit)
  }
  axis <- if (on_controls) "specificity" else "sensitivity"
  if (input != axis) {
    # Going through the count lands exactly on a point of the curve where 1 - x would miss it.
    count <- rate_to_count(x, total, most)
    if (input %in% c("1-specificity", "fpr", "fp", "1-sensitivity", "fnr", "fn")) {
      count <- total - count
    }
    x <- count / total * unit
  }
  list(axis = axis, targets = as.numeric(x))
}

#' The corners of a curve that no other point betters on both axes
#' @param points (list) Points by rising specificity.
#' @noRd
local_maxima <- function(points) {
  is_corner <- c(diff(points$sensitivity) < 0, TRUE) & c(TRUE, diff(points$specificity) > 0)
  lapply(points, `[`, is_corner)
}

#' @param best.method,best.weights (string, two numbers) As for `coords()`.
#' @return The rule for the core.
#' @noRd
best_rule <- function(best.method, best.weights) {
  method <- choose_one(best.method, c("youden", "closest.topleft", "topleft"), "best.method")
  if (!is.numeric(best.weights) || length(best.weights) != 2L) {
    abort("argument", "'best.weights' must be a numeric vector of length 2.")
  }
  cost <- check_number(best.weights[1L], "best.weights[1]", 0, Inf, open = TRUE)
  prevalence <- check_number(best.weights[2L], "best.weights[2]", 0, 1, open = TRUE)
  list(
    criterion = if (method == "youden") "youden" else "closest.topleft",
    ratio = (1 - prevalence) / (cost * prevalence),
    floors = c(0, 0)
  )
}

#' @param curve (roc or smooth.roc) A curve.
#' @param points (list) Some of its points, by rising specificity.
#' @param rule (list) From `best_rule()`.
#' @noRd
best_points <- function(curve, points, rule) {
  require_all_points(curve)
  candidates <- curve_points(curve)
  candidates[c("specificity", "sensitivity")] <- points[c("specificity", "sensitivity")]
  lapply(points, `[`, core(rs_best, candidates, rule, Inf))
}
