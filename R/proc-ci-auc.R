#' Confidence interval of the area
#'
#' @description
#' Gives a confidence interval of the area under a curve, by one of five methods.
#'
#' | `method` | The interval |
#' |---|---|
#' | `"delong"` | The area plus or minus `z` times DeLong's standard error, cut off at 0 and 1 |
#' | `"bootstrap"` | Percentiles of the areas of resampled data; see [ci()] |
#' | `"logit"` | DeLong's interval, computed on the logit scale and transformed back |
#' | `"score"` | Newcombe's interval, which takes its standard error from a model; see Details |
#' | `"hybrid"` | All the areas that [the hybrid test][rustroc-inference] does not reject |
#'
#' The default is `"delong"`, as in pROC. In a small sample, and above all when the area is high,
#' that interval and the bootstrap's miss the true area more often than their level says. A warning
#' tells you when your sample is that small. Use `"hybrid"` then, which is made for such samples. It
#' is already the default for a curve with weights or clusters, for a multiclass area, and in
#' [auc_table()]. For partial areas and smoothed curves, the only method here is `"bootstrap"`.
#'
#' @details
#' The score interval holds every area `a` that lies within `z` standard errors of the estimate,
#' where the standard error is the one that a model predicts if `a` is true. With `m` cases and `n`
#' controls, its limits solve `(estimate - a)^2 = z^2 V(a)`, where
#' `V(a) = a (1 - a) (1 + ((m + n) / 2 - 1) ((1 - a) / (2 - a) + a / (1 + a))) / (m n)`.
#' Unlike DeLong's interval, it still has some width when every case scores above every control.
#' With weights, `m` and `n` are Kish's effective sample sizes. With clusters, they are scaled until
#' the model matches the observed variance, but stay between the number of clusters and the number
#' of subjects.
#'
#' A multiclass area is a mean of the areas of pairs of classes. Each subject takes part in several
#' of those, so the variance adds up the subject's influence on all of them. The variance takes the
#' direction of each pair as known. A warning therefore says when a direction was guessed from the
#' data and could be wrong.
#'
#' @param roc (roc, smooth.roc, auc, multiclass.roc or multiclass.auc) A curve or an area. You can
#'   also give [data or a list of curves][forwarding].
#' @param conf.level (number) The confidence level, as a proportion even if the curve is in percent.
#' @param method (string) One of the methods in the table above.
#' @param boot.n (whole number) The number of bootstrap replicates.
#' @param boot.stratified (flag) If `TRUE`, cases and controls are resampled separately, so that
#'   every replicate has as many of each as the data.
#' @param reuse.auc (flag) If `TRUE`, use the kind of area that the curve was built with, such as a
#'   partial area. If `FALSE`, use the full area. Arguments of [auc()] in `...` override both.
#' @param progress,parallel (any) Deprecated and ignored. [rustroc-package] describes the options
#'   for progress bars and threads.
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
  is_default <- length(method) != 1L
  method <- choose_method(method, c("delong", "bootstrap", "logit", "score", "hybrid"), list(curve))
  study <- study_of(curve)
  if (method == "bootstrap") {
    values <- bootstrap_areas(list(curve), options)
    found <- bootstrap_limits(values, estimate_study(study), options)
  } else {
    warn_idle(bootstrap_arguments, "method = \"bootstrap\"")
    estimates <- estimate_together(list(study))
    method <- if (is_default && has_design(estimates)) "hybrid" else method
    found <- formula_limits(estimates, method, options, scale_of(curve))
  }
  new_interval(found$limits, "auc", options, c(list(method = method, auc = curve$auc), found$about))
}

# The lower limit, the median and the upper limit of an area. Returns the `limits`, and attributes
# that say more `about` them.
bootstrap_limits <- function(values, estimates, options) {
  if (isTRUE(stats::var(values[1L, ]) == 0)) {
    warn_degenerate(0, estimates$estimate, "ci.auc()")
  } else {
    warn_fragile_interval(estimates, "a bootstrap interval")
  }
  list(
    limits = percentiles(values, options$conf.level)[1L, ],
    about = cluster_column(estimates$clusters)
  )
}

# The lower limit, the area and the upper limit.
formula_limits <- function(estimates, method, options, scale) {
  limits <- estimate_limits(estimates, method, options$conf.level)
  if (
    anyNA(c(limits$low, limits$high)) ||
      (method %in% c("delong", "logit") && estimates$variance == 0)
  ) {
    warn_degenerate(estimates$variance, estimates$estimate, "ci.auc()")
  } else if (method == "delong") {
    warn_fragile_interval(estimates, "DeLong's interval")
  } else if (method == "hybrid") {
    warn_few_weighted(estimates)
  }
  list(
    limits = c(limits$low, estimates$estimate, limits$high) * scale,
    about = c(if (method == "hybrid") estimates["df"], cluster_column(estimates$clusters))
  )
}

warn_fragile_interval <- function(estimates, name) {
  if (isTRUE(is_fragile_area(estimates))) {
    warn_small_sample(
      estimates,
      paste(name, "covers the true area too rarely at an area of", signif(estimates$estimate, 2L)),
      "method = \"hybrid\" keeps its level for a full area, and auc_table() for a partial one."
    )
  }
}
