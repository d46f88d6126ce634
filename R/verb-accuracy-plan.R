# The arguments that accuracy_table() and compare_accuracy() share, read into a plan.

# Returns as from `accuracy_plan()`.
required_rate_feature <- new_feature(
  "measure",
  "a required specificity or sensitivity",
  "`specificity` or `sensitivity` in [accuracy_table()]",
  needs = c("rows", "one score", "one estimate"),
  denies = "area",
  remedy = "Its threshold would differ between the parts of the study. Give a 'threshold'."
)

# `given` names the arguments in the `frame` that were given.
read_accuracy_call <- function(dots, frame, given, compares = FALSE) {
  if ("adjust" %in% names(dots)) {
    require_features(list(measures$accuracy$feature, adjust_feature))
  }
  route_dots(dots, report = abort, own = argument_names(rlang::frame_fn(frame)))
  spec <- c(study_spec(frame, given), list(recode = read_yes_no))
  read <- function(levels) {
    as_study(
      frame$data,
      if ("formula" %in% given) frame$formula,
      replace(spec, "levels", list(levels))
    )
  }
  grades <- list()
  study <- withCallingHandlers(
    with_chosen_case(read, frame$levels, frame$threshold),
    rustroc_ranked = function(found) {
      if (!is.null(frame$threshold) && !is_chosen(frame$threshold)) {
        abort(
          "score",
          "A marker has more digits than a double, so it cannot be compared with 'threshold'.",
          "Compare them in the formula, as in y ~ I(marker >= threshold)."
        )
      }
    },
    rustroc_grades = function(found) grades[[found$marker]] <<- found$grades,
    # Thresholds that name grades never show how those were numbered.
    rustroc_numbered = function(found) {
      if (has_grades(frame$threshold)) invokeRestart("muffleWarning")
    }
  )
  if (compares && isTRUE(study$subjects$spans_groups) && length(study$markers) == 1L) {
    study <- pair_groups(study)
    grades <- stats::setNames(
      rep(grades, length(study$markers)),
      rep(study$markers, length(grades))
    )
  }
  study$grades <- grades
  study$weighting <- if (!is.null(study$sampling$survey)) {
    list(unit = weight_unit(sampling_weights(study$sampling$survey), study$rows$design$weights))
  } else if (!is.null(study$rows$design$weights)) {
    name <- term_columns(
      spec$columns$weights %||% "of the fit",
      column_names(frame$newdata %||% frame$data)
    )
    list(name = name, unit = attr(study$rows$design, "weight.unit"))
  }
  accuracy_plan(study, mget(accuracy_arguments, frame), "direction" %in% given)
}

# The arguments of both functions that say what is measured, and where.
accuracy_arguments <- c(
  "threshold",
  "specificity",
  "sensitivity",
  "measure",
  "prevalence",
  "risk",
  "conf.level"
)

# Returns those arguments, checked, and the `study` in the directions that apply.
accuracy_plan <- function(study, given, has_direction) {
  require_support(study, new_measure("accuracy"))
  if (is_censored(study) && !has_horizons(study)) {
    abort("argument", "A censored outcome has cases only by some time.", "Give that as 'times'.")
  }
  if (!is.null(given$specificity %||% given$sensitivity)) {
    require_features(c(study_features(study), list(required_rate_feature)))
  }
  reversed <- cutoff_directions(study, given$threshold, has_direction)
  study <- each_study(study, function(one) replace(one, "reversed", list(reversed)))
  plan <- list(
    study = study,
    measures = check_accuracy_measures(given$measure),
    cutoffs = read_cutoffs(study, given$threshold, given$specificity, given$sensitivity),
    conf.level = check_level(given$conf.level, open = TRUE),
    risk = given$risk
  )
  if ("net.benefit" %in% plan$measures) {
    plan$risks <- benefit_risks(study, plan$cutoffs, given$risk)
  } else if (!is.null(given$risk)) {
    report_unused("risk", NULL, list(`measure = "net.benefit"` = "risk"), warn)
  }
  if (!is.null(given$prevalence)) {
    plan$prevalence <- check_number(given$prevalence, "prevalence", 0, 1, open = TRUE)
    if (!3L %in% unlist(lapply(accuracy_measures[plan$measures], used_shares))) {
      needs <- list(`a measure that depends on it, such as "ppv"` = "prevalence")
      report_unused("prevalence", NULL, needs, warn)
    }
  }
  plan
}

# A threshold that was chosen for one class as the case means nothing for the other.
with_chosen_case <- function(read, levels, threshold) {
  study <- read(levels)
  chosen <- if (inherits(threshold, "rustroc_table")) about_table(threshold)$chosen.levels
  if (!identical(chosen, rev(as.character(study$outcome$levels)))) {
    return(study)
  }
  if (!is.null(levels)) {
    abort(
      "levels",
      "'threshold' was chosen with {quoted(chosen[2L])} as the case, but 'levels' says otherwise.",
      "Give roc() the same 'levels'."
    )
  }
  read(chosen)
}
