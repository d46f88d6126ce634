#' Precision-recall curve and average precision
#'
#' `precision_recall()` gives the precision (the positive predictive value) and the recall (the
#' sensitivity) at every threshold of a curve. They are most useful when cases are rare.
#'
#' `average_precision()` adds up the steps in recall, each times the precision that it reaches. Tied
#' scores form one step. A score that is the same for everyone therefore gives the prevalence, which
#' the plot draws as its baseline.
#'
#' `average_precision_ci()` adds a [bootstrap][ci] standard error and a confidence interval. By
#' default the prevalence varies between replicates, because precision depends on it.
#'
#' @param curve (roc or list) A curve from [roc()]. `precision_recall()` and `average_precision()`
#'   also take a list of curves, and the first takes any `data` that fits in memory.
#' @eval shared_params(precision_recall)
#' @param reference (roc or NULL) A [paired][are.paired] curve to compare `curve` with.
#' @param method (string) Only [`"hybrid"`][rustroc-inference], which uses the bootstrap's variance.
#' @inheritParams ci.auc
#' @param x (rustroc_precision_recall) The result of `precision_recall()`.
#' @param add (flag) Draw only the line, on the current plot.
#' @param ... (any) For `plot()`, graphical parameters. Otherwise it must be empty.
#' @return Values are proportions, or percentages if the curve was built with `percent = TRUE`.
#'   * `precision_recall()` gives a data frame of `threshold`, `recall` and `precision`, in order of
#'     rising recall, with the attributes `prevalence` and `average.precision`. Several markers,
#'     groups, horizons or classes give a named list of those. Clusters and strata move no point.
#'   * `average_precision()` gives a number.
#'   * `average_precision_ci()` gives a data frame of `term`, `estimate`, `std.error`, `conf.low`,
#'     `conf.high` and `df`, and also `n.clusters` if there are clusters. It has a row for `curve`.
#'     With a `reference`, it also has rows for that and for their `difference`.
#' @seealso [rustroc-neighbours] for yardstick's function of the same name.
#' @examples
#' curves <- roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' plot(precision_recall(titanic_scores, survived ~ logistic + neural_net))
#' average_precision_ci(curves$logistic, reference = curves$neural_net)
#' @order 1
#' @export
precision_recall <- function(
  curve,
  formula = NULL,
  ...,
  data = curve,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  strata = NULL,
  times = NULL,
  cause = NULL,
  competing = c("control", "exclude"),
  censoring = NULL,
  levels = NULL,
  direction = "<",
  newdata = NULL
) {
  given <- rlang::names2(match.call())
  if (all(c("data", "curve") %in% given)) {
    formula <- curve
    given <- c(given, "formula")
  }
  curves <- curve_studies(rlang::enquos(...), environment(), given, "Precision")
  tables <- list()
  groups <- NULL
  for (at in seq_along(curves$studies)) {
    for (part in group_studies(curves$studies[[at]])) {
      name <- curve_name(curves, at, part)
      found <- precision_table(part, curves$scale, curve_owner(name))
      tables <- c(tables, compact(stats::setNames(list(found), name)))
      groups <- c(groups, if (!is.null(found)) part$number)
    }
  }
  require_some_curve(tables)
  if (length(name) == 0L) tables[[1L]] else new_result_list(tables[order(groups)])
}

precision_table <- function(study, scale, owner) {
  found <- scan_curve(rs_precision, study, scale, owner)
  if (!is.null(found)) {
    vctrs::new_data_frame(
      found$columns,
      prevalence = found$totals[2L] / sum(found$totals) * scale,
      average.precision = found$average * scale,
      percent = scale == 100,
      time = study$outcome$horizon$times,
      class = "rustroc_precision_recall"
    )
  }
}

view_precision <- function(view) {
  require_thresholds(view, "Average precision")
  measure <- new_measure("average.precision")
  # The core reads either form of the curve alike, and the stored points need no second ranking.
  if (is.null(view$study$rows$design$weights %||% view$study$rows$follow_up)) {
    return(measure_points(view$points(), measure))
  }
  # Stored rates have lost the digits of light rows beside heavy ones.
  measure_rows(check_rows(view$study), measure)$value
}

