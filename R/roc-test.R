#' Test two curves against each other, or one against chance
#'
#' @description
#' | `method` | Null hypothesis | Statistic |
#' |---|---|---|
#' | `"delong"` | Equal areas | The difference over its standard error; Welch's t if unpaired |
#' | `"bootstrap"` | Equal areas | The difference over its bootstrap standard deviation |
#' | `"sensitivity"` | Equal specificities at `sensitivity` | As for the bootstrap |
#' | `"specificity"` | Equal sensitivities at `specificity` | As for the bootstrap |
#' | `"venkatraman"` | The curves coincide | The summed difference in error rates, by permutation |
#'
#' The default is `"delong"`, or `"bootstrap"` for partial areas and smoothed curves. For three or
#' more curves, see [compare_auc()].
#'
#' @section Pairing:
#' [are.paired()] decides whether the test is paired. If it is not, yet both curves have the same
#' numbers of cases and controls, they may be the same subjects in another order, and a warning says
#' so. Give [roc()] an `id`, or say `paired = FALSE`.
#'
#' @section One curve:
#' Without `roc2`, the area is tested against `null.auc`. A direction that `roc()` guessed already
#' leans to the side where the area is higher, which doubles the error of a one-sided test. The
#' p-value is then doubled, and the limit is that of the two-sided interval.
#'
#' @section Ties in Venkatraman's test:
#' Tied scores share their mean rank, so the order of the rows does not matter. The p-value is the
#' share of permutations at least as extreme, and no less than `1 / (boot.n + 1)`.
#'
#' @param roc1,roc2 (roc, smooth.roc or auc) The curves. `roc2` may be left out.
#' @param method (string) See above.
#' @param sensitivity,specificity (number) Where those two methods compare, in the curve's unit.
#' @param alternative (string) `"greater"` means that the first area is the greater.
#' @param paired (flag or NULL) Whether the test is paired. `NULL` finds out.
#' @param boot.n (whole number) The number of replicates or permutations.
#' @param ties.method (string) How Venkatraman's test ranks ties; see [base::rank()].
#' @param null.auc (number) With one curve, the area under the null, in the curve's unit. By default
#'   that of chance.
#' @param margin (number) For non-inferiority, in the curve's unit. With `alternative = "greater"`
#'   the null is that the difference is `-margin` or less; with `"less"`, `margin` or more.
#' @param response (vector) The outcome.
#' @param predictor1,predictor2 (vector) The scores. `predictor1` may hold both as columns.
#' @param na.rm (flag) Drop incomplete rows. If `FALSE`, any missing value makes the result `NA`.
#' @param formula,data (formula, data frame) `response ~ predictor1 + predictor2`, and its columns.
#' @inheritParams ci.auc
#' @param ... (any) Arguments of [auc()] and [roc()].
#' @return An `htest`, with the curves that were compared as `roc1` and `roc2`. DeLong's tests, and
#'   tests of one curve, have a `conf.int` on the side of the alternative.
#' @references DeLong ER, DeLong DM, Clarke-Pearson DL (1988). *Biometrics* 44, 837-845.
#'
#'   Venkatraman ES, Begg CB (1996). A distribution-free procedure for comparing receiver operating
#'   characteristic curves from a paired experiment. *Biometrika* 83, 835-848.
#'
#'   Venkatraman ES (2000). A permutation test to compare receiver operating characteristic curves.
#'   *Biometrics* 56, 1134-1138.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' roc.test(curves$logistic, curves$neural_net)
#' roc.test(curves$neural_net, curves$logistic, alternative = "greater", margin = 0.1)
#' roc.test(curves$logistic, null.auc = 0.8)
#' @rawNamespace S3method(roc, test)
#' @export roc.test
#' @usage NULL
roc.test <- function(...) UseMethod("roc.test")

