#' Results as data frames
#'
#' `tidy()` gives a result's details as a plain data frame, and `glance()` a summary in one row.
#'
#' | Result of | `tidy()`, `as.data.frame()` | `glance()`, `summary()` | `confint()`, `vcov()` |
#' |---|---|---|---|
#' | [roc()], [smooth()] | The curve's points | The area, as in [auc_table()] | Of the area |
#' | [compare_auc()] | The contrasts | The global test; `summary()` prints all | Of the areas |
#' | [precision_recall()] | The points of the curve | The average precision and the prevalence | |
#' | [average_roc()] | The points of the mean curve | The mean area | |
#'
#' `tidy()` also takes an area or any interval from [ci()]. The column `term` names the quantity,
#' and `estimate` holds its value, or the median of a bootstrap. `glance()`, `confint()` and
#' `vcov()` take a curve's area as they take the curve.
#'
#' The curves of several markers give one table, with the column `marker`. Of a table such as
#' [auc_table()] returns, `tidy()` only removes the class. For [roc.test()], use `broom::tidy()`.
#'
#' For a curve, `glance()`, `summary()` and by default `confint()` give the `"hybrid"` interval of
#' [ci.auc()], or the bootstrap's for partial areas and smoothed curves.
#'
#' @param x,object (any result above) The result.
#' @param which (string) Which of a comparison's tables to return.
#' @param parm (character, numeric or NULL) The markers, by name or position. By default all.
#' @param level,conf.level (number) The confidence level. `confint()` of a comparison has only the
#'   level that it was made with.
#' @param conf.int (flag) Whether to keep the columns of the intervals.
#' @param row.names,optional (any) Ignored.
#' @param ... (any) For a curve, arguments of [ci.auc()] for `confint()` or of [var()] for `vcov()`.
#' @return A data frame, or a matrix from `confint()` and `vcov()`. For a comparison within the
#'   groups of `by`, `vcov()` returns a list of matrices.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' head(tidy(curves$logistic))
#' glance(curves$logistic)
#' vcov(compare_auc(curves))
#' @name tidy.roc
#' @aliases tidy.roc
#' @eval public_method(result_table, "as.data.frame", ours(curve_classes, "comparison",
#'   "average_roc"), "tidy.roc")
result_table <- function(x, row.names = NULL, optional = FALSE, ...) {
  if (inherits(x, "rustroc_comparison")) tidy(x, list(...)[["which"]]) else tidy(x)
}

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @eval public_method(tidy_curve, "tidy", ours(curve_classes), "tidy.roc")
tidy_curve <- function(x, ...) {
  # mice::pool() asks a fit for its fixed effects, and the area is a curve's one parameter.
  if ("effects" %in% ...names()) {
    return(data.frame(term = "AUC", glance_curve(x)[c("estimate", "std.error")]))
  }
  route_dots(rlang::enquos(...), report = abort)
  coords(x, "all", ignore.partial.auc = TRUE)
}

#' @eval s3_method(tidy_area, "tidy", ours("auc", multiclass_classes))
tidy_area <- function(x, ...) {
  route_dots(rlang::enquos(...), report = abort)
  area <- if (is.list(x)) x$auc %||% auc(x) else x
  data.frame(term = "auc", estimate = as.numeric(area))
}

# A table is tidy already, so that code which tidies every result needs no exception for it.
#' @export
tidy.rustroc_table <- function(x, ...) {
  route_dots(rlang::enquos(...), report = abort)
  structure(x, about = NULL, class = "data.frame")
}

#' @eval s3_method(tidy_interval, "tidy", ours(paste0("ci.", interval_kinds)))
tidy_interval <- function(x, ...) {
  route_dots(rlang::enquos(...))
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

#' @export
tidy.rustroc_curves <- function(x, ...) stack_tables(lapply(x, function(result) tidy(result, ...)))

#' @export
glance.rustroc_curves <- function(x, ...) stack_tables(lapply(x, \(result) glance(result, ...)))

stack_tables <- function(tables) vctrs::vec_rbind(!!!tables, .names_to = "marker")

#' @eval public_method(glance_curve, "glance", ours(area_holders), "tidy.roc")
glance_curve <- function(x, ..., conf.level = 0.95) {
  route_dots(rlang::enquos(...), report = abort)
  refuse_multiclass_area(x)
  options <- list(method = "hybrid", conf.level = check_level(conf.level, open = TRUE))
  curve <- with_area(x)
  study <- study_of(curve)
  if (has_delong_area(curve)) {
    columns <- estimate_columns(estimate_together(list(study)), options)
    return(rescale(list2DF(columns), scale_of(curve)))
  }
  values <- bootstrap_areas(list(curve), usual_bootstrap)
  estimates <- estimate_study(study)
  limits <- area_interval(curve$auc, "bootstrap", estimates, values, options["conf.level"])
  columns <- list(
    estimate = as.numeric(curve$auc),
    std.error = stats::sd(values),
    conf.low = limits[[1L]],
    conf.high = limits[[3L]],
    n.cases = estimates$subjects[2L],
    n.controls = estimates$subjects[1L],
    df = Inf
  )
  list2DF(c(columns, cluster_column(estimates$clusters)))
}

# The degrees of freedom of a curve's area, which mice::pool() takes as those of complete data.
#' @importFrom stats df.residual
#' @eval s3_method(df_of_curve, "df.residual", ours(curve_classes))
df_of_curve <- function(object, ...) moderate(estimate_study(study_of(object)))$df

#' @eval public_method(summarise_result, "summary", ours(curve_classes, "precision_recall",
#'   "average_roc"), "tidy.roc")
summarise_result <- function(object, ...) {
  for_curve <- if (inherits(object, curve_classes)) "conf.level"
  call_method(glance, object, route_dots(rlang::enquos(...), list(glance = for_curve))$glance)
}

#' @importFrom stats confint vcov
#' @eval public_method(confint_curve, "confint", ours(area_holders), "tidy.roc")
confint_curve <- function(object, parm = NULL, level = 0.95, ...) {
  refuse_multiclass_area(object)
  known <- setdiff(argument_names(ci_auc_of_curve), c("roc", "conf.level"))
  routed <- route_dots(rlang::enquos(...), list(area = area_arguments, interval = known), abort)
  curve <- with_area(object, routed$interval$reuse.auc %||% TRUE, routed$area)
  options <- as.list(routed$interval[names(routed$interval) != "reuse.auc"])
  options$method <- options$method %||% if (has_delong_area(curve)) "hybrid"
  limits <- call_method(ci_auc_of_curve, curve, c(list(conf.level = level), options))
  limit_matrix(limits[1L], limits[3L], "AUC", level)
}

#' @eval public_method(vcov_curve, "vcov", ours(area_holders), "tidy.roc")
vcov_curve <- function(object, ...) {
  refuse_multiclass_area(object)
  known <- c(argument_names(var_of_curve), area_arguments)
  options <- route_dots(rlang::enquos(...), list(variance = known), abort)$variance
  matrix(call_method(var_of_curve, object, options), dimnames = list("AUC", "AUC"))
}

# A multiclass area shares its class with the area of a curve, and so reaches the same methods.
refuse_multiclass_area <- function(x) {
  if (inherits(x, multiclass_areas)) {
    abort(
      "unsupported",
      "This is a multiclass area, and the method needs the area of one curve.",
      "Use tidy(ci.auc(area)) for the area with its interval."
    )
  }
}
