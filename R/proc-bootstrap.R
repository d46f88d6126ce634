# Bootstrap replicates of curve objects.

# Returns as `bootstrap()`.
bootstrap_curves <- function(curves, measures, options) {
  studies <- lapply(curves, study_of)
  for (study in studies) {
    require_support(study, list(label = "The bootstrap"))
    check_rows(study)
  }
  measures <- Map(refitted_measure, curves, studies, measures)
  if (isFALSE(options$paired)) {
    return(bootstrap(studies, lapply(measures, list), options))
  }
  bootstrap(list(paired_study(studies)), list(measures), options)
}

# A smoothed curve is smoothed again in each replicate. The core fits binormal lines itself, and
# asks R to do the rest.
refitted_measure <- function(curve, study, measure) {
  if (!is_smoothed(curve)) {
    return(measure)
  }
  settings <- curve$smoothing.args
  # A weighted point has totals that `curve_like()` rescales.
  is_read_in_core <- measure$name %in%
    c("auc", "partial.auc", "rate") ||
    (measure$name == "point" && is.null(study$rows$design$weights))
  if (identical(settings$method, "binormal") && is_read_in_core) {
    points <- check_count(settings[["n"]], "n", 2, 1e7)
    of <- if (measure$name != "auc") measure
    return(new_measure("binormal", list(n = points, of = of, parts = measure_parts(measure))))
  }
  subjects <- expand_counts(study)
  parts <- measure_parts(measure)
  failed <- function(error) rep(NaN, sum(parts))
  refit <- function(times) {
    drawn <- slice_study(subjects, rep.int(seq_along(times), times))
    tryCatch(
      {
        smoothed <- smooth_like(curve_like(empirical(curve), drawn), curve, bare = TRUE)
        unlist(measure_curve(smoothed, measure)[names(parts)], use.names = FALSE)
      },
      rustroc_unsmoothable = failed
    )
  }
  new_measure("callback", list(parts = parts, fun = refit))
}

# The named parts of a measure on one curve, as the core gives them for a replicate.
measure_curve <- function(curve, measure) {
  if (measure$name == "auc") {
    return(list(value = full_area(curve)))
  }
  points <- searchable_points(curve, measure$label)
  if (measure$name == "partial.auc") {
    return(list(value = measure_points(points, measure)))
  }
  if (measure$name == "best") {
    points <- break_tie(best_points(points, measure), measure$policy)
  } else {
    points <- locate_rates(points, measure$axis, measure$targets)
  }
  list(
    value = if (measure$name == "rate") points[[other_axis(measure$axis)]],
    threshold = points$threshold,
    specificity = points$specificity / points$scale,
    sensitivity = points$sensitivity / points$scale,
    controls = points$totals[1L],
    cases = points$totals[2L]
  )
}

break_tie <- function(best, policy) {
  ties <- length(best$threshold)
  if (ties == 1L) {
    return(best)
  }
  subset_points(
    best,
    switch(policy, stop = abort_tied_best(), omit = NA_integer_, random = sample.int(ties, 1L))
  )
}

# The values of one-part measures, a row for each, without the replicates that have none.
curve_replicates <- function(curves, measures, options) {
  replicate_values(bootstrap_curves(curves, measures, options))
}

# Replicates of each curve's own area, on its own scale.
bootstrap_areas <- function(curves, options) {
  specs <- lapply(curves, function(curve) spec_of(curve$auc))
  scales <- vapply(curves, scale_of, 0)
  values <- curve_replicates(curves, Map(area_measure, specs, scales), options)
  for (row in seq_along(curves)) {
    # Leaving out replicates below the diagonal would bias the rest upwards.
    values[row, ] <- correct_area(values[row, ], specs[[row]], scales[row], TRUE) * scales[row]
  }
  values
}

# The sensitivity at given specificities, or the reverse.
rate_measure <- function(curve, axis, targets, name = axis) {
  new_measure("rate", read_query(curve, targets, axis, name))
}
