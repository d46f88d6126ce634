# Curves as arguments, and what a method may require of them.

#' The curve of an argument that may be a curve or an area
#' @param x (any) What the user passed.
#' @param name (string) The argument's name.
#' @noRd
as_curve <- function(x, name = "roc") {
  if (inherits(x, "auc") && is.list(attr(x, "roc"))) {
    curve <- attr(x, "roc")
    curve$auc <- x
    x <- curve
  }
  if (!inherits(x, c("roc", "smooth.roc")) || !is.list(x)) {
    abort(
      "argument",
      "'",
      name,
      "' must be a curve from roc(), not of class ",
      quoted(class(x)),
      "."
    )
  }
  if (!rlang::is_bool(as.logical(x$percent))) {
    abort_damaged("percent")
  }
  x
}

#' Curves in one unit, each with a name of its own
#' @param curves (list) What the user gave.
#' @param name (string) The argument's name.
#' @noRd
as_curve_list <- function(curves, name) {
  if (!is.list(curves) || is.object(curves) || length(curves) == 0L) {
    abort("argument", "'", name, "' must be a list of curves.")
  }
  curves <- lapply(curves, as_curve, name)
  if (length(unique(vapply(curves, unit_of, 0))) > 1L) {
    abort("percent", "ROC curves use percent inconsistently and cannot be used together.")
  }
  stats::setNames(curves, distinct_names(curves))
}

#' @param x (list) A list whose names may be missing or repeated.
#' @noRd
distinct_names <- function(x) {
  labels <- names(x) %||% character(length(x))
  make.unique(as.character(ifelse(nzchar(labels), labels, seq_along(x))))
}

#' @param curve (any) What the user passed, which must have thresholds, and all of them.
#' @noRd
as_empirical_curve <- function(curve) {
  curve <- as_curve(curve, "curve")
  if (is_smoothed(curve)) {
    abort("unsupported", "'curve' must not be smoothed: a smoothed curve has no thresholds.")
  }
  require_all_points(curve)
  curve
}

#' @inheritParams curve_rows
#' @noRd
require_rows <- function(curve) {
  if (!is.null(curve$collected)) {
    abort(
      "needs_rows",
      "This method needs the rows, but the curve was tallied in a database. ",
      "Use compare_auc() or auc_table() on the table, or collect() the rows first."
    )
  }
}

#' @inheritParams is_smoothed
#' @noRd
require_all_points <- function(curve) {
  if (isTRUE(curve$collected$thinned)) {
    abort("needs_rows", "This method needs every point of the curve, but the curve was thinned.")
  }
}

#' @inheritParams curve_rows
#' @param method (string) A method that knows neither weights nor clusters.
#' @noRd
refuse_design <- function(curve, method) {
  if (!is.null(curve$design$weights %||% curve$design$cluster) || isTRUE(curve$collected$design)) {
    abort("unsupported", method, " cannot honour 'weights' or 'cluster'.")
  }
}
