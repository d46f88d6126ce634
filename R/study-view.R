# Curves as input to our own functions. The adapter for pROC's objects supplies the methods, so
# nothing on the floors below it knows their fields.

#' A curve as a view of its study
#' @param curve (any) What the user passed.
#' @param name (string) The argument's name.
#' @return A list of:
#'   * `study`, which also has the functions `row_counts()` and `claimed_area()`, and as `origin`
#'     the `response` and the `score` of every row that was given;
#'   * `points()`, which gives the `threshold`, `specificity` and `sensitivity` in proportions, with
#'     the classes' `totals`;
#'   * `area()`, which gives the full area; `is_smoothed`; and `is_partial` for its own area;
#'   * `scale`, by which the user expects rates to be multiplied.
#' @noRd
as_view <- function(curve, name) UseMethod("as_view")

#' @rawNamespace S3method(as_view, default, refuse_curve)
refuse_curve <- function(curve, name) {
  abort("argument", "'{name}' must be a curve from roc(), not of class {quoted(class(curve))}.")
}

#' @param x (any) Is it a list of results, rather than one result or a table?
#' @noRd
is_result_list <- function(x) is.list(x) && (!is.object(x) || inherits(x, "rustroc_curves"))

#' @param results (named list) A result for each of several markers.
#' @noRd
new_result_list <- function(results) structure(results, class = c("rustroc_curves", "list"))

#' Views on one scale, each with a name of its own
#' @param curves (list) What the user gave.
#' @inheritParams as_view
#' @noRd
as_views <- function(curves, name) {
  if (!is_result_list(curves) || length(curves) == 0L) {
    abort("argument", "'{name}' must be a list of curves.")
  }
  views <- lapply(curves, function(curve) as_view(curve, name))
  common_scale(vapply(views, `[[`, 0, "scale"))
  stats::setNames(views, distinct_names(curves))
}

#' A view that has thresholds, and all of them
#' @param view (list) From `as_view()`.
#' @param label (string) What needs them.
#' @noRd
require_thresholds <- function(view, label) {
  if (view$is_smoothed) {
    abort("unsupported", "{label} needs thresholds, and a smoothed curve has none.")
  }
  require_support(view$study, list(label = label, sources = c("rows", "tally")))
  view
}

#' @param view (list) From `as_view()`.
#' @noRd
has_full_area <- function(view) !view$is_smoothed && !view$is_partial

#' Refuse a curve whose rows no longer give its area
#' @param studies (list) Studies of curves.
#' @param areas (numeric) The areas that their rows give.
#' @noRd
check_unedited <- function(studies, areas) {
  claimed <- vapply(studies, function(study) study$claimed_area(), 0)
  if (!isTRUE(all(abs(areas - claimed) < 1e-9))) {
    abort_damaged("rows, levels or area")
  }
}
