# roc() of a formula or a table.

#' @eval public_method(roc_from_formula, "roc", "formula")
roc_from_formula <- function(formula, data, ...) {
  data <- if (!missing(data)) data
  curves_of_data(data, formula, capture_dots(...), match.call(), parent.frame())
}

#' @eval public_method(roc_from_data, "roc", c("data.frame", survey_classes, imputed_classes))
roc_from_data <- function(data, response, predictor, ret = c("roc", "coords", "all_coords"), ...) {
  dots <- capture_dots(...)
  terms <- table_terms(rlang::enquo(response), rlang::enquo(predictor), dots)
  third <- if (is.name(substitute(ret))) label_of(substitute(ret))
  if (any(third %in% names(data)) && !exists(third, parent.frame())) {
    abort("argument", "roc() takes one score.", "For several, use a formula: outcome ~ a + b.")
  }
  shape_result(curves_of_data(data, terms, dots, match.call(), parent.frame()), ret)
}

#' @rdname roc
#' @export
roc_ <- function(data, response, predictor, ret = c("roc", "coords", "all_coords"), ...) {
  as_term <- function(name) rlang::new_quosure(check_column(name, columns = column_names(data)))
  terms <- list(outcome = as_term(response), marker = as_term(predictor))
  shape_result(curves_of_data(data, terms, capture_dots(...), match.call()), ret)
}

curves_of_data <- function(data, terms, dots, call, caller = NULL) {
  dots <- dots[names(dots) != "formula"]
  if (any(part_arguments %in% names(dots)) || is_survey(data) || is_imputed(data)) {
    return(curves_of_parts(tables_of(data), terms, dots, call, caller))
  }
  own <- c("formula", "data", "response", "predictor", "ret")
  arguments <- read_arguments(dots, data = data, own = own)
  curves_of_table(data, terms, arguments, call, caller)
}

#' Build a ROC curve from a database or an Arrow data set
#'
#' If the columns that [roc()] needs exceed the [option][rustroc-package] `rustroc.memory`, or if
#' you set `thin`, it gives a tallied curve, which keeps only the numbers of controls and cases at
#' each distinct score.
#'
#' A tallied curve gives exact full and partial areas, coordinates, plots, [var()] and the intervals
#' of [ci.auc()] that need no resampling. It has no rows to read, bootstrap or pair, so call
#' [compare_auc()] on the table to compare models.
#'
#' A database may return its rows in any order. To pair ordinary curves, build them in one call, as
#' in `roc(y ~ a + b, data)`, or give each an `id`.
#'
#' @section Thinning:
#' A thinned curve keeps some exact points. Every other point differs from one of them by at most
#' `2 / thin`, in sensitivity and specificity together. The area, its variance and a guessed
#' direction are those of the full curve. What needs every point, such as a partial area or the best
#' threshold, is refused.
#'
#' @param data (lazy table) A `dplyr::tbl()`, or an Arrow data set, table, query or reader.
#' @param response,predictor,ret (as in [roc()]) The columns, which may be expressions, and what to
#'   return.
#' @param ... (any) Other arguments of [roc()]. For a tallied curve, `counts`, `weights` and
#'   `cluster` must name columns, and `id` and `na.action` are refused.
#' @param max.scores (number) More distinct scores than this are an error. The default applies only
#'   to a tallied curve.
#' @param thin (number or `NULL`) Keep at most about this many points.
#' @return A curve, as from [roc()].
#' @seealso `vignette("large-data", package = "rustroc")`
#' @examplesIf rlang::is_installed(c("dbplyr", "RSQLite"))
#' connection <- DBI::dbConnect(RSQLite::SQLite())
#' roc(dplyr::copy_to(connection, titanic_scores), survived, logistic, thin = 50)
#' DBI::dbDisconnect(connection)
#' @name roc.tbl_lazy
#' @eval public_method(roc_from_lazy_table, "roc", lazy_classes, "roc.tbl_lazy")
roc_from_lazy_table <- function(
  data,
  response,
  predictor,
  ret = c("roc", "coords", "all_coords"),
  ...,
  max.scores = 1e6,
  thin = NULL
) {
  dots <- capture_dots(...)
  terms <- table_terms(rlang::enquo(response), rlang::enquo(predictor), dots)
  limits <- compact(list(max.scores = if (!missing(max.scores)) max.scores, thin = thin))
  dots[names(limits)] <- as_quosures(limits)
  shape_result(curves_of_data(data, terms, dots, match.call(), parent.frame()), ret)
}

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
