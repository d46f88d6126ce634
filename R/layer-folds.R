# Cross-validation. Each fold is estimated as a group would be, so scores from different fits never
# meet. The rows number their `fold` over all repeats, and say how often their subject is `tested`
# within its group. Rows that are known to be of one subject there share a number as `matched`.
# ?"rustroc-folds" has the formulas.

folds_feature <- new_feature(
  "design",
  "'folds'",
  "`folds`; see [rustroc-folds]",
  needs = c("rows", "columns", "raw variance", "given scores"),
  denies = c("whole sample", "one estimate")
)

folds_layer <- function(named, spec, columns) {
  names <- named$folds
  new_layer(
    folds_feature,
    reserved = union(names, intersect(if (all(names %in% saved_ids)) saved_ids, columns)),
    keep_rows = function(data) without_apparent(data, names),
    add_rows = function(study, data) with_folds(study, data, names),
    pool = pool_folds,
    refit = spec$refit,
    counts_repeats = TRUE
  )
}

# tidymodels calls the fold `id`, but with repeats that is the repeat and the fold is `id2`.
saved_ids <- c("id", "id2")

with_folds <- function(study, data, names) {
  columns <- fold_columns(data, names)
  study$rows$fold <- number_rows(columns)
  if (label_count(study$rows$fold) < 2L) {
    abort(
      "design",
      "'folds' names only one fold, so there is nothing to average.",
      "For a single test set, leave out 'folds'."
    )
  }
  groups <- level_groups(study)
  if (is.null(study$subjects)) {
    repeats <- repeat_labels(with_repeats_first(columns, names, study))
    study$rows[c("tested", "matched")] <- match_by_order(study, groups, repeats)
  } else {
    in_group <- number_rows(list(groups, study$rows$subject))
    if (max(number_rows(list(in_group, study$rows$fold))) < length(groups)) {
      refuse_stacked_models(study$subjects$name)
    }
    study$rows[c("tested", "matched")] <- list(tabulate(in_group)[in_group], in_group)
  }
  refuse_split_clusters(study$rows, groups)
  study
}

# The labels of the folds, with those of the repeats before them if there are any.
fold_columns <- function(data, names) {
  if (length(names) > 2L) {
    abort("column", "'folds' must name the fold's column, or the repeat's and the fold's.")
  }
  is_saved <- all(saved_ids %in% names(data)) && all(names %in% saved_ids)
  if (is_saved && all(startsWith(as.character(unique(data$id)), "Repeat"), na.rm = TRUE)) {
    names <- saved_ids
  }
  lapply(names, label_column, data, "folds")
}

# Each row's repeat, or `NULL` if nothing names one.
repeat_labels <- function(columns) {
  repeats <- columns[[1L]]
  if (length(columns) == 1L) {
    labels <- if (is.numeric(repeats)) repeats[1L] else unique(repeats)
    if (all(grepl("^(Resample|Bootstrap)[0-9]+$", labels))) {
      abort(
        "design",
        "Resamples such as {quoted(labels[1L])} share subjects, and the data do not say which.",
        "Keep the column .row or rowIndex that was saved with the predictions, or name the subjects'
         column as 'id'."
      )
    }
    # caret writes both in one label.
    if (!all(grepl("^Fold[0-9]+[.]Rep[0-9]+$", labels))) {
      return(NULL)
    }
    repeats <- sub(".*[.]", "", labels)[match(repeats, labels)]
  }
  repeats
}

# For each row, the number of repeats in its group, and its subject. Repeats list their subjects in
# one order if their classes follow the same sequence, and that changes more often than sorting by
# fold and class would explain. A false match is then at random, and only makes a model look
# unstable. Otherwise each row stands alone.
match_by_order <- function(study, groups, repeats) {
  rows <- seq_along(groups)
  if (is.null(repeats)) {
    return(list(vctrs::vec_rep(1L, length(rows)), rows))
  }
  in_groups <- function(rows) tabulate(groups[rows], max(groups))
  round <- number_rows(list(groups, repeats))
  tested <- in_groups(example_rows(round))[groups]
  sorted <- order(round)
  matched <- number_rows(list(groups, replace(rows, sorted, sequence(tabulate(round)))))
  classes <- number_labels(row_classes(study))
  is_odd <- classes != classes[example_rows(matched)][matched] |
    tabulate(matched)[matched] != tested
  changes <- in_groups(sorted[-1L][diff(classes[sorted]) != 0L])
  folds <- in_groups(example_rows(number_rows(list(groups, study$rows$fold))))
  is_safe <- in_groups(is_odd) == 0L & changes > max(classes) * folds
  list(tested, ifelse(is_safe[groups], matched, max(matched) + rows))
}

# Every repeat scores the same subjects, so all have as many rows of each class. Folds seldom do.
with_repeats_first <- function(columns, names, study) {
  if (length(names) < 2L) {
    return(columns)
  }
  kinds <- number_rows(compact(list(row_classes(study), study$rows$group)))
  is_even <- function(column) {
    labels <- number_labels(column)
    counts <- tabulate(kinds + max(kinds) * (labels - 1L), max(kinds) * max(labels))
    all(counts == counts[seq_len(max(kinds))])
  }
  evens <- vapply(columns, is_even, NA)
  is_fold <- grepl("fold", tolower(as_utf8(names)), fixed = TRUE)
  is_swapped <- if (evens[1L] != evens[2L]) evens[2L] else is_fold[1L] && !is_fold[2L]
  if (is_swapped) rev(columns) else columns
}

# tidymodels and caret can save the scores of a model for the rows that trained it.
without_apparent <- function(data, names) {
  column <- data[[names[1L]]]
  is_apparent <- if (is.character(column) || is.factor(column)) column %in% c("Apparent", "AllData")
  if (!any(is_apparent)) {
    return(list(data = data))
  }
  note <- "The apparent resample is no fold, and is left out."
  list(data = vctrs::vec_slice(data, !is_apparent), note = note)
}

refuse_stacked_models <- function(name) {
  abort(
    "design",
    "A value of '{name}' occurs more than once in a fold, so the rows hold the predictions of
     several models, whose scores must not be pooled.",
    c(
      "Name the columns that tell the models apart in 'by', such as .config or the tuning
       parameters, or keep the rows of one model.",
      "If they are repeats, name the repeat too: folds = c(repeat_id, fold)."
    )
  )
}

refuse_split_clusters <- function(rows, groups) {
  clusters <- rows$clusters
  if (is.null(clusters)) {
    return()
  }
  clusters <- number_rows(if (label_count(groups) == 1L) list(clusters) else list(groups, clusters))
  # Without repeats, this one pass settles it.
  if (lies_within(clusters, rows$fold)) {
    return()
  }
  homes <- tabulate(clusters[example_rows(number_rows(list(clusters, rows$fold)))])
  is_split <- homes[clusters] > rows$tested
  if (any(is_split)) {
    abort(
      "design",
      "The cluster of row {which(is_split)[1L]} is split between folds. Its rows were then scored by
       a model that had seen the cluster, and the folds are not independent.",
      c(
        "Assign whole clusters to folds, as rsample::group_vfold_cv() and caret::groupKFold() do.",
        "If the cross-validation was repeated, name the repeat too: folds = c(repeat_id, fold)."
      )
    )
  }
}
