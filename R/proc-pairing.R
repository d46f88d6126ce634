#' Are two curves paired?
#'
#' Two curves are paired when they were measured on the same subjects. [roc.test()], [compare_auc()]
#' and [cov()] decide by this rule, and then use the subjects who are complete in both curves.
#'
#' If both curves have an `id`, they are paired on the identifiers that they share. Otherwise they
#' are paired when their rows, as you gave them, have the same classes in the same order, whether
#' stored as numbers, text or a factor. Two different samples can pass that check by accident, as
#' when they have the same sizes and list their controls first. Give each an `id` then, or set
#' `paired = FALSE` in the test.
#'
#' @param roc1,roc2 (roc, smooth.roc or auc) The curves, or their areas.
#' @param return.paired.rocs (flag) Whether to attach the curves of the complete pairs, as the
#'   attributes `roc1` and `roc2`.
#' @param reuse.auc,reuse.ci,reuse.smooth (flag) Whether those keep the kind of area, interval and
#'   smoothing.
#' @param ... (any) Passed between methods.
#' @return `TRUE` or `FALSE`.
#' @examples
#' logistic <- roc(titanic_scores, survived, logistic, id = passenger, quiet = TRUE)
#' sorted <- titanic_scores[order(titanic_scores$neural_net), ]
#' are.paired(logistic, roc(sorted, survived, neural_net, id = passenger, quiet = TRUE))
#' @export
are.paired <- function(...) UseMethod("are.paired")

#' @eval public_method(are_curves_paired, "are.paired", area_holders)
are_curves_paired <- function(
  roc1,
  roc2,
  return.paired.rocs = FALSE,
  reuse.auc = TRUE,
  reuse.ci = FALSE,
  reuse.smooth = TRUE,
  ...
) {
  if (nargs() == 2L && core(rs_are_plain, list(roc1, roc2))) {
    return(TRUE)
  }
  route_dots(capture_dots(...))
  curves <- curve_pair(roc1, roc2)
  studies <- lapply(curves, study_of)
  has_subjects <- vapply(studies, `[[`, "", "source") != "none"
  pairing <- if (all(has_subjects)) match_subjects(studies)
  if (is.null(pairing) || !check_flag(return.paired.rocs, "return.paired.rocs")) {
    return(!is.null(pairing))
  }
  pairs <- Map(restrict_curve, curves, pairing, reuse.auc, reuse.ci, reuse.smooth)
  structure(TRUE, roc1 = pairs$roc1, roc2 = pairs$roc2)
}

restrict_curve <- function(curve, rows, reuse.auc = TRUE, reuse.ci = FALSE, reuse.smooth = TRUE) {
  if (is.null(rows) && reuse.auc && (reuse.smooth || !is_smoothed(curve))) {
    return(curve)
  }
  part <- curve_like(empirical(curve), slice_study(check_rows(study_of(curve)), rows))
  if (is_smoothed(curve) && reuse.smooth) {
    part <- smooth_like(part, curve)
  }
  reuse_results(part, curve, reuse.auc, reuse.ci)
}

# The comparable curves of the complete pairs, row for row, or `NULL` if they are not paired.
aligned_curves <- function(roc1, roc2, reuse.auc, given) {
  if (length(given) == 0L && identical(reuse.auc, TRUE) && core(rs_are_plain, list(roc1, roc2))) {
    return(list(roc1, roc2))
  }
  curves <- comparable_curves(roc1, roc2, reuse.auc, given)
  studies <- lapply(curves, study_of)
  pairing <- match_subjects(studies)
  if (!is.null(pairing)) Map(restrict_curve, unname(curves), check_pairs(studies, pairing))
}

# Two curves with their areas, and a warning if those are not of one kind.
comparable_curves <- function(roc1, roc2, reuse.auc, given) {
  curves <- curve_pair(roc1, roc2)
  first <- with_area(curves$roc1, reuse.auc, given)
  second <- with_area(curves$roc2, reuse.auc, given)
  is_alike <- is_nearly(spec_of(.subset2(first, "auc")), spec_of(.subset2(second, "auc")))
  if (!is_alike || scale_of(first) != scale_of(second)) {
    warn(
      "inconsistent",
      "The two areas cover different ranges, or differ in correction or scale. They are compared as
       they are, so a difference may reflect that and not the markers.",
      "Give both curves the same 'partial.auc' options and 'percent'."
    )
  }
  if (!is_nearly(.subset2(first, "smoothing.args"), .subset2(second, "smoothing.args"))) {
    warn(
      "inconsistent",
      "The two curves were not smoothed alike, so a difference may reflect that and not the
       markers.",
      "Smooth both with the same options, or neither."
    )
  }
  list(roc1 = first, roc2 = second)
}

curve_pair <- function(roc1, roc2) {
  curves <- list(roc1 = as_curve(roc1, "roc1"), roc2 = as_curve(roc2, "roc2"))
  orders <- list(.subset2(curves$roc1, "levels"), .subset2(curves$roc2, "levels"))
  if (identical(orders[[1L]], orders[[2L]])) curves else lapply(curves, in_class_order, orders)
}

# roc() lets words choose the case only if it also guesses the direction, and pROC never does. So
# curves of one outcome may have its classes in both `orders`. One that was turned is then turned
# back, which keeps its area.
in_class_order <- function(curve, orders) {
  order <- as.character(curve$levels)
  is_opposite <- function(other) length(other) == 2L && identical(as.character(other), rev(order))
  is_turned <- any(vapply(orders, is_opposite, NA)) &&
    isTRUE(attr(curve, "guessed")) &&
    worded_case(order) %in% 2L
  if (!is_turned || !has_delong_area(curve)) {
    return(curve)
  }
  reuse_results(with_classes_swapped(curve), curve, TRUE, FALSE)
}
