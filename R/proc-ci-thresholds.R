#' @rdname ci
#' @eval dotted_generic("ci", "thresholds")
ci.thresholds <- function(...) UseMethod("ci.thresholds")

#' @eval public_method(ci_thresholds_of_curve, "ci.thresholds", curve_classes, "ci")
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
  routed <- route_dots(capture_dots(...), list(best = best_arguments))
  warn_deprecated(progress, parallel)
  options <- ci_options(conf.level, boot.n, boot.stratified)
  curve <- as_curve(roc)
  if (is_smoothed(curve)) {
    abort("unsupported", "A smoothed curve has no thresholds.", "Use ci.se() or ci.sp().")
  }
  thresholds <- grade_thresholds(thresholds, curve)
  if (is.character(thresholds)) {
    found <- call_method(coords_of_curve, curve, c(list(thresholds), routed$best))$threshold
    thresholds <- structure(found[!is.na(found)], coords = thresholds)
  } else if (is.logical(thresholds)) {
    thresholds <- structure(curve$thresholds[thresholds], logical = thresholds)
  }
  at <- read_query(curve, thresholds, "threshold", "thresholds")$targets
  limits <- lapply(threshold_limits(curve, at, options), `*`, scale_of(curve))
  limits <- lapply(limits, `rownames<-`, at)
  warn_no_width(curve, limits, is.infinite(at))
  new_interval(limits, "thresholds", options, list(thresholds = thresholds, roc = curve))
}

# The limits of the `specificity` and of the `sensitivity` at each threshold. A curve can have as
# many thresholds as rows. To save memory they go in batches, and each batch replays the same draws.
# Few batches keep the time from growing with the square of the rows.
threshold_limits <- function(curve, thresholds, options) {
  fitting <- function(values) max(1, values %/% (3 * check_replicates(options$boot.n)))
  size <- min(max(fitting(2^23), length(thresholds) / 4), fitting(2^26))
  oriented <- orient(thresholds, curve$direction == ">")
  batches <- unname(split(oriented, (seq_along(thresholds) - 1L) %/% size))
  seed <- current_seed()
  limits_of <- function(batch) {
    set_seed(seed)
    measure <- new_measure("thresholds", list(targets = batch))
    parts <- bootstrap_curves(list(curve), list(measure), options)[[1L]]
    warn_failed_replicates(is.na(parts$specificity[1L, ]))
    lapply(parts[c("specificity", "sensitivity")], percentiles, options$conf.level)
  }
  join_fields(once_each(lapply(batches, limits_of)), rbind)
}
