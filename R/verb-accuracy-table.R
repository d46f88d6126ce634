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
  refuse_fits("accuracy", data, ...names())
  route_dots(rlang::enquos(...), report = abort)
  columns <- rlang::enquos(
    by = by,
    counts = counts,
    weights = weights,
    cluster = cluster,
    strata = strata
  )
  horizon <- list(times = times, cause = cause, competing = competing)
  data <- read_yes_no(data, formula, levels)
  study <- study_of_table(data, formula, columns, levels, direction, horizon)
  plan <- accuracy_plan(study, mget(accuracy_arguments), !missing(direction))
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

# The arguments of both functions that say what is measured, and where.
accuracy_arguments <- c(
  "threshold",
  "specificity",
  "sensitivity",
  "measure",
  "prevalence",
  "risk",
  "conf.level"
)

#' @param study (list) A study.
#' @param given (list) The user's `accuracy_arguments`.
#' @param has_direction (flag) Whether the user gave `direction`.
#' @return Those arguments, checked, and the `study` in the directions that apply.
#' @noRd
accuracy_plan <- function(study, given, has_direction) {
  require_support(study, new_measure("accuracy"))
  if (is_censored(study) && !has_horizons(study)) {
    abort("argument", "A censored outcome has cases only by some time.", "Give that as 'times'.")
  }
  study$reversed <- cutoff_directions(study, given$threshold, has_direction)
  plan <- list(
    study = study,
    measures = check_accuracy_measures(given$measure),
    cutoffs = read_cutoffs(study, given$threshold, given$specificity, given$sensitivity),
    conf.level = check_level(given$conf.level, open = TRUE),
    risk = given$risk
  )
  if ("net.benefit" %in% plan$measures) {
    plan$risks <- benefit_risks(study, plan$cutoffs, given$risk)
  } else if (!is.null(given$risk)) {
    report_unused("risk", NULL, list(`measure = "net.benefit"` = "risk"), warn)
  }
  if (!is.null(given$prevalence)) {
    plan$prevalence <- check_number(given$prevalence, "prevalence", 0, 1, open = TRUE)
    if (!3L %in% unlist(lapply(accuracy_measures[plan$measures], used_shares))) {
      needs <- list(`a measure that depends on it, such as "ppv"` = "prevalence")
      report_unused("prevalence", NULL, needs, warn)
    }
  }
  plan
}

#' The result of `estimate_cutoffs()`, with its `shares` and the names of all its `markers`
#' @param plan (list) From `accuracy_plan()`.
#' @inheritParams estimate_cutoffs
#' @noRd
gather_accuracy <- function(plan, joint, added = NULL) {
  found <- estimate_cutoffs(plan$study, plan$cutoffs, joint, as.character(added))
  shares <- new_shares(found, plan$study, plan$cutoffs, plan$prevalence)
  risks <- plan$risks[found$cells$cut]
  shares$odds <- risks / (1 - risks)
  shares$counts <- as.list(found$cells[intersect(c("tp", "fp", "tn", "fn"), names(found$cells))])
  c(found, list(shares = shares, markers = c(plan$study$markers, added), joint = joint))
}

#' Whether each row says what an earlier one did, as when a marker has one threshold for all cuts
#' @param rows (data frame) The `group` and `time` of each.
#' @param keys (list) The other columns that tell rows apart.
#' @noRd
repeats_earlier <- function(rows, keys) {
  first <- vctrs::vec_duplicate_id(list2DF(c(rows[c("group", "time")], compact(keys))))
  first != seq_along(first)
}

#' One table of all the measures, by group, horizon, marker and cut
#' @param study (list) The study, whose groups lead the table.
#' @param rows (data frame) The `group`, `time`, `marker` and `cut` of each row of one measure.
#' @param keys,extras (list) Columns that all measures share, to go before and after the results.
#' @param results (named list) A data frame for each measure.
#' @param is_kept (function) Takes a measure's name, and says which of its rows to keep.
#' @noRd
stack_measures <- function(study, rows, keys, results, extras, is_kept) {
  row <- rep(seq_len(nrow(rows)), length(results))
  sorted <- order(rows$group[row], rows$time[row], rows$marker[row], rows$cut[row])
  sorted <- sorted[unlist(lapply(names(results), is_kept))[sorted]]
  spread <- function(columns) lapply(compact(columns), `[`, row[sorted])
  columns <- c(
    spread(c(if (is_censored(study)) rows["time"], keys)),
    list(measure = rep(names(results), each = nrow(rows))[sorted]),
    vctrs::vec_slice(vctrs::vec_rbind(!!!unname(results)), sorted),
    spread(extras)
  )
  bind_groups(vctrs::vec_slice(group_keys(study), rows$group[row[sorted]]), columns)
}

