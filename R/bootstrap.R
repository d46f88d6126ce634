# Bootstrap replicates of any statistic, drawn by the core's resampler.
#
# A statistic is a list: its `kind` and what that kind needs (see `statistic()` in resampling.rs).

max_replicate_values <- 2^28

#' @param boot.n (number) What the user gave.
#' @param width (number) The values that each replicate keeps.
#' @noRd
check_replicates <- function(boot.n, width = 1) {
  if (is.numeric(boot.n) && isTRUE(boot.n * width > max_replicate_values)) {
    abort(
      "limit",
      "'boot.n' is too large: replicates may take at most 2 GB of memory, which allows ",
      format_count(max_replicate_values %/% width),
      " here."
    )
  }
  check_count(boot.n, "boot.n")
}

#' @param statistic (list) A statistic.
#' @noRd
statistic_width <- function(statistic) {
  targets <- length(statistic$targets)
  switch(
    statistic$kind,
    rate = targets,
    point = ,
    thresholds = 3 * targets + 2,
    best = 5,
    out_of_bag = 3,
    1
  )
}

#' @param curves (list) Curves. Paired ones must come from `align_curves()`.
#' @param statistics (list) A statistic for each curve.
#' @param boot.n,boot.stratified (number, flag) As the user gave them.
#' @param paired (flag) Whether the curves share their draws.
#' @return A matrix with a column for each replicate, and each curve's values in turn as rows.
#' @noRd
bootstrap <- function(curves, statistics, boot.n, boot.stratified, paired = TRUE) {
  width <- sum(vapply(statistics, statistic_width, 0))
  boot.n <- check_replicates(boot.n, width)
  stratified <- check_flag(boot.stratified, "boot.stratified")
  subjects <- lapply(curves, function(curve) expand_counts(empirical(curve)))
  warn_unresamplable(subjects)
  cohorts <- if (paired) list(seq_along(curves)) else as.list(seq_along(curves))
  measures <- lapply(statistics, as_measure)
  is_resmoothed <- any(vapply(curves, is_smoothed, NA))
  if (is_resmoothed) {
    measures <- Map(resmoother, curves, subjects, statistics)
  }
  cohorts <- lapply(cohorts, function(members) {
    list(study = joint_rows(subjects[members]), measures = measures[members])
  })
  values <- with_progress(function(progress) {
    if (is_resmoothed) {
      return(core(rs_bootstrap, cohorts, boot.n, stratified, NULL, progress = progress)$value)
    }
    core_random(rs_bootstrap, cohorts, boot.n, stratified, progress = progress)
  })
  do.call(rbind, lapply(values, interleave_parts))
}

#' @param statistic (list) A statistic.
#' @noRd
as_measure <- function(statistic) {
  if (statistic$kind == "area") {
    return(area_measure(statistic$band))
  }
  c(list(name = chartr("_", ".", statistic$kind), scale = statistic$unit), statistic)
}

#' @param parts (list) The replicates of one measure.
#' @noRd
interleave_parts <- function(parts) {
  if (length(parts) == 1L) {
    return(parts[[1L]])
  }
  points <- do.call(rbind, parts[1:3])
  rows <- order(rep(seq_len(nrow(parts$threshold)), 3L))
  rbind(points[rows, , drop = FALSE], parts$controls, parts$cases)
}

#' @param curves (list) Empirical curves.
#' @noRd
warn_unresamplable <- function(curves) {
  fewest <- vapply(
    curves,
    function(curve) {
      cluster <- curve$design$cluster
      min(
        if (is.null(cluster)) {
          class_sizes(curve)
        } else {
          lengths(tapply(cluster, curve_classes(curve), unique, simplify = FALSE))
        }
      )
    },
    0
  )
  if (any(fewest < 2)) {
    warn(
      "degenerate",
      "A class has only one subject or cluster. The bootstrap cannot show how it ",
      "varies, so intervals are too narrow and p-values too small."
    )
  }
}

