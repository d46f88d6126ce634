#' Area under the ROC curve
#'
#' The area under the curve (AUC), by the trapezoidal rule, is the chance that a random case scores
#' higher than a random control, with a tie counted as half. For the number alone, [auc_score()] is
#' faster.
#'
#' @section Partial areas:
#' A partial area lies within a range of specificity or of sensitivity. McClish's correction
#' rescales it so that a useless score has 0.5 and a perfect one has 1. The corrected area is
#' `(1 + (area - chance) / (most - chance)) / 2`, where `chance` is the area under the diagonal in
#' that range and `most` is that of a perfect curve.
#'
#' @param roc,smooth.roc,multiclass.roc (roc, smooth.roc, multiclass.roc) A curve, or [data or
#'   curves][forwarding]. `has.partial.auc()` also takes an area.
#' @param partial.auc (`FALSE` or two numbers) The range of a partial area. For example, `c(1, 0.8)`
#'   keeps the specificities from 80% to 100%.
#' @param partial.auc.focus (string) Whether that is a range of specificity or of sensitivity.
#' @param partial.auc.correct (flag) Whether to apply McClish's correction.
#' @param allow.invalid.partial.auc.correct (flag) Whether to correct even an area below the
#'   diagonal's, which otherwise gives `NA` and a warning.
#' @param ... (any) The arguments above.
#' @return `auc()` returns a number of class `auc`, whose attributes hold the options and the curve.
#'   Arithmetic on it gives plain numbers. `has.partial.auc()` returns a flag, or `NULL` for a curve
#'   without an area.
#' @references McClish DK (1989). Analyzing a portion of the ROC curve. *Medical Decision Making*
#'   9, 190-195.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' auc(curve)
#' auc(curve, partial.auc = c(1, 0.8), partial.auc.correct = TRUE)
#' @export
auc <- function(...) UseMethod("auc")

#' @eval public_method(auc_of_curve, "auc", "roc")
auc_of_curve <- function(
  roc,
  partial.auc = FALSE,
  partial.auc.focus = c("specificity", "sensitivity"),
  partial.auc.correct = FALSE,
  allow.invalid.partial.auc.correct = FALSE,
  ...
) {
  route_dots(capture_dots(...))
  curve <- as_curve(roc)
  new_auc(curve, area_spec(mget(area_arguments), scale_of(curve)))
}

#' @eval public_method(auc_of_smoothed, "auc", "smooth.roc")
auc_of_smoothed <- function(smooth.roc, ...) auc_of_curve(smooth.roc, ...)

#' @rdname auc
#' @export
has.partial.auc <- function(roc) UseMethod("has.partial.auc")

#' @eval s3_method(has_partial_area, "has.partial.auc", area_holders)
has_partial_area <- function(roc) {
  area <- if (is.list(roc)) .subset2(roc, "auc") else roc
  if (is.null(area)) NULL else is.numeric(attr(area, "partial.auc", exact = TRUE))
}
