#' Compare accuracy at a cut-off
#'
#' Estimates and tests differences in the measures of [accuracy_table()]. Markers or groups are
#' compared as in [compare_auc()].
#'
#' Paired differences in sensitivity, specificity and accuracy get McNemar's test, as from
#' `mcnemar.test(correct = FALSE)`, if the subjects are independent and unweighted, nothing is
#' pooled, and the thresholds were [fixed beforehand][accuracy_table]. The interval, and the test
#' against a `margin`, come from Tango's score test, which extends McNemar's.
#'
#' With [random readers][rustroc-readers], a difference in any measure but a ratio gets the test
#' that areas get, through the delta method. Its variance is at least that which one subject of each
#' class would give by changing sides.
#'
#' For every other difference, [Zou and Donner's method][accuracy_table] combines the confidence
#' limits of the two estimates with their correlation. The limits that it starts from lie between
#' Clopper and Pearson's and Jeffreys'. The p-value is the level at which the interval just reaches
#' the null value, and is never below about 1e-15. Likelihood ratios, odds ratios and lifts are
#' compared by their ratio, through the difference of their logarithms. Their `contrast` reads
#' `"a / b"`, and their null value is 1.
#'
#' With three or more markers or groups, a two-sided comparison also tests whether all are equal.
#' This is Tukey and Kramer's test, which refers the strongest contrast to the range of that many
#' normal values, or Bonferroni's if that is less cautious, as it is with a `reference`.
#'
#' At a required specificity or sensitivity, each marker gets its own threshold in each group, and
#' the test allows for both thresholds being estimated. If each marker has several fixed thresholds,
#' they are compared in order.
#'
#' @eval shared_params(compare_accuracy)
#' @param threshold,specificity,sensitivity,positive.rate,ppv,measure,prevalence,risk,...
#'   As in [accuracy_table()].
#' @param reference (string, number or NULL) As in [compare_auc()]. If net benefit is the only
#'   measure, it may also be `"treat all"` or `"treat none"`.
#' @param p.adjust.method (string) The method of [stats::p.adjust()], for the contrasts of one
#'   measure, group and cut-off.
#' @param alternative,margin (string, number) As in [roc.test()], in the unit of each measure. For
#'   a ratio the margin is the distance from 1, below 0.5: `margin = 0.2` tests against 0.8 or 1.2.
#' @return A data frame with a row for each group, `contrast` and `measure`. It has `estimate`,
#'   `conf.low`, `conf.high`, `p.value`, `p.adjusted` and `df`, and with clusters also `n.clusters`.
#'   The global test adds `p.global`, and fixed thresholds the delta method's `std.error`. The
#'   cut-off is in the column `threshold` if the markers share it, in `threshold.first` and
#'   `threshold.second` if they do not, and in `required` if a rate was.
#' @references Tango T (1998). *Statistics in Medicine* 17, 891-908.
#' @examples
#' compare_accuracy(titanic_scores, survived ~ logistic + neural_net, threshold = 0.5)
#' @export
compare_accuracy <- function(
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
  reference = NULL,
  p.adjust.method = "holm",
  alternative = c("two.sided", "less", "greater"),
  margin = 0,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  within = NULL,
  newdata = NULL
) {
  given <- rlang::names2(match.call())
  study <- pair_groups(accuracy_study(rlang::enquos(...), environment(), given))
  study <- with_chosen_directions(study, threshold, "direction" %in% given)
  asked <- read_accuracy(study, environment())
  asked <- c(asked, read_tests(environment()))
  if (any(is_ratio_measure(asked$measures)) && isTRUE(is.numeric(margin) && abs(margin) >= 0.5)) {
    abort(
      "argument",
      "For a ratio, 'margin' is the distance from 1 and must be below 0.5, but it is {margin}.",
      "To test against a ratio of 0.8 or of 1.2, give margin = 0.2."
    )
  }
  asked$null <- null_difference(check_number(margin, "margin", -1, 1), asked$alternative)
  if (asked$alternative != "two.sided") {
    asked$tail <- 1 - check_number(conf.level, "conf.level", 0.5, 1, open = TRUE)
  }
  if (anyNA(asked$cutoffs$thresholds)) {
    abort(
      "argument",
      "The markers have different numbers of thresholds, so these cannot be compared in order.",
      "Give each marker one threshold, or all of them as many."
    )
  }
  once_each(compare_at_cutoffs(study, asked, reference))
}

