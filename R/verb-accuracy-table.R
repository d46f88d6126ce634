#' Accuracy at a cut-off
#'
#' Gives the two-by-two table of each marker in each group, and its measures, with confidence
#' intervals. The cut-off is a fixed threshold, or one that reaches a required rate.
#'
#' | `measure` | Definition |
#' |---|---|
#' | `"sensitivity"`, `"recall"` | The share of cases who test positive |
#' | `"specificity"` | The share of controls who test negative |
#' | `"ppv"`, `"precision"` | The share of those who test positive who are cases |
#' | `"npv"` | The share of those who test negative who are controls |
#' | `"lr.positive"`, `"lr.negative"` | The likelihood ratios of a positive and a negative result |
#' | `"accuracy"` | The share of all subjects who are classified correctly |
#' | `"f1"` | The harmonic mean of sensitivity and PPV |
#' | `"dor"` | The diagnostic odds ratio: the positive likelihood ratio over the negative one |
#' | `"net.benefit"` | True positives minus weighted false positives, per subject; see below |
#' | `"standardized.net.benefit"` | The same per case |
#' | `"balanced.accuracy"` | The mean of sensitivity and specificity |
#' | `"kappa"`, `"mcc"` | Cohen's kappa and Matthews's correlation of the result with the outcome |
#' | `"positive.rate"`, `"prevalence"` | The shares of subjects who test positive, and of cases |
#' | `"lift"` | The PPV over the prevalence |
#'
#' A marker that is a yes or no needs no threshold. It may be logical or hold 0 and 1, or if it is a
#' column, the outcome's labels or words such as `"positive"`. Beside other markers, it ignores a
#' shared threshold outside 0 to 1.
#'
#' For an ordered factor, name the grade from which a result is positive, as in `threshold = "2+"`.
#' The column `threshold` is then text. A number stands for a place among the levels, unless those
#' are themselves rising numbers, and is refused if it could mean either.
#'
#' With a [censored outcome][rustroc-censored], subjects are weighted for censoring, and the
#' prevalence is the risk by each of `times`. The dcurves package uses the survival curve of those
#' who test positive, so its net benefit differs a little.
#'
#' With [many classes][rustroc-classes], each is judged against the rest. A marker is then a factor
#' or text of predicted classes, or has a score for each class. Without a cut-off, the class with
#' the highest score is predicted, or the first of those that tie.
#'
#' Each marker uses the rows where it is not missing, or with net benefit those where none is.
#'
#' @section Models and pooled studies:
#' A [fitted model][model_scores] is cut on its probabilities, or on its risks by each of `times`.
#'
#' With [imputed data][rustroc-imputation], [`folds`][rustroc-folds], [`reader`][rustroc-readers] or
#' [`within`][rustroc-within], specificity, sensitivity and prevalence are pooled, and every measure
#' follows from those three.
#'
#' @section Intervals:
#' A proportion gets Clopper and Pearson's interval, as in [stats::binom.test()]. Predictive values,
#' accuracy, the positive rate and F1 are proportions, except at a required specificity or
#' sensitivity or a stated `prevalence`. For the rest, Zou and Donner's method combines the
#' intervals of specificity, sensitivity and prevalence.
#'
#' With weights, clusters, censoring or pooling, each proportion has its own effective sample size
#' and degrees of freedom, as Korn and Graubard's. As in Fay and Feuer's interval, each limit allows
#' for one more subject on the other side. We give that subject the typical weight of the class, or
#' the sample's heavy weight if the class hardly shows it, as after partial verification. A
#' predictive value of independent subjects of one weight, with ten or more of each class, gets the
#' binomial interval, which assumes that no heavier subject could have had this result.
#'
#' @section A threshold chosen on the same rows:
#' Such a threshold looks better than it is, so the intervals are shifted as [choose_threshold()]
#' describes. They cover the population's values at that threshold. The choice is recognised in a
#' result of that function, and in a number of five or more significant digits that is exactly what
#' `coords(curve, "best")` gives. Any other threshold counts as fixed beforehand, and the print says
#' which.
#'
#' @section A required specificity or sensitivity:
#' With `specificity = 0.99`, each marker in each group gets the most sensitive of the thresholds
#' whose specificity in the sample is at least 0.99. Nothing is interpolated, so with ties the rate
#' that is reached can be well above 0.99. A required `sensitivity` works alike.
#'
#' The other intervals cover the value at the threshold that has this specificity in the population.
#' They bound it between two of the controls' scores, whatever their distribution. At the 95% level
#' that takes 368 controls for 0.99, and 3688 for 0.999; with fewer, the lower limit of sensitivity
#' is 0. Measures that depend on the specificity also allow for its own error, so as to hold for the
#' threshold in the table too. This makes the intervals of PPV and of the positive likelihood ratio
#' conservative.
#'
#' @section An alert budget or a least precision:
#' `positive.rate = 0.02` takes the lowest threshold at which at most 2% test positive, and
#' `ppv = 0.8` the lowest at which the PPV is at least 0.8. Both use any stated `prevalence`. The
#' intervals cover the population's values at the threshold in the table. A search for a PPV
#' flatters the rates, so it counts as a choice on the same rows.
#'
#' @section Decision curves:
#' Net benefit weights each false positive by the odds of the lowest risk at which one would treat.
#' If the markers are predicted risks or say yes or no, `threshold` gives this risk. Otherwise, or
#' with a required rate, state it as `risk`. The table gains rows for the policies `"treat all"` and
#' `"treat none"`, and with several thresholds [autoplot()][autoplot.rustroc_table] draws the
#' decision curve.
#'
#' @eval shared_params(accuracy_table)
#' @param ... (any) Must be empty.
#' @param threshold (numeric, character, list, data frame or NULL) Unnamed numbers or grades, or a
#'   result of [stats::quantile()], serve all markers. A vector or list named by marker gives each
#'   its own. A data frame has the column `threshold`, and perhaps `marker` or columns of `by` to
#'   say where each applies. A result of [choose_threshold()] also brings its directions.
#' @param specificity,sensitivity,positive.rate,ppv (numeric or NULL) Proportions that set the
#'   threshold. Give one of these in place of `threshold`.
#' @param measure (character) The measures; see Details.
#' @param prevalence (number or NULL) The share of cases where the test will be used, by default
#'   that in the sample. State it in a case-control study. The intervals treat it as known.
#' @param risk (number or NULL) For net benefit, the lowest risk at which one would treat.
#' @return A data frame with a row for each group, `marker`, `threshold` and `measure`. It holds:
#'   * `positive.if`, which is `">="` or `"<="`.
#'   * `estimate`, `conf.low` and `conf.high`, and the interval's degrees of freedom `df`.
#'   * `tp`, `fp`, `tn` and `fn`, the true and false positives and negatives, unless the table is
#'     censored or pooled. They count subjects, and `tp.weighted` to `fn.weighted` add up any
#'     weights.
#'   * `std.error`, from the delta method, unless a specificity or sensitivity is required.
#'   * `required`, the rate that was asked for, if the threshold is estimated.
#'   * `time`, `class` and `n.clusters`, where they apply.
#' @seealso [compare_accuracy()], [format()][format.rustroc_table] and
#'   `vignette("diagnostic-accuracy")`.
#' @references Fay MP, Feuer EJ (1997). *Statistics in Medicine* 16, 791-801.
#'
#'   Korn EL, Graubard BI (1998). *Survey Methodology* 24, 193-201.
#'
#'   Vickers AJ, Elkin EB (2006). *Medical Decision Making* 26, 565-574.
#'
#'   Zou GY, Donner A (2008). *Statistics in Medicine* 27, 1693-1702.
#' @examples
#' accuracy_table(titanic_scores, survived ~ logistic, threshold = 0.5)
#' accuracy_table(titanic_scores, survived ~ logistic, sensitivity = 0.8, prevalence = 0.1)
#' accuracy_table(titanic_scores, survived ~ logistic, 1:3 / 10, measure = "net.benefit")
#' @export
accuracy_table <- function(
  data,
  formula,
  threshold = NULL,
  ...,
  specificity = NULL,
  sensitivity = NULL,
  positive.rate = NULL,
  ppv = NULL,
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
  censoring = NULL,
  levels = NULL,
  direction = "<",
  conf.level = 0.95,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  within = NULL,
  newdata = NULL
) {
  given <- rlang::names2(match.call())
  study <- accuracy_study(rlang::enquos(...), environment(), given)
  study <- with_chosen_directions(study, threshold, "direction" %in% given)
  asked <- read_accuracy(study, environment())
  once_each(table_of_accuracy(study, asked))
}

