#' @section Where to start:
#' [roc()] builds a curve, [auc()] and [ci.auc()] give its area, and [roc.test()] compares two, all
#' as in pROC. [auc_table()], [compare_auc()] and [choose_threshold()] give the tables of a report,
#' and [auc_score()] the bare number.
#'
#' @section Options:
#' * `rustroc.threads` (whole number): the most threads to use, 2 by default. No result depends on
#'   it. Threads end with each call, so forked workers are safe.
#' * `rustroc.progress` (flag): show a progress bar once resampling or streaming has taken two
#'   seconds, and say what a database is doing. On by default in an interactive session.
#' * `rustroc.memory` (number): the bytes that the columns of a lazy table may take in R, working
#'   copies included. It is 2e9 by default, which holds 27 million rows of three numeric columns.
#' * `rustroc.plan` (string): how a lazy table is read. `"collect"` brings the columns in use into
#'   R, `"stream"` passes them in batches through temporary files, and `"sql"` computes in the
#'   database. The default, `"auto"`, collects a table that fits and streams one that does not,
#'   or else uses SQL. A curve with `thin` is never collected. See
#'   `vignette("large-data", package = "rustroc")`.
#' * `rustroc.explain` (flag): say which plan ran and why, in a message of class `rustroc_plan`
#'   whose field `plan` names it. Off by default.
#'
#' @section Conditions:
#' Errors, warnings and messages have the classes `rustroc_error`, `rustroc_warning` and
#' `rustroc_message`, and one for the cause, such as `rustroc_score`, `rustroc_one_class`,
#' `rustroc_degenerate`, `rustroc_maybe_paired` or `rustroc_unused_argument`.
#'
#' @keywords internal
#' @importFrom graphics lines par
#' @importFrom rlang %||%
"_PACKAGE"
