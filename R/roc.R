#' Build a ROC curve
#'
#' Builds the receiver operating characteristic curve of one score against a binary outcome, from
#' two vectors, a formula, a data frame, or the scores of the controls and of the cases.
#'
#' @section Input:
#' A score may be numeric, logical, an ordered factor (taken in level order), a date, time or time
#' difference, an `integer64` or a labelled column, alone or as a one-column matrix or data frame.
#' Infinite scores rank as the extremes. An outcome may be numeric, logical, a factor, text or
#' labelled. Unused levels are ignored and blank text is missing. Values that differ only in case
#' or spacing are reported. A curve holds at most 2^31 - 1 rows.
#'
#' @section Thresholds:
#' Thresholds lie midway between neighbouring scores, with `-Inf` and `Inf` for the two ends of the
#' curve. With `direction = "<"` a subject is called a case when its score is at or above the
#' threshold, and with `">"` at or below it.
#'
#' @section Designs:
#' Every method honours `counts`, `weights` and `cluster`, or refuses the curve. Rows with a count
#' or weight of zero are dropped. Weights are scaled to a mean of one, so weighted numbers of true
#' and false positives add up to the number of subjects. Variances with clusters are Obuchowski's,
#' and bootstraps resample whole clusters. With only 20 or so, tests reject somewhat too often.
#' Such a curve does not give out the fields that hold its
#' rows by name, because code written for pROC would treat them as a simple sample.
#'
#' @param response (vector) The outcome. With a data frame, its column: bare or quoted for `roc()`,
#'   a string for `roc_()`. `roc(data, formula)` also works.
#' @param predictor (vector) The score, or its column.
#' @param controls,cases (vector) The scores of the two classes, in place of `response` and
#'   `predictor`. A design then lists the controls first.
#' @param density.controls,density.cases (numeric) Densities on one grid, which give a smoothed
#'   curve.
#' @param formula (formula) `response ~ predictor`. Several predictors give a named list of curves.
#'   `subset` and the design arguments are looked up in `data`.
#' @param data (data frame) The columns.
#' @param ret (string) `"roc"` for the curve, or `"coords"` or `"all_coords"` for its [coords()].
#' @param levels (vector of two) The outcome's value for a control and for a case. By default the
#'   first two that occur, in sorted or level order. Rows with other values are left out.
#' @param percent (flag) Report rates and areas in percent.
#' @param na.rm (flag) Drop incomplete rows. If `FALSE`, any missing value makes the result `NA`.
#' @param direction (string) `"<"` if cases score higher, `">"` if lower. `"auto"` compares the
#'   medians, which flatters a useless score: set the direction whenever you know it.
#' @param algorithm (number) Deprecated and ignored.
#' @param quiet (flag) Do not report guessed levels and direction.
#' @param smooth,auc,ci,plot (flag) Also call [smooth()], [auc()], [ci()] and [plot.roc()].
#' @param smooth.method,smooth.n,density (string, number, any) `method`, `n` and `density` of
#'   [smooth()].
#' @param ci.method (string) `method` of [ci.auc()].
#' @param ... (any) Arguments of [smooth()], [auc()], [ci()] and [plot.roc()]. Unused ones warn.
#' @param id (vector) Subject identifiers, each once. Curves pair by them, whatever the row order.
#' @param counts (whole numbers) Each row stands for this many subjects.
#' @param weights (numeric) Sampling weights. Only their ratios matter.
#' @param cluster (vector) Rows that share a value are not independent.
#' @return A list of class `roc`: `sensitivities`, `specificities` and `thresholds`; `auc` and `ci`
#'   if asked for; the rows used (`response`, `predictor`, `controls`, `cases`) and given
#'   (`original.response`, `original.predictor`); `levels`, `direction`, `percent` and `call`.
#' @references Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data.
#'   *Biometrics* 53, 567-578.
#' @examples
#' roc(titanic_scores$survived, titanic_scores$logistic)
#' roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' titanic_scores |> roc(survived, logistic, id = passenger, ci = TRUE, quiet = TRUE)
#' @export
roc <- function(...) UseMethod("roc")

