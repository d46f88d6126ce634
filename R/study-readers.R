# A multi-reader study has a row for each reading: of one case, by one reader, in one modality. Its
# groups are the modalities, and its `readers` hold each row's `index`, their `count` and `keys`,
# each row's `case`, and whether they are `fixed`.

has_readers <- function(study) !is.null(study[["readers"]])

with_readers <- function(study, reader, id, fixed) {
  if (is.null(id)) {
    abort("readers", "'reader' needs 'id', the column that says which case each reading is of.")
  }
  reader <- design_labels(reader, "reader")
  index <- number_labels(reader)
  # Sorting one row of each reader is faster than sorting all.
  readers <- index_groups(list(reader = reader[example_rows(index)]))
  readers$index <- readers$index[index]
  if (readers$count < 2L && !fixed) {
    abort(
      "readers",
      "There is only one reader, {quoted(readers$keys$reader)}, so nothing shows how readers vary.",
      "Set fixed.readers = TRUE for conclusions about this reader alone."
    )
  }
  study$readers <- c(readers, list(case = design_labels(id, "id"), fixed = fixed))
  study$features <- c(study$features, "reader")
  study
}

# The study with a row for each case, and a marker for each of its readings.
spread_readings <- function(study) {
  readers <- study$readers
  modalities <- nrow(group_keys(study))
  case <- number_labels(readers$case)
  cases <- max(case)
  reading <- (study$groups$index %||% 1L) + modalities * (readers$index - 1)
  first <- example_rows(case)
  describe <- function(case, reading) {
    modality <- group_labels(group_keys(study))[(reading - 1) %% modalities + 1]
    paste0(
      "case ",
      quoted(readers$case[first[case]]),
      " by reader ",
      quoted(readers$keys$reader[(reading - 1) %/% modalities + 1]),
      if (!is.null(study$groups)) paste(" in modality", quoted(modality))
    )
  }
  place <- case + cases * (reading - 1)
  wanted <- as.numeric(cases) * modalities * readers$count
  rows <- if (wanted == length(place)) replace(integer(wanted), place, seq_along(place))
  if (is.null(rows) || min(rows) == 0L) {
    refuse_unfilled(place, wanted, cases, describe)
  }
  dim(rows) <- c(cases, modalities * readers$count)
  require_same_cases(study, first[case])

  wide <- subset_study(replace(study, "scores", list(list())), first)
  wide$scores <- unlist(
    lapply(seq_len(ncol(rows)), function(at) lapply(unname(study$scores), `[`, rows[, at])),
    recursive = FALSE
  )
  wide$reversed <- rep(study$reversed, ncol(rows))
  for (at in which(vapply(wide$scores, any_missing, NA))) {
    is_needed <- !is.na(row_classes(wide)) & (design_masses(wide$design) %||% 1) > 0
    for (case in which(is_needed & is.na(wide$scores[[at]]))) {
      marker <- study$markers[(at - 1L) %% length(study$markers) + 1L]
      reading <- (at - 1L) %/% length(study$markers) + 1L
      refuse_missing_reading(paste0("'", marker, "' is missing for ", describe(case, reading), "."))
    }
  }
  wide
}

# Name a reading that comes twice, or else one that is absent.
refuse_unfilled <- function(place, wanted, cases, describe) {
  name <- function(place) describe((place - 1) %% cases + 1, (place - 1) %/% cases + 1)
  if (anyDuplicated(place) > 0L) {
    abort(
      "readers",
      "There are several rows for {name(place[anyDuplicated(place)])}, and there must be one.",
      "Give the modality as 'by'. For several lesions of a patient, 'id' is the lesion and 'cluster'
       the patient."
    )
  }
  absent <- match(FALSE, sort(place) == seq_along(place), nomatch = length(place) + 1L)
  others <- wanted - length(place) - 1
  refuse_missing_reading(paste0(
    "There is no reading of ",
    name(absent),
    if (others > 0) paste0(" (and ", format_count(others), " more)"),
    "."
  ))
}

refuse_missing_reading <- function(problem) {
  abort(
    "missing_reading",
    "{problem} The method needs every reader to read every case in every modality.",
    "Leave out all rows of that case, or of that reader."
  )
}

# Refuse readings of one case that disagree on what belongs to the case.
require_same_cases <- function(study, first) {
  columns <- c(stats::setNames(list(as.vector(unclass(study$outcome))), study$name), study$design)
  for (name in names(columns)) {
    own <- columns[[name]]
    is_same <- vctrs::vec_equal(own, own[first], na_equal = TRUE)
    if (!all(is_same)) {
      abort(
        "readers",
        "'{name}' differs between the readings of case {quoted(study$readers$case[!is_same][1L])},
         but it belongs to the case.",
        "Check that 'id' names each case alike for all readers, and no two cases alike."
      )
    }
  }
}

# A line on the readers, for a print.
describe_readers <- function(study) {
  if (has_readers(study)) {
    paste0(
      "Means over ",
      study$readers$count,
      if (study$readers$fixed) " fixed" else " random",
      if (study$readers$count == 1L) " reader" else " readers",
      ", on random cases."
    )
  }
}
