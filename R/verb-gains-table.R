#' Gains and lift, by tenths of the score
#'
#' Sorts the subjects from the highest score down, cuts them into bins, and gives each bin's rate
#' of cases and the share of all cases found so far. Each marker in each group has its own bins.
#'
#' Ties are never split: a bin ends at the last score that does not take it past its share, and an
#' empty bin is left out. These are the cuts of `accuracy_table(positive.rate =)`, which gives the
#' running figures with intervals. This table has none, so `cluster` and `strata` do not change it.
#' A case-control sample needs `weights` or a `prevalence`, or its rates hold only for the sample.
#'
#' Each imputation, fold or reader is cut by itself, and like bins are merged, with their mean
#' threshold. Such a table has no counts, nor has that of a [censored outcome][rustroc-censored].
#' Many classes are each set against the rest. A table that is not collected is read once for each
#' group and marker. Beyond a million distinct scores its bins may end early, and its predicted
#' rates fall short, by a few parts in a million.
#'
#' @eval shared_params(gains_table)
#' @param bins (numeric) The number of equal bins, or the rising shares of subjects at which bins
#'   end, as in `c(0.01, 0.05, 0.2)`. A last bin holds the rest.
#' @param ... (any) Must be empty.
#' @param prevalence (number or NULL) The share of cases in the population, if the sample's differs.
#' @return A data frame with a row for each group, `marker` and `bin`. It holds:
#'   * `threshold` and `positive.if`, which pick out this bin and those before it.
#'   * `n.subjects` and `n.cases`, and with weights `subjects.weighted` and `cases.weighted`.
#'   * The bin's `share` of the subjects, its `observed.rate` of cases, and as `lift` that rate
#'     over the prevalence. A marker that runs from 0 to 1 also has its mean, `predicted.rate`.
#'   * Over the bins so far: `cumulative.share`, the share of cases `captured`, `cumulative.lift`.
#' @examples
#' gains <- gains_table(titanic_scores, survived ~ logistic + neural_net, bins = 5)
#' gains
#' plot(gains, measure = "lift")
#' @export
gains_table <- function(
  data,
  formula,
  bins = 10,
  ...,
  prevalence = NULL,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  strata = NULL,
  times = NULL,
  cause = NULL,
  censoring = NULL,
  levels = NULL,
  direction = "<",
  reader = NULL,
  id = NULL,
  folds = NULL,
  newdata = NULL
) {
  refuse_dots(rlang::enquos(...), measures$gains, environment())
  shares <- read_bins(bins)
  spec <- study_spec(environment(), names(match.call()))
  table_of_gains(as_study(data, if (!missing(formula)) formula, spec), shares, prevalence)
}

table_of_gains <- function(study, shares, prevalence) {
  require_support(study, measures$gains)
  study <- with_prevalence_note(study, prevalence)
  if (is_censored(study)) {
    check_horizons(study, measures$gains)
    review_horizons(estimate_layers(study, new_measure("auc"), new_scope(FALSE)), study)
  }
  each <- lapply(two_class_studies(study), function(one) {
    sums <- lapply(one$layers$imputed$studies %||% list(one), sum_bins, shares, prevalence)
    keys <- list(time = one$outcome$horizon$times, class = one$outcome$class)
    vctrs::vec_cbind(!!!compact(keys), vctrs::vec_rbind(!!!sums))
  })
  columns <- gains_columns(vctrs::vec_rbind(!!!each), study)
  columns[if (!is.null(prevalence)) c("subjects.weighted", "cases.weighted")] <- NULL
  classes <- if (is.null(study$rows$class_scores)) describe_classes(study)
  notes <- c(study$notes, describe_sampling(study), describe_direction(study))
  about <- list(
    classes = c(classes, notes, describe_losses(columns)),
    row.counts = name_row_counts(count_rows(study, joint = FALSE), study$markers)
  )
  new_study_table(columns, study, about)
}

# Names the markers whose gains lie well below the diagonal, as a credit score's do.
describe_losses <- function(columns) {
  gains <- tapply(columns$captured - columns$cumulative.share, columns$marker, mean, na.rm = TRUE)
  reversed <- names(which(gains < -0.05))
  sprintf(
    "The first bins of %s hold the fewest cases. If that is expected, reverse 'direction'.",
    if (length(reversed) > 0L) quoted(reversed)
  )
}

# The shares at which bins end, but for the last.
read_bins <- function(bins) {
  is_valid <- is.numeric(bins) && length(bins) > 0L && !anyNA(bins)
  if (is_valid && length(bins) == 1L && bins >= 1) {
    return(seq_len(check_count(bins, "bins", most = 1e6) - 1) / bins)
  }
  if (!is_valid || is.unsorted(c(0, bins), strictly = TRUE) || any(bins > 1)) {
    abort("argument", "'bins' must be a number of bins, or rising shares such as c(0.01, 0.1).")
  }
  bins[bins < 1]
}

gains_columns <- function(sums, study) {
  if (nrow(sums) == 0L) {
    abort("argument", "There is nothing to sort into bins: no row can be used.")
  }
  keys <- sums[intersect(c("group", "time", "marker", "class", "bin"), names(sums))]
  bins <- vctrs::vec_sort(vctrs::vec_unique(keys))
  amounts <- cbind(as.matrix(sums[setdiff(names(sums), names(keys))]), parts = 1)
  sums <- as.data.frame(rowsum(amounts, vctrs::vec_match(keys, bins)))
  table <- vctrs::vec_group_id(bins[names(bins) != "bin"])
  within <- function(x, summary) stats::ave(x, table, FUN = summary)
  share <- sums$mass / within(sums$mass, sum)
  found <- nan_to_na(sums$case_mass / within(sums$case_mass, sum))
  # A marker holds risks only if all its scores can be.
  is_risk <- !bins$marker %in% c(bins$marker[sums$outside > 0], which(study$reversed))
  is_risk <- is_risk & !isTRUE(study$outcome$lacks_risks)
  has_counts <- !is_censored(study) && length(study$layers) == 0L
  has_weights <- has_counts && !is.null(study$rows$design$weights %||% study$table$design$weights)
  columns <- list(
    class = study$outcome$levels[bins$class],
    bin = bins$bin,
    threshold = sums$threshold / sums$parts,
    positive.if = positive_side(study$reversed)[bins$marker],
    n.subjects = if (has_counts) sums$subjects,
    n.cases = if (has_counts) sums$cases,
    subjects.weighted = if (has_weights) sums$mass * unit_of_weights(study),
    cases.weighted = if (has_weights) sums$case_mass * unit_of_weights(study),
    share = share,
    observed.rate = sums$case_mass / sums$mass,
    predicted.rate = if (any(is_risk)) ifelse(is_risk, sums$score_mass / sums$mass, NA),
    lift = found / share,
    cumulative.share = within(share, cumsum),
    captured = within(found, cumsum),
    cumulative.lift = within(found, cumsum) / within(share, cumsum)
  )
  c(key_columns(bins, study$markers, c(".group", "time", "marker")), Filter(length, columns))
}