#' @rdname roc
#' @method roc default
#' @aliases roc.default
#' @rawNamespace S3method(roc, default, roc_from_vectors)
roc_from_vectors <- function(
  response,
  predictor,
  controls,
  cases,
  density.controls,
  density.cases,
  levels = base::levels(as.factor(response)),
  percent = FALSE,
  na.rm = TRUE,
  direction = c("auto", "<", ">"),
  algorithm = 2,
  quiet = FALSE,
  smooth = FALSE,
  auc = TRUE,
  ci = FALSE,
  plot = FALSE,
  smooth.method = "binormal",
  smooth.n = 512,
  ci.method = NULL,
  density = NULL,
  ...,
  id = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL
) {
  check_dots(
    ...,
    .used = finish_arguments(
      ...,
      smooth = smooth,
      auc = auc,
      ci = ci,
      plot = plot,
      density = density
    )
  )
  if (!missing(algorithm) && !isTRUE(algorithm == 2)) {
    warn("deprecated", "'algorithm' is deprecated and ignored.")
  }
  options <- list(
    percent = check_flag(percent, "percent"),
    na.rm = check_flag(na.rm, "na.rm"),
    direction = if (missing(direction)) "auto" else choose_direction(direction),
    quiet = check_flag(quiet, "quiet"),
    levels = if (!missing(levels)) levels,
    design = if (!(is.null(id) && is.null(counts) && is.null(weights) && is.null(cluster))) {
      Filter(Negate(is.null), list(id = id, counts = counts, weights = weights, cluster = cluster))
    }
  )
  densities <- list(
    density.controls = if (!missing(density.controls)) density.controls,
    density.cases = if (!missing(density.cases)) density.cases
  )
  built <- curve_from_inputs(
    if (!missing(response)) response,
    if (!missing(predictor)) predictor,
    list(if (!missing(controls)) controls, if (!missing(cases)) cases),
    densities,
    options
  )
  if (is.null(built)) {
    return(NA)
  }
  finish_curve(
    ...,
    .built = built,
    .call = match.call(roc_from_vectors),
    .steps = list(smooth, auc, ci, plot),
    .ci.method = ci.method,
    .smoothing = c(list(method = smooth.method, n = smooth.n, density = density), densities)
  )
}

#' @rdname roc
#' @method roc formula
#' @aliases roc.formula
#' @rawNamespace S3method(roc, formula, roc_from_formula)
roc_from_formula <- function(formula, data, ...) {
  check_dots(..., .used = c(formula_arguments(...), if (!missing(data)) lazy_arguments(data)))
  curves_of_formula(formula, if (!missing(data)) data, ..., .call = match.call())
}

#' @rdname roc
#' @method roc data.frame
#' @aliases roc.data.frame
#' @rawNamespace S3method(roc, data.frame, roc_from_data)
roc_from_data <- function(data, response, predictor, ret = c("roc", "coords", "all_coords"), ...) {
  if (missing(predictor)) {
    check_dots(..., .used = c(formula_arguments(...), "formula"))
    curves <- if (missing(response)) {
      curves_of_formula(data = data, ..., .call = match.call())
    } else {
      curves_of_formula(response, data, ..., .call = match.call())
    }
    return(shape_result(curves, ret))
  }
  check_dots(..., .used = curve_arguments(...))
  column <- function(quosure) {
    expression <- rlang::quo_get_expr(quosure)
    if (is.name(expression) && as.character(expression) %in% names(data)) {
      return(column_of(data, as.character(expression)))
    }
    value <- evaluate_column(expression, data, rlang::quo_get_env(quosure))
    if (rlang::is_string(value)) column_of(data, value) else value
  }
  curve <- with_design(
    roc_from_vectors,
    column(rlang::enquo(response)),
    column(rlang::enquo(predictor)),
    design_columns(data, ...),
    ...
  )
  shape_result(set_origin(curve, match.call()), ret)
}

#' @rdname roc
#' @export
roc_ <- function(data, response, predictor, ret = c("roc", "coords", "all_coords"), ...) {
  check_dots(..., .used = c(curve_arguments(...), lazy_arguments(data)))
  if (inherits(data, "tbl_lazy")) {
    formula <- rlang::new_formula(as.name(response), as.name(predictor))
    return(shape_result(curves_of_formula(formula, data, ..., .call = match.call()), ret))
  }
  curve <- with_design(
    roc_from_vectors,
    column_of(data, response),
    column_of(data, predictor),
    design_columns(data, ...),
    ...
  )
  shape_result(set_origin(curve, match.call()), ret)
}

#' @param result (roc, list of them, or NA) What was built.
#' @param ret (string) The form that was asked for.
#' @noRd
shape_result <- function(result, ret) {
  ret <- choose_one(ret, c("roc", "coords", "all_coords"), "ret")
  if (ret == "roc" || !is.list(result)) {
    return(result)
  }
  if (!is.object(result)) {
    return(lapply(result, shape_result, ret))
  }
  if (ret == "coords") coords(result) else coords(result, ret = "all")
}
