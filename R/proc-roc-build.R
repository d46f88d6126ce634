# From each way of giving the data to a curve.

curve_directions <- c("auto", "<", ">")

curve_of_vectors <- function(response, predictor, arguments, origin) {
  options <- arguments$options
  options$direction <- choose_one(options$direction, curve_directions, "direction")
  curve <- if (!is.null(response) && !is.null(predictor)) {
    warn_unused_data(options, c("controls", "cases"), "'response' and 'predictor'")
    columns <- list(response = response, markers = list(predictor = predictor))
    columns$design <- options$design
    if (is.object(response) && is_surv(response)) {
      surv <- split_surv(response, "response")
      columns[c("response", "follow_up")] <- list(surv$status, surv[names(surv) != "status"])
      columns$censoring <- censoring_columns(options$censoring, NULL, length(surv$time))
    }
    curve_of_columns(columns, options)
  } else if (!is.null(options$controls) && !is.null(options$cases)) {
    given <- c(options, list(response = response, predictor = predictor))
    warn_unused_data(given, c("response", "predictor"), "'controls' and 'cases'")
    curve_of_classes(options)
  } else if (!is.null(options$density.controls) && !is.null(options$density.cases)) {
    refuse_idle_horizon(options[horizon_arguments], "density.cases")
    curve_from_densities(options[c("density.controls", "density.cases")], options)
  } else {
    abort(
      "empty",
      "'{if (is.null(response)) 'response' else 'predictor'}' is missing or NULL.",
      "Give 'response' and 'predictor', or 'controls' and 'cases'."
    )
  }
  finish_curve(curve, arguments, origin)
}

warn_unused_data <- function(given, names, used) {
  names <- c(names, if (!given$smooth) c("density.controls", "density.cases"))
  for (name in names) {
    if (length(given[[name]]) > 0L) {
      warn("unused_argument", "Argument '{name}' is not used, because the data is in {used}.")
    }
  }
}

# Returns as `new_curve()`, or `NULL` if a value is missing and may not be dropped.
curve_of_columns <- function(columns, options) {
  rules <- list(
    levels = options$levels,
    choice = "first",
    keeps_order = options$direction != "auto",
    horizon = options[horizon_arguments]
  )
  study <- study_of_columns(columns, rules)
  if (!is.null(study$rows$follow_up)) {
    study <- with_start_stop_subjects(study)
    study <- with_chosen_censoring(study, options$censoring, names(columns$markers))
    study <- study_for_curve(study)
  } else {
    note_levels(study, options)
  }
  if (!options$na.rm && has_missing_values(study)) {
    return(NULL)
  }
  curve <- new_curve(study, options$direction, options$percent)
  predictor <- columns$markers[[1L]]
  if (is.object(predictor) || !is.numeric(predictor) && is.null(dim(predictor))) {
    curve$original.predictor <- as_column(predictor, "predictor")
  }
  note_guess(curve, options)
}

has_missing_values <- function(study) {
  any_missing(study$rows$scores) || any(is_missing_outcome(study$rows$response))
}

note_levels <- function(study, options) {
  if (!options$quiet && is.null(options$levels)) {
    levels <- study$outcome$levels
    text <- paste0("Setting levels: control = ", levels[1L], ", case = ", levels[2L])
    announce("levels", paste0(text, if (isTRUE(study$outcome$is_turned)) " (by their names)"))
  }
}

curve_of_classes <- function(options) {
  controls <- as_column(options$controls, "controls")
  cases <- as_column(options$cases, "cases")
  sizes <- c(controls = length(controls), cases = length(cases))
  for (name in names(which(sizes == 0L))) {
    abort("one_class", "'{name}' is empty, and a curve needs both classes.")
  }
  type_of <- function(x) list(oldClass(x), levels(x))
  if (!identical(type_of(controls), type_of(cases))) {
    abort("score", "'controls' and 'cases' must be of the same type, with the same levels.")
  }
  if (!is.null(options$levels)) {
    warn("unused_argument", "Argument 'levels' is not used, because the classes are given apart.")
  }
  options$levels <- c(0, 1)
  score <- as_score(c(controls, cases), "controls' or 'cases")
  columns <- list(response = rep(c(0, 1), sizes), markers = list(score), design = options$design)
  curve <- curve_of_columns(columns, options)
  if (!is.null(curve) && is.ordered(controls)) {
    curve$original.predictor <- ordered(score)
  }
  curve
}
