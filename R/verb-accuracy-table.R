#' Accuracy at a cut-off
#'
#' The two-by-two table of each marker in each group, and the measures that follow from it, with
#' intervals. The cut-off is a threshold that was fixed beforehand, or the one that reaches a
#' required specificity or sensitivity. A score equal to the threshold is positive.
#'
#' @details
#' | `measure` | |
#' |---|---|
#' | `"sensitivity"`, `"specificity"` | Cases that are positive, and controls that are negative |
#' | `"ppv"`, `"npv"` | The share of positives that are cases, and of negatives that are controls |
#' | `"lr.positive"`, `"lr.negative"` | The likelihood ratios of a positive and a negative result |
#' | `"accuracy"` | The share of all subjects who are classed rightly |
#' | `"f1"` | The harmonic mean of sensitivity and PPV |
#' | `"dor"` | The diagnostic odds ratio: the positive likelihood ratio over the negative one |
#' | `"net.benefit"` | True positives less false positives times the odds of a risk, per subject |
#'
#' A marker that is a yes or no needs no threshold. It may be logical, 0 and 1, or a column named in
#' the formula that holds the outcome's own labels or words such as `"positive"` and `"negative"`.
#' Beside other markers, it also ignores a shared threshold that lies outside 0 to 1.
#'
#' In a case-control study the share of cases was chosen, so state a `prevalence`. It enters the
#' predictive values, accuracy, F1 and net benefit, and is taken as known.
#'
#' With a censored outcome, the measures are those at each of `times`, weighted for censoring as in
#' [rustroc-censored], and the prevalence is the risk by then. dcurves estimates the risk among the
#' positives from their own survival curve instead, so its net benefit differs a little.
#'
#' Each marker uses the rows where it is present. With net benefit all use the same rows.
#'
#' @section Intervals:
#' A proportion gets Clopper and Pearson's interval, that of [stats::binom.test()], which holds at
#' rates of 0 and 1 too. Other measures combine the intervals of specificity, sensitivity and
#' prevalence by Zou and Donner's method. So do predictive values, accuracy and F1, unless the
#' sample is simple, its own prevalence is used and the threshold is fixed. With weights, clusters
#' or censoring, each rate has Korn and Graubard's effective sample size and degrees of freedom.
#'
#' A threshold that was chosen for doing well on the same data flatters them, and these intervals
#' take a `threshold` as fixed. Judge it on new data, or use those of [choose_threshold()].
#'
#' @section A required specificity or sensitivity:
#' `specificity = 0.99` takes, for each marker in each group, the most sensitive of the curve's
#' thresholds whose specificity is at least 0.99 in the sample. Nothing is interpolated, so with
#' tied scores it can be well above that. The row for specificity shows how sure that rate is.
#'
#' The other intervals also allow for the threshold's error, and so cover the value at the threshold
#' that has this specificity in the population. Two of the controls' ordered scores bound that
#' threshold, whatever their distribution. At the 95% level this takes 368 controls for a
#' specificity of 0.99, and 3688 for 0.999. With fewer, the lower limit of sensitivity is 0, and a
#' warning says so. Measures that depend on the specificity also keep that rate's own error, so that
#' they hold for the threshold shown too; this makes the intervals of PPV and of the positive
#' likelihood ratio cautious. A required `sensitivity` is the mirror image.
#'
#' @section Decision curves:
#' If the markers are predicted risks, `threshold` is the risk from which one would treat, and so
#' also sets the worth of a false positive. For other markers, or a required rate, state that as
#' `risk`. Net benefit adds rows for the markers `"treat all"` and `"treat none"`. Over a range of
#' thresholds, `autoplot()` draws the decision curve.
#'
#' Net benefit judges risks as they are given. For calibration, and to correct a model that was
#' fitted to the same data for optimism, see `rms::calibrate()`, `rms::validate()` and
#' `riskRegression::Score()`.
#'
#' @inheritParams auc_table
#' @param threshold (numeric, list, data frame or NULL) Thresholds that all markers share; or a
#'   vector or list that is named by marker; or a result of [choose_threshold()], which also brings
#'   its direction.
#' @param specificity,sensitivity (numeric or NULL) Required rates, in place of `threshold`.
#' @param measure (character) The measures; see Details.
#' @param prevalence (number or NULL) The share of cases where the test will be used. By default,
#'   the sample's.
#' @param risk (number or NULL) For net benefit: the risk at which one would just treat.
#' @param direction (character) `"<"` if a score at or above the threshold is positive, or `">"` if
#'   one at or below it is: once, or for each marker.
#' @return A data frame with a row for each group, `marker`, `threshold` and `measure`. It has:
#'   * `positive.if`, which is `">="` or `"<="`;
#'   * `estimate`, `conf.low`, `conf.high` and the interval's degrees of freedom `df`;
#'   * the counts `tp`, `fp`, `tn` and `fn`, which are of subjects whatever their weights, and which
#'     a censored outcome lacks;
#'   * at a fixed threshold, the delta method's `std.error`; or else `required`, the rate asked for;
#'   * `time` with a censored outcome, and `n.clusters` with clusters.
#'
#'   [format()][format.rustroc_table] turns it into text for a paper.
#' @seealso [compare_accuracy()], [rustroc-support] and `vignette("diagnostic-accuracy")`.
#' @references Korn EL, Graubard BI (1998). *Survey Methodology* 24, 193-201.
#'
#'   Vickers AJ, Elkin EB (2006). *Medical Decision Making* 26, 565-574.
#'
#'   Zou GY, Donner A (2008). *Statistics in Medicine* 27, 1693-1702.
#' @examples
#' accuracy_table(titanic_scores, survived ~ logistic, threshold = 0.5)
#'
#' screening <- accuracy_table(
#'   titanic_scores, survived ~ logistic + neural_net,
#'   sensitivity = 0.8, prevalence = 0.1, measure = c("specificity", "ppv")
#' )
#' format(screening, wide = TRUE)
#'
#' benefit <- accuracy_table(
#'   titanic_scores, survived ~ logistic + neural_net,
#'   threshold = 1:16 / 20, measure = "net.benefit"
#' )
#' if (requireNamespace("ggplot2", quietly = TRUE)) ggplot2::autoplot(benefit)
#' @export
accuracy_table <- function(
  data,
  formula,
  threshold = NULL,
  ...,
  specificity = NULL,
  sensitivity = NULL,
  measure = c("sensitivity", "specificity", "ppv", "npv", "lr.positive", "lr.negative"),
  prevalence = NULL,
  risk = NULL,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  strata = NULL,
  times = NULL,
  cause = NULL,
  competing = c("control", "exclude"),
  levels = NULL,
  direction = "<",
  conf.level = 0.95
) {
  plan <- read_accuracy_call(rlang::enquos(...), environment())
  study <- plan$study
  has_benefit <- "net.benefit" %in% plan$measures
  found <- gather_accuracy(plan, joint = has_benefit, if (has_benefit) names(policies))
  cells <- found$cells
  is_policy <- cells$marker > length(study$markers)
  keys <- list(
    marker = found$markers[cells$marker],
    required = plan$cutoffs$required[cells$cut],
    threshold = cells$threshold,
    positive.if = positive_side(plan$study$reversed)[cells$marker]
  )
  if (has_benefit && is.null(risk)) {
    keys$threshold <- plan$risks[cells$cut]
  }
  results <- accuracy_columns(plan$measures, found$shares, plan$conf.level)
  is_padding <- is.na(cells$threshold) & !is_policy & is.null(plan$cutoffs$axis)
  is_shown <- !is_padding & !repeats_earlier(cells, keys)
  table <- stack_measures(
    study,
    cells,
    keys,
    results,
    c(found$shares$counts, cluster_column(found$shares$clusters)),
    function(name) is_shown & (!is_policy | name == "net.benefit")
  )
  table <- finish_accuracy(table, found, plan, describe_accuracy_intervals(plan, found$shares))
  structure(table, class = c("rustroc_accuracy", class(table)))
}

#' @inheritParams gather_accuracy
#' @param shares (list) From `new_shares()`.
#' @noRd
describe_accuracy_intervals <- function(plan, shares) {
  is_exact <- function(measure) {
    length(used_shares(measure)) == 1L || !is.null(binomial_counts(measure, shares))
  }
  measures <- accuracy_measures[plan$measures]
  combined <- names(Filter(Negate(is_exact), measures))
  name <- c(
    if (shares$is_simple) "Clopper-Pearson" else "Korn-Graubard",
    if (length(combined) > 0L) paste("combined by Zou and Donner's method for", toString(combined)),
    if (!is.null(shares$curves)) "widened for the threshold's error"
  )
  describe_intervals(plan$conf.level, paste(name, collapse = "; "))
}