#' Warn of what is doubtful in a table, and note what it was computed from
#' @param table (data frame) From `stack_measures()`.
#' @param found (list) From `gather_accuracy()`.
#' @inheritParams gather_accuracy
#' @param methods (character) Lines that name the intervals and tests.
#' @noRd
finish_accuracy <- function(table, found, plan, methods) {
  study <- plan$study
  warn_undefined_accuracy(table, found$shares)
  warn_unbounded_threshold(found$shares, plan)
  if (!is.null(study$design$weights)) {
    warn_few_weighted(new_evidence(found$estimates))
  }
  notes <- c(
    "A score equal to the threshold is positive.",
    if (!is.null(plan$cutoffs$axis)) {
      paste0("Thresholds were estimated, to reach the required ", plan$cutoffs$axis, ".")
    },
    if (!is.null(plan$prevalence)) paste0("Stated prevalence: ", format(plan$prevalence), "."),
    if (!is.null(plan[["risk"]]) && !is.null(plan$risks)) {
      paste0("Net benefit is at a risk of ", format(plan$risks[1L]), ".")
    }
  )
  counts <- count_rows(study, found$joint)
  new_table(
    table,
    strwrap(c(methods, paste(notes, collapse = " ")), getOption("width")),
    c(
      if (is_censored(study)) {
        describe_follow_up(study, found$censored)
      } else {
        describe_classes(study)
      },
      describe_plan(study)
    ),
    if (found$joint) counts else name_row_counts(counts, study$markers)
  )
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

#' One warning for all the rows that have no estimate, or no interval
#' @inheritParams finish_accuracy
#' @inheritParams describe_accuracy_intervals
#' @noRd
warn_undefined_accuracy <- function(table, shares) {
  is_undefined <- is.na(table$estimate)
  is_unbounded <- is.na(table$conf.low) | is.na(table$conf.high)
  counts <- c(sum(is_undefined), sum(is_unbounded & !is_undefined))
  lacks_class <- any(shares$subjects == 0)
  faults <- c(
    paste0(
      "{counts[1L]} {?is/are} NA, because ",
      if (lacks_class) "a group lacks cases or controls, or ",
      "a ratio is undefined, as when nobody is positive"
    ),
    "{counts[2L]} {?has/have} a class with one subject or cluster, so the interval is NA"
  )
  if (any(counts > 0L)) {
    warn(
      if (lacks_class) "one_class" else "degenerate",
      paste0(
        "Of the {nrow(table)} estimate{?s}, ",
        paste(faults[counts > 0L], collapse = "; "),
        "."
      )
    )
  }
}

#' Warn of a class that is too small to bound the threshold of a required rate
#' @inheritParams describe_accuracy_intervals
#' @noRd
warn_unbounded_threshold <- function(shares, plan) {
  if (is.null(shares$curves)) {
    return()
  }
  tail <- plan$tail %||% ((1 - plan$conf.level) / 2)
  sizes <- round(cautious_size(shares$size, shares$df, tail)[, shares$axis])
  needed <- ceiling(log(tail) / log(shares$required))
  short <- which(sizes > 0 & sizes < needed & !shares$is_known[, 1L])[1L]
  if (!is.na(short)) {
    class <- paste0(if (!shares$is_simple) "effective ", c("controls", "cases")[shares$axis])
    warn(
      "small_sample",
      paste(
        "It takes {format_count(needed[short])}",
        class,
        "to bound the threshold of a {plan$cutoffs$axis} of {shares$required[short]}, and there are
         {format_count(sizes[short])}. So the {other_axis(plan$cutoffs$axis)} there could be as low
         as 0."
      ),
      "Require a lower '{plan$cutoffs$axis}', pool groups, or fix a 'threshold'."
    )
  }
}
