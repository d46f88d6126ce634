#' Area under the ROC curve
#'
#' The area under the curve (AUC) is the chance that a random case scores higher than a random
#' control, with a tie counted as half. It is computed by the trapezoidal rule. `has.partial.auc()`
#' says whether an area covers only a part of the curve. If you need only the number and not the
#' curve, [auc_score()] is faster.
#'
#' @section Partial areas:
#' A partial area is the area within a range of specificity or of sensitivity. For example,
#' `partial.auc = c(1, 0.8)` keeps the specificities from 80% to 100%.
#'
#' The size of a partial area depends on the width of its range, which makes it hard to read.
#' McClish's correction rescales it so that a useless score has 0.5 and a perfect one has 1. The
#' corrected area is `(1 + (area - chance) / (most - chance)) / 2`, where `chance` is the area under
#' the diagonal in that range and `most` is the area of a perfect curve there.
#'
#' @section Smoothed curves:
#' The full area of a curve that was smoothed by the binormal method is `pnorm(a / sqrt(1 + b^2))`,
#' where `a` and `b` are the intercept and the slope of the binormal model. See [smooth()].
#'
#' @param roc (roc or smooth.roc) A curve from [roc()] or [smooth()]. You can also give
#'   [data or a list of curves][forwarding]. `has.partial.auc()` also takes an area.
#' @param smooth.roc (smooth.roc) A smoothed curve.
#' @param multiclass.roc (multiclass.roc) A result of [multiclass.roc()].
#' @param partial.auc (`FALSE` or two numbers) The two ends of the range of a partial area, or
#'   `FALSE` for the full area. Give them in percent if the curve is in percent.
#' @param partial.auc.focus (string) Whether that is a range of `"specificity"` or of
#'   `"sensitivity"`.
#' @param partial.auc.correct (flag) Whether to apply McClish's correction to a partial area.
#' @param allow.invalid.partial.auc.correct (flag) The correction is not meant for a partial area
#'   that is smaller than the diagonal's, and gives `NA` there with a warning. `TRUE` applies it all
#'   the same.
#' @param ... (any) If you give data in place of a curve, arguments of [roc()] and the arguments
#'   above.
#' @return `auc()` returns a number of class `auc`, whose attributes hold the options and the curve.
#'   Arithmetic on it gives plain numbers. `has.partial.auc()` returns `TRUE` or `FALSE`, or `NULL`
#'   if the curve was built without an area.
#' @references McClish DK (1989). Analyzing a portion of the ROC curve. *Medical Decision Making*
#'   9, 190-195.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' auc(curve)
#' partial <- auc(curve, partial.auc = c(1, 0.8), partial.auc.correct = TRUE)
#' partial
#' has.partial.auc(partial)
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
  route_dots(rlang::enquos(...))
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
  area <- if (is.list(roc)) roc$auc else roc
  if (is.null(area)) NULL else !is.null(spec_of(area))
}
