# Which values of an outcome are the classes.

max_classes <- 1000L

#' An outcome with its classes settled. Every function and every engine reads its outcome here.
#' @param response (any) What the user gave.
#' @param rules (list) The user's `levels`, and the `choice` that applies: "first" takes the first
#'   two values as pROC does, "strict" never guesses or leaves out a value, and "all" takes them
#'   all. With `trust`, numbers are not checked.
#' @param name (string) The outcome's name.
#' @param score (any) A score, to notice swapped arguments.
#' @return The `response`, its `levels`, and as `encode_outcome()`.
#' @noRd
read_outcome <- function(response, rules, name = "response", score = NULL) {
  labels <- attr(response, "labels", exact = TRUE)
  response <- as_outcome(response, name)
  was_factor <- is.factor(response)
  levels <- if (!is.null(rules$levels)) check_levels(rules$levels, labels, rules$choice)
  is_trusted <- isTRUE(rules$trust) && (is.numeric(response) || is.logical(response))
  values <- if (!is_trusted) outcome_values(response)
  spellings <- standard_spellings(values, levels)
  if (!identical(spellings, values)) {
    response <- respell(response, values, spellings, name)
    values <- outcome_values(response)
  }
  if (is.null(levels) && length(values) > 2L && rules$choice != "all") {
    refuse_swapped(values, score, name)
  }
  settled <- switch(
    rules$choice,
    first = levels %||% first_levels(values, name),
    strict = strict_levels(
      levels %||% evident_levels(response, values, was_factor, name),
      values,
      name
    ),
    all = all_levels(levels, values, name)
  )
  is_guessed_pair <- is.null(levels) && rules$choice != "all" && length(values) <= 2L
  if (is_guessed_pair && (is.character(values) || !is.null(labels))) {
    warn_inverted(if (is.null(labels)) settled else names(labels)[match(settled, labels)])
  }
  c(list(response = response, levels = settled), encode_outcome(response, settled))
}

#' @param levels (vector) What the user gave.
#' @param labels (named vector or NULL) The labels of a labelled outcome, which may name classes.
#' @param choice (string) As in the rules of `read_outcome()`.
#' @noRd
check_levels <- function(levels, labels, choice) {
  is_valid <- is.atomic(levels) && !anyNA(levels) && anyDuplicated(as.character(levels)) == 0L
  if (choice == "all" && !is_valid) {
    abort("levels", "'levels' must list each class once, with no missing value.")
  }
  if (choice != "all" && (!is_valid || length(levels) != 2L)) {
    abort("levels", "'levels' must be two different values: c(control, case).")
  }
  if (identical(tolower(substr(names(levels), 1L, 4L)), c("case", "cont"))) {
    warn(
      "inverted_levels",
      "The names of 'levels' are not used: the first value, {quoted(levels[1L])}, is the control.",
      "Write levels = c(control, case), in that order."
    )
  }
  if (is.object(levels)) {
    levels <- if (is.numeric(levels)) as.numeric(levels) else as.character(levels)
  }
  is_by_label <- !is.null(labels) && all(levels %in% names(labels)) && !all(levels %in% labels)
  if (is_by_label) unname(labels[as.character(levels)]) else levels
}

#' @param values (vector) The distinct values of the outcome.
#' @inheritParams read_outcome
#' @noRd
refuse_swapped <- function(values, score, name) {
  if (!is.numeric(values) || !is.atomic(score) || length(unique(score[!is.na(score)])) != 2L) {
    return()
  }
  if (length(values) > min(10, length(score) / 2) || any(values != round(values))) {
    abort(
      "swapped",
      "'{name}' has {length(values)} values and the score has two.",
      "Did you swap them? The outcome comes first. If not, set 'levels'."
    )
  }
}

#' @inheritParams refuse_swapped
#' @noRd
refuse_one_class <- function(values, name) {
  found <- if (length(values) == 0L) "every value is missing" else "it holds only {quoted(values)}"
  abort("one_class", paste0("'{name}' needs both controls and cases, but ", found, "."))
}

#' @inheritParams refuse_swapped
#' @noRd
first_levels <- function(values, name) {
  if (length(values) < 2L) {
    refuse_one_class(values, name)
  }
  if (length(values) > 2L) {
    warn(
      "extra_levels",
      "'{name}' holds {length(values)} classes, and a curve compares two: {quoted(values[1:2])}.
       Rows with {quoted(values[-(1:2)])} are left out.",
      "Choose the two with levels = c(control, case), or use them all in multiclass.roc()."
    )
  }
  as.character(values[1:2])
}

#' The classes without a guess: 0 and 1, `FALSE` and `TRUE`, or a factor's two levels
#' @inheritParams refuse_swapped
#' @inheritParams read_outcome
#' @param was_factor (flag) Whether the user gave a factor, whose order says which is the case.
#' @noRd
evident_levels <- function(response, values, was_factor, name) {
  if (!is.character(values)) {
    return(if (is.logical(response)) c(FALSE, TRUE) else c(0, 1))
  }
  if (was_factor) {
    levels <- if (length(values) > 1L) values else base::levels(response)
    return(if (length(levels) > 1L) levels[1:2] else refuse_one_class(values, name))
  }
  for (pair in list(c("0", "1"), c("false", "true"))) {
    if (setequal(spelling_keys(values), pair)) {
      return(values[match(pair, spelling_keys(values))])
    }
  }
  abort(
    "levels",
    "'{name}' is text, which does not say which class is the case. It holds {quoted(values)}.",
    "Say so with levels = c(control, case)."
  )
}

#' @param levels (vector) The control's value and the case's.
#' @inheritParams refuse_swapped
#' @noRd
strict_levels <- function(levels, values, name) {
  others <- if (length(values) > 0L) values[is.na(row_classes(encode_outcome(values, levels)))]
  if (length(others) > 0L) {
    abort(
      "outcome",
      "'{name}' holds {quoted(others)}, besides the control {quoted(levels[1L])} and the case
       {quoted(levels[2L])}.",
      "Recode it, leave those rows out, or set levels = c(control, case)."
    )
  }
  levels
}

#' @param levels (vector or NULL) The classes that the user asked for.
#' @inheritParams refuse_swapped
#' @noRd
all_levels <- function(levels, values, name) {
  levels <- keep_classes(levels %||% as.character(values), values, paste0("'", name, "'"))
  if (length(levels) > max_classes) {
    abort(
      "limit",
      "'{name}' has {length(levels)} classes. Each pair of classes gets a curve, so the limit is
       {max_classes} classes.",
      "If the outcome and the score are the right way round, choose some classes with 'levels'."
    )
  }
  if (length(levels) < 2L) {
    refuse_one_class(levels, name)
  }
  levels
}

#' @param classes,present (vector) The classes asked for, and those that exist.
#' @param where (string) Where they were looked for.
#' @noRd
keep_classes <- function(classes, present, where) {
  is_found <- as.character(classes) %in% as.character(present)
  if (!all(is_found)) {
    warn("absent_class", "{quoted(classes[!is_found])} is missing from {where}, and is left out.")
  }
  classes[is_found]
}
