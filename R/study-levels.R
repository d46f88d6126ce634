# Which values of an outcome are the classes.

max_classes <- 1000L

# Of numbers and of logicals, as our functions and as pROC's name them.
bare_levels <- list(c(0, 1), c(FALSE, TRUE), c("0", "1"), c("FALSE", "TRUE"))

# An outcome with its classes settled. Every function and every engine reads its outcome here.
# `rules`: the user's `levels`, and the `choice` that applies: "first" takes the first two values as
# pROC does, "strict" never leaves out a value, and "all" takes them all. With `trust`, numbers are
# not checked. The names of the `markers` and whether they are `reversed` may say which class is the
# case. With `keeps_order`, nothing may change pROC's choice of it. Returns the `response`, as
# `choose_case()`, and as `encode_outcome()`.
read_outcome <- function(response, rules, name = "response", score = NULL) {
  # Most outcomes are bare and hold 0 and 1, or `FALSE` and `TRUE`, which leaves nothing to decide.
  is_bare <- !is.object(response) &&
    (is.numeric(response) || is.logical(response)) &&
    is.null(dim(response)) &&
    is.null(attr(response, "labels"))
  are_usual <- is.null(rules$levels) || rules$choice == "first" && identical(rules$levels, c(0, 1))
  is_open <- !are_usual ||
    (!is.null(rules$markers) && any(startsWith(rules$markers, ".pred_"), na.rm = TRUE))
  if (is_bare && !is_open && length(response) > 0L && length(response) <= max_rows) {
    values <- if (is.null(rules$trust) || !rules$trust) core(rs_two_values, response) else 0:1
    if (length(values) == 2L && min(values) == 0 && max(values) == 1) {
      usual <- bare_levels[[1L + is.logical(response) + 2L * (rules$choice != "strict")]]
      levels <- if (is.null(rules$levels)) usual else rules$levels
      return(list(response = response, levels = levels, coded = response, codes = c(0, 1)))
    }
  }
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
  if (rules$choice == "all") {
    return(known_outcome(response, all_levels(levels, values, name)))
  }
  if (length(values) > 2L) {
    refuse_extra_values(values, levels, rules$choice, score, name)
  }
  pair <- levels %||%
    if (rules$choice == "first") {
      first_levels(values, name)
    } else {
      two_levels(response, values, labels)
    }
  if (length(pair) < 2L) {
    refuse_one_class(values, name)
  }
  classes <- choose_case(pair, rules, labels)
  if (rules$choice == "strict") {
    if (is.null(classes$case_reason) && is.character(pair)) {
      classes$case_reason <- if (was_factor) "its second level" else refuse_text(values, name)
    }
    refuse_other_values(classes$levels, values, name)
  }
  c(list(response = response), classes, encode_outcome(response, classes$levels))
}

# Returns the `levels` as control and case, the `case_reason` for a print, and whether that
# `is_turned` from `pair`. `control_markers` says which markers are the control's score.
choose_case <- function(pair, rules, labels) {
  if (!is.null(rules$levels)) {
    # Names that came with a labelled outcome are its own, and say nothing of what the user wants.
    is_named <- !is.null(names(rules$levels)) && !all(names(rules$levels) %in% names(labels))
    case <- if (is_named) worded_case(names(rules$levels))
    return(with_case(pair, case, "as 'levels' says", rules))
  }
  words <- if (all(pair %in% labels)) names(labels)[match(pair, labels)] else pair
  case <- if (is.character(words)) worded_case(words) else NA
  reason <- if (!is.na(case)) "by its name"
  named <- if (!is.null(rules$markers)) named_classes(rules$markers, pair)
  # A marker that is said to fall in the cases is the control's score.
  votes <- ifelse(rules$reversed %||% FALSE & !is.na(named), 3L - named, named)
  if (is.na(case) && is.character(pair) && length(unique(votes[!is.na(votes)])) == 1L) {
    case <- votes[!is.na(votes)][1L]
    reason <- paste("by the name of the marker", rules$markers[!is.na(votes)][1L])
  }
  classes <- with_case(pair, case, reason, rules)
  classes$control_markers <- if (!all(is.na(named))) pair[named] %in% classes$levels[1L]
  classes
}

