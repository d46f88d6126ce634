# Rows that say which subject they belong to. The study of such rows has the field `subjects`: the
# `name` of the column, an `index` that numbers each row's subject, and whether some subject
# `spans_groups`. A table that is not collected has no `index`.

# The column that tidymodels, caret or mice saves with each row.
saved_subject_column <- function(columns) {
  utils::head(intersect(c(".row", "rowIndex", if (".imp" %in% columns) ".id"), columns), 1L)
}

with_subjects <- function(study, data, name, has_folds) {
  if (is_lazy(data)) {
    is_repeated <- has_repeats(data, c(names(study$groups$keys), name))
    spans_groups <- !is.null(study$groups) && has_repeats(data, name)
    study$subjects <- list(name = name, spans_groups = spans_groups)
  } else {
    index <- number_labels(as_labels(as_unlabelled(data[[name]], name), name))
    cells <- max(number_rows(compact(list(index, study$groups$index))))
    study$subjects <- list(name = name, index = index, spans_groups = cells > max(index))
    is_repeated <- cells < length(index)
  }
  # Folds count their own repeats, and clusters allow for those within them.
  if (is_repeated && !has_folds && !are_within_clusters(study)) {
    refuse_repeats(name, is_lazy(data))
  }
  study
}

has_repeats <- function(data, columns) {
  counted <- dplyr::count(dplyr::ungroup(data), !!!rlang::syms(columns), name = "rustroc_rows")
  repeated <- dplyr::filter(counted, !!as.name("rustroc_rows") > 1L)
  isTRUE(dplyr::collect(dplyr::count(repeated))[[1L]] > 0)
}

are_within_clusters <- function(study) {
  index <- study$subjects$index
  !is.null(study$design$cluster) &&
    (is.null(index) || max(number_rows(list(index, study$clusters))) == max(index))
}

refuse_repeats <- function(name, is_lazy) {
  abort(
    "repeats",
    "A value of '{name}' occurs in several rows, so they are of one subject. Counted as different
     subjects, they would make the standard errors too small.",
    if (name == ".id") {
      "To pool imputations, {if (is_lazy) 'collect() the table, or '}give the result of mice(). For
       one result each, use by = .imp."
    } else {
      c(
        "If they are resamples, name those as 'folds'. If they are models, name those as 'by'.",
        "If they are several measurements, use cluster = {name}. If they are different subjects
         after all, leave out '{name}'."
      )
    }
  )
}

# roc() must give pROC's curve of all the rows, so it can only say this.
warn_repeats <- function(request) {
  name <- if (is.data.frame(request$data)) saved_subject_column(names(request$data))
  is_plain <- length(name) == 1L && is.null(request$design$cluster %||% request$subset)
  if (is_plain && anyDuplicated(request$data[[name]]) > 0L) {
    warn(
      "repeats",
      "A value of '{name}' occurs in several rows, which the curve takes as different subjects. Its
       intervals and tests would be too confident.",
      "Use cluster = {name}. For folds, imputations or stacked models, use compare_auc()."
    )
  }
}

# Saved predictions have a row for each model and subject. Groups that are to be compared, and that
# hold the same subjects, become the markers of one study. Any other study stays as it is.
pair_groups <- function(study) {
  subjects <- study$subjects
  if (!isTRUE(subjects$spans_groups) || length(study$markers) > 1L) {
    return(study)
  }
  if (is.null(subjects$index) || !all(study$features %in% "folds")) {
    abort(
      "pairing",
      "The groups share values of '{subjects$name}', so they are models of the same subjects. They
       cannot be paired in this form.",
      "Give each model a column, as tidyr::pivot_wider() does, and name those in the formula."
    )
  }
  places <- number_rows(compact(list(study$folds$index, subjects$index)))
  first <- example_rows(places)
  require_same_subjects(study, places, first)
  rows <- lapply(unname(split(seq_along(places), study$groups$index)), \(x) x[order(places[x])])
  paired <- subset_study(study, first)
  paired$scores <- lapply(rows, function(own) study$scores[[1L]][own])
  paired$class_scores <- if (!is.null(study$class_scores)) {
    lapply(rows, function(own) lapply(study$class_scores[[1L]], `[`, own))
  }
  # Bare values of a tuning parameter would make the contrast "2 - 10" read as arithmetic.
  label <- function(key, name) if (is.numeric(key)) paste0(name, "=", key) else key
  paired$markers <- group_labels(Map(label, study$groups$keys, names(study$groups$keys)))
  attr(paired$design, "weight.unit") <- attr(study$design, "weight.unit")
  paired$reversed <- rep(study$reversed, study$groups$count)
  paired[c("name", "features", "notes")] <- list(study$name, study$features, study$notes)
  paired$notes <- c(paired$notes, paste0("The groups are paired by ", subjects$name, "."))
  if (!is.null(study$folds)) {
    by_row <- c("index", "tested")
    paired$folds <- replace(study$folds, by_row, lapply(study$folds[by_row], `[`, first))
  }
  paired
}

require_same_subjects <- function(study, places, first) {
  name <- study$subjects$name # nolint: object_usage_linter.
  cells <- max(number_rows(list(places, study$groups$index)))
  if (cells < length(places) || cells < length(first) * study$groups$count) {
    abort(
      "pairing",
      "The groups share values of '{name}', but not all have one row for each
       {if (is.null(study$folds)) 'subject' else 'subject in the same folds'}. So they are neither
       paired nor independent.",
      c(
        "Score every model on the same rows, and name in 'by' only what tells the models apart.",
        "If the groups are different subjects after all, leave out '{name}'."
      )
    )
  }
  columns <- c(list(outcome = row_classes(study)), study$follow_up, study$design)
  for (part in names(columns)) {
    own <- columns[[part]]
    if (!all(vctrs::vec_equal(own, own[first][places], na_equal = TRUE))) {
      abort(
        "pairing",
        "The groups share values of '{name}', but such rows differ in '{part}'. So they are not the
         same subjects.",
        "If each group numbers its own subjects, leave out '{name}' or say paired = FALSE."
      )
    }
  }
}
