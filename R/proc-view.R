# pROC's objects as input to our own functions.

#' @inheritParams as_view
#' @noRd
#' @rawNamespace S3method(as_view, roc, view_of_curve)
#' @rawNamespace S3method(as_view, smooth.roc, view_of_curve)
#' @rawNamespace S3method(as_view, auc, view_of_curve)
view_of_curve <- function(curve, name) {
  curve <- as_curve(curve, name)
  study <- study_of(curve)
  list(
    study = study,
    points = function() points_in_proportions(curve_points(curve, study)),
    area = function() full_area(curve, study),
    in_order = function(orders) view_of_curve(in_class_order(curve, orders), name),
    is_smoothed = is_smoothed(curve),
    is_partial = !is.null(spec_of(curve$auc)),
    scale = scale_of(curve)
  )
}

#' @param x (roc or smooth.roc) A curve.
#' @noRd
#' @rawNamespace S3method(implied_row_counts, roc, row_counts_of_curve)
#' @rawNamespace S3method(implied_row_counts, smooth.roc, row_counts_of_curve)
row_counts_of_curve <- function(x) {
  study <- study_of(x)
  if (study$source == "none") refuse_source("none", "row_counts()") else study$curve$row_counts()
}

#' @param x (auc or ci) A result that holds its curve, or an area that does.
#' @noRd
#' @rawNamespace S3method(implied_row_counts, rustroc_auc, row_counts_of_source)
#' @rawNamespace S3method(implied_row_counts, ci, row_counts_of_source)
row_counts_of_source <- function(x) row_counts(attr(x, "roc") %||% attr(x, "auc"))

#' @param x (htest) A test that left no rows out.
#' @noRd
#' @rawNamespace S3method(implied_row_counts, htest, row_counts_of_test)
row_counts_of_test <- function(x) {
  curves <- compact(list(roc1 = x$roc1, roc2 = x$roc2))
  if (length(curves) > 0L) paired_row_counts(lapply(curves, study_of), NULL)
}

# Curves on one scale, each with a name of its own.
as_curve_list <- function(curves, name) {
  labels <- names(as_views(curves, name))
  stats::setNames(lapply(curves, as_curve, name), labels)
}
