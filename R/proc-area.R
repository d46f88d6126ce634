# The area of a curve object, full or partial.

area_arguments <- c(partial_arguments, "allow.invalid.partial.auc.correct")

area_spec <- function(given, scale) {
  spec <- read_partial_area(given, scale, warn)
  if (!is.null(spec)) {
    name <- "allow.invalid.partial.auc.correct"
    spec$allow_invalid <- !is.null(given[[name]]) && check_flag(given[[name]], name)
  }
  spec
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

# A curve's points, for a search that needs all of them.
searchable_points <- function(curve, label) {
  if (is_thinned(curve)) {
    refuse_source("thinned", label)
  }
  curve_points(curve)
}

# The area as a proportion.
area_under <- function(curve, spec) {
  if (is.null(spec)) {
    return(full_area(curve))
  }
  scale <- scale_of(curve)
  points <- searchable_points(curve, "A partial area")
  area <- measure_points(points, area_measure(spec, scale))
  if (spec$correct && !spec$allow_invalid && area < diagonal_area(spec, scale) * (1 - 1e-12)) {
    warn(
      "below_diagonal",
      "The partial area is smaller than chance would give, where McClish's correction has no
       meaning, so the result is NA.",
      "Check 'direction', or set allow.invalid.partial.auc.correct = TRUE to apply it anyway."
    )
    return(NA_real_)
  }
  correct_area(area, spec, scale)
}

new_auc <- function(curve, spec, full = NULL) {
  proportion <- if (is.null(spec) && !is.null(full)) full else area_under(curve, spec)
  area <- as_area(proportion, spec, scale_of(curve))
  # The copy of the curve holds an area without a further copy, which keeps saved files small.
  attr(area, "roc") <- `[[<-`(curve, "auc", area)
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

# The curve of an argument, with the area that a method should use.
with_area <- function(x, reuse.auc = TRUE, given = list()) {
  curve <- as_curve(x)
  own <- if (check_flag(reuse.auc, "reuse.auc")) .subset2(curve, "auc")
  if (is.null(own) || length(given) > 0L) {
    curve$auc <- new_auc(curve, area_spec(area_options(own, given), scale_of(curve)))
  }
  curve
}

# An argument such as `partial.auc` overrides the area's own specification, which supplies the rest.
area_options <- function(area, given) {
  own <- if (!isFALSE(given[["partial.auc"]])) attributes(area)
  utils::modifyList(as.list(own[intersect(area_arguments, names(own))]), as.list(given))
}

# Whether a curve's area is the full, unsmoothed one, for which DeLong's variance holds.
has_delong_area <- function(curve) !is_smoothed(curve) && is.null(spec_of(.subset2(curve, "auc")))

# The points of a curve within a band, with its two ends interpolated where they are no points.
points_in_band <- function(curve, spec) {
  if (is.null(spec)) {
    return(curve_points(curve))
  }
  points <- searchable_points(curve, "A partial area")
  rate <- points[[spec$axis]]
  inside <- subset_points(points, is_in_band(points, spec))
  limits <- if (spec$axis == "specificity") rev(spec$limits) else spec$limits
  ends <- lapply(limits, function(limit) locate_rates(points, spec$axis, setdiff(limit, rate)))
  for (column in point_columns) {
    inside[[column]] <- c(ends[[1L]][[column]], inside[[column]], ends[[2L]][[column]])
  }
  inside
}
