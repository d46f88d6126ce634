#' Compare accuracy at a cut-off
#'
#' Estimates and tests differences in the measures of [accuracy_table()]. Several markers are
#' compared on the same subjects, using the rows where none of them is missing. With `by`, they are
#' compared within each group. If there is only one marker, `by` compares the groups, which must
#' hold different subjects.
#'
#' Paired differences in sensitivity, specificity and accuracy get McNemar's test, as from
#' `mcnemar.test(correct = FALSE)`, if the subjects are independent and unweighted and the
#' thresholds are fixed. The interval, and the test against a `margin`, come from Tango's score
#' test, which extends McNemar's.
#'
#' For every other difference, Zou and Donner's method combines the confidence limits of the two
#' estimates with their correlation. The limits that it starts from lie between Clopper and
#' Pearson's and Jeffreys'. The p-value is the significance level at which the interval just reaches
#' the null value, so the interval and the test always agree. No such p-value is below about 1e-15.
#' Likelihood ratios and odds ratios are compared by their difference too, and not by their ratio.
#'
#' At a required specificity or sensitivity, each marker gets its own threshold in each group, and
#' the test allows for both thresholds being estimated. If each marker has several fixed thresholds,
#' they are compared in order: the first with the first, the second with the second, and so on.
#'
#' @inheritParams accuracy_table
#' @param reference (string, number or NULL) The marker or group to subtract from each of the
#'   others. By default all pairs are compared, as the first minus the second. If net benefit is the
#'   only measure, the reference may also be `"treat all"` or `"treat none"`.
#' @param p.adjust.method (string) Any method of [stats::p.adjust()]. It is applied to the contrasts
#'   of one measure in one group, at one cut-off.
#' @param alternative,margin (string, number) As in [roc.test()], in the unit of each measure.
#' @return A data frame with a row for each group, `contrast` and `measure`. It has the columns
#'   `estimate`, `conf.low`, `conf.high`, `p.value`, `p.adjusted` and `df`, and with clusters also
#'   `n.clusters`. The cut-off is in the column `threshold` if the markers share it, in
#'   `threshold.first` and `threshold.second` if they do not, and in `required` if a rate was
#'   required. [format()][format.rustroc_table] turns the result into text for a paper.
#' @references Tango T (1998). *Statistics in Medicine* 17, 891-908.
#'
#'   Zou GY, Donner A (2008). *Statistics in Medicine* 27, 1693-1702.
#' @examples
#' compare_accuracy(titanic_scores, survived ~ logistic + neural_net, threshold = 0.5)
#' compare_accuracy(
#'   titanic_scores, survived ~ logistic + neural_net,
#'   specificity = 0.8, measure = "sensitivity"
#' )
#' compare_accuracy(
#'   titanic_scores, survived ~ logistic,
#'   threshold = c(0.2, 0.4), measure = "net.benefit", reference = "treat all"
#' )
#' @export
compare_accuracy <- function(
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
  conf.level = 0.95,
  reference = NULL,
  p.adjust.method = "holm",
  alternative = c("two.sided", "less", "greater"),
  margin = 0,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  newdata = NULL
) {
  plan <- read_accuracy_call(
    rlang::enquos(...),
    environment(),
    rlang::names2(match.call()),
    compares = TRUE
  )
  adjustment <- choose_one(p.adjust.method, stats::p.adjust.methods, "p.adjust.method")
  plan$alternative <- choose_one(alternative, test_alternatives, "alternative")
  plan$null <- null_difference(check_number(margin, "margin", -1, 1), plan$alternative)
  if (plan$alternative != "two.sided") {
    plan$tail <- 1 - check_number(conf.level, "conf.level", 0.5, 1, open = TRUE)
  }
  once_each(compare_at_cutoffs(plan, reference, adjustment))
}

