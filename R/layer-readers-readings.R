# Each reader's estimates, with the covariances that come from the cases that they share.

# The `readings` are those of one reader after another. The `cells` are estimates that have the
# sizes of each modality's cases, and lend them to the means. A design that is not fully crossed has
# a `note`. `readers` has their names.
estimate_readings <- function(study, scope, inner, readers) {
  case <- number_labels(study$rows$case)
  sides <- c(label_count(case), group_count(study), length(readers))
  rows <- core(rs_grid_rows, list(case, row_groups(study), study$rows$reader), as.integer(sides))
  if (is.null(rows) || lacks_ratings(study)) {
    return(partial_readings(study, scope, inner, readers))
  }
  # With a column for each reader and modality, the covariances are those of paired markers.
  dim(rows) <- c(sides[1L], prod(sides[-1L]))
  readings <- inner(widen_study(study, rows, case_refusal(study)), new_scope())
  column <- arrayInd(readings$keys$marker, c(length(study$reversed), sides[-1L]))
  readings$keys[c("marker", "group", "reader")] <- list(column[, 1L], column[, 2L], column[, 3L])
  readings <- sort_estimates(readings, c("reader", reading_keys))
  cells <- slice_estimates(readings, readings$keys$reader == 1L)
  cells$keys$reader <- NULL
  if (!is.null(cells$counts$censored)) {
    # Every modality has the same subjects, who are counted once.
    cells$counts$censored[cells$keys$group > 1L] <- 0
  }
  list(readings = readings, cells = cells, is_crossed = TRUE)
}

reading_keys <- c("group", "time", "marker", "part")

lacks_ratings <- function(study) {
  any(vapply(study$rows$scores, any_missing, NA)) && count_rows(study, TRUE)$missing.score > 0
}

case_refusal <- function(study) {
  function(name, row) {
    abort(
      "readers",
      "'{if (name == 'outcome') study$outcome$name else name}' differs between the readings of case
       {quoted(study$rows$case[row])}, but it belongs to the case.",
      "Check that 'id' names each case alike for all readers, and no two cases alike. For several
       lesions of a patient, 'id' is the lesion and 'cluster' the patient."
    )
  }
}

# Each reader's rows in a modality are a domain of the sample of cases.
partial_readings <- function(study, scope, inner, readers) {
  study <- rated_rows(study, scope$joint)
  own <- study$rows
  domains <- index_groups(list(group = row_groups(study), reader = own$reader))
  reading <- number_rows(list(own$case, domains$index))
  repeats <- tabulate(reading)
  linked <- with_cells(study, domains$index, readers[domains$keys$reader])
  linked$rows$design$cluster <- linked$rows$clusters <- own$clusters %||% own$case
  if (max(repeats) > 1L) {
    linked$rows$design$weights <- (own$design$weights %||% 1) / repeats[reading]
  }
  readings <- inner(linked, new_scope(scope$joint, TRUE))
  readings$keys[c("group", "reader")] <- vctrs::vec_slice(domains$keys, readings$keys$group)
  if (is.null(own$clusters)) {
    readings$clusters[] <- NA
  }
  readings <- sort_estimates(readings, c("reader", reading_keys))
  cells <- cells_of_cases(study, scope$joint, inner)
  readings <- usable_readings(readings, cells, study, readers)
  note <- describe_partial(repeats, own$case[example_rows(reading)], domains$count)
  list(readings = readings, cells = cells, is_crossed = FALSE, note = note)
}

# The rows that have a rating, or if the markers are `joint` all of them. Their cases are numbered.
rated_rows <- function(study, joint) {
  is_rated <- Reduce(if (joint) `&` else `|`, lapply(study$rows$scores, Negate(is.na)))
  for (at in setdiff(seq_len(group_count(study)), row_groups(study)[is_rated])) {
    abort(
      "readers",
      "No row{in_modality(study, at)} has a rating in {if (joint) 'each' else 'any'} of
       {quoted(study$markers)}.",
      "Leave out what nobody rated. If modalities in columns have different cases, put all ratings
       in one column, with the modality as 'by'."
    )
  }
  study <- slice_study(study, which(is_rated))
  case <- number_labels(study$rows$case)
  check_subject_rows(study, cbind(match(case, case), seq_along(case)), case_refusal(study))
  counts <- study$rows$design$counts
  study$rows$case <- case
  if (!is.null(counts)) {
    study <- expand_counts(study)
    study$rows$case <- number_rows(list(study$rows$case, sequence(counts)))
  }
  study
}

in_modality <- function(study, at) in_group(study, at, "modality")

# Estimates from one rating of each case in each modality. Only their sizes are used.
cells_of_cases <- function(study, joint, inner) {
  of_cases <- function(study) {
    case <- number_rows(list(study$rows$case, row_groups(study)))
    once <- slice_study(study, example_rows(case))
    once$rows$scores <- lapply(study$rows$scores, function(score) {
      score[match(seq_along(once$rows$case), replace(case, is.na(score), NA))]
    })
    sort_estimates(suppressWarnings(inner(once, new_scope(joint))), reading_keys)
  }
  cells <- of_cases(study)
  if (!is.null(cells$counts$censored) && group_count(study) > 1L) {
    # A subject is counted once, in however many modalities.
    all <- of_cases(with_groups(study, NULL))$counts$censored
    cells$counts$censored <- all * (cells$keys$group == 1L)
  }
  cells
}

cell_numbers <- function(readings, cells) {
  vctrs::vec_match(list2DF(readings$keys[names(cells$keys)]), list2DF(cells$keys))
}

# A reader who rated nothing in a cell is no part of its mean. One who rated too little is refused.
usable_readings <- function(readings, cells, study, readers) {
  cell <- cell_numbers(readings, cells)
  is_used <- readings$counts$used > 0
  for (at in which(is_used & is.na(readings$variance) & !is.na(cells$variance[cell]))) {
    abort(
      "readers",
      "Reader {quoted(readers[readings$keys$reader[at]])} has no estimate with a standard
       error{in_modality(study, readings$keys$group[at])}. That needs at least two cases of each
       class, in different clusters.",
      "Leave out that reader's rows. To pool the readings of many such readers, leave out 'reader'
       and 'id', and give the case as 'cluster'."
    )
  }
  slice_estimates(readings, is_used | !cell %in% cell[is_used])
}

# `repeats` and `case` have a value for each case that was rated in one of the `domains`.
describe_partial <- function(repeats, case, domains) {
  repeated <- sum(repeats > 1L)
  if (repeated > length(repeats) / 2) {
    inform(
      "repeated_readings",
      "Most cases have several rows for one reader. They are taken as repeated readings.",
      "If they are of different modalities, give the modality as 'by'."
    )
  }
  counts <- c(length(case), as.numeric(label_count(case)) * domains)
  c(
    if (counts[1L] < counts[2L]) {
      made <- paste(format_count(counts), collapse = " of ")
      paste("Not fully crossed:", made, "possible readings were made.")
    },
    if (repeated > 0L) {
      paste0("Repeated readings, which share their case's weight: ", format_count(repeated), ".")
    }
  )
}
