#' Data or a list of curves in place of a curve
#'
#' You need not call [roc()] first. [auc()], [ci()], [ci.auc()], [ci.se()], [ci.sp()],
#' [ci.thresholds()], [ci.coords()], [plot.roc()] and [lines.roc()] can build the curve themselves.
#' Give them the data in any form that `roc()` takes, and add any of its arguments to their own. The
#' usage below shows `auc()`, and holds for the others too. The only difference is that `plot.roc()`
#' and `lines.roc()` call their first argument `x`.
#'
#' These functions, and [coords()], also take a list of curves, such as `roc()` returns for a
#' formula with several markers. They then return a list with a result for each curve. `plot()`
#' draws the curves of such a formula in one figure, and `tidy()` and `glance()` put their tables
#' into one data frame.
#'
#' @param response,predictor (vector or column) The outcome and the score: two vectors, or two
#'   columns of `data`.
#' @param formula (formula) The outcome and the score, as `outcome ~ marker`.
#' @param data (data frame or lazy table) The table that holds the columns. A lazy table is
#'   [a table in a database or an Arrow data set][roc.tbl_lazy].
#' @param curves (list) Curves from [roc()].
#' @param ... (any) Arguments of [roc()] and of the function itself.
#' @return The same result as for one curve, or a list of such results. With `na.rm = FALSE`, the
#'   result is `NA` if any value is missing.
#' @examples
#' auc(titanic_scores, survived, logistic, quiet = TRUE)
#' ci.auc(survived ~ logistic, titanic_scores, direction = "<", quiet = TRUE)
#' auc(roc(survived ~ logistic + neural_net, titanic_scores, quiet = TRUE))
#' @usage
#' \method{auc}{default}(response, predictor, ...)
#' \method{auc}{formula}(formula, data, ...)
#' \method{auc}{data.frame}(data, response, predictor, ...)
#' \method{auc}{list}(curves, ...)
#' @name forwarding
#' @aliases auc.default auc.formula auc.data.frame auc.list ci.default ci.formula ci.auc.default
#' @aliases ci.auc.formula ci.se.default ci.se.formula ci.sp.default ci.sp.formula
#' @aliases ci.thresholds.default
#' @aliases ci.thresholds.formula ci.coords.default ci.coords.formula plot.roc.default
#' @aliases plot.roc.formula lines.roc.default lines.roc.formula
#' @evalNamespace local({
#'   computing <- c("auc", "ci", "ci.auc", "ci.se", "ci.sp", "ci.thresholds", "ci.coords")
#'   drawing <- c("plot.roc", "lines.roc")
#'   register <- function(generics, method) paste0("S3method(", generics, ", ", method, ")")
#'   c(
#'     register(computing, "default, on_vectors"), register(drawing, "default, draw_vectors"),
#'     register(computing, "formula, on_formula"), register(drawing, "formula, draw_formula"),
#'     register(computing, "data.frame, on_table"), register(computing, "tbl_lazy, on_table"),
#'     register(computing, "ArrowObject, on_table"),
#'     register(computing, "arrow_dplyr_query, on_table"),
#'     register(c(computing, "coords"), "list, on_each_curve")
#'   )
#' })
NULL

# One method for each form of data serves all these generics, and tells them apart by `.Generic`.

# A generic's `method` for curves, and the `arguments` that it takes.
curve_method <- function(generic, dots) {
  kind <- sub("^ci[.]", "", generic)
  switch(
    generic,
    auc = list(method = own_area, arguments = c(area_arguments, "")),
    ci = list(method = ci_of_curve, arguments = c("of", interval_arguments(asked_kind(dots)), "")),
    plot.roc = list(method = draw_curve, arguments = c(plot_arguments(), "")),
    lines.roc = list(method = add_curve, arguments = c("type", graphical_parameters, "")),
    list(method = interval_method(kind), arguments = c(interval_arguments(kind), ""))
  )
}

own_area <- function(curve, ...) {
  has_unnamed <- !all(nzchar(rlang::names2(list(...))))
  if (is.null(curve$auc) || has_unnamed) auc(curve, ...) else curve$auc
}

forward_vectors <- function(generic, response, predictor, dots, call) {
  target <- curve_method(generic, dots)
  arguments <- read_arguments(
    dots,
    target$arguments,
    is_table = FALSE,
    own = c("response", "predictor")
  )
  if (!is.null(response) && is.null(predictor) && is.object(response) && is.list(response)) {
    refuse_curve(response, if (generic %in% c("plot.roc", "lines.roc")) "x" else "roc")
  }
  curve <- curve_of_vectors(response, predictor, arguments, list(call = call))
  if (is.list(curve)) call_method(target$method, curve, arguments$steps$method) else NA
}

forward_table <- function(generic, data, terms, dots, call, caller) {
  target <- curve_method(generic, dots)
  arguments <- read_arguments(dots, target$arguments, data, own = c("formula", "data"))
  curve <- curves_of_table(data, terms, arguments, call, caller)
  if (is_result_list(curve)) {
    abort(
      "formula",
      "{generic}() takes a formula with one marker.",
      "For several, pass it the curves from roc(), or use auc_table()."
    )
  }
  if (is.list(curve)) call_method(target$method, curve, arguments$steps$method) else NA
}

# What pROC records in a curve that a function built on the way.
built_on_the_way <- quote(roc.default(response = response, predictor = predictor))

# nolint start: object_usage_linter. R defines `.Generic` in a method.
on_vectors <- function(response, predictor, ...) {
  forward_vectors(
    .Generic,
    if (!missing(response)) response,
    if (!missing(predictor)) predictor,
    rlang::enquos(...),
    built_on_the_way
  )
}

on_formula <- function(formula, data, ...) {
  forward_table(
    .Generic,
    if (!missing(data)) data,
    formula,
    rlang::enquos(...),
    user_call(),
    parent.frame()
  )
}

on_table <- function(data, response, predictor, ...) {
  dots <- rlang::enquos(...)
  given <- c("data", "response", "predictor")[c(
    !missing(data),
    !missing(response),
    !missing(predictor)
  )]
  # A data frame of one column may itself be the outcome or the score.
  if (length(given) == 2L && (missing(data) || (!is_lazy(data) && NCOL(data) == 1L))) {
    vectors <- mget(given)
    return(forward_vectors(.Generic, vectors[[1L]], vectors[[2L]], dots, built_on_the_way))
  }
  terms <- table_terms(rlang::enquo(response), rlang::enquo(predictor), dots)
  forward_table(.Generic, data, terms, dots[names(dots) != "formula"], match.call(), parent.frame())
}

on_each_curve <- function(curves, ...) {
  generic <- get(.Generic)
  lapply(as_curve_list(curves, "curves"), function(curve) generic(curve, ...))
}

draw_vectors <- function(x, predictor, ...) {
  dots <- rlang::enquos(...)
  invisible(forward_vectors(
    .Generic,
    if (!missing(x)) x,
    if (!missing(predictor)) predictor,
    dots,
    match.call()
  ))
}

draw_formula <- function(x, data, ...) {
  dots <- rlang::enquos(...)
  invisible(forward_table(
    .Generic,
    if (!missing(data)) data,
    x,
    dots,
    match.call(),
    parent.frame()
  ))
}
# nolint end
