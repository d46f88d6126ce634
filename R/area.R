# Which area is meant (full or partial, corrected or not), and its value.

area_arguments <- c(
  "partial.auc",
  "partial.auc.focus",
  "partial.auc.correct",
  "allow.invalid.partial.auc.correct"
)

#' @param curve (roc or smooth.roc) The curve, for its unit.
#' @param ... (any) The user's dots.
#' @return `NULL` for the full area. Otherwise its `limits`, higher first, `axis` and correction.
#' @noRd
area_spec <- function(curve, ...) {
  if (...length() > 0L) {
    do.call(check_area, c(unit_of(curve), pick_dots(..., .wanted = area_arguments)))
  }
}

#' @param unit (number) 1 or 100.
#' @param partial.auc,partial.auc.focus,partial.auc.correct,allow.invalid.partial.auc.correct
#'   (any) As for `auc()`.
#' @noRd
check_area <- function(
  unit,
  partial.auc = FALSE,
  partial.auc.focus = NULL,
  partial.auc.correct = FALSE,
  allow.invalid.partial.auc.correct = FALSE
) {
  if (isFALSE(partial.auc)) {
    return(NULL)
  }
  if (!is.numeric(partial.auc) || length(partial.auc) != 2L || anyNA(partial.auc)) {
    abort("argument", "partial.auc must be either FALSE or a numeric vector of length 2.")
  }
  if (any(partial.auc < 0 | partial.auc > unit)) {
    abort(
      "argument",
      "'partial.auc' must lie between 0 and ",
      unit,
      ", because the curve has percent = ",
      unit == 100,
      "."
    )
  }
  warn_if_proportion(partial.auc, "partial.auc", unit)
  list(
    limits = c(max(partial.auc), min(partial.auc)),
    axis = choose_one(partial.auc.focus, c("specificity", "sensitivity"), "partial.auc.focus"),
    correct = check_flag(partial.auc.correct, "partial.auc.correct"),
    allow_invalid = check_flag(
      allow.invalid.partial.auc.correct,
      "allow.invalid.partial.auc.correct"
    )
  )
}

#' @param area (auc or NULL) An area.
#' @return Its specification, as from `area_spec()`.
#' @noRd
spec_of <- function(area) {
  limits <- attr(area, "partial.auc", exact = TRUE)
  if (is.numeric(limits)) {
    list(
      limits = limits,
      axis = attr(area, "partial.auc.focus"),
      correct = isTRUE(attr(area, "partial.auc.correct")),
      allow_invalid = FALSE
    )
  }
}

#' @param spec (list or NULL) From `area_spec()`.
#' @param unit (number) 1 or 100.
#' @return The band in proportions, for the core.
#' @noRd
band_of <- function(spec, unit) {
  if (!is.null(spec)) list(axis = spec$axis, limits = spec$limits / unit)
}

#' @param limits (two numbers) A band in proportions, the higher limit first.
#' @noRd
diagonal_area <- function(limits) (limits[1L] - limits[2L]) * (1 - mean(limits))

#' McClish's correction, if the specification asks for it
#' @param area (numeric) Partial areas, as proportions.
#' @inheritParams band_of
#' @param allow_invalid (flag) Whether to correct areas below the diagonal too.
#' @noRd
correct_area <- function(area, spec, unit, allow_invalid = spec$allow_invalid) {
  if (!isTRUE(spec$correct)) {
    return(area)
  }
  limits <- spec$limits / unit
  most <- limits[1L] - limits[2L]
  chance <- diagonal_area(limits)
  if (!allow_invalid && area < chance * (1 - 1e-12)) {
    warn("below_diagonal", "Partial AUC correction not defined for ROC curves below the diagonal.")
    return(NA_real_)
  }
  (1 + (area - chance) / (most - chance)) / 2
}

#' The area as a proportion, before any correction
#' @param curve (roc or smooth.roc) A curve.
#' @inheritParams band_of
#' @noRd
raw_area <- function(curve, spec) {
  if (!is.null(spec)) {
    require_all_points(curve)
    return(core(rs_measure, curve_points(curve), area_measure(band_of(spec, unit_of(curve)))))
  }
  if (!is_smoothed(curve)) {
    return(curve$collected$area %||% core(rs_values, curve_rows(curve), area_measure())$value)
  }
  if (is.null(curve$model)) {
    return(raw_area(curve, list(axis = "specificity", limits = c(unit_of(curve), 0))))
  }
  line <- unname(stats::coef(curve$model))
  stats::pnorm(line[1L] / sqrt(1 + line[2L]^2))
}

#' @inheritParams raw_area
#' @param full (number or NULL) The empirical curve's full area, if it is already known.
#' @noRd
new_auc <- function(curve, spec, full = NULL) {
  unit <- unit_of(curve)
  if (is.null(full) || !is.null(spec) || is_smoothed(curve)) {
    full <- raw_area(curve, spec)
  }
  area <- unit * if (is.null(spec)) full else correct_area(full, spec, unit)
  attributes(area) <- area_attributes(spec, unit, "auc")
  # The copy of the curve holds an area without a further copy, which keeps saved files small.
  curve$auc <- area
  attr(area, "roc") <- curve
  area
}

#' @inheritParams band_of
#' @param kind (string) pROC's class for the area.
#' @noRd
area_attributes <- function(spec, unit, kind) {
  list(
    class = c("rustroc_auc", kind, "numeric"),
    partial.auc = if (is.null(spec)) FALSE else spec$limits,
    percent = unit == 100,
    partial.auc.focus = spec$axis,
    partial.auc.correct = spec$correct
  )
}

#' The curve with the area that a method should use
#'
#' An argument such as `partial.auc` overrides the curve's own specification, which supplies the
#' rest.
#' @param curve (roc, smooth.roc or auc) A curve.
#' @param reuse.auc (flag) Whether to start from the curve's own specification.
#' @param ... (any) The user's dots.
#' @noRd
with_area <- function(curve, reuse.auc, ...) {
  curve <- as_curve(curve)
  given <- pick_dots(..., .wanted = area_arguments)
  if (check_flag(reuse.auc, "reuse.auc") && !is.null(curve$auc)) {
    if (length(given) == 0L) {
      return(curve)
    }
    own <- attributes(curve$auc)
    given <- utils::modifyList(own[intersect(area_arguments, names(own))], given)
  }
  curve$auc <- new_auc(curve, do.call(check_area, c(unit_of(curve), given)))
  curve
}

#' The points of a curve within a band, with its two ends interpolated where they are no points
#' @inheritParams raw_area
#' @return Thresholds, specificities and sensitivities, by rising specificity.
#' @noRd
points_in_band <- function(curve, spec) {
  points <- all_points(curve)
  if (is.null(spec)) {
    return(points)
  }
  rate <- points[[spec$axis]]
  inside <- lapply(points, `[`, rate <= spec$limits[1L] & rate >= spec$limits[2L])
  limits <- if (spec$axis == "specificity") rev(spec$limits) else spec$limits
  ends <- lapply(limits, function(limit) locate_rates(curve, spec$axis, setdiff(limit, rate)))
  Map(c, ends[[1L]], inside, ends[[2L]])
}
