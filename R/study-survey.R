# Samples that were drawn in strata, or that the survey package describes. Their study's `sampling`
# has its `feature` and a `note` for a print, and either the `survey` design or the `sizes` of the
# strata in clusters or subjects. A curve holds only some rows, so its `sampling` also has the
# `whole` sample: each row's `id`, and the `rows`' design.

is_survey <- function(data) inherits(data, survey_classes)

# The rows of a survey design.
survey_rows <- function(design) {
  rlang::check_installed("survey", "to use a survey design.")
  # Without the namespace, the design's methods would not be found.
  loadNamespace("survey")
  if (inherits(design, c("DBIsvydesign", "DBIrepdesign"))) {
    abort(
      "unsupported",
      "There is no method for a survey design whose rows are in a database.",
      "Read the columns into a data frame, and give that to survey::svydesign()."
    )
  }
  stats::model.frame(design)
}

# The columns that a design is known to use.
survey_columns <- function(design) {
  if (inherits(design, "survey.design2")) {
    parts <- list(design$cluster, design$strata, design$allprob, design$fpc$popsize)
    unlist(lapply(parts, colnames))
  }
}

with_survey <- function(study, design) {
  require_features(features[c("survey", names(study$rows$design))])
  study$rows$design <- list(weights = survey_masses(sampling_weights(design)))
  first_stage <- design[["cluster"]][[1L]]
  if (!is.null(first_stage) && label_count(number_labels(first_stage)) < length(first_stage)) {
    study$rows$clusters <- nested_clusters(design[["strata"]][[1L]], first_stage)
  }
  how <- if (inherits(design, "svyrep.design")) "from its replicate weights" else "by linearisation"
  note <- paste0("Survey design: variances ", how, ".")
  study$sampling <- list(feature = features$survey, note = note, survey = design)
  study
}

# The study of a curve, with the rest of its sample as rows that have no outcome.
in_whole_sample <- function(study) {
  whole <- study$sampling$whole
  study <- slice_study(study, match(whole$id, study$rows$design$id))
  study$rows[names(whole$rows)] <- whole$rows
  study$rows$group <- if (!is.null(study$groups)) pmax(study$rows$group, 1L, na.rm = TRUE)
  study
}

sampling_weights <- function(design) {
  as.numeric(unlist(stats::weights(design, "sampling"), use.names = FALSE))
}

survey_masses <- function(weights) {
  if (is.null(core(rs_mass_range, weights)) && any(weights < 0, na.rm = TRUE)) {
    abort(
      "design",
      "The survey design gives row {which(weights < 0)[1L]} a negative weight, so its rates need not
       lie between 0 and 1.",
      "Calibrate with calfun = \"raking\", or with bounds = c(0, Inf)."
    )
  }
  as_masses(weights, "weights")
}

# Clusters numbered from one. Surveys often number them afresh in each stratum.
nested_clusters <- function(strata, clusters) {
  numbers <- number_labels(clusters)
  # Most often no label occurs in two strata, which one pass shows.
  if (is.null(strata) || lies_within(numbers, number_labels(strata))) {
    return(numbers)
  }
  number_rows(list(strata, numbers))
}

with_strata <- function(study, column) {
  labels <- design_labels(column, "strata")
  index <- number_labels(labels)
  count <- label_count(index)
  if (is.null(study$rows$clusters)) {
    sizes <- sum_by(study$rows$design$counts, index, count)
  } else {
    study$rows$clusters <- nested_clusters(index, study$rows$clusters)
    sizes <- sum_by(NULL, index[example_rows(study$rows$clusters)], count)
  }
  lonely <- if (any(sizes == 1)) labels[match(which(sizes == 1), index)]
  if (length(lonely) > 0L) {
    abort(
      "lonely_stratum",
      "There is only one {if (is.null(study$rows$clusters)) 'subject' else 'cluster'} in
       {if (length(lonely) > 1L) 'each of the strata' else 'stratum'} {quoted(lonely)}, so the
       variance there cannot be estimated.",
      c(
        "Merge such a stratum with a similar one. For a subgroup, keep all rows and use 'by'.",
        "Or give a survey::svydesign() as 'data', and set options(survey.lonely.psu = \"adjust\")."
      )
    )
  }
  study$rows$stratum <- index
  note <- paste("Sampled within", count, ngettext(count, "stratum.", "strata."))
  study$sampling <- list(feature = features$strata, note = note, sizes = sizes)
  study
}

# As `as_labels()`, but a factor stays one, which is faster and keeps its order.
design_labels <- function(column, name) {
  column <- as_unlabelled(column, name)
  if (is.factor(column) && !any_missing(column) && all(nzchar(without_spaces(levels(column))))) {
    return(column)
  }
  as_labels(column, name)
}

# What a weight of 1 in a study's rows stands for.
unit_of_weights <- function(study) {
  if (is.null(study$sampling$survey)) {
    attr(study$rows$design, "weight.unit") %||% 1
  } else {
    weight_unit(sampling_weights(study$sampling$survey), study$rows$design$weights)
  }
}
