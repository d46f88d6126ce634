#' Build a ROC curve inside a database
#'
#' [roc()] takes a 'dbplyr' lazy table as it takes a data frame. The engine tallies the controls
#' and cases at each distinct score, and only that tally comes back to R. The AUC and its DeLong
#' variance are computed in the engine from all the rows, and are exact.
#'
#' @section What the curve can do:
#' It prints, plots, and gives coordinates, partial areas, [var()] and the intervals of [ci.auc()]
#' that need no resampling. It does not hold the rows, so it cannot be paired or bootstrapped: to
#' compare models, call [compare_auc()] on the table.
#'
#' @section Thinning:
#' A thinned curve keeps some of the full curve's points, each with its own threshold. The
#' sensitivity and specificity of any point left out are, added together, within `2 / thin` of a
#' kept point's. The AUC, its variance and a guessed direction are those of the full curve.
#' Methods that need every point, such as partial areas and best thresholds, refuse it.
#'
#' @param data (lazy table) From `dplyr::tbl()`, on DuckDB, SQLite or Spark. It is only read.
#' @param response,predictor (column) Bare or quoted names, or expressions that 'dbplyr' can
#'   translate. `response` may instead be a formula. Scores must be numbers or logicals.
#' @param ret (string) `"roc"` for the curve, or `"coords"` or `"all_coords"` for its [coords()].
#' @param ... (any) Other arguments of [roc()], except `id` and `na.action`. `counts`, `weights`
#'   and `cluster` name columns.
#' @param max.scores (number) The most distinct scores to bring into R. More is an error.
#' @param thin (number or `NULL`) With more distinct scores than this, keep about this many points.
#' @return As [roc()]. The fields that would hold the rows are withheld.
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
  check_dots(..., .used = c(formula_arguments(...), "formula"))
  ret <- choose_one(ret, c("roc", "coords", "all_coords"), "ret")
  formula <- if (!missing(predictor)) {
    term <- function(quosure) lazy_term(quosure, colnames(data))
    rlang::new_formula(
      term(rlang::enquo(response)),
      term(rlang::enquo(predictor)),
      rlang::quo_get_env(rlang::enquo(predictor))
    )
  } else if (!missing(response)) {
    response
  } else {
    pick_dots(..., .wanted = "formula")$formula
  }
  call <- match.call()
  without_formula <- function(..., formula) {
    lazy_curves_of_formula(..., max.scores = max.scores, thin = thin, .call = call)
  }
  shape_result(without_formula(formula, data, ...), ret)
}

#' A column that was given bare, quoted, as a variable that holds its name, or as an expression
#'
#' @param quosure (quosure) The argument.
#' @param columns (character) The table's.
#' @return (symbol or call) A term for a formula.
#' @noRd
lazy_term <- function(quosure, columns) {
  term <- rlang::quo_get_expr(quosure)
  if (any(all.vars(term) %in% columns)) {
    return(if (is.call(term)) call("I", term) else term)
  }
  name <- tryCatch(rlang::eval_tidy(quosure), error = function(error) NULL)
  as.name(if (rlang::is_string(name) && nzchar(name)) name else label_of(term))
}

#' A curve for each predictor of a formula, from a lazy table
#'
#' @param formula (formula) `response ~ predictor + ...`.
#' @param data (tbl_lazy)
#' @param ... (any) Other arguments of `roc()`.
#' @param counts,weights,cluster,subset,id,na.action (unevaluated) As the user gave them.
#' @param .call (call) The call to record.
#' @noRd
lazy_curves_of_formula <- function(
  formula,
  data,
  ...,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  subset = NULL,
  id = NULL,
  na.action = NULL,
  .call
) {
  given <- function(quosures) Filter(Negate(rlang::quo_is_null), quosures)
  for (name in names(given(rlang::enquos(id = id, na.action = na.action)))) {
    abort("unsupported", "'", name, "' needs the rows, which stay in the database.")
  }
  design <- given(rlang::enquos(counts = counts, weights = weights, cluster = cluster))
  design <- Map(
    function(column, name) {
      term <- lazy_term(column, colnames(data))
      if (is.call(term)) {
        abort("column", "'", name, "' must name a column. Add one with mutate().")
      }
      as.character(term)
    },
    design,
    names(design)
  )
  parts <- formula_parts(formula, setdiff(colnames(data), unlist(design)))
  subset <- rlang::enquo(subset)
  if (!rlang::quo_is_null(subset)) {
    data <- dplyr::filter(data, !!subset)
  }
  curves <- lapply(rlang::set_names(names(parts$markers)), function(name) {
    request <- c(list(markers = parts$markers[name]), parts[c("response", "env")], design)
    curve <- finish_collected(collect_curve(data, request, ...), ...)
    set_origin(curve, .call, predictor.name = name, response.name = label_of(parts$response))
  })
  if (length(curves) == 1L) curves[[1L]] else curves
}

#' `finish_curve()` with the defaults of `roc()`
#'
#' @param curve (roc or NULL) From `collect_curve()`.
#' @param ... (any) Arguments of the steps.
#' @param smooth,auc,ci,plot,smooth.method,smooth.n,ci.method,density (any) As for `roc()`.
#' @param levels,percent,na.rm,direction,quiet,max.scores,thin (unevaluated) Taken out of the dots.
#' @noRd
finish_collected <- function(
  curve,
  levels,
  percent,
  na.rm,
  direction,
  quiet,
  smooth = FALSE,
  auc = TRUE,
  ci = FALSE,
  plot = FALSE,
  smooth.method = "binormal",
  smooth.n = 512,
  ci.method = NULL,
  density = NULL,
  ...,
  max.scores,
  thin
) {
  if (is.null(curve)) {
    return(NA)
  }
  finish_curve(
    ...,
    .built = list(curve = curve),
    .call = curve$call,
    .steps = list(smooth, auc, ci, plot),
    .smoothing = list(method = smooth.method, n = smooth.n, density = density),
    .ci.method = ci.method
  )
}

#' The further arguments that a lazy table takes
#'
#' @param data (any) The user's table.
#' @noRd
lazy_arguments <- function(data) if (inherits(data, "tbl_lazy")) c("max.scores", "thin")
