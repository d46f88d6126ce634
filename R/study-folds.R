# Cross-validation. The study of held-out scores has one more field, `folds`:
#
# * `index` numbers each row's fold, over all repeats, and `count` is their number;
# * `tested` says for each row how often its subject is scored within its group;
# * `refit` says whether the error allows for refitting.

# tidymodels calls the fold `id`, but with repeats that is the repeat and the fold is `id2`.
saved_ids <- c("id", "id2")

# The columns that describe the folds, which are no markers.
folding_columns <- function(names, columns) {
  union(names, intersect(if (all(names %in% saved_ids)) saved_ids, columns))
}

with_folds <- function(study, data, folding) {
  columns <- fold_columns(data, folding$names)
  folds <- list(index = number_rows(columns), refit = folding$refit)
  folds$count <- max(folds$index)
  if (folds$count < 2L) {
    abort(
      "design",
      "'folds' names only one fold, so there is nothing to average.",
      "For a single test set, leave out 'folds'."
    )
  }
  groups <- study$groups$index %||% rep(1L, length(folds$index))
  subjects <- study$subjects
  if (is.null(subjects)) {
    folds$tested <- count_repeats(with_repeats_first(columns, folding$names, study), groups)
  } else {
    refuse_stacked_models(folds, groups, subjects)
    in_group <- number_rows(list(groups, subjects$index))
    folds$tested <- tabulate(in_group)[in_group]
  }
  folds$is_assumed <- is.null(subjects) && max(folds$tested) == 1L
  refuse_split_clusters(study$clusters, folds, groups)
  study$folds <- folds
  study$features <- c(study$features, "folds")
  study
}

# The labels of the folds, with those of the repeats before them if there are any.
fold_columns <- function(data, names) {
  if (length(names) > 2L) {
    abort("column", "'folds' must name the fold's column, or the repeat's and the fold's.")
  }
  read <- function(name) {
    column <- as_unlabelled(data[[name]], "folds")
    labels <- vctrs::vec_slice(column, example_rows(number_labels(column)))
    # The labels are checked once each. A fault is then looked for again, to name its row.
    tryCatch(as_labels(labels, "folds"), rustroc_error = function(e) as_labels(column, "folds"))
    column
  }
  is_saved <- all(saved_ids %in% names(data)) && all(names %in% saved_ids)
  if (is_saved && all(startsWith(as.character(unique(data$id)), "Repeat"), na.rm = TRUE)) {
    names <- saved_ids
  }
  lapply(names, read)
}

# For each row, the number of repeats in its group.
count_repeats <- function(columns, groups) {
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
      return(rep(1L, length(groups)))
    }
    repeats <- sub(".*[.]", "", labels)[match(repeats, labels)]
  }
  tabulate(groups[example_rows(number_rows(list(groups, repeats)))])[groups]
}

# Every repeat scores the same subjects, so all have as many rows of each class. Folds seldom do.
with_repeats_first <- function(columns, names, study) {
  if (length(names) < 2L) {
    return(columns)
  }
  kinds <- number_rows(compact(list(row_classes(study), study$groups$index)))
  is_even <- function(column) {
    labels <- number_labels(column)
    counts <- matrix(
      tabulate(kinds + max(kinds) * (labels - 1L), max(kinds) * max(labels)),
      max(kinds)
    )
    all(counts == counts[, 1L])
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
  if (any(is_apparent)) vctrs::vec_slice(data, !is_apparent) else data
}

refuse_stacked_models <- function(folds, groups, subjects) {
  if (max(number_rows(list(groups, folds$index, subjects$index))) < length(groups)) {
    abort(
      "design",
      "A value of '{subjects$name}' occurs more than once in a fold, so the rows hold the
       predictions of several models, whose scores must not be pooled.",
      c(
        "Name the columns that tell the models apart in 'by', such as .config or the tuning
         parameters, or keep the rows of one model.",
        "If they are repeats, name the repeat too: folds = c(repeat_id, fold)."
      )
    )
  }
}

refuse_split_clusters <- function(clusters, folds, groups) {
  if (is.null(clusters)) {
    return()
  }
  clusters <- number_rows(if (max(groups) == 1L) list(clusters) else list(groups, clusters))
  # Without repeats, this one pass settles it.
  home <- folds$index[example_rows(clusters)]
  if (identical(home[clusters], folds$index)) {
    return()
  }
  homes <- tabulate(clusters[example_rows(number_rows(list(clusters, folds$index)))])
  is_split <- homes[clusters] > folds$tested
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

# `used` holds the number of folds behind each estimate.
describe_folds <- function(folds, used) {
  as_range <- function(x) paste(unique(range(x)), collapse = " to ")
  times <- unique(range(folds$tested))
  is_word <- length(times) == 1L && times <= 2L
  paste0(
    "Mean of ",
    as_range(used),
    if (folds$is_assumed) " folds, assuming that they" else " folds, which",
    " score each subject ",
    if (is_word) c("once", "twice")[times] else paste(as_range(times), "times"),
    if (folds$refit) ". Errors allow for refitting." else ". Errors take the models as fixed."
  )
}

# The rows of folds that gave no estimate are not used. `pooled` is from `estimate_folds()`.
count_unused_folds <- function(counts, study, joint, pooled) {
  if (is.null(pooled) || !any(pooled$is_dropped)) {
    return(counts)
  }
  sets <- marker_sets(study, joint)
  dropped <- function(at) sum(pooled$is_dropped[at, pooled$cells] & is_usable(sets[[at]]))
  counts$unused.fold <- vapply(seq_along(sets), dropped, 0)
  counts$used <- counts$used - counts$unused.fold
  counts
}
