#' Results as data frames
#'
#' @description
#' | Result | `tidy()`, `as.data.frame()` | `glance()`, `summary()` | `confint()`, `vcov()` |
#' |---|---|---|---|
#' | [roc()], [smooth()] | The points | The area, as in [auc_table()] | Of the area |
#' | [compare_auc()] | The contrasts | The global test; `summary()` prints all | Of the areas |
#' | [precision_recall()] | The points | Average precision and prevalence | |
#' | [average_roc()] | The mean curve | The mean area | |
#' | [ci()] | `tidy()` only: the limits, with a bootstrap's median as `estimate` | | |
#'
#' For a curve, `glance()` and `summary()` give the `"hybrid"` interval of [ci.auc()], and so does
#' `confint()` unless told otherwise. Partial areas and smoothed curves use the bootstrap.
#'
#' `vignette("cross-validation")` shows a caret summary function and a yardstick metric.
#'
#' @param x,object (any result above) The result.
#' @param which (string) The table of a comparison: `"contrasts"`, `"estimates"` or `"global"`.
#' @param parm (character, numeric or NULL) The markers wanted. By default, all.
#' @param level (number) The confidence level. A comparison has the level that it was made with.
#' @param row.names,optional (any) Ignored.
#' @param ... (any) For a curve's `confint()` and `vcov()`, arguments of [ci.auc()] and [var()].
#' @return A data frame, or for `confint()` and `vcov()` a matrix. With `by`, `vcov()` gives a list
#'   of matrices.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' head(tidy(curves$logistic))
#' glance(curves$logistic)
#' tidy(compare_auc(curves))
#' vcov(compare_auc(curves))
#' @examplesIf requireNamespace("dplyr", quietly = TRUE)
#' # In a dplyr pipeline
#' titanic_scores |>
#'   dplyr::group_by(observed) |>
#'   dplyr::summarise(auc = auc_score(survived, logistic))
#' @name tidy.roc
#' @method as.data.frame rustroc_roc
#' @aliases as.data.frame.rustroc_roc
#' @rawNamespace S3method(as.data.frame, rustroc_roc, result_table)
#' @rawNamespace S3method(as.data.frame, rustroc_smooth.roc, result_table)
#' @rawNamespace S3method(as.data.frame, rustroc_comparison, result_table)
#' @rawNamespace S3method(as.data.frame, rustroc_average_roc, result_table)
result_table <- function(x, row.names = NULL, optional = FALSE, ...) {
  do.call(tidy, c(list(x), pick_dots(..., .wanted = "which")))
}

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @rdname tidy.roc
#' @method tidy rustroc_roc
#' @aliases tidy.rustroc_roc
#' @rawNamespace S3method(tidy, rustroc_roc, tidy_curve)
#' @rawNamespace S3method(tidy, rustroc_smooth.roc, tidy_curve)
tidy_curve <- function(x, ...) {
  check_dots(..., .report = abort)
  coords(x, "all", ignore.partial.auc = TRUE)
}

#' @rdname tidy.roc
#' @export
tidy.rustroc_comparison <- function(x, which = c("contrasts", "estimates", "global"), ...) {
  check_dots(..., .report = abort)
  x[[choose_one(which, c("contrasts", "estimates", "global"), "which")]]
}

#' @export
tidy.rustroc_precision_recall <- function(x, ...) list2DF(lapply(x, identity))

#' @export
tidy.rustroc_average_roc <- function(x, ...) x$curve

#' @param x (ci) An interval.
#' @param ... (any) Ignored.
#' @noRd
#' @rawNamespace S3method(tidy, rustroc_ci.auc, tidy_interval)
#' @rawNamespace S3method(tidy, rustroc_ci.se, tidy_interval)
#' @rawNamespace S3method(tidy, rustroc_ci.sp, tidy_interval)
#' @rawNamespace S3method(tidy, rustroc_ci.thresholds, tidy_interval)
#' @rawNamespace S3method(tidy, rustroc_ci.coords, tidy_interval)
tidy_interval <- function(x, ...) {
  parts <- interval_parts(x)
  limits <- do.call(rbind, lapply(parts$limits, matrix, ncol = 3L))
  list2DF(c(
    lapply(parts$at, function(at) rep(as.vector(at), length(parts$limits))),
    list(
      term = rep(names(parts$limits), each = nrow(limits) / length(parts$limits)),
      estimate = limits[, 2L],
      conf.low = limits[, 1L],
      conf.high = limits[, 3L]
    )
  ))
}

