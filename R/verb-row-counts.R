#' Which rows a result used
#'
#' Says how many rows you gave, how many were used, and why the others were left out. A row with
#' several reasons is counted under the first in the list below. Rows that `subset` or `na.action`
#' removed are not counted as given.
#'
#' @param x (any) A curve, a list of curves, or a result that was computed from curves or data.
#' @return A data frame with the columns below. It has one row, or else a row for each marker or
#'   curve, which the column `marker` names.
#'   * `given` and `used`: the numbers of rows that you gave and that were used.
#'   * `missing.outcome`: the rows whose outcome is missing or blank.
#'   * `other.class`: the rows whose outcome is none of `levels`.
#'   * `no.weight`: the rows whose count or weight is zero.
#'   * `missing.score`: the rows that lack the score or, in a comparison, any of the scores.
#'   * `no.partner`: the rows that a paired comparison could not find in another curve.
#'
#'   Comparisons have this table as the field `row.counts`, as do curves and tests that left rows
#'   out.
#' @examples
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
      "Pass a curve, an area, a test, a comparison, or a table that has all its groups."
    )
}

# The row counts of a result that does not store them. The adapter has the methods.
implied_row_counts <- function(x) UseMethod("implied_row_counts")

#' @rawNamespace S3method(implied_row_counts, default, no_row_counts)
no_row_counts <- function(x) NULL