#' A measure of a smoothed curve, which R must smooth again each time
#' @param curve,subjects (roc) The curve, and its empirical curve without counts.
#' @param statistic (list) A statistic.
#' @noRd
resmoother <- function(curve, subjects, statistic) {
  failed <- function(error) rep(NaN, statistic_width(statistic))
  measure <- function(times) {
    tryCatch(
      {
        drawn <- curve_of_rows(subjects, rep.int(seq_along(times), times))
        if (is_smoothed(curve)) {
          drawn <- smooth_like(drawn, curve, bare = TRUE)
        }
        measure_curve(drawn, statistic)
      },
      rustroc_unsmoothable = failed
    )
  }
  list(name = "callback", fun = measure, parts = c(value = statistic_width(statistic)))
}

#' A statistic of one curve, in the layout of the core's replicates
#' @param curve (roc or smooth.roc) A curve.
#' @param statistic (list) A statistic.
#' @noRd
measure_curve <- function(curve, statistic) {
  if (statistic$kind == "area") {
    return(raw_area(curve, statistic$spec))
  }
  points <- if (statistic$kind == "best") {
    best_points(curve, all_points(curve), statistic)
  } else {
    locate_rates(curve, statistic$axis, statistic$targets * unit_of(curve) / statistic$unit)
  }
  if (statistic$kind == "rate") {
    return(points[[other_axis(statistic$axis)]] * statistic$unit / unit_of(curve))
  }
  ties <- length(points$threshold)
  if (statistic$kind == "best" && ties > 1L) {
    chosen <- switch(
      statistic$policy,
      stop = abort_tied_best(),
      omit = NA_integer_,
      random = sample.int(ties, 1L)
    )
    points <- lapply(points, `[`, chosen)
  }
  rates <- rbind(points$specificity, points$sensitivity) / unit_of(curve)
  c(rbind(points$threshold, rates), curve_points(curve)$totals)
}

#' @param axis (string) "specificity" or "sensitivity".
#' @noRd
other_axis <- function(axis) if (axis == "specificity") "sensitivity" else "specificity"

warn_failed_replicates <- function() {
  warn("failed_replicates", "NA value(s) produced during bootstrap were ignored.")
}

abort_tied_best <- function() {
  abort(
    "tied_best",
    "More than one \"best\" threshold was found, aborting. ",
    "Change 'best.policy' to alter this behavior."
  )
}

#' @param values (matrix) Replicates, as columns.
#' @param is_failed (logical) The replicates that have no value.
#' @noRd
drop_failed <- function(values, is_failed = is.na(colSums(values))) {
  if (!any(is_failed)) {
    return(values)
  }
  warn_failed_replicates()
  values[, !is_failed, drop = FALSE]
}

#' Replicates of each curve's own area, in its own unit
#' @inheritParams bootstrap
#' @noRd
bootstrap_areas <- function(curves, boot.n, boot.stratified, paired = TRUE) {
  specs <- lapply(curves, function(curve) spec_of(curve$auc))
  units <- vapply(curves, unit_of, 0)
  statistics <- Map(
    function(spec, unit) list(kind = "area", spec = spec, band = band_of(spec, unit)),
    specs,
    units
  )
  values <- drop_failed(bootstrap(curves, statistics, boot.n, boot.stratified, paired))
  for (row in seq_along(curves)) {
    # Leaving out replicates below the diagonal would bias the rest upwards.
    values[row, ] <- correct_area(values[row, ], specs[[row]], units[row], TRUE) * units[row]
  }
  values
}

#' The limits and the median of each row's replicates
#' @param values (matrix) Replicates, as columns.
#' @param conf.level (number) The confidence level.
#' @param row_names (character or NULL) Names for the result's rows.
#' @noRd
percentiles <- function(values, conf.level, row_names = NULL) {
  probabilities <- c((1 - conf.level) / 2, 0.5, 1 - (1 - conf.level) / 2)
  limits <- core(rs_quantiles, values, nrow(values), probabilities)
  labels <- paste0(formatC(100 * probabilities, digits = 7L, width = 1L, format = "fg"), "%")
  matrix(nan_to_na(limits), ncol = 3L, byrow = TRUE, dimnames = list(row_names, labels))
}
