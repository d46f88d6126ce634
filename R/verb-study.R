# From the arguments of one of our own functions to its study. They guess neither the classes nor
# the direction.

# These name columns, and stay unevaluated until the data are known.
column_arguments <- c(
  "by",
  "counts",
  "weights",
  "cluster",
  "strata",
  "reader",
  "id",
  "folds",
  "within"
)

# The layers that an argument asks for, the outermost first.
layer_arguments <- list(
  within = within_layer,
  reader = readers_layer,
  folds = folds_layer,
  adjust = adjust_layer
)

layer_features <- list(
  adjust = adjust_feature,
  reader = readers_feature,
  folds = folds_feature,
  within = within_feature
)

# What the arguments in a function's `frame` say of its study. `given` names those that were given:
# most calls leave nearly all at their defaults, and each takes time to read.
study_spec <- function(frame, given, takes_sparse = FALSE, reads_ranks = FALSE) {
  spec <- list(
    levels = frame$levels,
    direction = frame$direction,
    horizon = list(times = frame$times, cause = frame$cause),
    newdata = frame$newdata,
    refit = !"refit" %in% given || check_flag(frame$refit, "refit"),
    fixed.readers = "fixed.readers" %in% given && check_flag(frame$fixed.readers, "fixed.readers"),
    takes_sparse = takes_sparse,
    reads_ranks = reads_ranks,
    given = given,
    frame = frame
  )
  if (all(given %in% c("", "data", "formula"))) {
    return(spec)
  }
  spec$horizon$competing <- if ("competing" %in% given) frame$competing
  spec$horizon$censoring <- if ("censoring" %in% given) check_censoring(frame$censoring)
  # A concordance has no use for a model of the censoring.
  spec$counts_pairs <- reads_ranks && all(frame$measure %in% concordances)
  spec$horizon$band <- if (isTRUE(frame$band)) TRUE
  spec$markers.in <- if ("markers.in" %in% given) frame$markers.in
  named <- stats::setNames(nm = intersect(c(column_arguments, "adjust"), given))
  quosures <- lapply(named, \(name) eval(as.call(list(rlang::enquo, as.name(name))), frame))
  spec$adjust <- if (!is.null(quosures$adjust)) check_adjust(quosures$adjust)
  # A column's bare name cannot be evaluated yet, and is no `NULL`.
  is_null <- function(quosure) is.null(tryCatch(rlang::eval_tidy(quosure), error = identity))
  spec$columns <- Filter(Negate(is_null), quosures[names(quosures) != "adjust"])
  if (is.null(spec$columns$folds) && !spec$refit) {
    report_idle("refit", "'folds'", abort)
  }
  if (is.null(spec$columns$reader) && spec$fixed.readers) {
    report_idle("fixed.readers", "'reader'", abort)
  }
  spec
}

given_formula <- function(frame) if (!eval(quote(missing(formula)), frame)) frame$formula

check_prevalence <- function(prevalence, study = NULL) {
  if (is.null(prevalence)) {
    return(NULL)
  }
  if (!is.null(study$rows$class_scores)) {
    report_idle("prevalence", "an outcome of two classes", abort)
  }
  check_number(prevalence, "prevalence", 0, 1, open = TRUE)
}

# For the layers that a verb has no argument for, says why its `feature` cannot have them.
refuse_layers <- function(dots, feature) {
  require_features(c(list(feature), layer_features[names(layer_features) %in% names(dots)]))
}

refuse_dots <- function(dots, measure, frame) {
  refuse_layers(dots, measure$feature)
  route_dots(dots, report = abort, own = argument_names(rlang::frame_fn(frame)))
}

# Every kind of `data` becomes a table. `formula` is `NULL` if none was given.
as_study <- function(data, formula, spec) {
  is_table <- (is.data.frame(data) && !inherits(data, resampled_classes)) ||
    is_lazy(data) ||
    is_survey(data)
  if (!is_table && holds_models(data)) {
    of_rows <- \(rows) {
      study_of_models(data, formula, replace(spec, "newdata", list(rows)), as_study)
    }
    rows <- spec$newdata
    return(if (is_imputed(rows)) study_of_imputations(rows, of_rows) else of_rows(rows))
  }
  if (!is_table && holds_curves(data)) {
    refuse_table_arguments(c(spec$given, if (!is.null(spec$levels)) "levels"))
    return(study_of_curves(data))
  }
  if (!is.null(spec$newdata)) {
    report_idle("newdata", "a fitted model as 'data'", abort)
  }
  if (!is_table && !is_imputed(data) && !is_marker_matrix(data)) {
    refuse_data(data, "data")
  }
  if (is.null(formula)) {
    abort("argument", "'formula' is missing.", "Name the outcome and the markers, as in y ~ a + b.")
  }
  if (is_table) {
    study_of_table(data, formula, spec)
  } else if (is_imputed(data)) {
    study_of_imputations(data, function(one) as_study(one, formula, spec))
  } else {
    study_of_matrix(data, formula, spec, as_study)
  }
}

