#' Test two curves against each other, or one against chance
#'
#' Tests a difference by one of six methods. For more curves, use [compare_auc()].
#'
#' * `"delong"` divides the difference of the areas by [DeLong's standard error][ci.auc], and takes
#'   the result as normal, or as Welch's t if the curves are unpaired.
#' * `"bootstrap"` divides it by its standard deviation in [bootstrap replicates][ci], and takes the
#'   result as normal.
#' * `"hybrid"` tests it by a method that is [made for small samples][rustroc-inference].
#' * `"specificity"` bootstraps the difference in sensitivity at the given `specificity`, and
#'   `"sensitivity"` the other way round.
#' * `"venkatraman"` adds up the differences in error rate along the whole curves. Its p-value is
#'   the share of permutations whose sum is at least as large, but never less than
#'   `1 / (boot.n + 1)`.
#'
#' The default is `"delong"`, or `"bootstrap"` for partial areas and smoothed curves, as in pROC. A
#' warning says when the sample is too small for them. For one curve, and with weights or clusters,
#' the default is `"hybrid"`, and a bootstrap supplies only the variance for that test.
#'
#' @section One curve:
#' If `roc()` guessed the direction, a one-sided test would reject twice as often as it should. So
#' the p-value is then doubled, and the confidence limit is that of the two-sided interval.
#'
#' @param roc1,roc2 (roc, smooth.roc or auc) The curves, or their areas. Without `roc2`, `roc1` is
#'   tested against `null.auc`.
#' @param method (string) One of the methods above.
#' @param sensitivity,specificity (number) The rate that the method of that name holds fixed.
#' @param alternative (string) `"two.sided"`, or that the first area is `"greater"` or `"less"` than
#'   the second.
#' @param paired (flag or NULL) Whether the curves are of the same subjects. With `NULL`,
#'   [are.paired()] decides, and unpaired curves with the same class sizes get a warning, as they
#'   may be the same subjects in another order.
#' @param boot.n (whole number) The number of bootstrap replicates, or of permutations.
#' @param reuse.auc,boot.stratified,progress,parallel,conf.level (as in [ci.auc()]) The kind of
#'   area, the resampling and the interval.
#' @param ties.method (string) How Venkatraman's test ranks tied scores; see [base::rank()]. With
#'   the default, the order of the rows does not matter.
#' @param null.auc (number) The area under the null hypothesis, by default that of a useless score.
#' @param margin (number) For a test of non-inferiority, the null hypothesis is that the first area
#'   lies at least this far below the second (with `"greater"`) or above it (`"less"`).
#' @param response,predictor1,predictor2 (vector) The outcome and two scores, in place of curves.
#'   `predictor1` may hold both as columns.
#' @param formula,data (formula, data frame) The same as `response ~ predictor1 + predictor2`, and
#'   its table.
#' @param na.rm (flag) As for [roc()].
#' @param ... (any) Arguments of [auc()] and, with data, of [roc()].
#' @return A list of class `htest`, which also holds the compared curves as `roc1` and `roc2`. Every
#'   test but Venkatraman's has a `conf.int`, of the values that it does not reject. A hybrid test
#'   has its degrees of freedom in `parameter`, and `n.clusters` counts any clusters.
#'
#'   As in pROC, `estimate` holds the areas even if the statistic and `conf.int` are about a
#'   difference in rates. [coords()] gives those rates.
#' @references Venkatraman ES, Begg CB (1996). A distribution-free procedure for comparing receiver
#'   operating characteristic curves from a paired experiment. *Biometrika* 83, 835-848.
#'
#'   Venkatraman ES (2000). A permutation test to compare receiver operating characteristic curves.
#'   *Biometrics* 56, 1134-1138.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' roc.test(curves$logistic, curves$neural_net)
#' roc.test(curves$logistic, null.auc = 0.8)
#' @eval dotted_generic("roc", "test")
roc.test <- function(...) UseMethod("roc.test")

