#' Data or a list of curves in place of a curve
#'
#' [auc()], [ci()] and the functions that it calls, [plot.roc()] and [lines.roc()] take data in any
#' form that [roc()] takes, as the usage shows for `auc()`. The last two call their first argument
#' `x`. These functions, and [coords()], also take a list of curves.
#'
#' @param response,predictor (vector or column) The outcome and the score.
#' @param formula (formula) The outcome and the score, as `outcome ~ marker`.
#' @param data (data frame or [lazy table][roc.tbl_lazy]) The table that holds the columns.
#' @param curves (list) Curves from [roc()].
#' @param ... (any) Arguments of [roc()] and of the function itself.
#' @return The same result as for one curve, or a list with a result for each curve.
#' @examples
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
#' @aliases ci.thresholds.default ci.thresholds.formula ci.coords.default ci.coords.formula
#' @aliases plot.roc.default plot.roc.formula lines.roc.default lines.roc.formula
NULL

forwarding_generics <- c("auc", "ci", "ci.auc", "ci.se", "ci.sp", "ci.thresholds", "ci.coords")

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

# `response`, `predictor` and `data` may be missing.
forward_vectors <- function(generic, response, predictor, dots, call = built_on_the_way) {
  response <- if (!missing(response)) response
  predictor <- if (!missing(predictor)) predictor
  target <- curve_method(generic, dots)
  own <- c("response", "predictor")
  arguments <- read_arguments(dots, target$arguments, is_table = FALSE, own = own)
  if (is.null(predictor) && is.object(response) && is.list(response)) {
    refuse_curve(response, if (generic %in% c("plot.roc", "lines.roc")) "x" else "roc")
  }
  curve <- curve_of_vectors(response, predictor, arguments, list(call = call))
  if (is.list(curve)) call_method(target$method, curve, arguments$steps$method) else NA
}

forward_table <- function(generic, data, terms, dots, call, caller) {
  data <- if (!missing(data)) data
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
#' @eval s3_method(on_vectors, forwarding_generics, "default")
on_vectors <- function(response, predictor, ...) {
  forward_vectors(.Generic, response, predictor, capture_dots(...))
}

#' @eval s3_method(on_formula, forwarding_generics, "formula")
on_formula <- function(formula, data, ...) {
  forward_table(.Generic, data, formula, capture_dots(...), user_call(), parent.frame())
}

#' @eval s3_method(on_table, forwarding_generics, c("data.frame", lazy_classes))
on_table <- function(data, response, predictor, ...) {
  dots <- capture_dots(...)
  is_given <- !c(data = missing(data), response = missing(response), predictor = missing(predictor))
  # A data frame of one column may itself be the outcome or the score.
  if (sum(is_given) == 2L && (missing(data) || (!is_lazy(data) && NCOL(data) == 1L))) {
    vectors <- mget(names(which(is_given)))
    return(forward_vectors(.Generic, vectors[[1L]], vectors[[2L]], dots))
  }
  terms <- table_terms(rlang::enquo(response), rlang::enquo(predictor), dots)
  forward_table(.Generic, data, terms, dots[names(dots) != "formula"], match.call(), parent.frame())
}

#' @eval s3_method(on_each_curve, c(forwarding_generics, "coords"), "list")
on_each_curve <- function(curves, ...) {
  generic <- get(.Generic)
  lapply(as_curve_list(curves, "curves"), function(curve) generic(curve, ...))
}

#' @eval s3_method(draw_vectors, c("plot.roc", "lines.roc"), "default")
draw_vectors <- function(x, predictor, ...) {
  invisible(forward_vectors(.Generic, x, predictor, capture_dots(...), match.call()))
}

#' @eval s3_method(draw_formula, c("plot.roc", "lines.roc"), "formula")
draw_formula <- function(x, data, ...) {
  invisible(forward_table(.Generic, data, x, capture_dots(...), match.call(), parent.frame()))
}
# nolint end
