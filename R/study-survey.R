# Samples that were drawn in strata, or that the survey package describes. Their study has:
#
# * `strata`: each row's stratum as `index`, and its cluster, if any, as `clusters`; and as `sizes`
#   the number of clusters or subjects in each stratum; or else
# * `survey`: the design object.

is_survey <- function(data) inherits(data, c("survey.design", "svyrep.design"))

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
  require_features(c("survey", names(study$design)))
  study$design <- list(weights = survey_masses(sampling_weights(design)))
  first_stage <- design[["cluster"]][[1L]]
  if (anyDuplicated(first_stage) > 0L) {
    study$clusters <- nested_clusters(design[["strata"]][[1L]], first_stage)
  }
  study$survey <- design
  study$features <- c(study$features, "survey")
  study
}

sampling_weights <- function(design) {
  as.numeric(unlist(stats::weights(design, "sampling"), use.names = FALSE))
}

survey_masses <- function(weights) {
  if (any(weights < 0, na.rm = TRUE)) {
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
  strata <- if (!is.null(strata)) number_labels(strata)
  if (identical(strata[example_rows(numbers)][numbers], strata)) {
    return(numbers)
  }
  number_rows(list(strata, numbers))
}

with_strata <- function(study, column) {
  labels <- design_labels(column, "strata")
  index <- number_labels(labels)
  count <- max(index)
  if (is.null(study$clusters)) {
    sizes <- sum_by(study$design$counts, index, count)
  } else {
    study$clusters <- nested_clusters(index, study$clusters)
    sizes <- sum_by(NULL, index[example_rows(study$clusters)], count)
  }
  lonely <- if (any(sizes == 1)) labels[match(which(sizes == 1), index)]
  if (length(lonely) > 0L) {
    abort(
      "lonely_stratum",
      "There is only one {if (is.null(study$clusters)) 'subject' else 'cluster'} in
       {if (length(lonely) > 1L) 'each of the strata' else 'stratum'} {quoted(lonely)}, so the
       variance there cannot be estimated.",
      c(
        "Merge such a stratum with a similar one. For a subgroup, keep all rows and use 'by'.",
        "Or give a survey::svydesign() as 'data', and set options(survey.lonely.psu = \"adjust\")."
      )
    )
  }
  study$strata <- list(index = index, sizes = sizes, clusters = study$clusters)
  study$features <- c(study$features, "strata")
  study
}

# As `as_labels()`, but a factor stays one, which is faster and keeps its order.
design_labels <- function(column, name) {
  column <- as_unlabelled(column, name)
  if (is.factor(column) && !anyNA(column) && all(nzchar(without_spaces(levels(column))))) {
    return(column)
  }
  if (is.integer(column) && is.null(attributes(column)) && !anyNA(column)) {
    column
  } else {
    as_labels(column, name)
  }
}

# The sum of `x` at each value of `index`.
sum_by <- function(x, index, count) {
  sums <- as.numeric(tabulate(index, count))
  if (is.null(x)) sums else replace(sums, sums > 0, rowsum(x, index))
}

# A line on how the sample was drawn, for a print.
describe_sampling <- function(study) {
  if (inherits(study$survey, "svyrep.design")) {
    "Survey design: variances from its replicate weights."
  } else if (!is.null(study$survey)) {
    "Survey design: variances by linearisation."
  } else if (!is.null(study$strata)) {
    as.character(cli::pluralize("Sampled within {length(study$strata$sizes)} strat{?um/a}."))
  }
}
