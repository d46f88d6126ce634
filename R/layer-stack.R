# A layer splits a study, has each part estimated, and pools the results. It knows nothing of the
# measure or of the layers inside it, so layers stack.

# * `feature` says what it combines with.
# * `pool(study, measure, scope, inner, layer)` gives the pooled estimates. `inner(study, scope)`
#   estimates a study through the layers within.
# * `reserved` names the columns that it reads. `add_rows(study, data)` adds them to the study's
#   rows, after `keep_rows(data)` has given the `data` to read and a `note` on any that it drops.
# * It `links_groups` if their estimates depend on each other, and `counts_repeats` if it allows for
#   a subject with several rows. Groups depend on each other as with clusters if it `shares_levels`.
# * The rest is its own.
new_layer <- function(
  feature,
  pool,
  reserved = NULL,
  add_rows = NULL,
  keep_rows = NULL,
  links_groups = FALSE,
  counts_repeats = FALSE,
  ...
) {
  c(as.list(environment()), list(...))
}

estimate_layers <- function(study, measure, scope) {
  if (length(study$layers) == 0L) {
    return(estimate_study(study, measure, scope))
  }
  require_support(study, measure)
  layer <- study$layers[[1L]]
  study$layers <- study$layers[-1L]
  inner <- function(part, own = scope) estimate_layers(part, measure, own)
  layer$pool(study, measure, scope, inner, layer)
}

with_note <- function(estimates, note) {
  estimates$shared$notes <- c(estimates$shared$notes, note)
  estimates
}

layers_say <- function(study, property) any(unlist(lapply(study$layers, `[[`, property)))

# Whether the estimates of different groups depend on each other.
groups_depend <- function(study) {
  !is.null(study$groups) &&
    (!is.null(study$sampling) || layers_join_groups(study) || share_clusters(study))
}

layers_join_groups <- function(study) {
  layers_say(study, "links_groups") || layers_say(study, "shares_levels")
}

label_column <- function(name, data, argument) {
  column <- as_unlabelled(data[[name]], argument)
  labels <- vctrs::vec_slice(column, example_rows(number_labels(column)))
  # The labels are checked once each. A fault is then looked for again, to name its row.
  tryCatch(as_labels(labels, argument), rustroc_error = function(e) as_labels(column, argument))
  column
}

# The scope in which a study's groups can be compared.
group_scope <- function(study, method = "hybrid") {
  is_linked <- groups_depend(study) && !layers_say(study, "links_groups")
  if (is_linked && study$source == "table") {
    refuse_source("table", "A comparison of groups that share clusters")
  }
  new_scope(TRUE, is_linked, method)
}
