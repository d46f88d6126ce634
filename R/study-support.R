# The one table of what combines with what. It gives the refusals, the help page's table, and the
# cells that tests/testthat/test-support.R walks.

new_feature <- function(kind, label, usage, with = character(), needs = NULL, remedy = NULL) {
  list(kind = kind, label = label, usage = usage, with = with, needs = needs, remedy = remedy)
}

sampling_features <- c("counts", "weights", "cluster")
curve_measures <- c("auc", "ks", "average.precision", "partial.auc")
censored_features <- c("censored", "competing")

# The outcomes and measures whose rows' terms the core gives, which is all that a survey needs.
totalled_features <- c(
  curve_measures,
  censored_features,
  "harrell",
  "uno",
  "classes",
  "average",
  "accuracy"
)

# What is estimated in each fold or imputation, and then pooled.
pooled_features <- c(
  c("by", sampling_features, censored_features, "classes", "average"),
  c("auc", "ks", "average.precision", "partial.auc", "harrell", "uno")
)

# Two classes in a data frame are the plain study, which has no entry.
features <- list(
  by = new_feature("design", "groups", "`by`"),
  counts = new_feature("design", "'counts'", "`counts`", "by"),
  weights = new_feature("design", "'weights'", "`weights`", c("by", "counts")),
  cluster = new_feature("design", "'cluster'", "`cluster`", c("by", "counts", "weights")),
  lazy = new_feature(
    "data",
    "a lazy table that is not collected",
    "`data` from dbplyr or Arrow that exceeds `rustroc.memory`",
    c("by", sampling_features, names(Filter(function(one) "table" %in% one$sources, measures))),
    remedy = "Raise options(rustroc.memory = ) until the table fits."
  ),
  auc = new_feature(
    "measure",
    "the area",
    "the default, or `measure = \"gini\"`",
    c("by", sampling_features)
  ),
  accuracy = new_feature(
    "measure",
    "accuracy at a cut-off",
    "[accuracy_table()], [compare_accuracy()]",
    c("by", sampling_features, censored_features)
  ),
  ks = new_feature(
    "measure",
    "the Kolmogorov-Smirnov distance",
    "`measure = \"ks\"`",
    c("by", sampling_features, censored_features)
  ),
  censored = new_feature(
    "outcome",
    "a censored outcome",
    "`Surv(time, status)`",
    c("by", sampling_features, "auc")
  ),
  competing = new_feature(
    "outcome",
    "competing risks",
    "`Surv(time, factor(status))`",
    c("by", sampling_features, "auc"),
    remedy = "To count the competing events as censoring, write Surv(time, status == cause)."
  ),
  harrell = new_feature(
    "measure",
    "Harrell's concordance",
    "`measure = \"harrell\"`",
    c("by", sampling_features),
    needs = "censored"
  ),
  uno = new_feature(
    "measure",
    "Uno's concordance",
    "`measure = \"uno\"`",
    c("by", sampling_features),
    needs = "censored"
  ),
  average.precision = new_feature(
    "measure",
    "average precision",
    "`measure = \"average.precision\"`",
    c("by", sampling_features, censored_features)
  ),
  partial.auc = new_feature(
    "measure",
    "a partial area",
    "`partial.auc`",
    c("by", sampling_features, censored_features)
  ),
  classes = new_feature(
    "outcome",
    "many classes",
    "`y ~ cbind(A, B, C)`",
    c("by", sampling_features, curve_measures)
  ),
  average = new_feature(
    "design",
    "'average'",
    "`average`",
    c("by", sampling_features, curve_measures),
    needs = "classes"
  ),
  sparse = new_feature(
    "data",
    "a sparse matrix",
    "`data` from Matrix",
    c(
      "by",
      sampling_features,
      censored_features,
      curve_measures,
      "harrell",
      "uno",
      "accuracy",
      "classes",
      "average"
    ),
    remedy = "Expand the markers that you need with as.matrix()."
  ),
  strata = new_feature(
    "design",
    "'strata'",
    "`strata`",
    c("by", sampling_features, totalled_features)
  ),
  survey = new_feature(
    "data",
    "a survey design",
    "`data` from survey",
    c("by", totalled_features),
    remedy = "A survey design brings its own weights, clusters and strata."
  ),
  adjust = new_feature(
    "design",
    "'adjust'",
    "`adjust`",
    c("by", sampling_features, "strata", "survey", "auc")
  ),
  reader = new_feature(
    "design",
    "'reader'",
    "`reader` with `id`",
    c("by", sampling_features, "auc")
  ),
  folds = new_feature(
    "design",
    "'folds'",
    "`folds`; see [rustroc-folds]",
    pooled_features
  ),
  imputed = new_feature(
    "data",
    "imputed data",
    "`data` from mice; see [rustroc-imputation]",
    c(pooled_features, "folds", "strata", "survey", "adjust")
  ),
  model = new_feature(
    "data",
    "a fitted model",
    "a model as `data`; see [model_scores()]",
    c(setdiff(pooled_features, c("competing", "classes", "average")), "strata", "adjust")
  )
)

