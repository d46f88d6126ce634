#' Area under the curve
#'
#' The share of case-control pairs that the score orders rightly, with ties as half, which is the
#' trapezoidal area under the curve. For the bare number at the highest speed, see [auc_score()].
#'
#' A partial area is the area within a range of specificity or sensitivity. McClish's correction
#' maps it to `(1 + (area - chance) / (most - chance)) / 2`, so that 0.5 is chance and 1 is perfect.
#' A binormal curve's full area is `pnorm(a / sqrt(1 + b^2))`.
#'
#' @param roc (roc or smooth.roc) A curve, or [data or a list of curves][forwarding].
#'   `has.partial.auc()` also takes an area.
#' @param smooth.roc (smooth.roc) A smoothed curve.
#' @param multiclass.roc (multiclass.roc) A result of [multiclass.roc()].
#' @param partial.auc (`FALSE` or two numbers) The range, in the curve's unit.
#' @param partial.auc.focus (string) The axis of that range.
#' @param partial.auc.correct (flag) Apply McClish's correction.
#' @param allow.invalid.partial.auc.correct (flag) Correct an area below the diagonal too, where
#'   the result is otherwise `NA` with a warning.
#' @param ... (any) Arguments of [roc()] and of the first method.
#' @return `auc()`: a number of class `auc`, whose attributes hold the options and the curve.
#'   Arithmetic on it gives plain numbers. `has.partial.auc()`: a flag, or `NULL` if the curve has
#'   no area.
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

#' @rdname auc
#' @method auc roc
#' @aliases auc.roc
#' @rawNamespace S3method(auc, roc, auc_of_curve)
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

#' @rdname auc
#' @method auc smooth.roc
#' @aliases auc.smooth.roc
#' @rawNamespace S3method(auc, smooth.roc, auc_of_smoothed)
auc_of_smoothed <- function(smooth.roc, ...) {
  routed <- route_dots(rlang::enquos(...), list(area = c(area_arguments, "")))
  call_method(auc_of_curve, smooth.roc, routed$area)
}

#' @rdname auc
#' @export
has.partial.auc <- function(roc) UseMethod("has.partial.auc")

#' @rawNamespace S3method(has.partial.auc, roc, has_partial_area)
#' @rawNamespace S3method(has.partial.auc, smooth.roc, has_partial_area)
#' @rawNamespace S3method(has.partial.auc, auc, has_partial_area)
has_partial_area <- function(roc) {
  area <- if (is.list(roc)) roc$auc else roc
  if (is.null(area)) NULL else !is.null(spec_of(area))
}
