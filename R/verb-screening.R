#' Screening many markers
#'
#' @description
#' `auc_table(X, y ~ .)` takes a matrix, dense or sparse (from the Matrix package), with a marker in
#' each column. For genes in rows, set `markers.in = "rows"`. The outcome, `by` and the design are
#' vectors with a value for each subject, such as `by = cells$batch`, or markers of the matrix by
#' name. A marker without a name is called `V1`, `V2` and so on, and a repeated name gets a suffix.
#'
#' @section Sparse matrices:
#' A value that is not stored is a score of zero. `auc_table()` never expands the matrix: subjects
#' who share their outcome, group, cluster and weight have their zeros counted together. Time
#' follows the stored values plus, for each marker, the number of such kinds of subject. That is two
#' in a plain study, but can be every subject if weights or follow-up times all differ. Markers in
#' rows, or a choice of markers, take one sparse copy.
#'
#' [compare_auc()], and a formula with expressions, expand the markers that they name, up to 300.
#'
#' @section Tests:
#' `null.auc` adds the [hybrid test][rustroc-inference] of each estimate, whatever the `method` of
#' the intervals, which stay two-sided. It keeps its level in the far tail, where adjustment for
#' thousands of markers puts it. Unlike [stats::wilcox.test()] it tests the area itself, so classes
#' that differ only in spread are no finding. It is more cautious than that test with few cases, or
#' if nearly all scores tie. If cells come from few donors, give `cluster`.
#'
#' `p.adjusted` allows for all the rows of one measure: all markers, groups, classes and horizons.
#' `null.auc` is an area also when the measure is `"gini"`. For a partial area it is on the scale of
#' the estimate. Other measures have no such test.
#'
#' @examplesIf rlang::is_installed("Matrix")
#' set.seed(1)
#' is_tumour <- rep(c(FALSE, TRUE), each = 500)
#' counts <- matrix(rpois(200 * 1000, 0.1), 200, dimnames = list(paste0("gene", 1:200), NULL))
#' counts[1:3, is_tumour] <- rpois(3 * 500, 0.5)
#' counts <- Matrix::Matrix(counts, sparse = TRUE)
#'
#' genes <- auc_table(
#'   counts, is_tumour ~ .,
#'   markers.in = "rows", null.auc = 0.5, p.adjust.method = "BH"
#' )
#' genes[genes$p.adjusted < 0.05, c("marker", "estimate", "conf.low", "conf.high", "p.adjusted")]
#' @name rustroc-wide
NULL

#' What `auc_table()` is to test, or `NULL`
#' @param null.auc,alternative,p.adjust.method (any) As the user gave them.
#' @param chosen (list) From `table_measures()`.
#' @return The `value` under the null, on the scale of the inference, and the other two, checked.
#' @noRd
null_options <- function(null.auc, alternative, p.adjust.method, chosen) {
  if (is.null(null.auc)) {
    return(NULL)
  }
  is_partial <- length(chosen) == 1L && chosen[[1L]]$key == "partial.auc"
  if (!is_partial && !are_areas(chosen)) {
    abort(
      "unsupported",
      "'null.auc' tests full areas, or one partial area, but 'measure' has
       {quoted(vapply(chosen, `[[`, '', 'key'))}.",
      "Ask for the other measures in a call of their own."
    )
  }
  line <- if (is_partial) chosen[[1L]]$line else c(0, 1)
  null.auc <- check_number(null.auc, "null.auc", line[1L], sum(line), open = TRUE)
  list(
    value = (null.auc - line[1L]) / line[2L],
    alternative = choose_one(alternative, test_alternatives, "alternative"),
    p.adjust.method = choose_one(p.adjust.method, stats::p.adjust.methods, "p.adjust.method")
  )
}

#' Put each estimate's test after its interval. `adjust_table()` finishes `p.adjusted`.
#' @param columns (list) From `estimate_columns()`.
#' @param null (list or NULL) From `null_options()`.
#' @inheritParams new_evidence
#' @noRd
with_tests <- function(columns, null, estimates, measure) {
  if (is.null(null)) {
    return(columns)
  }
  evidence <- new_evidence(estimates, measure)
  if (isTRUE(evidence$is_lifted)) {
    evidence <- without_lift(evidence, null$value)
  }
  test <- hybrid_test(evidence, null$value, null$alternative, 0.95)
  tests <- list(statistic = test$statistic, p.value = test$p.value, p.adjusted = test$p.value)
  append(columns, tests, match("conf.high", names(columns)))
}

#' @param table (rustroc_table) A whole table.
#' @inheritParams with_tests
#' @inheritParams null_options
#' @noRd
adjust_table <- function(table, null, chosen) {
  if (is.null(null)) {
    return(table)
  }
  adjust <- function(p) stats::p.adjust(p, null$p.adjust.method)
  # The measures vary fastest.
  table$p.adjusted <- stats::ave(
    table$p.value,
    rep_len(seq_along(chosen), nrow(table)),
    FUN = adjust
  )
  area <- if (chosen[[1L]]$key == "partial.auc") sum(chosen[[1L]]$line * c(1, null$value))
  attr(table, "about")$intervals <- c(
    attr(table, "about")$intervals,
    sprintf(
      "Tests: %s, against an area of %s (%s). Adjustment: %s.",
      area_intervals[["hybrid"]],
      format(area %||% null$value),
      sub(".", "-", null$alternative, fixed = TRUE),
      null$p.adjust.method
    )
  )
  table
}
