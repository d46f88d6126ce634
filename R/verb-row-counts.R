#' Which rows a result used
#'
#' How many rows came in, how many were used, and why the others were left out. Printing a result
#' shows the same whenever rows were left out. A row with several faults counts under the first
#' column that applies. Rows that `subset` or `na.action` removed do not count as given.
#'
#' @param x (roc, list, auc, ci, multiclass.roc, htest, rustroc_comparison or rustroc_table) One or
#'   more curves, a result computed from a curve, or that of [compare_auc()] or [auc_table()].
#' @return A data frame with one row, or with a row and the column `marker` for each marker or
#'   curve:
#'   * `given` and `used`, the numbers of rows;
#'   * `missing.outcome`, the rows whose outcome is missing or blank;
#'   * `other.class`, those whose outcome is none of `levels`;
#'   * `no.weight`, those whose count or weight is zero;
#'   * `missing.score`, those that lack the score or, in a comparison, any of the scores;
#'   * `no.partner`, those that a paired comparison could not find in another curve.
#'
#'   A curve or a test that left rows out, and every comparison, has this as its field `row.counts`.
#' @examples
#' row_counts(roc(airquality$Month, airquality$Ozone, levels = c(5, 8), direction = "<"))
#' row_counts(auc_table(airquality, Temp > 80 ~ Ozone + Solar.R))
#' @export
row_counts <- function(x) {
  if (is_result_list(x) && length(x) > 0L) {
    each <- stats::setNames(lapply(x, row_counts), distinct_names(x))
    return(vctrs::vec_rbind(!!!each, .names_to = "marker"))
  }
  counts <- if (inherits(x, "rustroc_table")) {
    about_table(x)$row.counts
  } else {
    (if (is.list(x)) .subset2(x, "row.counts")) %||% implied_row_counts(x)
  }
  counts %||%
    abort(
      "argument",
      "This object of class {quoted(class(x)[1L])} has no record of its rows.",
      "Pass a curve, an area, a test, a comparison or a whole table, as this version makes them."
    )
}

#' The row counts of a result that does not store them. The adapter has the methods.
#' @param x (list) The result.
#' @noRd
implied_row_counts <- function(x) UseMethod("implied_row_counts")

#' @rawNamespace S3method(implied_row_counts, default, no_row_counts)
no_row_counts <- function(x) NULL