compare_at_cutoffs <- function(study, asked, reference) {
  added <- if (rlang::is_string(reference, setdiff(names(policies), study$markers))) reference
  if (!is.null(added) && !all(asked$measures %in% benefit_measures)) {
    abort("argument", "reference = {quoted(reference)} goes with measure = \"net.benefit\" alone.")
  }
  are_paired <- length(c(study$markers, added)) > 1L
  names <- if (are_paired) c(study$markers, added) else group_labels(group_keys(study))
  if (length(names) < 2L || length(names) > 300L) {
    abort("argument", "A comparison needs from 2 to 300 markers, or one marker in as many groups.")
  }
  matrix <- contrast_matrix(names, reference, NULL)
  scope <- if (are_paired) new_scope() else group_scope(study)
  shares <- estimate_shares(study, asked, scope, added)
  pairs <- compared_pairs(shares, matrix, if (are_paired) "marker" else "group", names, study)
  are_linked <- are_paired || groups_depend(study)
  pairs$are_paired <- are_paired
  pairs$are_related <- are_linked || !is.null(study$layers$imputed)
  join <- if (are_linked) pmax else `+`
  clusters <- join(shares$clusters[pairs$first], shares$clusters[pairs$second])
  keys <- c(pairs$keys, compared_cutoffs(shares, pairs, asked$cutoffs$grades))
  extras <- c(cluster_column(clusters), list(.pair = seq_along(pairs$first)))
  rows <- accuracy_rows(keys, accuracy_contrasts(shares, pairs, asked), extras)
  about <- about_covariance(study, nrow(rows), covariance_of_differences(rows, pairs, shares))
  is_ratio <- is_ratio_measure(rows$measure)
  rows$contrast[is_ratio] <- pairs$quotient[rows$.pair[is_ratio]]
  rows[c(".pair", ".first", ".second")] <- NULL
  samples <- if (are_paired || !is.null(study$layers$reader)) {
    "Paired"
  } else if (are_linked) {
    "Domains of one sample"
  } else {
    "Unpaired"
  }
  claim <- if (all(is_ratio)) {
    describe_alternative(asked, "ratio", 1 + asked$null)
  } else {
    describe_alternative(asked)
  }
  alternative <- paste0(samples, ". ", claim)
  if (any(is_ratio) && !all(is_ratio)) {
    alternative <- paste0(alternative, " A ratio is tested against ", format(1 + asked$null), ".")
  }
  about$intervals <- c(describe_accuracy_tests(asked, shares, pairs), alternative)
  about$one.sided <- asked$alternative != "two.sided"
  about$null <- asked$null
  finish_accuracy(rows, shares, study, asked, about, joint = TRUE)
}

covariance_of_differences <- function(rows, pairs, shares) {
  cells <- c(pairs$first[rows$.pair], pairs$second[rows$.pair])
  covariance <- covariance_of_rows(cells, rep(rows$measure, 2L), shares)
  if (!pairs$are_related) {
    covariance[outer(shares$keys$group[cells], shares$keys$group[cells], `!=`)] <- 0
  }
  covariance <- covariance * tcrossprod(c(rows$.first, rows$.second))
  row <- rep(seq_len(nrow(rows)), 2L)
  nan_to_na(unname(rowsum(t(rowsum(covariance, row)), row)))
}

# The `first` and the `second` cell of each contrast, its `family`, its `keys` as columns, its name
# as a `quotient`, and the number of `terms` that are compared.
compared_pairs <- function(shares, matrix, along, names, study) {
  cells <- slice_estimates(shares$estimates, shares$at[, 1L])
  families <- do.call(cbind, positions_along(cells, along))
  terms <- cbind(max.col(matrix, "first"), max.col(-matrix, "first"))
  first <- families[terms[, 1L], , drop = FALSE]
  own <- lapply(cells$keys, `[`, c(first))
  own <- own[intersect(c(if (along == "marker") "group", "time", "class"), names(own))]
  sorted <- do.call(order, c(unname(own), list(c(row(first)))))
  contrast <- row(first)[sorted]
  keys <- cell_keys(lapply(own, `[`, sorted), NULL, study)
  list(
    first = first[sorted],
    second = families[terms[, 2L], , drop = FALSE][sorted],
    family = col(first)[sorted],
    keys = c(keys, list(contrast = rownames(matrix)[contrast])),
    quotient = paste(names[terms[, 1L]], "/", names[terms[, 2L]])[contrast],
    terms = length(names)
  )
}

# The columns that name the cut-off of each difference.
compared_cutoffs <- function(shares, pairs, grades) {
  thresholds <- shown_thresholds(shares, grades)
  first <- thresholds[pairs$first]
  second <- thresholds[pairs$second]
  if (!is.null(shares$required)) {
    list(required = shares$required[pairs$first])
  } else if (all(first == second, na.rm = TRUE)) {
    list(threshold = first)
  } else {
    list(threshold.first = first, threshold.second = second)
  }
}

describe_accuracy_tests <- function(asked, shares, pairs) {
  by_pair <- lapply(accuracy_measures[asked$measures], has_mcnemar, shares, pairs)
  is_mcnemar <- vapply(by_pair, any, NA)
  is_hillis <- vapply(accuracy_measures[asked$measures], has_reader_test, NA, shares)
  name <- c(
    if (any(is_hillis)) {
      is_published <- has_enough_readings(shares$estimates$shared$readers)
      test <- paste0("Obuchowski-Rockette", if (is_published) "-Hillis" else ", hybrid,")
      paste(test, "for", toString(asked$measures[is_hillis]))
    },
    if (any(is_mcnemar)) {
      fixed <- if (any(shares$searched > 1)) " at fixed thresholds"
      paste0("Tango's, with McNemar's test, for ", toString(asked$measures[is_mcnemar]), fixed)
    },
    if (!all(unlist(by_pair)) && !all(is_hillis)) {
      rest <- if (any(is_mcnemar | is_hillis)) " for the rest"
      paste0("Zou and Donner's", rest, ", with the test it implies")
    },
    if (has_global_test(pairs, asked)) "Tukey and Kramer's global test"
  )
  describe_intervals(asked$conf.level, paste(name, collapse = "; "))
}
