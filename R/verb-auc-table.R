#' Areas of many markers in many groups
#'
#' Gives the area under the ROC curve of each marker in each group, with DeLong's standard error and
#' a confidence interval that [keeps its level in small samples][rustroc-inference]. Each marker
#' uses the rows where it is not missing. [compare_auc()] tests differences.
#'
#' @section Covariances:
#' `vcov()` of a table gives the covariance matrix of its rows. An entry is `NA` if it was not
#' computed: between markers if some score is missing, between classes, between cut-offs, between
#' groups that share subjects or imputations, between different measures unless the sample is simple
#' and uncensored, and in a large table. A table is large if it has more than 100 rows, or if its
#' rows times those of the data exceed 5 million.
#'
#' @eval shared_params(auc_table)
#' @param ... (any) Must be empty.
#' @param method (string) The kind of confidence interval for an area; see [ci.auc()].
#' @param measure (character) One or more [measures][rustroc-measures] to estimate.
#' @param partial.auc (two numbers or FALSE) The range of a partial area, such as `c(1, 0.9)`.
#' @param partial.auc.focus (string) Whether that is a range of specificity or of sensitivity.
#' @param partial.auc.correct (flag) Whether to apply [McClish's correction][auc] to a partial area.
#' @param average (string) How to average over the [many classes][rustroc-classes] of a marker.
#' @param markers.in (string) Whether a matrix has its markers in its columns or in its rows.
#' @param null.auc (number or NULL) An area to [test][rustroc-wide] each estimate against.
#' @param test (string) Which test that is. `"mann.whitney"` is the exact test of equal
#'   distributions, and needs no `null.auc`.
#' @param alternative (string) The alternative of those tests. `"greater"` is above `null.auc`.
#' @param p.adjust.method (string) The method of [stats::p.adjust()], over all rows of the table.
#' @param band (flag) Whether to add a band over all of `times`, as `band.low` and `band.high`.
#' @return A data frame with a row for each marker in each group. Its columns are:
#'   * the `by` columns, `marker`, and `time`, `class`, `average` or `measure` if asked for;
#'   * `estimate`, `std.error`, `conf.low` and `conf.high`, and with a test `statistic`, `p.value`
#'     and `p.adjusted`;
#'   * `n.cases` and `n.controls` (for a concordance `n.subjects` and `n.events`), and with clusters
#'     `n.clusters`;
#'   * `df`, the interval's degrees of freedom, and with [imputed data][rustroc-imputation] `fmi`.
#'
#' A group without cases or controls has `NA`, with a warning. The print names the interval, the
#' case and any [rows left out][row_counts]. After you bind, filter or edit tables, it keeps only
#' the notes that hold for every row.
#' @seealso `vignette("study-designs")` and `vignette("large-data")`.
#' @examples
#' auc_table(titanic_scores, survived ~ logistic + neural_net, by = observed)
#' @export
auc_table <- function(
  data,
  formula,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  levels = NULL,
  direction = "<",
  conf.level = 0.95,
  method = c("hybrid", "delong", "logit", "score"),
  ...,
  measure = "auc",
  times = NULL,
  cause = NULL,
  competing = c("control", "exclude"),
  censoring = NULL,
  band = FALSE,
  partial.auc = FALSE,
  partial.auc.focus = c("specificity", "sensitivity"),
  partial.auc.correct = FALSE,
  average = c("none", "macro", "weighted", "micro", "hand.till"),
  markers.in = c("columns", "rows"),
  null.auc = NULL,
  test = c("hybrid", "mann.whitney"),
  alternative = c("two.sided", "less", "greater"),
  p.adjust.method = "holm",
  strata = NULL,
  adjust = NULL,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  within = NULL,
  newdata = NULL
) {
  if (...length() > 0L) {
    route_dots(rlang::enquos(...), report = abort)
  }
  given <- as.character(names(match.call()))
  asked <- read_measures(environment(), given)
  null <- null_options(null.auc, test, alternative, p.adjust.method, asked)
  if (is.null(null)) {
    warn_idle(intersect(c("alternative", "p.adjust.method"), given), "'null.auc'")
  }
  spec <- study_spec(environment(), given, takes_sparse = TRUE, reads_ranks = TRUE)
  table_of_study(as_study(data, if (!missing(formula)) formula, spec), asked, band, null)
}
