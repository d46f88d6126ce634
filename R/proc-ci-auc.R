#' Confidence interval of the area
#'
#' @description
#' | `method` | Interval |
#' |---|---|
#' | `"delong"` | The area plus or minus `z` DeLong standard errors, cut at 0 and 1 |
#' | `"bootstrap"` | Percentiles (see [ci()]); the only one for partial areas and smoothed curves |
#' | `"logit"` | DeLong's interval on the logit scale, transformed back |
#' | `"score"` | Newcombe's: the areas within `z` of their own model-based standard errors |
#' | `"hybrid"` | The areas that [a t test or a score test][rustroc-inference] accepts |
#'
#' The default is pROC's, `"delong"`. It and the bootstrap cover too rarely in small samples, above
#' all with a high area, and then a warning says so. `"hybrid"` does not. It is the default for a
#' curve with weights or clusters, for a multiclass area, and in [auc_table()].
#'
#' @details
#' The score interval solves `(estimate - a)^2 = z^2 V(a)` for `a`, with `m` cases, `n` controls and
#' `V(a) = a (1 - a) (1 + ((m + n) / 2 - 1) ((1 - a) / (2 - a) + a / (1 + a))) / (m n)`. It keeps
#' its width under complete separation. With weights, `m` and `n` are Kish's effective sizes. With
#' clusters they are scaled to match the observed variance, between the clusters and the subjects.
#'
#' For a multiclass area, the variance sums each subject's influence over the pairwise areas. It
#' takes their directions as fixed, so a warning says when one was guessed and could be wrong.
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
#'   `ci.auc`. A hybrid interval has the attribute `df`, and one from clusters `n.clusters`.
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
    found <- bootstrap_limits(values, new_evidence(estimate_study(study)), options)
  } else {
    warn_idle(bootstrap_arguments, "method = \"bootstrap\"")
    evidence <- new_evidence(estimate_together(list(study)))
    method <- if (is_default && has_design(evidence)) "hybrid" else method
    found <- formula_limits(evidence, method, options, scale_of(curve))
  }
  new_interval(found$limits, "auc", options, c(list(method = method, auc = curve$auc), found$about))
}

#' The lower limit, the median and the upper limit of an area
#' @param values (matrix) Its replicates, in one row.
#' @param evidence (list) From `new_evidence()`, on the full area.
#' @param options (list) From `ci_options()`.
#' @return The `limits`, and attributes that say more `about` them.
#' @noRd
bootstrap_limits <- function(values, evidence, options) {
  if (isTRUE(stats::var(values[1L, ]) == 0)) {
    warn_degenerate(0, evidence$estimate, "ci.auc()")
  } else {
    warn_fragile_interval(evidence, "a bootstrap interval")
  }
  list(
    limits = percentiles(values, options$conf.level)[1L, ],
    about = cluster_column(evidence$clusters)
  )
}

#' The lower limit, the area and the upper limit
#' @param method (string) A name of `area_intervals`.
#' @param scale (number) What a rate of one is written as: 1 or 100.
#' @inherit bootstrap_limits params return
#' @noRd
formula_limits <- function(evidence, method, options, scale) {
  limits <- estimate_limits(evidence, method, options$conf.level)
  if (anyNA(limits) || (method %in% c("delong", "logit") && evidence$variance == 0)) {
    warn_degenerate(evidence$variance, evidence$estimate, "ci.auc()")
  } else if (method == "delong") {
    warn_fragile_interval(evidence, "DeLong's interval")
  } else if (method == "hybrid") {
    warn_few_weighted(evidence)
  }
  list(
    limits = c(limits$low, evidence$estimate, limits$high) * scale,
    about = c(if (method == "hybrid") evidence["df"], cluster_column(evidence$clusters))
  )
}

#' @param name (string) The interval.
#' @inheritParams bootstrap_limits
#' @noRd
warn_fragile_interval <- function(evidence, name) {
  if (isTRUE(is_fragile_area(evidence))) {
    warn_small_sample(
      evidence,
      paste(name, "covers the true area too rarely at an area of", signif(evidence$estimate, 2L)),
      "method = \"hybrid\" keeps its level for a full area, and auc_table() for a partial one."
    )
  }
}