#' @eval public_method(test_curves, "roc.test", area_holders)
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
  routed <- route_dots(capture_dots(...), list(area = area_arguments))
  warn_deprecated(progress, parallel)
  options <- mget(c(bootstrap_arguments, names(method_options)))
  options$alternative <- choose_one(alternative, test_alternatives, "alternative")
  options$conf.level <- check_level(conf.level)
  options$is_default <- length(method) != 1L
  curves <- if (missing(roc2)) list(roc1 = roc1) else list(roc1 = roc1, roc2 = roc2)
  is_usual <- length(routed) == 0L && isTRUE(reuse.auc) && (is.null(paired) || isTRUE(paired))
  plain <- if (is_usual) plain_estimates(curves)
  data_names <- label_of(substitute(roc1))
  if (missing(roc2)) {
    if (!isTRUE(margin == 0)) {
      abort("argument", "'margin' is for two curves.", "For one, use 'null.auc'.")
    }
    warn_idle("paired", "two curves")
    curves$roc1 <- with_area(roc1, reuse.auc, routed$area)
    options$null <- null_area(null.auc, spec_of(curves$roc1$auc), scale_of(curves$roc1))
    choices <- c("hybrid", "delong", "bootstrap")
    method <- if (!options$is_default) method
  } else {
    if (!is.null(null.auc)) {
      abort("argument", "'null.auc' is for one curve.", "For two, use 'margin'.")
    }
    data_names <- paste(data_names, "and", label_of(substitute(roc2)))
    curves <- if (is.null(plain)) comparable_curves(roc1, roc2, reuse.auc, routed$area) else curves
    scale <- scale_of(curves$roc1)
    margin <- check_number(margin, "margin", -scale, scale)
    options$null <- null_difference(margin, options$alternative)
    choices <- c("delong", "bootstrap", "venkatraman", "sensitivity", "specificity", "hybrid")
  }
  rows <- if (is.null(plain)) tested_rows(curves, paired) else list(curves = curves, paired = TRUE)
  curves <- rows$curves
  options$paired <- rows$paired
  resampling <- bootstrap_arguments[!c(missing(boot.n), missing(boot.stratified))]
  method <- choose_method(method, choices, curves, resampling)
  is_given <- !c(missing(sensitivity), missing(specificity), missing(ties.method))
  for (name in names(method_options)[is_given & method_options != method]) {
    warn_idle(name, paste0("method = \"", method_options[[name]], "\""))
  }
  fields <- if (method == "venkatraman") {
    warn_idle(c("boot.stratified", "conf.level"), "another method")
    venkatraman_test(lapply(curves, study_of), options)
  } else {
    test_values(curves, method, options, plain)
  }
  fields <- fields[lengths(fields) > 0L]
  test <- c(list(alternative = options$alternative, data.names = data_names), fields, curves)
  test$row.counts <- rows$counts
  test$call <- if (length(curves) == 2L && !inherits(roc1, "roc")) match.call()
  class(test) <- c(if (!is.null(test$row.counts)) "rustroc_htest", "htest")
  test
}

# The options of roc.test() that serve one method only.
method_options <- c(
  sensitivity = "sensitivity",
  specificity = "specificity",
  ties.method = "venkatraman"
)

null_area <- function(null.auc, spec, scale) {
  if (is.null(null.auc)) {
    return(scale * chance_area(spec, scale))
  }
  null.auc <- check_number(null.auc, "null.auc", 0, scale)
  warn_if_proportion(null.auc, "null.auc", scale)
  null.auc
}

# The `curves` of the rows that a test uses, whether two are `paired`, and their row `counts` if any
# row was left out.
tested_rows <- function(curves, paired) {
  is_pair <- length(curves) == 2L
  # Areas are never plain, but the curves that were taken from them may be.
  if (is.null(paired) && core(rs_are_plain, curves)) {
    return(list(curves = curves, paired = TRUE))
  }
  studies <- lapply(curves, study_of)
  pairing <- if (is_pair) settle_pairing(studies, paired)
  may_have_lost <- function(study) study$source != "rows" || has_lost_rows(study)
  counts <- if (any(lengths(pairing) > 0L) || any(vapply(studies, may_have_lost, NA))) {
    paired_row_counts(studies, pairing)
  }
  list(
    curves = if (is.null(pairing)) curves else Map(restrict_curve, curves, pairing),
    paired = if (is_pair) !is.null(pairing),
    counts = if (any(counts$used < counts$given)) counts
  )
}

#' @export
print.rustroc_htest <- function(x, ...) {
  NextMethod()
  writeLines(describe_row_counts(x$row.counts))
  invisible(x)
}
