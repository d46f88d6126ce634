# Outcomes as users bring them, made into codes for the core.

#' @inheritParams as_column
#' @return A logical, numeric, character or factor vector.
#' @noRd
as_outcome <- function(x, name = "response") {
  if (length(x) > max_rows) {
    refuse_rows()
  }
  if (!is.null(attributes(x))) {
    x <- as_column(x, name)
    if (inherits(x, "haven_labelled")) {
      x <- strip_labels(x)
    }
    if (inherits(x, "integer64")) x <- as.numeric(x)
  }
  if (!is.atomic(x) || is.null(x) || is.complex(x) || is.raw(x)) {
    abort(
      "outcome",
      "'",
      name,
      "' must be a logical, numeric, character or factor vector, ",
      "but it is of class ",
      quoted(class(x)),
      "."
    )
  }
  if (is.object(x) && !is.factor(x)) {
    x <- if (is.numeric(x)) as.vector(x) else as.character(x)
  }
  if (length(x) == 0L) {
    abort("empty", "'", name, "' has no rows.")
  }
  x
}

#' @param text (character) Labels, with case and all kinds of space taken out.
#' @noRd
squeeze <- function(text) {
  tolower(gsub(
    "[[:space:]\u00a0\u200b\ufeff]",
    "",
    iconv(enc2utf8(text), "UTF-8", "UTF-8", "byte")
  ))
}

#' The values that occur, in the order of `levels(as.factor())`
#'
#' A blank is a missing value: `read.csv()` leaves an empty cell of a text column as "".
#' @param response (vector) From `as_outcome()`.
#' @noRd
outcome_values <- function(response) {
  if (is.numeric(response) || is.logical(response)) {
    values <- core(rs_two_values, response)
    if (is.null(values)) {
      return(sort(unique(as.vector(response))))
    }
    if (length(values) == 2L && values[1L] > values[2L]) {
      values <- values[2:1]
    }
    return(
      if (is.double(response)) {
        values
      } else if (is.logical(response)) {
        values != 0
      } else {
        as.integer(values)
      }
    )
  }
  values <- if (is.factor(response)) {
    levels(response)[tabulate(response, nlevels(response)) > 0L]
  } else {
    sort(unique(as.vector(response)))
  }
  values[!is.na(values) & nzchar(squeeze(values))]
}

#' Which rows have no outcome
#' @inheritParams outcome_values
#' @noRd
is_missing_outcome <- function(response) {
  if (is.character(response) || is.factor(response)) {
    return(!response %in% outcome_values(response))
  }
  is.na(response)
}

#' The outcome in the form that the core reads, without a copy where possible
#' @param response (vector) From `as_outcome()`.
#' @param levels (vector) The control's value and the case's.
#' @noRd
encode_outcome <- function(response, levels) {
  if (is.object(response) && is.factor(response)) {
    return(list(outcome = response, codes = match(as.character(levels), base::levels(response))))
  }
  if (is.numeric(response) || is.logical(response)) {
    codes <- level_numbers(levels)
    # The text of a fraction may have lost digits, so fractions are compared as text.
    if (!anyNA(codes) && all(codes == round(codes))) {
      return(list(outcome = response, codes = codes))
    }
  }
  list(outcome = match(as.character(response), as.character(levels)), codes = 1:2)
}

#' @param levels (vector) Numbers or logicals, perhaps as text.
#' @noRd
level_numbers <- function(levels) {
  if (!is.character(levels)) {
    return(as.numeric(levels))
  }
  known <- c(0, 1, 0, 1)[match(levels, c("0", "1", "FALSE", "TRUE"))]
  if (anyNA(known)) suppressWarnings(as.numeric(levels)) else known
}

#' 1 for a control, 2 for a case, `NA` for any other row
#' @inheritParams encode_outcome
#' @noRd
class_codes <- function(response, levels) {
  coded <- encode_outcome(response, levels)
  match(as.vector(unclass(coded$outcome)), coded$codes, incomparables = NA)
}
