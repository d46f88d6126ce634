# Curves as input to our own functions. The adapter for pROC's objects supplies the methods, so
# nothing on the floors below it knows their fields.

# A view of a curve holds:
# * its `study`, whose `curve` has the classes' `totals`;
# * `points()`: the `threshold`, `specificity` and `sensitivity` of each point, in proportions;
# * `area()`, the full area, and whether the curve `is_smoothed` or its own area `is_partial`;
# * the `scale` by which the user expects rates to be multiplied.
as_view <- function(curve, name) UseMethod("as_view")

#' @rawNamespace S3method(as_view, default, refuse_curve)
refuse_curve <- function(curve, name) {
  abort("argument", "'{name}' must be a curve from roc(), not of class {quoted(class(curve))}.")
}

is_result_list <- function(x) is.list(x) && (!is.object(x) || inherits(x, "rustroc_curves"))

new_result_list <- function(results) structure(results, class = c("rustroc_curves", "list"))

# Views on one scale, each with a name of its own.
as_views <- function(curves, name) {
  if (!is_result_list(curves) || length(curves) == 0L) {
    abort("argument", "'{name}' must be a list of curves.")
  }
  views <- lapply(curves, function(curve) as_view(curve, name))
  common_scale(vapply(views, `[[`, 0, "scale"))
  stats::setNames(views, distinct_names(curves))
}

# A view that has thresholds, and all of them.
require_thresholds <- function(view, label) {
  if (view$is_smoothed) {
    abort("unsupported", "{label} needs thresholds, and a smoothed curve has none.")
  }
  require_support(view$study, list(label = label, sources = c("rows", "tally")))
  view
}

has_full_area <- function(view) !view$is_smoothed && !view$is_partial

# Refuse a curve unless the `part` of it that was checked is certainly right.
require_intact <- function(is_intact, part) if (!isTRUE(is_intact)) abort_damaged(part)

# Refuse a curve whose rows no longer give its area.
check_unedited <- function(studies, areas) {
  claimed <- vapply(studies, function(study) study$curve$claimed_area(), 0)
  require_intact(all(abs(areas - claimed) < 1e-9), "rows, levels or area")
}
