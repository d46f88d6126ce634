#' Confidence intervals at thresholds
#'
#' Bootstrap intervals of the specificity and the sensitivity at fixed thresholds. A threshold such
#' as `"best"` is found once, on the curve itself; [ci.coords()] finds it again in each replicate.
#'
#' @param roc (roc) A curve.
#' @param thresholds (numeric, logical or string) Thresholds, an index into `roc$thresholds`, or an
#'   `x` of [coords()].
#' @inheritParams ci.auc
#' @param ... (any) `best.method` and `best.weights` of [coords()], and arguments of [roc()].
#' @return A list of class `ci.thresholds`, with the matrices `specificity` and `sensitivity`.
#' @examples
#' ci.thresholds(roc(titanic_scores, survived, logistic, quiet = TRUE), thresholds = c(0.3, 0.5))
#' @rawNamespace S3method(ci, thresholds)
#' @export ci.thresholds
#' @usage NULL
ci.thresholds <- function(...) UseMethod("ci.thresholds")

#' @rdname ci.thresholds
#' @method ci.thresholds roc
#' @aliases ci.thresholds.roc
#' @rawNamespace S3method(ci.thresholds, roc, ci_thresholds_of_curve)
#' @rawNamespace S3method(ci.thresholds, smooth.roc, ci_thresholds_of_curve)
ci_thresholds_of_curve <- function(
  roc,
  conf.level = 0.95,
  boot.n = 2000,
  boot.stratified = TRUE,
  thresholds = "local maximas",
  progress = NULL,
  parallel = FALSE,
  ...
) {
  check_dots(..., .used = c("best.method", "best.weights"))
  warn_deprecated(progress, parallel)
  conf.level <- check_level(conf.level)
  curve <- as_curve(roc)
  if (is_smoothed(curve)) {
    abort("unsupported", "'ci.thresholds' is not available for smoothed ROC curves.")
  }
  if (is.character(thresholds)) {
    options <- pick_dots(..., .wanted = c("best.method", "best.weights"))
    found <- do.call(coords_of_curve, c(list(curve, thresholds), options))$threshold
    thresholds <- structure(found[!is.na(found)], coords = thresholds)
  } else if (is.logical(thresholds)) {
    thresholds <- structure(curve$thresholds[thresholds], logical = thresholds)
  }
  at <- read_query(curve, thresholds, "threshold")$targets
  warn_separated(curve, "ci.thresholds()")
  limits <- threshold_limits(curve, at, conf.level, boot.n, boot.stratified) * unit_of(curve)
  rownames(limits) <- rep(at, each = 2L)
  new_interval(
    list(
      specificity = limits[c(TRUE, FALSE), , drop = FALSE],
      sensitivity = limits[c(FALSE, TRUE), , drop = FALSE]
    ),
    "thresholds",
    conf.level,
    boot.n,
    boot.stratified,
    thresholds = thresholds,
    roc = curve
  )
}

#' @rdname ci.thresholds
#' @method ci.thresholds formula
#' @aliases ci.thresholds.formula
#' @rawNamespace S3method(ci.thresholds, formula, ci_thresholds_of_formula)
ci_thresholds_of_formula <- function(formula, data, ...) {
  on_formula(ci_thresholds_of_curve, interval_arguments("thresholds"), formula, data, ...)
}

#' @rdname ci.thresholds
#' @method ci.thresholds default
#' @aliases ci.thresholds.default
#' @rawNamespace S3method(ci.thresholds, default, ci_thresholds_of_vectors)
ci_thresholds_of_vectors <- function(response, predictor, ...) {
  on_vectors(ci_thresholds_of_curve, interval_arguments("thresholds"), response, predictor, ...)
}

#' The limits of specificity and of sensitivity, in turn, at each threshold
#'
#' A curve can have as many thresholds as rows. To keep memory from growing with `boot.n` times the
#' rows, they go in batches, and each batch replays the same draws.
#' @param curve (roc) A curve.
#' @param thresholds (numeric) Thresholds.
#' @param conf.level,boot.n,boot.stratified (number, number, flag) The options.
#' @param batch_values (number) The most values that one batch may keep.
#' @noRd
threshold_limits <- function(
  curve,
  thresholds,
  conf.level,
  boot.n,
  boot.stratified,
  batch_values = 2^23
) {
  size <- max(1, batch_values %/% (3 * check_replicates(boot.n)))
  batches <- split(orient(thresholds, curve), (seq_along(thresholds) - 1L) %/% size)
  seed <- current_seed()
  measure <- function(batch) {
    set_seed(seed)
    statistic <- list(kind = "thresholds", targets = batch)
    values <- bootstrap(list(curve), list(statistic), boot.n, boot.stratified)
    rates <- values[-c(3L * seq_along(batch) - 2L, nrow(values) - 0:1), , drop = FALSE]
    percentiles(drop_failed(rates), conf.level)
  }
  do.call(rbind, c(list(measure(batches[[1L]])), suppressWarnings(lapply(batches[-1L], measure))))
}
