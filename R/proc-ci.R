#' Confidence interval of any part of a curve
#'
#' Calls [ci.auc()], [ci.thresholds()], [ci.sp()], [ci.se()] or [ci.coords()], as `of` says.
#'
#' @section The bootstrap:
#' A stratified replicate draws as `sample.int(n, replace = TRUE)` would for the controls, then for
#' the cases; an unstratified one draws once over all rows. After the same `set.seed()` the digits
#' therefore equal pROC's, with any number of threads. Limits are percentiles, by the default
#' definition of `quantile()`. Replicates that lack a class are dropped with a warning. Smoothed
#' curves are smoothed again in each replicate. A rate of 0 or 1 is the same in every replicate, so
#' its interval has no width: a warning says so if that affects over a tenth of the points.
#'
#' With `cluster`, whole clusters are drawn; the strata are then the clusters of controls, those of
#' cases, and the mixed ones. Rows keep their `weights`. `counts` are expanded to subjects, of which
#' there may be 100 million. The replicates' results may take up to 2 GB.
#'
#' @param roc (roc, smooth.roc or multiclass.roc) A curve, or
#'   [data or a list of curves][forwarding].
#' @param of (string) What the interval is for.
#' @param ... (any) Arguments of the function that is called, and of [roc()].
#' @return The result of that function.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' ci(curve)
#' ci(curve, of = "se", specificities = 0.9, boot.n = 200)
#' @export
ci <- function(...) UseMethod("ci")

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
  routed <- route_dots(rlang::enquos(...), list(interval = c(interval_arguments(of), "")))
  if (of == "auc") {
    return(call_method(ci.auc, roc, routed$interval))
  }
  call_method(interval_method(of), as_curve(roc), routed$interval)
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
    setdiff(unlist(lapply(lapply(of, interval_method), argument_names)), "roc"),
    if ("auc" %in% of) area_arguments,
    if ("thresholds" %in% of) c("best.method", "best.weights")
  )
}

#' The kind of interval that the user's dots ask for
#' @param dots (list of quosures) The dots.
#' @noRd
asked_kind <- function(dots) choose_one(rlang::eval_tidy(dots[["of"]]), interval_kinds, "of")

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
    options <- options[intersect(names(options), interval_arguments(of))]
    if (is_smoothed(curve)) {
      options$method <- NULL
    }
    curve$ci <- call_method(interval_method(of), curve, options)
  }
  curve
}
