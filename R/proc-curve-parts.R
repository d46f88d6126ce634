# Reading a curve object. Only this file tells the kinds of curve apart by their fields; the rest of
# the package asks the curve's study. All comes from pROC's fields, so its curves work too, and any
# of them may have been edited by hand.

is_smoothed <- function(curve) inherits(curve, "smooth.roc")

# The curve of an argument that may be a curve or an area.
as_curve <- function(x, name = "roc") {
  if (!is.list(x) && inherits(x, "auc") && is.list(attr(x, "roc"))) {
    x <- replace(attr(x, "roc"), "auc", list(x))
  }
  if (!inherits(x, curve_classes) || !is.list(x)) {
    refuse_curve(x, name)
  }
  percent <- .subset2(x, "percent")
  if (!is.atomic(percent) || length(percent) != 1L || is.na(as.logical(percent))) {
    abort_damaged("'percent'")
  }
  # A number that the user put in place of the area says nothing of which area it is.
  if (!inherits(.subset2(x, "auc"), "auc")) {
    x$auc <- NULL
  }
  # The order of the thresholds shows the direction in which the rates were computed.
  direction <- core(rs_overruled_direction, x)
  if (!is.null(direction)) {
    warn(
      "edited",
      "The curve's 'direction' was edited, which does not change its points, so \"{direction}\"
       is still used.",
      "To turn the curve round, build it again with roc(..., direction = )."
    )
    x$direction <- direction
  }
  x
}

# The empirical curve behind a smoothed one, or `NULL` if it was made from densities.
empirical <- function(curve) if (is_smoothed(curve)) attr(curve, "roc") else curve

# The study that a curve is a view of. Returns as in `as_view()`, with the `totals` of the classes'
# masses.
study_of <- function(curve) {
  base <- if (inherits(curve, "smooth.roc")) attr(curve, "roc") else curve
  fields <- unclass(base)
  is_reversed <- identical(.subset2(if (is.null(base)) curve else base, "direction"), ">")
  if (is.null(fields[["predictor"]]) && is.null(fields[["cases"]])) {
    return(list(source = "none", reversed = is_reversed, curve = list(totals = c(1, 1))))
  }
  sizes <- stored_sizes(fields)
  outcome <- stored_outcome(fields)
  if (!is.null(fields[["horizon"]])) {
    outcome <- c(outcome, stored_follow_up(fields))
  }
  study <- new_study(outcome, list(fields[["predictor"]]), is_reversed, fields[["design"]])
  study$curve <- list(
    totals = sizes,
    fit = fields[["fit"]],
    origin = list(response = fields[["original.response"]], score = fields[["original.predictor"]]),
    claimed_area = function() stored_area(base),
    row_counts = function() fields[["row.counts"]] %||% recount_rows(study)
  )
  if (!is.null(fields[["design"]]) || !is.null(fields[["horizon"]])) {
    study <- with_masses(study, fields)
  }
  if (is.null(fields[["collected"]])) study else as_collected(study, fields$collected)
}

# The same for a print, which names the outcome.
named_study_of <- function(curve) {
  study <- study_of(curve)
  study$outcome$name <- column_name(empirical(curve), "response")
  study
}

with_masses <- function(study, fields) {
  study$sampling <- fields[["sampling"]]
  weighed <- at_horizon(study)
  masses <- design_masses(weighed$rows$design)
  if (!is.null(masses)) {
    study$curve$totals <- as.numeric(class_sizes(weighed, masses))
  }
  if (!is.null(fields$design$weights)) {
    written <- if (is.call(fields[["call"]])) fields[["call"]][["weights"]]
    name <- if (is.language(written) || rlang::is_string(written)) label_of(written)
    study$weighting <- list(name = name, unit = attr(fields$design, "weight.unit"))
  }
  study
}

# The numbers of controls and cases, once the fields that have a value for each row are found whole.
stored_sizes <- function(fields) {
  size <- length(fields[["predictor"]])
  sizes <- as.numeric(c(length(fields[["controls"]]), length(fields[["cases"]])))
  has_columns <- is.numeric(fields[["predictor"]]) &&
    is.atomic(fields[["response"]]) &&
    length(fields[["response"]]) == size
  if (!has_columns || sum(sizes) != size || min(sizes) == 0) {
    abort_damaged("'response', 'predictor', 'controls' or 'cases'")
  }
  design <- fields[["design"]]
  if (!is.null(design)) {
    is_column <- function(x) is.atomic(x) && length(x) == size
    is_mass <- function(x) is.null(x) || (is.numeric(x) && all(is.finite(x) & x > 0))
    is_whole <- is.list(design) && length(names(design)) > 0L && all(vapply(design, is_column, NA))
    has_masses <- is_whole && is_mass(design$counts) && is_mass(design$weights)
    require_intact(has_masses && !anyNA(design, recursive = TRUE), "'design'")
  }
  sizes
}

# A curve's outcome. If its `levels` were renamed, the scores of its controls show which is which.
stored_outcome <- function(fields) {
  response <- fields[["response"]]
  levels <- fields[["levels"]]
  if (is.atomic(levels) && length(levels) == 2L) {
    outcome <- known_outcome(response, levels)
    sizes <- core(rs_class_sizes, outcome$coded, outcome$codes)
    if (min(sizes) > 0 && sum(sizes) == length(response)) {
      return(outcome)
    }
  }
  response <- as.character(response)
  levels <- unique(response)
  holds_controls <- function(level) {
    identical(as.numeric(fields$predictor[response %in% level]), as.numeric(fields$controls))
  }
  control <- if (length(levels) == 2L && is.numeric(fields$controls)) Find(holds_controls, levels)
  require_intact(!is.null(control), "'response' or 'levels'")
  known_outcome(response, c(control, setdiff(levels, control)))
}

