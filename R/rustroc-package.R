#' @section Where to start:
#' `vignette("rustroc")` leads from your question to the function that answers it. pROC's functions,
#' such as [roc()], [auc()] and [roc.test()], work on curves. rustroc's own, such as [auc_table()],
#' [compare_auc()] and [accuracy_table()], return the tables of a report, and [share their
#' arguments][rustroc-arguments].
#'
#' @section Words used in these pages:
#' * A **case** has the outcome of interest, and a **control** does not. They are the **classes**.
#' * A **marker**, **score** or **predictor** is the number that is meant to tell them apart, such
#'   as a laboratory value or a model's prediction.
#' * The **area** is the area under the ROC curve (AUC).
#' * A **lazy table** is one whose rows are not in R's memory: a database table from `dplyr::tbl()`,
#'   or an Arrow data set.
#' * In the description of an argument, a **flag** is `TRUE` or `FALSE`.
#'
#' @section Options:
#' * `rustroc.threads` (whole number) is the largest number of threads to use, and is 2 by default.
#'   No result depends on it. Threads end with each call, so forked processes are safe.
#' * `rustroc.progress` (flag) shows a progress bar once resampling or reading has taken two
#'   seconds, and says what a database is doing. It is on by default in an interactive session.
#' * `rustroc.quiet` (flag) silences "Setting levels" and "Setting direction", as `quiet = TRUE`
#'   does in one call.
#' * `rustroc.memory` (number) is how many bytes the columns of a lazy table may take in R, and
#'   `rustroc.plan` (string) says how the table is read. `vignette("large-data")` describes both.
#' * `rustroc.explain` (flag) says which plan ran, and why, in a message of class `rustroc_plan`
#'   whose field `plan` names the plan.
#'
#' @section Catching errors, warnings and messages:
#' Every error has the class `rustroc_error`, every warning `rustroc_warning` and every message
#' `rustroc_message`. Each also has a class for its cause, such as `rustroc_score`,
#' `rustroc_one_class`, `rustroc_degenerate`, `rustroc_maybe_paired` or `rustroc_unused_argument`.
#' The wording may change between releases, so catch them by class, as in
#' `suppressWarnings(roc.test(a, b), classes = "rustroc_maybe_paired")`.
#' @keywords internal
#' @importFrom graphics lines par
#' @importFrom rlang %||%
"_PACKAGE"
