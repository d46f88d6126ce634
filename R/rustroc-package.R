#' @section Where to start:
#' [roc()] builds a curve, [auc()] and [ci.auc()] give its area, and [roc.test()] compares two, all
#' as in pROC. [auc_table()], [compare_auc()] and [choose_threshold()] give the tables of a report,
#' and [auc_score()] the bare number.
#'
#' @section Options:
#' * `rustroc.threads` (whole number): the most threads to use, 2 by default. No result depends on
#'   it. Threads end with each call, so forked workers are safe.
#' * `rustroc.progress` (flag): show a progress bar once resampling has taken two seconds. On by
#'   default in an interactive session.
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
