#' Confidence intervals of coordinates
#'
#' Bootstrap intervals of any coordinates of [coords()]. With `x = "best"` the best point is found
#' again in each replicate, so the intervals include the uncertainty of that choice.
#'
#' @param roc (roc or smooth.roc) A curve.
#' @param x (numeric or string) Values of `input`, or `"best"`.
#' @param best.policy (string) If a replicate has several best points: `"stop"`, `"omit"` the
#'   replicate, or take one at `"random"`.
#' @inheritParams coords
#' @inheritParams ci.auc
#' @param progress (any) Deprecated and ignored.
#' @param ... (any) Arguments of [roc()].
#' @return A list of class `ci.coords`, with a matrix for each of `ret`: lower limit, median and
#'   upper limit for each `x`.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' ci.coords(curve, 0.5, ret = c("ppv", "npv"))
#' ci.coords(curve, "best", ret = "threshold", best.policy = "random")
#' @rawNamespace S3method(ci, coords)
#' @export ci.coords
#' @usage NULL
ci.coords <- function(...) UseMethod("ci.coords")

#' @rdname ci.coords
#' @method ci.coords roc
#' @aliases ci.coords.roc
#' @rawNamespace S3method(ci.coords, roc, ci_coords_of_curve)
#' @rawNamespace S3method(ci.coords, smooth.roc, ci_coords_of_curve)
ci_coords_of_curve <- function(
  roc,
  x,
  input = "threshold",
  ret = c("threshold", "specificity", "sensitivity"),
  best.method = c("youden", "closest.topleft"),
  best.weights = c(1, 0.5),
  best.policy = c("stop", "omit", "random"),
  conf.level = 0.95,
  boot.n = 2000,
  boot.stratified = TRUE,
  progress = NULL,
  ...
) {
  check_dots(...)
  warn_deprecated(progress)
  conf.level <- check_level(conf.level)
  curve <- as_curve(roc)
  if (missing(input) && is_smoothed(curve)) {
    input <- "specificity"
  }
  input <- match_coordinates(input, curve, "input")
  # Between two points there is no threshold, so it is not returned unasked.
  if (missing(ret) && !identical(input, "threshold")) {
    ret <- ret[-1L]
  }
  ret <- match_coordinates(ret, curve)
  rule <- best_rule(best.method, best.weights)
  rule$policy <- choose_one(best.policy, c("stop", "omit", "random"), "best.policy")
  statistic <- point_statistic(curve, x, input, rule)
  warn_separated(curve, "ci.coords()")
  values <- bootstrap(list(curve), list(statistic), boot.n, boot.stratified)
  values <- drop_failed(values, is.na(values[2L, ]))
  part <- function(offset) values[3L * seq_along(x) - 3L + offset, , drop = FALSE]
  total <- function(class) rep(values[nrow(values) - 2L + class, ], each = length(x))
  unit <- unit_of(curve)
  points <- list(
    threshold = orient(part(1L), curve),
    specificity = part(2L) * unit,
    sensitivity = part(3L) * unit
  )
  replicates <- coordinate_values(points, ret, total(1L), total(2L), unit, rule$ratio)
  if (any(vapply(replicates, anyNA, NA))) {
    warn_failed_replicates()
  }
  limits <- lapply(replicates, percentiles, conf.level, if (length(x) > 1L) as.character(x))
  new_interval(
    limits,
    "coords",
    conf.level,
    boot.n,
    boot.stratified,
    input = input,
    x = x,
    ret = ret,
    roc = curve
  )
}

#' @rdname ci.coords
#' @method ci.coords formula
#' @aliases ci.coords.formula
#' @rawNamespace S3method(ci.coords, formula, ci_coords_of_formula)
ci_coords_of_formula <- function(formula, data, ...) {
  on_formula(ci_coords_of_curve, interval_arguments("coords"), formula, data, ...)
}

#' @rdname ci.coords
#' @method ci.coords default
#' @aliases ci.coords.default
#' @rawNamespace S3method(ci.coords, default, ci_coords_of_vectors)
ci_coords_of_vectors <- function(response, predictor, ...) {
  on_vectors(ci_coords_of_curve, interval_arguments("coords"), response, predictor, ...)
}

#' @param curve (roc or smooth.roc) A curve.
#' @param x,input (any) As for `ci.coords()`.
#' @param rule (list) From `best_rule()`, with a `policy`.
#' @noRd
point_statistic <- function(curve, x, input, rule) {
  if (is.character(x)) {
    if (choose_one(x, c("all", "local maximas", "best"), "x") != "best") {
      abort("argument", "'all' and 'local maximas' are not available for confidence intervals.")
    }
    return(c(list(kind = "best"), rule))
  }
  query <- read_query(curve, x, input)
  if (is.null(query$axis)) {
    return(list(kind = "thresholds", targets = orient(query$targets, curve)))
  }
  c(list(kind = "point", unit = unit_of(curve)), query)
}
