# Which area is meant (full or partial, corrected or not), and its value.

area_arguments <- c(
  "partial.auc",
  "partial.auc.focus",
  "partial.auc.correct",
  "allow.invalid.partial.auc.correct"
)

# Returns `NULL` for the full area. Otherwise its `limits`, higher first, `axis` and correction.
area_spec <- function(given, scale) {
  limits <- given[["partial.auc"]] %||% FALSE
  axis <- choose_one(given$partial.auc.focus, c("specificity", "sensitivity"), "partial.auc.focus")
  flag <- function(name) check_flag(given[[name]] %||% FALSE, name)
  if (isFALSE(limits)) {
    is_idle <- c(
      partial.auc.focus = axis != "specificity",
      partial.auc.correct = flag("partial.auc.correct")
    )
    for (name in names(which(is_idle))) {
      report_unused(name, character(), list(`a range in 'partial.auc'` = name), warn)
    }
    return(NULL)
  }
  if (!is.numeric(limits) || length(limits) != 2L || anyNA(limits)) {
    abort("argument", "'partial.auc' must be the two ends of a range, or FALSE for the full area.")
  }
  if (any(limits < 0 | limits > scale)) {
    abort(
      "argument",
      "'partial.auc' must lie between 0 and {scale}, because the curve has percent =
       {scale == 100}."
    )
  }
  warn_if_proportion(limits, "partial.auc", scale)
  list(
    limits = c(max(limits), min(limits)),
    axis = axis,
    correct = flag("partial.auc.correct"),
    allow_invalid = flag("allow.invalid.partial.auc.correct")
  )
}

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

area_measure <- function(spec, scale) {
  if (is.null(spec)) {
    return(new_measure("auc"))
  }
  new_measure("partial.auc", list(axis = spec$axis, limits = spec$limits / scale))
}

diagonal_area <- function(limits) (limits[1L] - limits[2L]) * (1 - mean(limits))

# McClish's correction, if the specification asks for it.
correct_area <- function(area, spec, scale, allow_invalid = spec$allow_invalid) {
  if (!isTRUE(spec$correct)) {
    return(area)
  }
  limits <- spec$limits / scale
  most <- limits[1L] - limits[2L]
  chance <- diagonal_area(limits)
  if (!allow_invalid && area < chance * (1 - 1e-12)) {
    warn(
      "below_diagonal",
      "The partial area is smaller than chance would give, where McClish's correction has no
       meaning, so the result is NA.",
      "Check 'direction', or set allow.invalid.partial.auc.correct = TRUE to apply it anyway."
    )
    return(NA_real_)
  }
  (1 + (area - chance) / (most - chance)) / 2
}

# A curve's points, for a search along one axis that needs all of them.
searchable_points <- function(curve, label, axis = "specificity") {
  study <- study_of(curve)
  require_all_points(study, label)
  points <- curve_points(curve, study)
  if (axis == "sensitivity" && is.unsorted(rev(points$sensitivity))) {
    abort_damaged("'sensitivities'")
  }
  points
}

# The area as a proportion.
area_under <- function(curve, spec) {
  if (is.null(spec)) {
    return(full_area(curve))
  }
  scale <- scale_of(curve)
  points <- searchable_points(curve, "A partial area", spec$axis)
  correct_area(measure_points(points, area_measure(spec, scale)), spec, scale)
}

new_auc <- function(curve, spec, full = NULL) {
  proportion <- if (is.null(spec) && !is.null(full)) full else area_under(curve, spec)
  area <- as_area(proportion, spec, scale_of(curve))
  # The copy of the curve holds an area without a further copy, which keeps saved files small.
  curve$auc <- area
  attr(area, "roc") <- curve
  area
}

as_area <- function(proportion, spec, scale, kind = "auc") {
  area <- proportion * scale
  attributes(area) <- list(
    class = c("rustroc_auc", kind, "numeric"),
    partial.auc = if (is.null(spec)) FALSE else spec$limits,
    percent = scale == 100,
    partial.auc.focus = spec$axis,
    partial.auc.correct = spec$correct
  )
  area
}

# The curve with the area that a method should use. An argument such as `partial.auc` overrides the
# curve's own specification, which supplies the rest.
with_area <- function(curve, reuse.auc = TRUE, given = list()) {
  curve <- as_curve(curve)
  if (check_flag(reuse.auc, "reuse.auc") && !is.null(curve$auc)) {
    if (length(given) == 0L) {
      return(curve)
    }
    if (!isFALSE(given[["partial.auc"]])) {
      own <- attributes(curve$auc)
      given <- utils::modifyList(own[intersect(area_arguments, names(own))], given)
    }
  }
  curve$auc <- new_auc(curve, area_spec(given, scale_of(curve)))
  curve
}

# Whether a curve's area is the full, unsmoothed one, for which DeLong's variance holds.
has_delong_area <- function(curve) !is_smoothed(curve) && is.null(spec_of(curve$auc))

# The points of a curve within a band, with its two ends interpolated where they are no points.
points_in_band <- function(curve, spec) {
  if (is.null(spec)) {
    return(curve_points(curve))
  }
  points <- searchable_points(curve, "A partial area", spec$axis)
  rate <- points[[spec$axis]]
  inside <- subset_points(points, rate <= spec$limits[1L] & rate >= spec$limits[2L])
  limits <- if (spec$axis == "specificity") rev(spec$limits) else spec$limits
  ends <- lapply(limits, function(limit) locate_rates(points, spec$axis, setdiff(limit, rate)))
  for (column in point_columns) {
    inside[[column]] <- c(ends[[1L]][[column]], inside[[column]], ends[[2L]][[column]])
  }
  inside
}
