#' Confidence interval of any part of a curve
#'
#' Calls [ci.auc()], [ci.thresholds()], [ci.sp()], [ci.se()] or [ci.coords()], as `of` says.
#'
#' @section The bootstrap:
#' Each replicate draws subjects with replacement, and computes the quantity again. A smoothed curve
#' is smoothed again each time. The limits of the interval are percentiles of the replicates, by the
#' default definition of [stats::quantile()].
#'
#' A stratified replicate draws the controls and then the cases, each as
#' `sample.int(n, replace = TRUE)` would. An unstratified replicate draws once from all the rows.
#' With the same `set.seed()` and `boot.stratified`, the results therefore equal pROC's exactly.
#'
#' An unstratified replicate may hold no cases or no controls. It is then dropped, with a warning. A
#' sensitivity or specificity of exactly 0 or 1 is the same in every replicate, so its interval has
#' no width. A warning says so if that affects more than a tenth of the points.
#'
#' If the curve has a `cluster`, whole clusters are drawn. A stratified replicate then draws
#' separately from the clusters that hold only controls, those that hold only cases, and those that
#' hold both. A row that is drawn keeps its `weights`. Rows with `counts` are expanded to single
#' subjects, of which there may be at most 100 million. The results of all the replicates together
#' may take at most 2 GB of memory.
#'
#' @param roc (roc, smooth.roc or multiclass.roc) A curve, or [data or curves][forwarding].
#' @param of (string) What the interval is for: the end of the name of the function to call.
#' @param ... (any) Arguments of that function and, with data in place of a curve, of [roc()].
#' @return The result of the function that is called.
#' @examples
#' ci(roc(titanic_scores, survived, logistic, quiet = TRUE), of = "sp", sensitivities = 0.9)
#' @export
ci <- function(...) UseMethod("ci")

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
