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
  parts <- measure_parts(measure)
  # A weighted point has totals that `curve_like()` rescales.
  read_in_core <- c("auc", "partial.auc", "rate", if (is.null(study$rows$design$weights)) "point")
  if (identical(settings$method, "binormal") && measure$name %in% read_in_core) {
    points <- check_count(settings[["n"]], "n", 2, 1e7)
    of <- if (measure$name != "auc") measure
    return(new_measure("binormal", list(n = points, of = of, parts = parts)))
  }
  subjects <- expand_counts(study)
  measure_draw <- function(times) {
    drawn <- slice_study(subjects, rep.int(seq_along(times), times))
    smoothed <- smooth_like(curve_like(empirical(curve), drawn), curve, bare = TRUE)
    unlist(measure_curve(smoothed, measure)[names(parts)], use.names = FALSE)
  }
  failed <- function(error) rep(NaN, sum(parts))
  refit <- function(times) tryCatch(measure_draw(times), rustroc_unsmoothable = failed)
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
    points <- best_points(points, measure)
    points <- subset_points(points, break_tie(length(points$threshold), measure$policy))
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

# Which of the best points to take.
break_tie <- function(ties, policy) {
  if (ties == 1L) {
    return(1L)
  }
  switch(policy, stop = abort_tied_best(), omit = NA_integer_, random = sample.int(ties, 1L))
}

# Replicates of each curve's own area, on its own scale.
bootstrap_areas <- function(curves, options) {
  specs <- lapply(curves, function(curve) spec_of(curve$auc))
  scales <- vapply(curves, scale_of, 0)
  values <- replicate_values(bootstrap_curves(curves, Map(area_measure, specs, scales), options))
  for (row in seq_along(curves)) {
    # Leaving out replicates below the diagonal would bias the rest upwards.
    values[row, ] <- correct_area(values[row, ], specs[[row]], scales[row]) * scales[row]
  }
  values
}
