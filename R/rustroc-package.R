#' @section Where to start:
#' `vignette("rustroc")` leads from your question to the function that answers it. The package has
#' two sets of functions.
#'
#' * Those of pROC work on curves. [roc()] builds a curve, [auc()] and [ci.auc()] give its area and
#'   an interval, and [roc.test()] compares two curves.
#' * rustroc's own return the tables of a report. [auc_table()] estimates areas, [compare_auc()]
#'   compares them, [choose_threshold()] picks a cut-off, and [accuracy_table()] says how well a
#'   cut-off works.
#'
#' [auc_score()] gives the area as a bare number, for use in a loop.
#'
#' @section Words used in these pages:
#' * A **case** is a subject who has the outcome of interest, and a **control** is one who does not.
#'   These are the two **classes**.
#' * A **marker**, **score** or **predictor** is the number that is meant to tell them apart, such
#'   as a laboratory value or a model's prediction.
#' * The **area** is the area under the ROC curve (AUC).
#' * A **lazy table** is one whose rows are not in R's memory: a database table from `dplyr::tbl()`,
#'   or an Arrow data set.
#' * In the description of an argument, a **flag** is `TRUE` or `FALSE`.
#'
#' @section Options:
#' Set these with [options()].
#'
#' * `rustroc.threads` (whole number) is the largest number of threads to use, and is 2 by default.
#'   No result depends on it. The threads end with each call, so rustroc is safe to use in forked
#'   processes, such as those of `parallel::mclapply()`.
#' * `rustroc.progress` (flag) shows a progress bar once resampling or the reading of a lazy table
#'   has taken two seconds, and says what a database is doing. It is on by default in an interactive
#'   session.
#' * `rustroc.memory` (number) is how many bytes the columns of a lazy table may take in R, working
#'   copies included. The default, 2e9, holds 27 million rows of three numeric columns.
#' * `rustroc.plan` (string) says how a lazy table is read. `"collect"` brings the columns that are
#'   needed into R. `"stream"` reads them in batches, by way of temporary files. `"sql"` leaves the
#'   rows in the database and computes there. The default, `"auto"`, collects a table that fits in
#'   `rustroc.memory`, streams one that does not, and uses SQL where it cannot stream. A curve that
#'   you ask to `thin` is never collected. See `vignette("large-data", package = "rustroc")`.
#' * `rustroc.explain` (flag) gives a message that says which of those plans ran, and why. The
#'   message has the class `rustroc_plan`, and its field `plan` names the plan. It is off by
#'   default.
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
