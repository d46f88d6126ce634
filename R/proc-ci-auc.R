#' Confidence interval of the area
#'
#' Gives the interval by one of five methods.
#'
#' | `method` | The interval |
#' |---|---|
#' | `"delong"` | The area plus or minus `z` times DeLong's standard error, cut off at 0 and 1 |
#' | `"bootstrap"` | Percentiles of the areas of resampled data; see [ci()] |
#' | `"logit"` | DeLong's interval, computed on the logit scale and transformed back |
#' | `"score"` | Newcombe's interval, which takes its standard error from a model; see Details |
#' | `"hybrid"` | Wilson's interval with [a moderated variance][rustroc-inference] |
#'
#' The default is `"delong"`, as in pROC. In a small sample, above all at a high area, it and the
#' bootstrap miss the true area too often, and a warning suggests `"hybrid"`. That is the default
#' with weights or clusters and for a multiclass area. Partial areas and smoothed curves need
#' `"bootstrap"`.
#'
#' The score interval holds every area `a` for which `(estimate - a)^2 <= z^2 V(a)`. With `m` cases
#' and `n` controls, the model's variance is
#' `V(a) = a (1 - a) (1 + ((m + n) / 2 - 1) ((1 - a) / (2 - a) + a / (1 + a))) / (m n)`. Unlike
#' DeLong's interval, it has some width even at an area of 1. With weights, `m` and `n` are Kish's
#' effective sizes. With clusters, they are scaled until the model matches the observed variance,
#' but stay between the numbers of clusters and of subjects.
#'
#' The variance of a multiclass area adds up each subject's influence on all pairs of classes. It
#' takes their directions as known, and a warning says when a guess could be wrong.
#'
#' @param roc (roc, smooth.roc, auc, multiclass.roc or multiclass.auc) A curve or an area, or [data
#'   or curves][forwarding].
#' @param conf.level (number) The confidence level, as a proportion even if the curve is in percent.
#' @param method (string) One of the methods above.
#' @param boot.n (whole number) The number of bootstrap replicates.
#' @param boot.stratified (flag) Whether cases and controls are resampled separately.
#' @param reuse.auc (flag) Whether to use the kind of area that the curve was built with, or else
#'   the full area.
#' @param progress,parallel (any) Deprecated and ignored.
#' @param ... (any) Arguments of [auc()], which override `reuse.auc`.
#' @return Three numbers of class `ci.auc`: the lower limit, the area (for the bootstrap, the median
#'   of the replicates) and the upper limit. The attribute `df` has a hybrid interval's degrees of
#'   freedom, and `n.clusters` counts any clusters.
#' @references DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more
#'   correlated receiver operating characteristic curves. *Biometrics* 44, 837-845.
#'
#'   Newcombe RG (2006). Confidence intervals for an effect size measure based on the Mann-Whitney
#'   statistic. Part 2. *Statistics in Medicine* 25, 559-573.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' ci.auc(curve, method = "hybrid")
#' ci.auc(curve, partial.auc = c(1, 0.8))
#' @eval dotted_generic("ci", "auc")
ci.auc <- function(...) UseMethod("ci.auc")

#' @eval public_method(ci_auc_of_curve, "ci.auc", area_holders)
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
  routed <- route_dots(capture_dots(...), list(area = area_arguments))
  warn_deprecated(progress, parallel)
  options <- ci_options(conf.level, boot.n, boot.stratified)
  plain <- if (length(routed) == 0L && identical(reuse.auc, TRUE)) plain_estimates(list(roc))
  curve <- if (is.null(plain)) with_area(roc, reuse.auc, routed$area) else roc
  if (identical(method, "delong") && is_smoothed(curve)) {
    warn(
      "unused_argument",
      "DeLong's formula does not hold for a smoothed curve: it is bootstrapped."
    )
    method <- NULL
  }
  is_default <- length(method) != 1L
  choices <- c("delong", "bootstrap", "logit", "score", "hybrid")
  resampling <- bootstrap_arguments[!c(missing(boot.n), missing(boot.stratified))]
  method <- choose_method(method, choices, list(curve), resampling)
  values <- if (method == "bootstrap") bootstrap_areas(list(curve), options)
  estimates <- plain %||% estimate_curves(list(curve))
  method <- if (is_default && method == "delong" && has_design(estimates)) "hybrid" else method
  area_interval(.subset2(curve, "auc"), method, estimates, values, options)
}

# `estimates` are those of the full area. The bootstrap needs the `values` of its replicates too.
area_interval <- function(area, method, estimates, values, options) {
  if (method == "bootstrap") {
    limits <- percentiles(values, options$conf.level)[1L, ]
    void_variance <- if (isTRUE(stats::var(values[1L, ]) == 0)) 0
  } else {
    found <- estimate_limits(estimates, method, options$conf.level)
    limits <- c(found$low, estimates$estimate, found$high) * if (attr(area, "percent")) 100 else 1
    is_void <- anyNA(limits[-2L]) || (estimates$variance == 0 && method %in% c("delong", "logit"))
    void_variance <- if (is_void) estimates$variance
  }
  review_area(estimates, method, void_variance, "ci.auc()")
  about <- c(if (method == "hybrid") found["df"], cluster_column(estimates$clusters))
  new_interval(limits, "auc", options, c(list(method = method, auc = area), about))
}

# Warns if a method cannot be trusted for this area. `void_variance` is one that left no result.
review_area <- function(estimates, method, void_variance, caller) {
  if (!is.null(void_variance)) {
    return(warn_degenerate(void_variance, estimates$estimate, caller))
  }
  if (any(is_fragile_area(estimates), na.rm = TRUE) && method %in% c("delong", "bootstrap")) {
    name <- if (method == "delong") "DeLong's interval" else "a bootstrap interval"
    warn_small_sample(
      estimates,
      paste(name, "covers the true area too rarely at an area of", signif(estimates$estimate, 2L)),
      "method = \"hybrid\" keeps its level for a full area, and auc_table() for a partial one."
    )
  }
}