#' @rdname precision_recall
#' @export
average_precision <- function(curve, ...) {
  # With `data` given by name, R puts yardstick's first unnamed column in `curve`.
  if ("data" %in% ...names()) {
    theirs <- masked_precision()
    return(if (missing(curve)) theirs(...) else theirs({{ curve }}, ...))
  }
  if (is.data.frame(curve) && ...length() > 0L) {
    return(masked_precision()(curve, ...))
  }
  route_dots(rlang::enquos(...), report = abort)
  views <- if (is_result_list(curve)) as_views(curve, "curve") else list(as_view(curve, "curve"))
  vapply(views, view_precision, 0) * views[[1L]]$scale
}
attributes(average_precision) <- yardstick_attributes

# yardstick's function, for a call that has a data frame in place of a curve.
masked_precision <- function() {
  if (!isNamespaceLoaded("yardstick")) {
    abort(
      "argument",
      "rustroc's average_precision() takes a curve, but it was given a data frame.",
      "Use average_precision(roc(data, outcome, score)), or yardstick::average_precision()."
    )
  }
  yardstick::average_precision
}

#' The method that yardstick's generic finds for our curves, when it masks our function
#' @param data (roc or list) The curve, unless the user named it `curve`.
#' @param ... (any) The other arguments of `average_precision()`.
#' @noRd
#' @eval s3_method(precision_of_curve, "yardstick::average_precision", ours(area_holders, "curves"))
precision_of_curve <- function(data, ...) {
  if (missing(data)) average_precision(...) else average_precision(data, ...)
}

#' @rdname precision_recall
#' @export
average_precision_ci <- function(
  curve,
  reference = NULL,
  conf.level = 0.95,
  boot.n = 2000,
  boot.stratified = FALSE,
  ...,
  method = "hybrid"
) {
  route_dots(rlang::enquos(...), report = abort)
  conf.level <- check_level(conf.level)
  choose_one(method, "hybrid", "method")
  views <- list(as_view(curve, "curve"), if (!is.null(reference)) as_view(reference, "reference"))
  views <- lapply(compact(views), require_thresholds, "Average precision")
  scale <- common_scale(vapply(views, `[[`, 0, "scale"))
  studies <- lapply(views, function(view) check_rows(view$study))
  study <- paired_study(studies, if (length(studies) > 1L) settle_pairing(studies, paired = TRUE))
  measure <- new_measure("average.precision")
  options <- list(boot.n = boot.n, boot.stratified = boot.stratified)
  values <- replicate_values(bootstrap(
    list(study),
    list(rep(list(measure), length(studies))),
    options
  ))
  family <- new_family(replicated_estimates(
    measure_rows(study, measure)$value,
    values,
    rep(list(study), length(studies)),
    measure
  ))
  table <- precision_intervals(family, conf.level)
  values <- rbind(values, if (!is.null(reference)) values[1L, ] - values[2L, ])
  table$std.error <- apply(values, 1L, stats::sd)
  if (any(table$conf.low == table$conf.high, na.rm = TRUE)) {
    warn(
      "degenerate",
      "An interval has no width (complete separation, or scores that agree), and can be misleading."
    )
  }
  source <- paste("from", format_count(boot.n), "bootstrap replicates")
  name <- paste0(area_intervals[["hybrid"]], ", ", source)
  about <- list(
    intervals = describe_intervals(conf.level, name),
    conf.level = conf.level,
    measure = "average.precision",
    scale = scale,
    covariance = stats::cov(t(values)) * scale^2
  )
  new_table(rescale(table, scale), about)
}

# The table of `average_precision_ci()`, with hybrid intervals.
precision_intervals <- function(family, conf.level) {
  found <- hybrid_test(family$estimates, 0, "two.sided", conf.level)
  if (length(found$estimate) == 2L) {
    options <- list(null = 0, alternative = "two.sided", conf.level = conf.level)
    found <- Map(c, found, test_contrasts(family, t(c(1, -1)), options, "hybrid"))
  }
  data.frame(c(
    list(term = c("curve", "reference", "difference")[seq_along(found$estimate)]),
    found[c("estimate", "std.error", "conf.low", "conf.high", "df")],
    cluster_column(family$estimates$clusters[1L])
  ))
}