#' @rdname tidy.roc
#' @method glance rustroc_roc
#' @aliases glance.rustroc_roc
#' @rawNamespace S3method(glance, rustroc_roc, glance_curve)
#' @rawNamespace S3method(glance, rustroc_smooth.roc, glance_curve)
glance_curve <- function(x, ...) {
  check_dots(..., .report = abort)
  curve <- with_area(x, TRUE)
  if (has_delong_area(curve)) {
    columns <- area_columns(
      estimate_curves(list(curve)),
      "",
      interval_options(NULL, 0.95),
      unit_of(curve)
    )
    return(list2DF(lapply(columns[-1L], unname)))
  }
  values <- bootstrap_areas(list(curve), 2000, TRUE)
  limits <- percentiles(values, 0.95)
  sizes <- class_sizes(empirical(curve))
  data.frame(
    estimate = as.numeric(curve$auc),
    std.error = stats::sd(values),
    conf.low = limits[1L],
    conf.high = limits[3L],
    n.cases = sizes[2L],
    n.controls = sizes[1L]
  )
}

#' @export
glance.rustroc_comparison <- function(x, ...) cbind(x$global, paired = x$paired)

#' @export
glance.rustroc_precision_recall <- function(x, ...) {
  list2DF(attributes(x)[c("average.precision", "prevalence")])
}

#' @export
glance.rustroc_average_roc <- function(x, ...) {
  data.frame(auc = x$auc, auc.sd = x$auc.sd, n.curves = length(x$aucs))
}

#' @rdname tidy.roc
#' @method summary rustroc_roc
#' @aliases summary.rustroc_roc
#' @rawNamespace S3method(summary, rustroc_roc, summarise_result)
#' @rawNamespace S3method(summary, rustroc_smooth.roc, summarise_result)
#' @rawNamespace S3method(summary, rustroc_precision_recall, summarise_result)
#' @rawNamespace S3method(summary, rustroc_average_roc, summarise_result)
summarise_result <- function(object, ...) glance(object)

#' @export
summary.rustroc_comparison <- function(object, ...) object

#' @rdname tidy.roc
#' @method confint rustroc_roc
#' @aliases confint.rustroc_roc
#' @rawNamespace S3method(confint, rustroc_roc, confint_curve)
#' @rawNamespace S3method(confint, rustroc_smooth.roc, confint_curve)
#' @importFrom stats confint vcov
confint_curve <- function(object, parm = NULL, level = 0.95, ...) {
  known <- setdiff(interval_arguments("auc"), c("of", "roc", "conf.level"))
  check_dots(..., .used = known, .report = abort)
  options <- pick_dots(..., .wanted = known)
  curve <- with_area(object, options$reuse.auc %||% TRUE, ...)
  options$method <- options$method %||%
    if (has_delong_area(curve)) "hybrid"
  limits <- do.call(ci_auc_of_curve, c(list(object, level), options))
  limit_matrix(limits[1L], limits[3L], "AUC", level)
}

#' @export
confint.rustroc_comparison <- function(
  object,
  parm = NULL,
  level = object$options$conf.level,
  ...
) {
  check_dots(..., .report = abort)
  if (!isTRUE(level == object$options$conf.level)) {
    abort("argument", "For another 'level', give compare_auc() that 'conf.level'.")
  }
  table <- object$estimates
  labels <- group_labels(table[seq_len(match("marker", names(table)))])
  if (!all(parm %in% if (is.character(parm)) labels else c(-1, 1) %o% seq_along(labels))) {
    abort("argument", "'parm' must name or number some of ", quoted(labels), ".")
  }
  limit_matrix(table$conf.low, table$conf.high, labels, level)[parm %||% TRUE, , drop = FALSE]
}

#' @param low,high (numeric) Limits.
#' @param names (character) Their names.
#' @param level (number) The confidence level.
#' @noRd
limit_matrix <- function(low, high, names, level) {
  matrix(
    c(low, high),
    ncol = 2L,
    dimnames = list(names, paste(signif(50 + c(-50, 50) * level, 6L), "%"))
  )
}

#' @rdname tidy.roc
#' @method vcov rustroc_roc
#' @aliases vcov.rustroc_roc
#' @rawNamespace S3method(vcov, rustroc_roc, vcov_curve)
#' @rawNamespace S3method(vcov, rustroc_smooth.roc, vcov_curve)
vcov_curve <- function(object, ...) {
  check_dots(..., .used = c(argument_names(var_of_curve), area_arguments), .report = abort)
  matrix(var_of_curve(object, ...), dimnames = list("AUC", "AUC"))
}

#' @export
vcov.rustroc_comparison <- function(object, ...) {
  groups <- object$global[seq_len(ncol(object$global) - 3L)]
  if (ncol(groups) == 0L) {
    object$covariance[[1L]]
  } else {
    stats::setNames(object$covariance, group_labels(groups))
  }
}
