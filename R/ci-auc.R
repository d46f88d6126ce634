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
#' @param roc (roc, smooth.roc, auc, multiclass.roc or multiclass.auc) A curve or an area.
#' @param conf.level (number) The confidence level, as a proportion.
#' @param method (string) See above.
#' @param boot.n (whole number) The number of replicates.
#' @param boot.stratified (flag) Keep the numbers of cases and controls in every replicate.
#' @param reuse.auc (flag) Use the curve's own choice of area. Arguments of [auc()] in `...`
#'   override it.
#' @param progress,parallel (any) Deprecated and ignored. See [rustroc-package] for the options.
#' @inheritParams ci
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
  check_dots(..., .used = area_arguments)
  warn_deprecated(progress, parallel)
  conf.level <- check_level(conf.level)
  curve <- with_area(roc, reuse.auc, ...)
  method <- choose_method(method, c("delong", "bootstrap", "logit", "score", "hybrid"), list(curve))
  if (method == "bootstrap") {
    values <- bootstrap_areas(list(curve), boot.n, boot.stratified)
    limits <- percentiles(values, conf.level)[1L, ]
    if (isTRUE(stats::var(values[1L, ]) == 0)) warn_degenerate(0, raw_area(curve, NULL), "ci.auc()")
  } else {
    estimates <- estimate_curves(list(curve))
    area <- estimates$area[1L]
    variance <- estimates$covariance[1L]
    limits <- area_limits(area, variance, estimates, method, conf.level)
    if (anyNA(limits) || method %in% c("delong", "logit")) {
      warn_degenerate(variance, area, "ci.auc()")
    }
    limits <- c(limits[1L], area, limits[2L]) * unit_of(curve)
  }
  new_interval(limits, "auc", conf.level, boot.n, boot.stratified, method = method, auc = curve$auc)
}

#' @rdname ci.auc
#' @method ci.auc formula
#' @aliases ci.auc.formula
#' @rawNamespace S3method(ci.auc, formula, ci_auc_of_formula)
ci_auc_of_formula <- function(formula, data, ...) {
  on_formula(ci_auc_of_curve, interval_arguments("auc"), formula, data, ...)
}

#' @rdname ci.auc
#' @method ci.auc default
#' @aliases ci.auc.default
#' @rawNamespace S3method(ci.auc, default, ci_auc_of_vectors)
ci_auc_of_vectors <- function(response, predictor, ...) {
  on_vectors(ci_auc_of_curve, interval_arguments("auc"), response, predictor, ...)
}