compare_at_cutoffs <- function(plan, reference, adjustment) {
  study <- plan$study
  added <- compared_policy(plan, reference)
  are_paired <- length(c(study$markers, added)) > 1L
  names <- compared_names(plan, added, are_paired)
  found <- gather_accuracy(plan, if (are_paired) new_scope() else group_scope(study), added)
  pairs <- pair_cells(found$cells, contrast_matrix(names, reference, NULL), are_paired)
  are_linked <- are_paired || groups_depend(study)
  pairs$are_related <- are_linked || !is.null(study$layers$imputed)
  results <- lapply(accuracy_contrasts(plan$measures, found$shares, pairs, plan), function(result) {
    adjusted <- stats::ave(result$p.value, pairs$family, FUN = \(p) stats::p.adjust(p, adjustment))
    list2DF(append(result, list(p.adjusted = adjusted), match("p.value", names(result))))
  })
  rows <- found$cells[pairs$first, c("group", "time", "cut")]
  rows$marker <- pairs$contrast
  if (!are_paired) {
    rows$group <- 1L
    study$groups <- NULL
  }
  keys <- c(list(contrast = pairs$label), compared_cutoffs(plan, found$cells, pairs))
  clusters <- found$shares$clusters
  clusters <- (if (are_linked) pmax else `+`)(clusters[pairs$first], clusters[pairs$second])
  is_shown <- !repeats_earlier(rows, keys)
  stacked <- stack_measures(study, rows, keys, results, cluster_column(clusters), \(name) is_shown)
  methods <- describe_accuracy_tests(plan, found, pairs, adjustment, are_linked)
  about <- list(intervals = methods, groups = names(group_keys(study)))
  finish_accuracy(stacked$table, found, plan, about, joint = TRUE)
}

# The one of `policies` that is the reference, or `NULL`.
compared_policy <- function(plan, reference) {
  if (!rlang::is_string(reference, setdiff(names(policies), plan$study$markers))) {
    return(NULL)
  }
  if (!identical(plan$measures, "net.benefit")) {
    abort("argument", "reference = {quoted(reference)} goes with measure = \"net.benefit\" alone.")
  }
  reference
}

# The markers or the groups that are compared.
compared_names <- function(plan, added, are_paired) {
  study <- plan$study
  names <- if (are_paired) c(study$markers, added) else group_labels(group_keys(study))
  if (length(names) < 2L || length(names) > 300L) {
    abort("argument", "A comparison needs from 2 to 300 markers, or one marker in as many groups.")
  }
  if (anyNA(plan$cutoffs$thresholds)) {
    abort(
      "argument",
      "The markers have different numbers of thresholds, so these cannot be compared in order.",
      "Give each marker one threshold, or all of them as many."
    )
  }
  names
}

# The `first` and `second` cell of each difference, with its `family`, `contrast` and `label`. What
# is compared lies in a run of cells: the markers of a group, or the groups of one marker.
pair_cells <- function(cells, matrix, are_paired) {
  family <- rep(seq_len(nrow(cells) / ncol(matrix)), each = nrow(matrix))
  contrast <- rep_len(seq_len(nrow(matrix)), length(family))
  cell <- function(sign) (family - 1L) * ncol(matrix) + max.col(sign * matrix, "first")[contrast]
  list(
    first = cell(1),
    second = cell(-1),
    are_paired = are_paired,
    family = family,
    contrast = contrast,
    label = rownames(matrix)[contrast]
  )
}

# The columns that name the cut-off of each difference.
compared_cutoffs <- function(plan, cells, pairs) {
  if (!is.null(plan$cutoffs$axis)) {
    return(list(required = plan$cutoffs$required[cells$cut[pairs$first]]))
  }
  first <- cells$threshold[pairs$first]
  second <- cells$threshold[pairs$second]
  if (all(first == second, na.rm = TRUE)) {
    list(threshold = first)
  } else {
    list(threshold.first = first, threshold.second = second)
  }
}

describe_accuracy_tests <- function(plan, found, pairs, adjustment, are_linked) {
  is_mcnemar <- vapply(plan$measures, has_mcnemar, NA, found$shares, pairs$are_paired)
  name <- c(
    if (any(is_mcnemar)) {
      paste("Tango's, with McNemar's test, for", toString(plan$measures[is_mcnemar]))
    },
    if (!all(is_mcnemar)) {
      paste0("Zou and Donner's", if (any(is_mcnemar)) " for the rest", ", with the test it implies")
    }
  )
  relations <- c(two.sided = "not equal to", less = "less than", greater = "greater than")
  c(
    describe_intervals(plan$conf.level, paste(name, collapse = "; ")),
    sprintf(
      "%s. Alternative: the difference is %s %s. Adjustment: %s.",
      if (pairs$are_paired) {
        "Paired"
      } else if (are_linked) {
        "Domains of one sample"
      } else {
        "Unpaired"
      },
      relations[[plan$alternative]],
      format(plan$null),
      adjustment
    )
  )
}
