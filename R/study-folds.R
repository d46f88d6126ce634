# Cross-validation. The study of held-out scores has one more field, `folds`:
#
# * `index` numbers each row's fold, over all repeats, and `count` is their number;
# * `subjects` numbers each row's subject, if the data say who is who;
# * `tested` says for each row how often its subject is scored within its group;
# * `refit` says whether the error allows for refitting.

# The columns in which tidymodels and caret save the row that a prediction is for.
saved_row_columns <- c(".row", "rowIndex")

# tidymodels calls the fold `id`, but with repeats that is the repeat and the fold is `id2`.
saved_ids <- c("id", "id2")

#' The columns that describe the folds, which are no markers
#' @param names (character) The fold's column, or the repeat's and the fold's.
#' @param columns (character) The table's.
#' @noRd
folding_columns <- function(names, columns) {
  union(names, intersect(c(saved_row_columns, if (all(names %in% saved_ids)) saved_ids), columns))
}

#' @param study (list) The study of a data frame.
#' @param data (data frame) That data frame.
#' @param folding (list) The `names` of the folds' columns, and whether to allow for `refit`.
#' @param id (string or NULL) The column of the subjects, if the user named one.
#' @noRd
with_folds <- function(study, data, folding, id) {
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
  saved <- id %||% intersect(saved_row_columns, names(data))
  if (length(saved) > 0L) {
    folds$subjects <- number_rows(list(as_labels(data[[saved[1L]]], saved[1L])))
    refuse_stacked_models(folds, groups, saved[1L])
    in_group <- number_rows(list(groups, folds$subjects))
    folds$tested <- tabulate(in_group)[in_group]
  } else {
    folds$tested <- count_repeats(columns, groups)
    warn_swapped_repeats(columns, folding$names)
  }
  refuse_split_clusters(study$clusters, folds, groups)
  study$folds <- folds
  study$features <- c(study$features, "folds")
  study$notes <- c(study$notes, describe_folds(folds))
  study
}

#' The labels of the folds, with those of the repeats before them if there are any
#' @inheritParams with_folds
#' @inheritParams folding_columns
#' @noRd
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

#' For each row, the number of repeats in its group
#' @param columns (list) From `fold_columns()`.
#' @param groups (integer) Each row's group.
#' @noRd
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

#' Every repeat scores the same subjects, so all have as many rows. Folds often do not.
#' @inheritParams count_repeats
#' @inheritParams folding_columns
#' @noRd
warn_swapped_repeats <- function(columns, names) {
  is_even <- function(column) length(unique(tabulate(number_labels(column)))) == 1L
  if (length(names) == 2L && !is_even(columns[[1L]]) && is_even(columns[[2L]])) {
    warn(
      "design",
      "'folds' takes '{names[1L]}' as the repeat and '{names[2L]}' as the fold, but their numbers of
       rows suggest the reverse. The errors and the counts of subjects would then be wrong.",
      "Name the repeat first: folds = c({names[2L]}, {names[1L]})."
    )
  }
}

#' @param folds (list) The field `folds`.
#' @inheritParams count_repeats
#' @param name (string) The column of the subjects.
#' @noRd
refuse_stacked_models <- function(folds, groups, name) {
  if (max(number_rows(list(groups, folds$index, folds$subjects))) < length(groups)) {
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
}

#' @param clusters (integer or NULL) Each row's cluster.
#' @inheritParams refuse_stacked_models
#' @noRd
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

#' @inheritParams refuse_stacked_models
#' @noRd
describe_folds <- function(folds) {
  times <- unique(c(min(folds$tested), max(folds$tested)))
  how_often <- if (length(times) == 1L && times <= 2L) {
    c("once", "twice")[times]
  } else {
    paste(paste(times, collapse = " to "), "times")
  }
  paste0(
    "Mean of ",
    folds$count,
    " folds, which score each subject ",
    how_often,
    if (folds$refit) ". Errors allow for refitting." else ". Errors take the models as fixed."
  )
}

#' Groups that are models of the same subjects, as markers of one study
#'
#' Saved predictions have a row for each model and subject. Any other study stays as it is.
#' @param study (list) A study whose groups are about to be compared.
#' @noRd
pair_saved_models <- function(study) {
  folds <- study$folds
  if (is.null(folds$subjects) || is.null(study$groups) || length(study$markers) > 1L) {
    return(study)
  }
  groups <- study$groups$index
  if (max(number_rows(list(groups, folds$subjects))) == max(folds$subjects)) {
    return(study)
  }
  places <- number_rows(list(folds$index, folds$subjects))
  first <- example_rows(places)
  classes <- row_classes(study)
  is_alike <- length(places) == length(first) * study$groups$count &&
    identical(classes, classes[first][places]) &&
    is.null(study$imputations)
  if (!is_alike) {
    abort(
      "pairing",
      "The groups share subjects, but not all with the same folds and outcomes, so they are neither
       paired nor independent.",
      "Resample every model on the same folds, and name in 'by' only what tells the models apart."
    )
  }
  paired <- subset_study(study, first)
  paired$scores <- lapply(unname(split(seq_along(places), groups)), function(rows) {
    study$scores[[1L]][rows[order(places[rows])]]
  })
  # Bare values of a tuning parameter would make the contrast "2 - 10" read as arithmetic.
  label <- function(key, name) if (is.numeric(key)) paste0(name, "=", key) else key
  paired$markers <- group_labels(Map(label, study$groups$keys, names(study$groups$keys)))
  paired$reversed <- rep(study$reversed, study$groups$count)
  paired[c("name", "features", "notes")] <- study[c("name", "features", "notes")]
  by_row <- c("index", "subjects", "tested")
  paired$folds <- replace(folds, by_row, lapply(folds[by_row], `[`, first))
  paired
}
