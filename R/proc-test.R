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
#' | `"hybrid"` | Equal areas | [A t test, checked by a score test][rustroc-inference] |
#'
#' The default is `"delong"`, or `"bootstrap"` for partial areas and smoothed curves. These are
#' pROC's tests, and a warning says when the sample is too small for them. For one curve, and for
#' curves with weights or clusters, the default is `"hybrid"`, and the bootstrap's variance goes
#' through the hybrid test too. For three or more curves, see [compare_auc()].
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
#' @return An `htest`, with the curves that were compared as `roc1` and `roc2`. All tests but
#'   Venkatraman's have a `conf.int` on the side of the alternative, which holds the values that the
#'   test accepts. A hybrid test has `df` in `parameter`. With clusters there is `n.clusters`.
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
  method = c("delong", "bootstrap", "venkatraman", "sensitivity", "specificity", "hybrid"),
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
  routed <- route_dots(rlang::enquos(...), list(area = area_arguments))
  warn_deprecated(progress, parallel)
  options <- mget(c(bootstrap_arguments, "ties.method", "sensitivity", "specificity"))
  options$alternative <- choose_one(alternative, test_alternatives, "alternative")
  options$conf.level <- check_level(conf.level)
  data_names <- label_of(substitute(roc1))
  if (missing(roc2)) {
    if (!isTRUE(margin == 0)) {
      abort("argument", "'margin' is for two curves.", "For one, use 'null.auc'.")
    }
    warn_idle("paired", "two curves")
    curves <- list(roc1 = with_area(roc1, reuse.auc, routed$area))
    choices <- c("hybrid", "delong", "bootstrap")
    method <- choose_method(if (length(method) == 1L) method, choices, curves)
    warn_idle_options(method)
    test <- test_one_curve(curves$roc1, method, null.auc, options)
    return(new_test(c(test, curves), data_names, options, lapply(curves, study_of), NULL))
  }
  if (!is.null(null.auc)) {
    abort("argument", "'null.auc' is for one curve.", "For two, use 'margin'.")
  }
  data_names <- paste(data_names, "and", label_of(substitute(roc2)))
  curves <- stats::setNames(
    comparable_curves(roc1, roc2, reuse.auc, routed$area),
    c("roc1", "roc2")
  )
  studies <- lapply(curves, study_of)
  pairing <- settle_pairing(studies, paired)
  options$paired <- !is.null(pairing)
  options$studies <- studies
  if (any(lengths(pairing) > 0L)) {
    curves <- Map(restrict_curve, curves, pairing)
    options$studies <- lapply(curves, study_of)
  }
  scale <- scale_of(curves$roc1)
  options$null <- null_difference(
    check_number(margin, "margin", -scale, scale),
    options$alternative
  )
  options$is_default <- length(method) != 1L
  method <- choose_method(method, eval(formals()$method), curves)
  warn_idle_options(method)
  test <- switch(
    method,
    hybrid = ,
    delong = delong_test(unname(curves), method, options),
    venkatraman = venkatraman_test(unname(curves), options),
    bootstrap_test(unname(curves), method, options)
  )
  test <- new_test(c(test, curves), data_names, options, studies, pairing)
  if (!inherits(roc1, "roc")) {
    test$call <- match.call()
  }
  test
}

#' Warn of the options of `roc.test()` that belong to another method
#' @param method (string) The method in use.
#' @param frame (environment) The frame of `roc.test()`.
#' @noRd
warn_idle_options <- function(method, frame = parent.frame()) {
  for (axis in setdiff(c("sensitivity", "specificity"), method)) {
    warn_idle(axis, paste0("method = \"", axis, "\""), frame)
  }
  if (method %in% c("delong", "hybrid")) {
    warn_idle(bootstrap_arguments, "method = \"bootstrap\"", frame)
  }
  if (method == "venkatraman") {
    warn_idle(c("boot.stratified", "conf.level"), "another method", frame)
  } else {
    warn_idle("ties.method", "method = \"venkatraman\"", frame)
  }
}

#' @param test (list) The fields that a method computed.
#' @param data_names (string) What was compared.
#' @param options (list) The checked options.
#' @param studies (list) The curves' studies, as they were given.
#' @param pairing (list or NULL) From `match_subjects()`.
#' @noRd
new_test <- function(test, data_names, options, studies, pairing) {
  fields <- compact(c(list(alternative = options$alternative, data.names = data_names), test))
  has_lost <- function(study) {
    study$source != "rows" || length(study$response) < length(study$origin$response)
  }
  if (any(lengths(pairing) > 0L) || any(vapply(studies, has_lost, NA))) {
    counts <- paired_row_counts(studies, pairing)
    fields$row.counts <- if (any(counts$used < counts$given)) counts
  }
  structure(fields, class = c(if (!is.null(fields$row.counts)) "rustroc_htest", "htest"))
}

#' @export
print.rustroc_htest <- function(x, ...) {
  NextMethod()
  writeLines(describe_row_counts(x$row.counts))
  invisible(x)
}
