# From the arguments that accuracy_table() and compare_accuracy() share to their study, and to what
# is `asked` of it.

# `given` names the arguments in the `frame` that were given. Unless it `needs_scores`, scores for
# many classes predict the highest.
accuracy_study <- function(dots, frame, given, needs_scores = has_cutoff(frame)) {
  refuse_dots(dots, measures$accuracy, frame)
  spec <- c(study_spec(frame, given), cuts_markers = TRUE)
  formula <- given_formula(frame)
  read <- function(levels) as_study(frame$data, formula, replace(spec, "levels", list(levels)))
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
    # Thresholds that name grades never show how those were numbered.
    rustroc_numbered = function(found) {
      if (has_grades(frame$threshold)) invokeRestart("muffleWarning")
    }
  )
  study_at_cutoffs(study, frame$threshold, spec, needs_scores)
}

study_at_cutoffs <- function(study, threshold, spec, needs_scores = TRUE) {
  require_support(study, new_measure("accuracy"))
  study <- study_of_bins(study, threshold)
  if (is_censored(study) && !has_horizons(study)) {
    abort("argument", "A censored outcome has cases only by some time.", "Give that as 'times'.")
  }
  if (!is.null(study$rows$class_scores) && !needs_scores) {
    study <- each_study(study, with_predicted_classes)
  }
  study$weighting <- if (!is.null(study$sampling$survey)) {
    list(unit = unit_of_weights(study))
  } else if (!is.null(study$rows$design$weights)) {
    columns <- column_names(spec$newdata %||% spec$frame$data)
    name <- term_column(spec$columns$weights %||% "of the fit", columns)
    list(name = name, unit = unit_of_weights(study))
  }
  study
}

has_cutoff <- function(frame) length(compact(mget(cutoff_arguments, frame))) > 0L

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

# Returns the `measures`, the `cutoffs`, the `conf.level` and its `tail`, and any `risk` and
# `prevalence`.
read_accuracy <- function(study, frame) {
  asked <- list(
    measures = check_accuracy_measures(frame$measure),
    cutoffs = read_cutoffs(study, mget(cutoff_arguments, frame, ifnotfound = list(NULL))),
    conf.level = check_level(frame$conf.level, open = TRUE),
    tail = (1 - frame$conf.level) / 2
  )
  if (is.null(asked$cutoffs$axis)) {
    parts <- two_class_studies(study)
    each <- lapply(parts, searched_thresholds, asked$cutoffs$thresholds, frame$threshold)
    asked$cutoffs$searched <- do.call(pmax, each)
  }
  has_benefit <- any(benefit_measures %in% asked$measures)
  if (is.null(frame$risk)) {
    if (has_benefit) require_risk_thresholds(study, asked$cutoffs$thresholds)
  } else if (has_benefit) {
    asked$risk <- check_number(frame$risk, "risk", 0, 1, open = TRUE)
  } else {
    report_idle("risk", "measure = \"net.benefit\"")
  }
  asked$prevalence <- asked$cutoffs$prevalence <- check_prevalence(frame$prevalence, study)
  if (!is.null(asked$prevalence)) {
    used <- accuracy_measures[c(asked$measures, asked$cutoffs$axis)]
    if (!3L %in% unlist(lapply(used, used_shares))) {
      report_idle("prevalence", "a measure that depends on it, such as \"ppv\"")
    }
  }
  asked
}