#' @rdname roc.test
#' @method roc.test roc
#' @aliases roc.test.roc
#' @rawNamespace S3method(roc.test, roc, test_curves)
#' @rawNamespace S3method(roc.test, smooth.roc, test_curves)
#' @rawNamespace S3method(roc.test, auc, test_curves)
test_curves <- function(
  roc1,
  roc2,
  method = c("delong", "bootstrap", "venkatraman", "sensitivity", "specificity"),
  sensitivity = NULL,
  specificity = NULL,
  alternative = c("two.sided", "less", "greater"),
  paired = NULL,
  reuse.auc = TRUE,
  boot.n = 2000,
  boot.stratified = TRUE,
  ties.method = "average",
  progress = NULL,
  parallel = FALSE,
  conf.level = 0.95,
  ...,
  null.auc = NULL,
  margin = 0
) {
  check_dots(..., .used = area_arguments)
  warn_deprecated(progress, parallel)
  options <- list(
    alternative = choose_one(alternative, test_alternatives, "alternative"),
    conf.level = check_level(conf.level),
    boot.n = boot.n,
    boot.stratified = boot.stratified,
    ties.method = ties.method,
    sensitivity = sensitivity,
    specificity = specificity,
    margin = margin
  )
  if (missing(roc2)) {
    test <- test_one_curve(with_area(roc1, reuse.auc, ...), method, null.auc, options)
    return(new_test(test, label_of(substitute(roc1)), options))
  }
  if (!is.null(null.auc)) {
    abort("argument", "'null.auc' is for one curve. For two, use 'margin'.")
  }
  data_names <- paste(label_of(substitute(roc1)), "and", label_of(substitute(roc2)))
  settled <- settle_pairing(comparable_curves(roc1, roc2, reuse.auc, ...), paired)
  options$paired <- settled$paired
  options$null <- null_difference(margin, options$alternative, unit_of(settled$curves[[1L]]))
  method <- choose_method(method, eval(formals()$method), settled$curves)
  for (axis in setdiff(c("sensitivity", "specificity"), method)) {
    if (!is.null(options[[axis]])) {
      warn(
        "unused_argument",
        "Argument '",
        axis,
        "' is not used. It needs method = \"",
        axis,
        "\"."
      )
    }
  }
  test <- switch(
    method,
    delong = delong_test(settled$curves, options),
    venkatraman = venkatraman_test(settled$curves, options),
    bootstrap_test(settled$curves, method, options)
  )
  test[c("roc1", "roc2")] <- settled$curves
  test <- new_test(test, data_names, options)
  if (!inherits(roc1, "roc")) {
    test$call <- match.call()
  }
  test
}

#' @rdname roc.test
#' @method roc.test formula
#' @aliases roc.test.formula
#' @rawNamespace S3method(roc.test, formula, test_formula)
test_formula <- function(formula, data, ...) {
  check_dots(..., .used = c(formula_arguments(...), argument_names(test_curves)))
  curves <- curves_of_formula(formula, if (!missing(data)) data, ..., .call = match.call())
  if (is.object(curves) || length(curves) != 2L) {
    abort(
      "formula",
      "Invalid formula: exactly 2 predictors are required in a formula of type ",
      "response~predictor1+predictor2. For more, see compare_auc()."
    )
  }
  source <- if (!missing(data)) label_of(substitute(data))
  test <- test_predictors(curves, names(curves), source, label_of(formula[[2L]]), ...)
  if (is.list(test)) {
    test$call <- match.call()
  }
  test
}

#' @rdname roc.test
#' @method roc.test default
#' @aliases roc.test.default
#' @rawNamespace S3method(roc.test, default, test_vectors)
test_vectors <- function(
  response,
  predictor1,
  predictor2 = NULL,
  na.rm = TRUE,
  method = NULL,
  ...
) {
  check_dots(..., .used = c(curve_arguments(...), argument_names(test_curves)))
  labels <- c(label_of(substitute(predictor1)), label_of(substitute(predictor2)))
  source <- NULL
  if (NCOL(predictor1) == 2L && is.null(predictor2)) {
    source <- labels[1L]
    labels <- colnames(predictor1) %||% c("1", "2")
    predictor2 <- predictor1[, 2L]
    predictor1 <- predictor1[, 1L]
  } else if (is.null(predictor2) || NCOL(predictor1) != 1L) {
    abort(
      "argument",
      "Give two predictors: 'predictor1' and 'predictor2', or two columns in 'predictor1'."
    )
  }
  curves <- list(
    roc_from_vectors(response, predictor1, na.rm = na.rm, ...),
    roc_from_vectors(response, predictor2, na.rm = na.rm, ...)
  )
  curves <- Map(set_origin, curves, list(match.call()), predictor.name = labels)
  test_predictors(curves, labels, source, label_of(substitute(response)), method = method, ...)
}

#' @param .curves (list) Two curves, or `NA` for one with missing values.
#' @param .labels,.source,.response (character) Names of the predictors, their table, the outcome.
#' @param ... (any) The user's dots.
#' @noRd
test_predictors <- function(.curves, .labels, .source, .response, ...) {
  if (!all(vapply(.curves, is.list, NA))) {
    return(NA)
  }
  test <- without_curve_arguments(test_curves, .curves[[1L]], .curves[[2L]], ...)
  test$data.names <- paste0(
    .labels[1L],
    " and ",
    .labels[2L],
    if (!is.null(.source)) " in ",
    .source,
    " by ",
    .response,
    " (",
    paste(empirical(.curves[[1L]])$levels, collapse = ", "),
    ")"
  )
  test
}

#' @param test (list) The fields that a method computed.
#' @param data_names (string) What was compared.
#' @param options (list) The checked options.
#' @noRd
new_test <- function(test, data_names, options) {
  fields <- c(list(alternative = options$alternative, data.names = data_names), test)
  structure(Filter(Negate(is.null), fields), class = "htest")
}
