#' The calibration curve
#'
#' Shows what share of the subjects with each predicted risk are cases. The curve of risks that are
#' right is the diagonal. **A case-control sample needs `weights` or a `prevalence`.**
#'
#' The curve is a logistic regression on a natural cubic spline of the risk's log odds, or on a line
#' if the spline would separate the classes. Its four knots are the 5, 35, 65 and 95% quantiles of
#' the risks, weighted by `p * (1 - p)` for the line's fitted `p`, so they lie among the cases even
#' if those are very rare. The band is pointwise.
#'
#' `plot()` and `autoplot()` add a point for each bin. Below the curve are the risks of the cases
#' (upwards) and of the controls (downwards), each class on its own scale.
#'
#' @eval shared_params(calibration_curve)
#' @param prevalence,... As in [calibration_table()].
#' @param risk (numeric or NULL) The risks at which to read the curve. By default 50, which span all
#'   but the outer 1% of each class.
#' @param bins (whole number) The number of points in the figure. Ties are never split.
#' @param log (flag or NULL) Whether the figure has logarithmic axes. Its bins then hold equal
#'   numbers of expected cases, and not of subjects. By default it has them if the mean risk is
#'   below a twentieth of the highest that is shown.
#' @return A data frame with a row for each group, `marker` and `risk`. Its `estimate` is the share
#'   of cases at that risk, from `conf.low` to `conf.high`.
#' @examples
#' plot(calibration_curve(titanic_scores, survived ~ logistic))
#' @export
calibration_curve <- function(
  data,
  formula,
  ...,
  risk = NULL,
  bins = 10,
  log = NULL,
  prevalence = NULL,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  strata = NULL,
  times = NULL,
  cause = NULL,
  censoring = NULL,
  levels = NULL,
  conf.level = 0.95,
  reader = NULL,
  id = NULL,
  fixed.readers = FALSE,
  folds = NULL,
  refit = TRUE,
  newdata = NULL
) {
  refuse_dots(rlang::enquos(...), measures$calibration.curve, environment())
  is_valid <- is.numeric(risk) && length(risk) > 0L && isTRUE(all(risk > 0 & risk < 1))
  if (!is.null(risk) && !is_valid) {
    abort("argument", "'risk' must be numbers above 0 and below 1, such as c(0.1, 0.2).")
  }
  bins <- check_count(bins, "bins", most = 1000)
  log <- if (!is.null(log)) check_flag(log, "log")
  conf.level <- check_level(conf.level, open = TRUE)
  study <- calibration_study(data, environment(), names(match.call()))
  table_of_curves(study, prevalence, conf.level, risk, bins, log)
}

table_of_curves <- function(study, prevalence, conf.level, risk = NULL, bins = 10, log = NULL) {
  settings <- compact(list(is_named = FALSE, part_count = 2L * knot_count, prevalence = prevalence))
  measure <- new_measure("calibration.curve", settings)
  require_support(study, measure)
  parts <- once_each(estimate_parts(study, list(measure), "none", new_scope(joint = FALSE)))
  curves <- do.call(c, Map(curves_of, parts, two_class_studies(study), list(prevalence)))
  span <- suppressWarnings(range(lapply(curves, `[[`, "span"), na.rm = TRUE))
  span <- if (all(is.finite(span))) span else c(0.01, 0.99)
  log <- log %||% (mean(vapply(curves, `[[`, 0, "mean"), na.rm = TRUE) < span[2L] / 20) %in% TRUE
  seen <- suppressWarnings(range(lapply(curves, function(curve) curve$tally$score), na.rm = TRUE))
  if (all(is.finite(seen)) && any(risk < seen[1L] | risk > seen[2L])) {
    warn(
      "extrapolation",
      "The risks run from {signif(seen[1L], 3L)} to {signif(seen[2L], 3L)}. Beyond them the curve is
       only a line carried on, and its band does not allow for that."
    )
  }
  stack <- function(columns_of) {
    each <- lapply(curves, function(curve) vctrs::vec_cbind(curve$keys, columns_of(curve)))
    all <- vctrs::vec_rbind(!!!each)
    finish_columns(as.list(all[order(all$.group), ]), study$groups)
  }
  points <- stack(function(curve) {
    curve_limits(curve$estimates, risk %||% even_risks(curve$span, 50L, log), conf.level)
  })
  first <- parts[[1L]]$estimates
  review <- review_study(study, slice_estimates(first, first$keys$part == 1L), joint = FALSE)
  about <- list(
    groups = as.character(names(study$groups$keys)),
    intervals = describe_intervals(conf.level, "pointwise, t on the logit scale"),
    classes = review$classes,
    row.counts = review$row.counts,
    conf.level = conf.level,
    cause = study$outcome$horizon$cause,
    is.trained = length(trained_fits(study$fits)) > 0L,
    is.log = log,
    bins = stack(function(curve) bin_risks(curve$tally, bins, log)),
    spread = stack(function(curve) spread_of_risks(curve$tally, even_risks(span, 50L, log)))
  )
  new_table(points, about)
}

# For each marker in each group of a part: its `keys` and `estimates`, and `summarise_risks()`.
curves_of <- function(part, study, prevalence) {
  estimates <- sort_estimates(part$estimates, c("group", "marker", "part"))
  tallies <- lapply(seq_along(study$markers), risks_by_group, study = study)
  lapply(positions_along(estimates, "part"), function(own) {
    keys <- lapply(estimates$keys, `[`, own[1L])
    columns <- c(key_columns(keys, study$markers, c(".group", "marker", "time")), part$keys)
    risks <- summarise_risks(tallies[[keys$marker]][[keys$group]], prevalence)
    c(list(keys = list2DF(columns), estimates = slice_estimates(estimates, own)), risks)
  })
}

even_risks <- function(span, count, is_log) {
  even <- function(ends) ends[1L] + diff(ends) * seq(0, 1, length.out = count)
  unique(if (is_log) exp(even(log(span))) else even(span))
}