table_of_accuracy <- function(study, asked) {
  has_benefit <- any(benefit_measures %in% asked$measures)
  added <- if (has_benefit) names(policies)
  scope <- table_scope(study, 3L * length(study$markers) * group_count(study))
  scope$joint <- scope$joint || has_benefit
  shares <- estimate_shares(study, asked, scope, added)
  keys <- cell_keys(shares$keys, c(study$markers, added), study)
  keys$required <- shares$required
  is_at_risks <- has_benefit && is.null(asked$risk)
  keys$threshold <- if (is_at_risks) {
    shares$risks
  } else {
    shown_thresholds(shares, asked$cutoffs$grades)
  }
  keys$positive.if <- positive_side(study$reversed)[shares$keys$marker]
  chosen <- accuracy_measures[asked$measures]
  limits <- share_limits(shares, asked$tail, credit = 0)
  results <- lapply(chosen, accuracy_columns, shares, limits, asked$tail)
  if (!is.null(study$layers$within)) {
    predict <- \(measure, own) c(own, accuracy_prediction(measure, shares, limits, own, asked$tail))
    results <- Map(predict, chosen, results)
  }
  cells <- list(.cell = seq_along(shares$threshold))
  rows <- accuracy_rows(keys, results, c(shares$counts, cluster_column(shares$clusters), cells))
  is_policy <- shares$keys$marker[rows$.cell] > length(study$markers)
  is_padding <- is.na(rows$threshold) & is.null(asked$cutoffs$axis)
  rows <- vctrs::vec_slice(rows, ifelse(is_policy, rows$measure %in% benefit_measures, !is_padding))
  about <- about_covariance(study, nrow(rows), covariance_of_rows(rows$.cell, rows$measure, shares))
  about$intervals <- describe_accuracy_intervals(chosen, shares, asked$conf.level)
  about$one.sided <- FALSE
  rows$.cell <- NULL
  finish_accuracy(rows, shares, study, asked, about, has_benefit, "rustroc_accuracy")
}

