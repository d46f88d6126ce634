#' Confidence interval of any part of a curve
#'
#' Calls [ci.auc()], [ci.thresholds()], [ci.sp()], [ci.se()] or [ci.coords()], as `of` says.
#'
#' @section The bootstrap:
#' A stratified replicate draws as `sample.int(n, replace = TRUE)` would for the controls, then for
#' the cases; an unstratified one draws once over all rows. After the same `set.seed()` the digits
#' therefore equal pROC's, with any number of threads. Limits are percentiles, by the default
#' definition of `quantile()`. Replicates that lack a class are dropped with a warning. Smoothed
#' curves are smoothed again in each replicate.
#'
#' With `cluster`, whole clusters are drawn; the strata are then the clusters of controls, those of
#' cases, and the mixed ones. Rows keep their `weights`. `counts` are expanded to subjects, of which
#' there may be 100 million. The replicates' results may take up to 2 GB.
#'
#' @param roc (roc, smooth.roc or multiclass.roc) A curve.
#' @param of (string) What the interval is for.
#' @param response,predictor (vector) Data for [roc()].
#' @param formula,data (formula, data frame) Data for [roc()].
#' @param ... (any) Arguments of the function that is called, and of [roc()].
#' @return The result of that function.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' ci(curve)
#' ci(curve, of = "se", specificities = 0.9, boot.n = 200)
#' @export
ci <- function(...) UseMethod("ci")

interval_kinds <- c("auc", "thresholds", "sp", "se", "coords")

#' @rdname ci
#' @method ci roc
#' @aliases ci.roc
#' @rawNamespace S3method(ci, roc, ci_of_curve)
#' @rawNamespace S3method(ci, smooth.roc, ci_of_curve)
#' @rawNamespace S3method(ci, multiclass.roc, ci_of_curve)
#' @rawNamespace S3method(ci, mv.multiclass.roc, ci_of_curve)
#' @rawNamespace S3method(ci, multiclass.auc, ci_of_curve)
#' @rawNamespace S3method(ci, mv.multiclass.auc, ci_of_curve)
#' @rawNamespace S3method(ci, rustroc_auc, ci_of_curve)
ci_of_curve <- function(roc, of = c("auc", "thresholds", "sp", "se", "coords"), ...) {
  of <- choose_one(of, interval_kinds, "of")
  check_dots(..., .used = c(interval_arguments(of), ""))
  if (of == "auc") ci.auc(roc, ...) else interval_method(of)(as_curve(roc), ...)
}

#' @rdname ci
#' @method ci formula
#' @aliases ci.formula
#' @rawNamespace S3method(ci, formula, ci_of_formula)
ci_of_formula <- function(formula, data, ...) {
  on_formula(ci_of_curve, interval_arguments(asked_kind(...)), formula, data, ...)
}

#' @rdname ci
#' @method ci default
#' @aliases ci.default
#' @rawNamespace S3method(ci, default, ci_of_vectors)
ci_of_vectors <- function(response, predictor, ...) {
  on_vectors(ci_of_curve, interval_arguments(asked_kind(...)), response, predictor, ...)
}

#' @param ... (any) The user's dots.
#' @param of (string) The kind of interval among them.
#' @noRd
asked_kind <- function(..., of = "auc") of

#' @param x (ci) An interval.
#' @noRd
interval_kind <- function(x) {
  interval_kinds[inherits(x, paste0("ci.", interval_kinds), which = TRUE) > 0L]
}

#' @param of (string) One of `interval_kinds`.
#' @noRd
interval_method <- function(of) {
  switch(
    choose_one(of, interval_kinds, "of"),
    auc = ci_auc_of_curve,
    thresholds = ci_thresholds_of_curve,
    sp = ci_sp_of_curve,
    se = ci_se_of_curve,
    coords = ci_coords_of_curve
  )
}

#' @param of (character) Some of `interval_kinds`.
#' @noRd
interval_arguments <- function(of) {
  c(
    "of",
    do.call(argument_names, lapply(of, interval_method)),
    if ("auc" %in% of) area_arguments,
    if ("thresholds" %in% of) c("best.method", "best.weights")
  )
}

#' @param curve (roc or smooth.roc) The curve that `roc()` built.
#' @param ci.method (string or NULL) As given to `roc()`.
#' @param ... (any) The user's dots.
#' @noRd
interval_within_roc <- function(curve, ci.method, ...) {
  arguments <- pick_dots(..., .wanted = unique(interval_arguments(asked_kind(...))))
  if (!is.null(curve$auc)) {
    arguments[area_arguments] <- NULL
  }
  arguments$method <- ci.method %||% arguments$method
  do.call(ci_of_curve, c(list(curve), arguments))
}

#' Give a curve the area and the interval that another has
#' @param curve,like (roc or smooth.roc) The new curve, and the model.
#' @param reuse.auc,reuse.ci (flag) What to compute.
#' @noRd
reuse_results <- function(curve, like, reuse.auc, reuse.ci) {
  if (check_flag(reuse.auc, "reuse.auc") && !is.null(like$auc)) {
    curve$auc <- new_auc(curve, spec_of(like$auc))
  }
  if (check_flag(reuse.ci, "reuse.ci") && !is.null(like$ci)) {
    of <- interval_kind(like$ci)
    options <- attributes(like$ci)
    options <- options[setdiff(intersect(names(options), interval_arguments(of)), "roc")]
    if (is_smoothed(curve)) {
      options$method <- NULL
    }
    curve$ci <- do.call(interval_method(of), c(list(curve), options))
  }
  curve
}

#' @param .limits (numeric, matrix or list) The limits.
#' @param kind (string) One of `interval_kinds`.
#' @param conf.level,boot.n,boot.stratified (number, number, flag) The options.
#' @param ... (any) Further attributes.
#' @noRd
new_interval <- function(.limits, kind, conf.level, boot.n, boot.stratified, ...) {
  structure(
    .limits,
    conf.level = conf.level,
    boot.n = boot.n,
    boot.stratified = boot.stratified,
    ...,
    class = c(paste0(c("rustroc_ci.", "ci."), kind), "ci", class(.limits))
  )
}

#' @param curve (roc or smooth.roc) A curve.
#' @param caller (string) The function that the user called.
#' @noRd
warn_separated <- function(curve, caller) {
  area <- if (!is_smoothed(curve)) raw_area(curve, NULL)
  if (isTRUE(area %in% 0:1)) {
    warn(
      "degenerate",
      caller,
      " of a ROC curve with AUC == ",
      area,
      " is always a null interval and ",
      "can be misleading. choose_threshold() gives intervals with width."
    )
  }
}
