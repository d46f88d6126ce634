#' Confidence intervals of points on a curve
#'
#' @description
#' These functions give bootstrap intervals. Each holds for its own point, and not for the whole
#' curve at once. [plot()][plot.ci] draws them, and [accuracy_table()] gives intervals without
#' resampling.
#'
#' * `ci.se()` is for the sensitivity at fixed specificities, and `ci.sp()` the other way round.
#' * `ci.thresholds()` is for both rates at fixed thresholds. It treats the `"best"` threshold as
#'   fixed in advance.
#' * `ci.coords()` is for anything that [coords()] can read. It finds the `"best"` point again in
#'   each replicate, and so allows for that choice, as [choose_threshold()] does.
#' * `ci()` calls one of them, or by default [ci.auc()].
#'
#' @section The bootstrap:
#' Each replicate draws subjects with replacement, and repeats any smoothing. The limits are
#' percentiles of the replicates, by the default of [stats::quantile()].
#'
#' A stratified replicate draws the controls and then the cases, each as
#' `sample.int(n, replace = TRUE)` would. An unstratified one draws once from all the rows, and is
#' dropped with a warning if it lacks a class. With the same `set.seed()` and `boot.stratified`, the
#' results equal pROC's.
#'
#' A rate of exactly 0 or 1 is the same in every replicate, so its interval has no width. A warning
#' says when that affects more than a tenth of the points.
#'
#' Clusters are drawn whole. Those with only controls, only cases and both classes are then the
#' strata. A row keeps its `weights`, and `counts` are expanded to at most 100 million subjects. The
#' replicates may take at most 2 GB of memory.
#'
#' @param roc (roc, smooth.roc or multiclass.roc) A curve, or [data or curves][forwarding].
#' @param of (string) The end of the name of the function to call.
#' @param specificities,sensitivities (numeric) The values at which to read the curve.
#' @param thresholds,x (numeric or string) Where to read the curve, as `x` of [coords()]. The only
#'   keyword for `x` is `"best"`. Logical `thresholds` pick from `roc$thresholds`.
#' @param input,ret,best.method,best.weights (as in [coords()]) What to read.
#' @param best.policy (string) If several points of a replicate are the best, whether to `"stop"`
#'   with an error, `"omit"` the replicate, or take one at `"random"`.
#' @param conf.level (number) The confidence level, as a proportion even if the curve is in percent.
#' @param boot.n (whole number) The number of bootstrap replicates.
#' @param boot.stratified (flag) Whether cases and controls are resampled separately, which fixes
#'   the prevalence. By default `ci.coords()` does so unless `ret` holds a predictive value,
#'   accuracy or a count, which depend on it.
#' @param progress,parallel (any) Deprecated and ignored; see the options in [rustroc-package].
#' @param ... (any) For `ci()`, arguments of the function that it calls. For `ci.thresholds()`,
#'   `best.method` and `best.weights`.
#' @return An object whose class is the function's name. `ci.se()` and `ci.sp()` return a matrix
#'   with a row for each point, which holds the lower limit, the median of the replicates and the
#'   upper limit. The others return a list with such a matrix for each coordinate.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' ci.se(curve, specificities = c(0.8, 0.9))
#' ci.coords(curve, "best", ret = c("threshold", "ppv"), best.policy = "random")
#' @order 1
#' @export
ci <- function(...) UseMethod("ci")

#' @order 2
#' @eval public_method(ci_of_curve, "ci", c(curve_classes, multiclass_holders, "rustroc_auc"))
ci_of_curve <- function(roc, of = c("auc", "thresholds", "sp", "se", "coords"), ...) {
  of <- choose_one(of, interval_kinds, "of")
  if (of == "auc") ci.auc(roc, ...) else interval_method(of)(as_curve(roc), ...)
}

interval_method <- function(of) {
  switch(
    of,
    auc = ci_auc_of_curve,
    thresholds = ci_thresholds_of_curve,
    sp = ci_sp_of_curve,
    se = ci_se_of_curve,
    coords = ci_coords_of_curve
  )
}

interval_arguments <- function(of) {
  c(
    setdiff(unlist(lapply(lapply(of, interval_method), argument_names)), "roc"),
    if ("auc" %in% of) area_arguments,
    if ("thresholds" %in% of) best_arguments
  )
}

# The kind of interval that the user's dots ask for.
asked_kind <- function(dots) choose_one(rlang::eval_tidy(dots[["of"]]), interval_kinds, "of")

# Give a curve the area and the interval that another has.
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