# The covariances of a table's rows, by the delta method. They are known within one cut and horizon.
covariance_of_rows <- function(cell, measure, shares) {
  slopes <- matrix(0, length(cell), 3L)
  for (name in unique(measure)) {
    own <- measure == name
    slopes[own, ] <- accuracy_slopes(accuracy_measures[[name]], shares)[cell[own], ]
  }
  pairs <- block_pairs(shares$estimates$block[shares$at[cell, 1L]])
  left <- slopes[pairs$first, , drop = FALSE]
  right <- slopes[pairs$second, , drop = FALSE]
  found <- accuracy_covariance(shares, left, right, cell[pairs$first], cell[pairs$second])
  replace(matrix(NA_real_, length(cell), length(cell)), cbind(pairs$first, pairs$second), found)
}

describe_accuracy_intervals <- function(chosen, shares, conf.level) {
  is_exact <- function(measure) {
    length(used_shares(measure)) == 1L || is_table_proportion(measure, shares)
  }
  is_binomial <- function(measure) {
    !is.null(as_proportion(measure, shares)) && any(has_one_weight(measure, shares))
  }
  combined <- names(Filter(Negate(is_exact), chosen))
  binomial <- names(Filter(is_binomial, chosen))
  name <- c(
    name_of_limits(shares$is_simple, shares$searched),
    if (length(binomial) > 0L) paste("binomial for", toString(binomial), "where weights are equal"),
    if (length(combined) > 0L) paste("combined by Zou and Donner's method for", toString(combined)),
    if (!is.null(shares$curves)) "widened for the threshold's error"
  )
  describe_intervals(conf.level, paste(name, collapse = "; "))
}