refuse_table_arguments <- function(given) {
  for_tables <- c("formula", "levels", "direction", "average", "markers.in", "adjust", "newdata")
  for_tables <- c(for_tables, "refit", "fixed.readers", horizon_arguments, column_arguments)
  for (name in intersect(given, for_tables)) {
    abort("unused_argument", "'{name}' is for a table. Curves get theirs from roc().")
  }
}

study_of_table <- function(data, formula, spec) {
  if (
    !is.null(spec$markers.in) &&
      choose_one(spec$markers.in, c("columns", "rows"), "markers.in") != "columns"
  ) {
    report_idle("markers.in", "a matrix as 'data'", abort)
  }
  # The scores of models come as a table, with their design beside it.
  survey <- spec$survey
  if (!is.data.frame(data) && is_survey(data)) {
    survey <- data
    data <- survey_rows(survey)
  }
  columns <- column_names(data)
  is_plain <- length(spec$columns) == 0L &&
    is.null(spec$adjust) &&
    is.null(survey) &&
    !any(saved_columns %in% columns)
  plan <- if (!is_plain) table_plan(columns, spec, survey)
  rows <- c(plan$named[names(plan$named) %in% sampling_features], list(reserved = plan$reserved))
  rows$cuts_markers <- spec$cuts_markers
  rows$censoring <- spec$horizon$censoring
  by <- if (identical(class(data), "data.frame")) {
    plan$named$by
  } else {
    c(own_groups(data), plan$named$by)
  }
  request <- new_request(data, formula, rows, unique(as.character(by)))
  markers <- names(request$markers)
  rules <- list(
    levels = spec$levels,
    choice = "strict",
    markers = markers,
    reversed = is_reversed(spec$direction, length(markers), markers),
    horizon = spec$horizon,
    takes_classes = TRUE,
    cuts_markers = spec$cuts_markers
  )
  finish <- function(study) {
    study <- with_start_stop_subjects(study)
    if (isTRUE(spec$counts_pairs)) {
      return(study)
    }
    with_chosen_censoring(study, rows$censoring, spec$model_names %||% markers)
  }
  if (is_plain) {
    return(finish(study_of_request(request, rules, rules$reversed, spec$frame)))
  }
  request <- plan_request(request)
  if (length(plan$features) > 0L) {
    require_features(c(if (is_lazy(request$data)) features["lazy"], spec$features, plan$features))
  }
  read <- function(data) {
    finish(study_of_plan(replace(request, "data", list(data)), rules, plan, spec$frame))
  }
  if (
    ".imp" %in%
      plan$reserved &&
      is.null(survey) &&
      are_stacked_imputations(request$data, request$by)
  ) {
    return(study_of_imputations(unstack_imputations(request$data), read))
  }
  read(request$data)
}

# What a study takes from a table beside its formula: the columns that are `named` by each argument,
# the `layers`, the `survey`, and the column of the `subjects`. All `reserved` columns are no
# markers, and a lazy table must fetch them.
table_plan <- function(columns, spec, survey) {
  named <- if (length(spec$columns) > 0L) {
    Map(named_columns, spec$columns, names(spec$columns), list(columns))
  }
  asked <- c(names(named), if (!is.null(spec$adjust)) "adjust")
  layers <- lapply(layer_arguments[names(layer_arguments) %in% asked], function(layer) {
    layer(named, spec, columns)
  })
  if (!is.null(survey) && is.null(named$reader) && !is.null(named$id)) {
    abort("unused_argument", "'id' is not used: a survey design says which rows belong together.")
  }
  saved <- if (is.null(survey)) saved_subject_column(columns)
  list(
    named = named,
    layers = layers,
    survey = survey,
    subjects = if (is.null(named$reader)) c(named$id, saved)[1L],
    features = c(
      features[c(if (!is.null(survey)) "survey", if (!is.null(named$strata)) "strata")],
      lapply(layers, `[[`, "feature")
    ),
    reserved = c(
      named$strata,
      named$id,
      saved,
      if (".imp" %in% columns) ".imp",
      if (!is.null(survey)) survey_columns(survey),
      unlist(lapply(layers, `[[`, "reserved"), use.names = FALSE)
    )
  )
}

# Streamed rows last until `frame` ends.
study_of_plan <- function(request, rules, plan, frame) {
  notes <- NULL
  for (layer in plan$layers) {
    kept <- if (!is.null(layer$keep_rows)) layer$keep_rows(request$data)
    request$data <- kept$data %||% request$data
    notes <- c(notes, kept$note)
  }
  data <- request$data
  study <- study_of_request(request, rules, rules$reversed, frame)
  study$notes <- notes
  study$layers <- plan$layers
  if (!is.null(plan$survey)) {
    study <- with_survey(study, plan$survey)
  }
  if (!is.null(plan$named$strata)) {
    study <- with_strata(study, column_of(data, plan$named$strata))
  }
  if (!is.null(plan$subjects)) {
    study <- with_subjects(study, data, plan$subjects, layers_say(study, "counts_repeats"))
  }
  for (layer in plan$layers) {
    study <- layer$add_rows(study, data)
  }
  study
}