# The names in `features` that describe a study.
study_features <- function(study) {
  shown <- c(
    # A survey's weights are its own.
    if (is.null(study[["survey"]])) names(study$design),
    study$hidden_design,
    study$features,
    if (is_censored(study)) censored_features[1L + (length(study$horizon$others) > 0L)],
    if (!is.null(study$class_scores)) "classes",
    if (!is.null(study$groups)) "by",
    if (study$source == "table") "lazy"
  )
  names(features)[names(features) %in% shown]
}

combines <- function(one, other) {
  lists <- function(name, entry) name %in% c(entry$with, entry$needs)
  one == other || lists(one, features[[other]]) || lists(other, features[[one]])
}

are_alternatives <- function(one, other) {
  kind <- features[[one]]$kind
  one != other && kind != "design" && kind == features[[other]]$kind
}

# The first two features that do not combine, or `NULL`.
refused_pair <- function(used) {
  for (later in seq_along(used)[-1L]) {
    for (one in used[seq_len(later - 1L)]) {
      if (!combines(one, used[later])) {
        return(c(one, used[later]))
      }
    }
  }
}

# Refuse, by name, features that do not combine.
require_features <- function(used) {
  pair <- features[refused_pair(used)]
  if (length(pair) > 0L) {
    abort(
      "unsupported",
      "There is no method for {pair[[1L]]$label} together with {pair[[2L]]$label}.",
      c(pair[[1L]]$remedy, pair[[2L]]$remedy, "?\"rustroc-support\" lists what combines.")
    )
  }
  for (feature in features[used]) {
    for (absent in setdiff(feature$needs, used)) {
      abort(
        "unsupported",
        "There is no method for {feature$label} without {features[[absent]]$label}."
      )
    }
  }
}

# Refuse a study that a measure or a method cannot handle.
require_support <- function(study, needs) {
  if (!study$source %in% (needs$sources %||% "rows")) {
    refuse_source(study$source, needs$label)
  }
  used <- study_features(study)
  own <- needs$feature %||% needs$name
  is_listed <- isTRUE(own %in% names(features))
  require_features(c(used, if (is_listed) own))
  # What is not in the table of features knows only what a curve can hold, unless it says otherwise.
  honoured <- needs$designs %||% if (is_listed) used else c(sampling_features, censored_features)
  refused <- vapply(features[setdiff(used, c(honoured, "by", "lazy"))], `[[`, "", "label")
  if (length(refused) > 0L) {
    abort("unsupported", "{needs$label} cannot honour {refused}.")
  }
}

require_all_points <- function(study, label) {
  require_support(study, list(label = label, sources = c("rows", "tally", "none")))
}

require_simple_sample <- function(study, label, sources = "rows") {
  require_support(study, list(label = label, sources = sources, designs = "counts"))
}

with_needs <- function(used) union(unlist(lapply(features[used], `[[`, "needs")), used)

# The help page's table, in Markdown.
support_table <- function() {
  labels <- gsub("'(\\w+)'", "`\\1`", vapply(features, `[[`, "", "label"))
  kinds <- vapply(features, `[[`, "", "kind")
  row_of <- function(name) {
    is_refused <- function(other) {
      !are_alternatives(name, other) && !is.null(refused_pair(with_needs(c(name, other))))
    }
    refused <- labels[Filter(is_refused, names(features))]
    refused <- if (length(refused) > 0L) paste(refused, collapse = "; ") else "nothing"
    paste("|", kinds[name], "|", labels[name], "|", features[[name]]$usage, "|", refused, "|")
  }
  sorted <- names(features)[order(match(kinds, c("outcome", "data", "design", "measure")))]
  header <- c("| Kind | Feature | Ask with | Refused with |", "|---|---|---|---|")
  paste(c(header, vapply(sorted, row_of, "")), collapse = "\n")
}

#' Which outcomes, designs and measures combine
#'
#' @description
#' A study has one kind of outcome, one kind of `data`, any number of designs, and a measure. This
#' page says which of these features can be used together.
#'
#' Any two features either work together or stop with an error of class `rustroc_unsupported` that
#' names both. None is ever ignored. Each pair that works is tested against an independent
#' computation. Three or more features work together if every two of them do.
#'
#' @details
#' Find a feature's row, and read in the last column what it cannot be used with. The plain study,
#' an outcome of two classes in a data frame, has no row. Two kinds of `data` can be combined in one
#' case: a survey design may be made from [imputed data][rustroc-imputation].
#'
#' `r support_table()`
#'
#' @seealso [auc_table()] and [compare_auc()], which take them.
#' @name rustroc-support
NULL
