# Methods that build a curve on the way, and which arguments go where.

#' The names that `roc()` passes on, given the steps that it is asked to take
#' @param ... (any) The user's dots.
#' @param smooth,auc,ci,plot (flag) The steps.
#' @param of,density (any) The kind of interval, and a density function that may take anything.
#' @noRd
finish_arguments <- function(
  ...,
  smooth = FALSE,
  auc = TRUE,
  ci = FALSE,
  plot = FALSE,
  of = "auc",
  density = NULL
) {
  c(
    if (!isFALSE(auc)) area_arguments,
    if (isTRUE(smooth)) smooth_arguments(..., density = density),
    if (isTRUE(ci)) interval_arguments(of),
    if (isTRUE(plot)) plot_arguments()
  )
}

#' @param ... (any) The user's dots.
#' @noRd
curve_arguments <- function(...) c(argument_names(roc_from_vectors), finish_arguments(...))

#' @inheritParams curve_arguments
#' @noRd
formula_arguments <- function(...) c(curve_arguments(...), "subset", "na.action")

#' Apply a method for curves to two vectors
#' @param .method (function) The method.
#' @param .used (character) The names that it uses.
#' @param response,predictor (vector) The outcome and the score. Both may be missing.
#' @param ... (any) Arguments of `roc()` and of the method.
#' @param .call (call or NULL) The call to record in the curve.
#' @noRd
on_vectors <- function(.method, .used, response, predictor, ..., .call = NULL) {
  check_dots(..., .used = c(curve_arguments(...), .used), .depth = 2L)
  curve <- roc_from_vectors(response, predictor, ...)
  curve <- set_origin(
    curve,
    .call %||% quote(roc.default(response = response, predictor = predictor))
  )
  if (is.list(curve)) without_curve_arguments(.method, curve, ...) else NA
}

#' Apply a method for curves to a formula
#' @inheritParams on_vectors
#' @param formula (formula) `response ~ predictor`.
#' @param data (data frame) Columns. It may be missing.
#' @noRd
on_formula <- function(.method, .used, formula, data, ..., .call = user_call()) {
  if (missing(data)) {
    data <- NULL
  }
  check_dots(..., .used = c(formula_arguments(...), lazy_arguments(data), .used), .depth = 2L)
  curve <- curves_of_formula(formula, data, ..., .call = .call)
  if (is.list(curve) && !is.object(curve)) {
    abort("formula", "Only one predictor is supported here. For several, see auc_table().")
  }
  if (is.list(curve)) without_curve_arguments(.method, curve, ...) else NA
}

#' Call a method without the arguments of `roc()`, some of which abbreviate the method's own
#' @param .method (function) The method.
#' @param ... (any) Its arguments.
#' @param smooth,auc,ci,plot,density,id (unevaluated) Taken out of the dots.
#' @noRd
without_curve_arguments <- function(.method, ..., smooth, auc, ci, plot, density, id) .method(...)
