# roc() of a formula or a table.

#' @rdname roc
#' @method roc formula
#' @aliases roc.formula
#' @rawNamespace S3method(roc, formula, roc_from_formula)
roc_from_formula <- function(formula, data, ...) {
  data <- if (!missing(data)) data
  arguments <- read_arguments(rlang::enquos(...), data = data)
  curves_of_table(data, formula, arguments, match.call(), parent.frame())
}

#' @rdname roc
#' @method roc data.frame
#' @aliases roc.data.frame
#' @rawNamespace S3method(roc, data.frame, roc_from_data)
roc_from_data <- function(data, response, predictor, ret = c("roc", "coords", "all_coords"), ...) {
  dots <- rlang::enquos(...)
  terms <- table_terms(rlang::enquo(response), rlang::enquo(predictor), dots)
  written <- substitute(ret)
  if (
    is.name(written) &&
      label_of(written) %in% names(data) &&
      !exists(label_of(written), parent.frame())
  ) {
    abort("argument", "roc() takes one score.", "For several, use a formula: outcome ~ a + b.")
  }
  arguments <- read_arguments(dots[names(dots) != "formula"], data = data)
  shape_result(curves_of_table(data, terms, arguments, match.call(), parent.frame()), ret)
}

#' @rdname roc
#' @export
roc_ <- function(data, response, predictor, ret = c("roc", "coords", "all_coords"), ...) {
  columns <- lapply(
    list(outcome = response, marker = predictor),
    check_column,
    columns = column_names(data)
  )
  arguments <- read_arguments(rlang::enquos(...), data = data)
  shape_result(
    curves_of_table(data, lapply(columns, rlang::new_quosure), arguments, match.call()),
    ret
  )
}

#' Build a ROC curve from a database or an Arrow data set
#'
#' [roc()] takes a lazy table as it takes a data frame. If the columns that it needs fit in the
#' option `rustroc.memory`, they are collected and the result is an ordinary curve. If not, or with
#' `thin`, the controls and cases are tallied at each distinct score, and only that tally is kept.
#' The AUC and its DeLong variance come from all the rows, and are exact. See [rustroc-package] for
#' the options that choose how a table is read.
#'
#' @section What a tallied curve can do:
#' It prints, plots, and gives coordinates, partial areas, [var()] and the intervals of [ci.auc()]
#' that need no resampling. It does not hold the rows, so it cannot be paired or bootstrapped: to
#' compare models, call [compare_auc()] on the table.
#'
#' @section Pairing:
#' An engine need not give its rows in the same order twice. To pair collected curves, build them
#' in one call, as in `roc(y ~ a + b, data)`, or give `id`.
#'
#' @section Thinning:
#' A thinned curve keeps some of the full curve's points, each with its own threshold. The
#' sensitivity and specificity of any point left out are, added together, within `2 / thin` of a
#' kept point's. The AUC, its variance and a guessed direction are those of the full curve.
#' Methods that need every point, such as partial areas and best thresholds, refuse it.
#'
#' @param data (lazy table) From `dplyr::tbl()`, or an Arrow data set, table, query or reader. It is
#'   only read.
#' @param response,predictor (column) Bare or quoted names, or expressions. `response` may instead
#'   be a formula.
#' @param ret (string) `"roc"` for the curve, or `"coords"` or `"all_coords"` for its [coords()].
#' @param ... (any) Other arguments of [roc()]. Unless the table is collected, `counts`, `weights`
#'   and `cluster` must name columns, and `id` and `na.action` are refused.
#' @param max.scores (number) The most distinct scores that the curve may have. More is an error.
#'   The default applies only to a table that is not collected.
#' @param thin (number or `NULL`) With more distinct scores than this, keep about this many points.
#' @return As [roc()]. A tallied curve withholds the fields that would hold the rows.
#' @seealso `vignette("large-data", package = "rustroc")`
#' @examplesIf rlang::is_installed(c("dbplyr", "RSQLite"))
#' connection <- DBI::dbConnect(RSQLite::SQLite())
#' scores <- dplyr::copy_to(connection, titanic_scores)
#' roc(scores, survived, logistic, thin = 50)
#' DBI::dbDisconnect(connection)
#' @usage \method{roc}{tbl_lazy}(data, response, predictor,
#'   ret = c("roc", "coords", "all_coords"), ..., max.scores = 1e6, thin = NULL)
#' @name roc.tbl_lazy
#' @rawNamespace S3method(roc, tbl_lazy, roc_from_lazy_table)
#' @rawNamespace S3method(roc, ArrowObject, roc_from_lazy_table)
#' @rawNamespace S3method(roc, arrow_dplyr_query, roc_from_lazy_table)
NULL

roc_from_lazy_table <- function(
  data,
  response,
  predictor,
  ret = c("roc", "coords", "all_coords"),
  ...,
  max.scores = 1e6,
  thin = NULL
) {
  dots <- rlang::enquos(...)
  terms <- table_terms(rlang::enquo(response), rlang::enquo(predictor), dots)
  arguments <- read_arguments(dots[names(dots) != "formula"], data = data)
  arguments$options[c("max.scores", "thin")] <- list(if (!missing(max.scores)) max.scores, thin)
  shape_result(curves_of_table(data, terms, arguments, match.call(), parent.frame()), ret)
}

#' @param result (roc, list of them, or NA) What was built.
#' @param ret (string) The form that was asked for.
#' @noRd
shape_result <- function(result, ret) {
  ret <- choose_one(ret, c("roc", "coords", "all_coords"), "ret")
  if (ret == "roc" || !is.list(result)) {
    return(result)
  }
  if (is_result_list(result)) {
    return(lapply(result, shape_result, ret))
  }
  if (ret == "coords") coords(result) else coords(result, ret = "all")
}
