# Scores as users bring them, made into plain numbers in the same order.

as_score <- function(x, name = "predictor") {
  if (is.numeric(x) && is.null(attributes(x))) {
    return(x)
  }
  x <- as_unlabelled(x, name)
  values <- if (is.ordered(x)) {
    ordered_score(x, name)
  } else if (is_long_integer(x)) {
    warn_ranked(name)
    as.numeric(vctrs::vec_rank(x, ties = "dense", incomplete = "na"))
  } else if (is.integer(x) && !is.object(x)) {
    as.vector(x)
  } else if (is.numeric(x) || is.logical(x) || inherits(x, c("Date", "POSIXct", "difftime"))) {
    as.numeric(x)
  } else if (is.character(x) || is.factor(x)) {
    text_score(x, name)
  } else {
    abort("score", "'{name}' is of class {quoted(class(x))}, whose values cannot be ranked.")
  }
  if (!is.null(names(x))) {
    names(values) <- names(x)
  }
  values
}

# Some columns of a matrix or a data frame as scores. A row that lacks one of them lacks them all.
score_set <- function(marker, columns, name) {
  scores <- lapply(columns, function(at) {
    unname(as_score(if (is.data.frame(marker)) marker[[at]] else marker[, at], name))
  })
  is_lacking <- if (any_missing(scores)) Reduce(`|`, lapply(scores, is.na))
  if (is.null(is_lacking)) scores else lapply(scores, replace, is_lacking, NA)
}

ordered_score <- function(x, name) {
  grades <- grade_values(x)
  if (is.integer(grades)) {
    warn(
      c("numbered", "recoded"),
      "'{name}' is an ordered factor, so its levels were numbered from 1: {quoted(levels(x))}.
       Thresholds are on that scale."
    )
  }
  as.numeric(grades)[x]
}

# The score of each level, named by it. Integers are places, and doubles the levels' own values.
grade_values <- function(x) {
  values <- suppressWarnings(as.numeric(as_utf8(levels(x))))
  are_own <- !anyNA(values) && !is.unsorted(values, strictly = TRUE)
  stats::setNames(if (are_own) values else seq_along(values), levels(x))
}

grade_scores <- function(labels, grades, name) {
  at <- match(as.character(labels), names(grades))
  if (anyNA(at)) {
    abort(
      "argument",
      "{quoted(labels[is.na(at)])} is no grade of '{name}', which has {quoted(names(grades), 20L)}."
    )
  }
  as.numeric(grades[at])
}

is_long_integer <- function(x) inherits(x, "integer64") && any(abs(x) >= 2^53, na.rm = TRUE)

warn_ranked <- function(name) {
  warn(
    c("ranked", "recoded"),
    "'{name}' has more digits than a double and was replaced by its ranks.
     Areas are exact, but thresholds are ranks."
  )
}

# Numbers that were stored as text. Anything else is refused.
text_score <- function(x, name) {
  given <- unique(as.character(x))
  text <- stringi::stri_trim_both(stringi::stri_trans_nfkc_casefold(as_utf8(given)))
  # Word processors and some spreadsheets write a minus sign in place of the hyphen.
  text <- gsub("\u2212", "-", text, fixed = TRUE)
  numbers <- suppressWarnings(as.numeric(text))
  is_missing <- is.na(text) | text %in% c("", "na", "nan")
  is_odd <- is.na(numbers) & !is_missing
  if (is.factor(x) || any(is_odd)) {
    odd <- stats::setNames(text, given)[is_odd]
    refuse_text_score(c(names(odd), given)[1L], odd, !all(is.na(numbers)), name)
  }
  if (any(grepl("^[-+]?[0-9]+$", text) & abs(numbers) >= 2^53)) {
    abort(
      "score",
      "'{name}' is text that holds whole numbers too long for a double, which would tie them.",
      "Convert it with bit64::as.integer64()."
    )
  }
  inform("converted", "'{name}' holds numbers stored as text, which were read as numbers.")
  numbers[match(x, given)]
}

refuse_text_score <- function(example, odd, has_numbers, name) {
  is_like <- function(pattern) grepl(pattern, odd[1L])
  is_low <- grepl("^(<|\u2264|below|under|(blq|bloq|lod|lloq|n[.]?d[.]?)$)", odd)
  is_high <- grepl("^(>|\u2265|above|over|(alq|uloq)$)", odd)
  is_grade <- is_like("^([a-z]+ ?[0-9]+|[0-9][+]|[[(].+,.+[])])$")
  remedy <- if (length(odd) == 0L) {
    "A factor's labels may be scores or predicted classes. If they are scores stored as text, use
     as.numeric(as.character(x))."
  } else if (is_low[1L] || is_high[1L]) {
    "Values under a detection limit rank lowest, and values over a measuring limit highest. Do not
     drop them: replace them, as in {code_for_limits(names(odd), is_low, is_high)}."
  } else if (is_like("[0-9] *%$")) {
    "Remove the percent signs, as in as.numeric(sub(\"%\", \"\", x)), once all values have one
     unit."
  } else if (is_like("^[-+]?[0-9. ]*[, '][0-9,. ']+(e[-+]?[0-9]+)?$")) {
    "The file may use decimal commas (read it with dec = \",\") or thousands separators."
  } else if (!is_grade && (has_numbers || is_like("[0-9]"))) {
    "That is not a plain number: mend it, or list it in 'na.strings' if it means missing."
  } else {
    "If these are grades, give their order from lowest to highest, as in
     ordered(x, levels = c(\"low\", \"medium\", \"high\")). If they are predicted classes, pass the
     probabilities."
  }
  abort("score", "'{name}' holds text, such as {quoted(example)}, which has no rank.", remedy)
}

# Code that turns values beyond the limits of an assay into the extremes.
code_for_limits <- function(values, is_low, is_high) {
  code <- "as.character(x)"
  for (extreme in c(if (any(is_low)) "-Inf", if (any(is_high)) "Inf")) {
    beyond <- values[if (extreme == "Inf") is_high else is_low]
    starts <- paste(unique(substr(trimws(as_utf8(beyond)), 1L, 1L)), collapse = "")
    code <- sprintf("replace(%s, grepl(\"^ *[%s]\", x), %s)", code, starts, extreme)
  }
  paste0("as.numeric(", code, ")")
}
