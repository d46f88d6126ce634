#' Confidence interval of the area
#'
#' @description
#' | `method` | Interval |
#' |---|---|
#' | `"delong"` | The area plus or minus `z` DeLong standard errors, cut at 0 and 1 |
#' | `"bootstrap"` | Percentiles (see [ci()]); the only one for partial areas and smoothed curves |
#' | `"logit"` | DeLong's interval on the logit scale, transformed back |
#' | `"score"` | Newcombe's: the areas within `z` of their own model-based standard errors |
#' | `"hybrid"` | The span of the logit and score intervals |
#'
#' The default is pROC's, and covers too rarely in small samples with a high area. `"hybrid"`, the
#' default of [auc_table()], does not: the source repository has the simulation, in `bench/`.
#'
#' @details
#' The score interval solves `(estimate - a)^2 = z^2 V(a)` for `a`, with `m` cases, `n` controls and
#' `V(a) = a (1 - a) (1 + ((m + n) / 2 - 1) ((1 - a) / (2 - a) + a / (1 + a))) / (m n)`. It keeps
#' its width under complete separation. With weights, `m` and `n` are Kish's effective sizes. With
#' clusters they are scaled to match the observed variance, between the clusters and the subjects.
#'
#' For a multiclass area, `"delong"` sums each subject's influence over the pairwise areas, taking
#' their directions as fixed.
#'
#' @param roc (roc, smooth.roc, auc, multiclass.roc or multiclass.auc) A curve, an area, or
#'   [data or a list of curves][forwarding].
#' @param conf.level (number) The confidence level, as a proportion.
#' @param method (string) See above.
#' @param boot.n (whole number) The number of replicates.
#' @param boot.stratified (flag) Keep the numbers of cases and controls in every replicate.
#' @param reuse.auc (flag) Use the curve's own choice of area. Arguments of [auc()] in `...`
#'   override it.
#' @param progress,parallel (any) Deprecated and ignored. See [rustroc-package] for the options.
#' @param ... (any) Arguments of [auc()] and [roc()].
#' @return The lower limit, the area (for the bootstrap, its median) and the upper limit, of class
#'   `ci.auc`.
#' @references DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more
#'   correlated receiver operating characteristic curves. *Biometrics* 44, 837-845.
#'
#'   Newcombe RG (2006). Confidence intervals for an effect size measure based on the Mann-Whitney
#'   statistic. Part 2. *Statistics in Medicine* 25, 559-573.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' ci.auc(curve)
#' ci.auc(curve, method = "hybrid")
#' ci.auc(curve, partial.auc = c(1, 0.8))
#' @rawNamespace S3method(ci, auc)
#' @export ci.auc
#' @usage NULL
ci.auc <- function(...) UseMethod("ci.auc")

#' @rdname ci.auc
#' @method ci.auc roc
#' @aliases ci.auc.roc
#' @rawNamespace S3method(ci.auc, roc, ci_auc_of_curve)
#' @rawNamespace S3method(ci.auc, smooth.roc, ci_auc_of_curve)
#' @rawNamespace S3method(ci.auc, auc, ci_auc_of_curve)
ci_auc_of_curve <- function(
  roc,
  conf.level = 0.95,
  method = c("delong", "bootstrap", "logit", "score", "hybrid"),
  boot.n = 2000,
  boot.stratified = TRUE,
  reuse.auc = TRUE,
  progress = NULL,
  parallel = FALSE,
  ...
) {
  routed <- route_dots(rlang::enquos(...), list(area = area_arguments))
  warn_deprecated(progress, parallel)
  options <- ci_options(conf.level, boot.n, boot.stratified)
  curve <- with_area(roc, reuse.auc, routed$area)
  if (is_smoothed(curve) && identical(method, "delong")) {
    warn(
      "unused_argument",
      "DeLong's formula does not hold for a smoothed curve: it is bootstrapped."
    )
    method <- NULL
  }
  method <- choose_method(method, c("delong", "bootstrap", "logit", "score", "hybrid"), list(curve))
  if (method == "bootstrap") {
    limits <- bootstrap_limits(bootstrap_areas(list(curve), options), full_area(curve), options)
  } else {
    warn_idle(bootstrap_arguments, "method = \"bootstrap\"")
    estimates <- estimate_together(list(study_of(curve)))
    limits <- formula_limits(estimates, method, options) * scale_of(curve)
  }
  new_interval(limits, "auc", options, list(method = method, auc = curve$auc))
}

#' The lower limit, the median and the upper limit of an area
#' @param values (matrix) Its replicates, in one row.
#' @param area (number) The full area, for a warning.
#' @param options (list) From `ci_options()`.
#' @noRd
bootstrap_limits <- function(values, area, options) {
  if (isTRUE(stats::var(values[1L, ]) == 0)) {
    warn_degenerate(0, area, "ci.auc()")
  }
  percentiles(values, options$conf.level)[1L, ]
}

#' The lower limit, the area and the upper limit, as proportions
#' @param estimates (list) From `estimate_study()`, of one area.
#' @param method (string) One of `area_interval_methods`.
#' @inheritParams bootstrap_limits
#' @noRd
formula_limits <- function(estimates, method, options) {
  each <- each_estimate(estimates)
  limits <- area_limits(each, method, options$conf.level)
  if (anyNA(limits) || method %in% c("delong", "logit")) {
    warn_degenerate(each$variance, each$estimate, "ci.auc()")
  }
  c(limits$low, each$estimate, limits$high)
}