with_case <- function(pair, case, reason, rules) {
  is_turned <- isTRUE(case == 1L)
  if (is_turned && isTRUE(rules$keeps_order)) {
    warn(
      "inverted_levels",
      "With 'direction', the order of the classes holds as it does in pROC: {quoted(pair[1L])} is
       the control and {quoted(pair[2L])} the case. Their names say the reverse.",
      "Set levels = c({quoted(rev(pair))}) to swap them, or c({quoted(pair)}) to keep them."
    )
    is_turned <- FALSE
  }
  classes <- list(levels = if (is_turned) rev(pair) else pair)
  classes$case_reason <- if (rules$choice == "strict") reason
  classes$is_turned <- if (is_turned) TRUE
  classes
}

check_levels <- function(levels, labels, choice) {
  is_valid <- is.atomic(levels) && !anyNA(levels) && anyDuplicated(as.character(levels)) == 0L
  if (choice == "all" && !is_valid) {
    abort("levels", "'levels' must list each class once, with no missing value.")
  }
  if (choice != "all" && (!is_valid || length(levels) != 2L)) {
    abort("levels", "'levels' must be two different values: c(control, case).")
  }
  if (is.object(levels)) {
    levels <- if (is.numeric(levels)) as.numeric(levels) else as.character(levels)
  }
  is_by_label <- !is.null(labels) && all(levels %in% names(labels)) && !all(levels %in% labels)
  if (is_by_label) unname(labels[as.character(levels)]) else unname(levels)
}

# An outcome of more than two values, where a function of two classes was called.
refuse_extra_values <- function(values, levels, choice, score, name) {
  if (is.null(levels)) {
    refuse_swapped(values, score, name)
  }
  is_mark <- looks_missing(values) & !values %in% levels
  # roc() leaves further values out, as pROC does, but a mark must not become one of its classes.
  is_in_the_way <- if (choice == "first") is.null(levels) && any(is_mark[1:2]) else any(is_mark)
  if (is_in_the_way && sum(!is_mark) == 2L) {
    abort(
      "outcome",
      "'{name}' holds {quoted(values[is_mark])} besides {quoted(values[!is_mark])}. That looks like
       a missing value.",
      "If it is one, set it to NA, as read.csv(na.strings = ) does. Those rows are then left out."
    )
  }
}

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

refuse_one_class <- function(values, name) {
  found <- if (length(values) == 0L) "every value is missing" else "it holds only {quoted(values)}"
  abort("one_class", paste0("'{name}' needs both controls and cases, but ", found, "."))
}

first_levels <- function(values, name) {
  if (length(values) > 2L) {
    warn(
      "extra_levels",
      "'{name}' holds {length(values)} classes, and a curve compares two: {quoted(values[1:2])}.
       Rows with {quoted(values[-(1:2)])} are left out.",
      if (all(looks_missing(values[-(1:2)]))) {
        "That looks like a missing value. If it is one, set it to NA."
      } else {
        "Choose the two with levels = c(control, case), or use them all in multiclass.roc()."
      }
    )
  }
  as.character(values[seq_len(min(2L, length(values)))])
}

# The two classes of an outcome, of which only one may occur.
two_levels <- function(response, values, labels) {
  if (is.logical(response)) {
    return(c(FALSE, TRUE))
  }
  if (is.character(values)) {
    return(utils::head(if (length(values) > 1L) values else base::levels(response) %||% values, 2L))
  }
  used <- labels[labels %in% values]
  if (length(used) > 0L && !is.na(worded_case(names(used)))) {
    return(unname(used))
  }
  c(if (-1 %in% values && !0 %in% values) -1 else 0, 1)
}

refuse_text <- function(values, name) {
  abort(
    "levels",
    "'{name}' is text, which does not say which class is the case. It holds {quoted(values)}.",
    "Say so with levels = c(control, case)."
  )
}

refuse_other_values <- function(levels, values, name) {
  others <- if (length(values) > 0L) values[is.na(classes_of(encode_outcome(values, levels)))]
  if (length(others) > 0L) {
    abort(
      "outcome",
      "'{name}' holds {quoted(others)}, besides the control {quoted(levels[1L])} and the case
       {quoted(levels[2L])}.",
      "Recode it, leave those rows out, or set levels = c(control, case)."
    )
  }
}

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

keep_classes <- function(classes, present, where) {
  is_found <- as.character(classes) %in% as.character(present)
  if (!all(is_found)) {
    warn("absent_class", "{quoted(classes[!is_found])} is missing from {where}, and is left out.")
  }
  classes[is_found]
}