as_collected <- function(study, collected) {
  study$source <- if (collected$thinned) "thinned" else "tally"
  study$curve$hidden_design <- if (collected$design) c("weights", "cluster")
  study$curve$census <- collected$census
  study$curve$estimates <- list(
    estimate = collected$area,
    covariance = collected$variance,
    difference = 0,
    subjects = collected$subjects,
    independent = collected$units,
    effective = collected$effective,
    clusters = collected$clusters %||% NaN
  )
  study
}

# The row counts of a curve that has none stored: it lost no rows, or it was not made by us.
recount_rows <- function(study) {
  used <- if (study$source == "rows") {
    length(study$rows$response)
  } else {
    sum(study$curve$estimates$subjects)
  }
  if (study$source != "rows" || length(study$curve$origin$response) <= used) {
    return(new_row_counts(used))
  }
  outcome <- known_outcome(as_outcome(study$curve$origin$response), study$outcome$levels)
  score <- silently(as_score(study$curve$origin$score))
  counts <- count_rows(new_study(outcome, list(score)), joint = TRUE)
  counts$no.weight <- counts$used - used
  counts$used <- as.numeric(used)
  counts
}

# The numbers of controls and cases.
subject_counts <- function(study) {
  if (is_censored(study)) {
    return(unname(horizon_counts(study)[c("controls", "cases")]))
  }
  if (is.null(study$rows$design$weights) && study$source == "rows") {
    return(study$curve$totals)
  }
  study$curve$estimates$subjects %||% as.numeric(class_sizes(study))
}

column_name <- function(curve, role) {
  call <- .subset2(curve, "call")
  written <- if (is.call(call)) call[[role]] %||% if (role == "response") call[["x"]]
  .subset2(curve, paste0(role, ".name")) %||%
    if (is.null(written)) "(unknown)" else label_of(written)
}

# A curve's stored points, as engine-points.R describes them, on the curve's own scale.
curve_points <- function(curve) {
  totals <- curve_totals(curve)
  core(rs_points, curve, totals) %||% core(rs_points, with_bare_points(curve), totals)
}

# The masses of the controls and of the cases.
curve_totals <- function(curve) {
  sizes <- c(length(.subset2(curve, "controls")), length(.subset2(curve, "cases")))
  are_counts <- is.null(.subset2(curve, "design")) &&
    is.null(.subset2(curve, "horizon")) &&
    min(sizes) > 0 &&
    sum(sizes) == length(.subset2(curve, "predictor"))
  if (are_counts) as.numeric(sizes) else study_of(curve)$curve$totals
}

# The curve with its points as bare numbers, by rising specificity.
with_bare_points <- function(curve) {
  size <- length(.subset2(curve, "specificities"))
  points <- list(
    thresholds = .subset2(curve, "thresholds") %||% rep(NA_real_, size),
    specificities = .subset2(curve, "specificities"),
    sensitivities = .subset2(curve, "sensitivities")
  )
  is_whole <- all(vapply(points, is.numeric, NA)) && size >= 2L && all(lengths(points) == size)
  require_intact(is_whole, "'thresholds', 'specificities' or 'sensitivities'")
  falls <- isTRUE(points$specificities[1L] > points$specificities[size])
  replace(curve, names(points), lapply(points, \(x) as.numeric(if (falls) rev(x) else x)))
}

# Points on a curve's scale as proportions, exactly those that a curve in proportions has.
points_in_proportions <- function(points) {
  if (points$scale == 1) {
    return(points)
  }
  convert <- function(rate, total) rate_to_count(rate / points$scale, total) / total
  points$specificity <- convert(points$specificity, points$totals[1L])
  points$sensitivity <- convert(points$sensitivity, points$totals[2L])
  points$scale <- 1
  points
}

# The full area under a curve's stored points, as a proportion.
full_area <- function(curve) {
  if (!is.null(.subset2(curve, "model"))) {
    line <- unname(stats::coef(curve$model))
    return(stats::pnorm(line[1L] / sqrt(1 + line[2L]^2)))
  }
  if (is_thinned(curve)) curve$collected$area else measure_points(curve_points(curve))
}

is_thinned <- function(curve) any(.subset2(curve, "collected")$thinned)

# The full area that a curve claims to have, without computing it if it is stored.
stored_area <- function(curve) {
  area <- .subset2(curve, "auc")
  is_full <- inherits(area, "auc") && !is.numeric(attr(area, "partial.auc", exact = TRUE))
  if (is_full) .subset2(area, 1L) / scale_of(curve) else full_area(curve)
}

# The same curve with its cases as controls. Its two rates change places, and its area stays.
with_classes_swapped <- function(curve) {
  study <- study_of(curve)
  outcome <- known_outcome(study$rows$response, rev(study$outcome$levels))
  curve$direction <- if (study$reversed) "<" else ">"
  curve_like(curve, new_study(outcome, study$rows$scores, design = study$rows$design))
}

was_guessed <- function(curve) {
  if (inherits(curve, "rustroc_roc")) {
    return(isTRUE(attr(curve, "guessed")))
  }
  identical(curve$call$direction %||% "auto", "auto")
}
