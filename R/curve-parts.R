# Reading a curve's parts. All comes from pROC's fields, so its curves work too.

#' @param curve (roc or smooth.roc) A curve.
#' @noRd
is_smoothed <- function(curve) inherits(curve, "smooth.roc")

#' @inheritParams is_smoothed
#' @noRd
unit_of <- function(curve) if (.subset2(curve, "percent")) 100 else 1

#' The empirical curve behind a smoothed one
#' @inheritParams is_smoothed
#' @noRd
empirical <- function(curve) {
  if (!is_smoothed(curve)) {
    return(curve)
  }
  attr(curve, "roc") %||% refuse_densities()
}

refuse_densities <- function() {
  abort(
    "unsupported",
    "Cannot compute the statistic on ROC curves smoothed with density.controls ",
    "and density.cases."
  )
}

#' A curve's rows in the form that the core reads
#' @param curve (roc) A curve.
#' @noRd
curve_rows <- function(curve) {
  coded <- encode_outcome(.subset2(curve, "response"), curve$levels)
  core_rows(list(.subset2(curve, "predictor")), coded, curve$direction == ">", curve$design)
}

#' 1 for each control, 2 for each case
#' @inheritParams curve_rows
#' @noRd
curve_classes <- function(curve) class_codes(.subset2(curve, "response"), curve$levels)

#' The numbers of controls and cases
#' @inheritParams curve_rows
#' @param masses (numeric or NULL) What each row counts for.
#' @noRd
class_sizes <- function(curve, masses = curve$design$counts) {
  if (missing(masses) && !is.null(curve$collected)) {
    return(as.vector(curve$collected$subjects))
  }
  if (is.null(masses)) {
    return(c(length(.subset2(curve, "controls")), length(.subset2(curve, "cases"))))
  }
  as.vector(rowsum(masses, curve_classes(curve)))
}

#' A curve's points in the form that the core reads
#' @inheritParams is_smoothed
#' @noRd
curve_points <- function(curve) {
  base <- if (is_smoothed(curve)) attr(curve, "roc") else curve
  totals <- if (is.null(base)) c(1, 1) else class_sizes(base, design_masses(base$design))
  list(
    specificity = curve$specificities,
    sensitivity = curve$sensitivities,
    scale = unit_of(curve),
    totals = as.numeric(totals),
    counted = !is_smoothed(curve) && is.null(curve$design$weights)
  )
}
