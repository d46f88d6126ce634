#' Confidence interval of the area
#'
#' Gives a confidence interval of the area under a curve, by one of five methods.
#'
#' | `method` | The interval |
#' |---|---|
#' | `"delong"` | The area plus or minus `z` times DeLong's standard error, cut off at 0 and 1 |
#' | `"bootstrap"` | Percentiles of the areas of resampled data; see [ci()] |
#' | `"logit"` | DeLong's interval, computed on the logit scale and transformed back |
#' | `"score"` | Newcombe's interval, which takes its standard error from a model; see Details |
#' | `"hybrid"` | Wilson's interval with [a moderated variance][rustroc-inference] |
#'
#' The default is `"delong"`, as in pROC. In a small sample, and above all at a high area, it and
#' the bootstrap miss the true area too often, and a warning then suggests `"hybrid"`. That is
#' already the default with weights or clusters and for a multiclass area. For partial areas and
#' smoothed curves, the only method here is `"bootstrap"`.
#'
#' The score interval holds every area `a` for which `(estimate - a)^2 <= z^2 V(a)`, where `V(a)` is
#' the variance that a model predicts if `a` is true. With `m` cases and `n` controls,
#' `V(a) = a (1 - a) (1 + ((m + n) / 2 - 1) ((1 - a) / (2 - a) + a / (1 + a))) / (m n)`.
#' Unlike DeLong's interval, it still has some width when every case scores above every control.
#' With weights, `m` and `n` are Kish's effective sample sizes. With clusters, they are scaled until
#' the model matches the observed variance, but stay between the number of clusters and the number
#' of subjects.
#'
#' The variance of a multiclass area adds up each subject's influence on all pairs of classes. It
#' takes their directions as known, so a warning says when one was guessed and could be wrong.
#'
#' @param roc (roc, smooth.roc, auc, multiclass.roc or multiclass.auc) A curve or an area, or [data
#'   or a list of curves][forwarding].
#' @param conf.level (number) The confidence level, as a proportion even if the curve is in percent.
#' @param method (string) One of the methods in the table above.
#' @param boot.n (whole number) The number of bootstrap replicates.
#' @param boot.stratified (flag) If `TRUE`, cases and controls are resampled separately, so that
#'   every replicate has as many of each as the data.
#' @param reuse.auc (flag) If `TRUE`, use the kind of area that the curve was built with, such as a
#'   partial area. If `FALSE`, use the full area. Arguments of [auc()] in `...` override both.
#' @param progress,parallel (any) Deprecated and ignored; see the options in [rustroc-package].
#' @param ... (any) Arguments of [auc()] and, if you give data in place of a curve, of [roc()].
#' @return Three numbers of class `ci.auc`: the lower limit, the area and the upper limit. For the
#'   bootstrap, the middle one is the median of the replicates. A hybrid interval has its degrees of
#'   freedom as the attribute `df`. With clusters, the attribute `n.clusters` counts them.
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
