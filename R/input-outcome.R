# Outcomes as users bring them, and which two of their values are the classes.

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

#' Say which values differ from a class only in case or spacing, if any do
#' @param values,classes (vector) The outcome's values, and those that were chosen.
#' @noRd
describe_variants <- function(values, classes = values) {
  if (!is.character(values)) {
    return(NULL)
  }
  all <- union(as.character(classes), values)
  squeezed <- squeeze(all)
  twins <- squeezed[duplicated(squeezed) & (missing(classes) | !all %in% classes)]
  twins <- intersect(twins, squeeze(as.character(classes)))
  if (length(twins) > 0L) {
    paste0(quoted(all[squeezed == twins[1L]]), " differ only in case or spacing.")
  }
}

#' @param values (vector) The outcome's values.
#' @param name (string) The outcome's name.
#' @noRd
refuse_variants <- function(values, name) {
  variants <- describe_variants(values)
  if (!is.null(variants)) {
    abort("variants", "In '", name, "', ", variants, " Make them the same, or set 'levels'.")
  }
}

#' @param levels (vector) What the user gave.
#' @noRd
check_levels <- function(levels) {
  if (!is.atomic(levels) || length(levels) != 2L || anyNA(levels) || levels[1L] == levels[2L]) {
    abort("levels", "'levels' argument must have length 2: the control's value, then the case's.")
  }
  if (is.factor(levels)) as.character(levels) else levels
}

#' @param values (vector) The values of the outcome.
#' @param score (vector) The predictor.
#' @noRd
refuse_swapped <- function(values, score) {
  if (is.numeric(values) && length(values) > 2L && length(unique(score[!is.na(score)])) == 2L) {
    if (length(values) > 10L || length(values) > length(score) / 2 || any(values %% 1 != 0)) {
      abort(
        "swapped",
        "'response' has ",
        length(values),
        " values and 'predictor' has two. ",
        "Did you swap them? The outcome comes first. If not, set 'levels'."
      )
    }
  }
}

#' The classes by pROC's rule: the first two values
#' @param response (vector) From `as_outcome()`.
#' @param predictor (vector) The predictor, to notice swapped arguments.
#' @param labels (named vector or NULL) The labels of a labelled outcome.
#' @noRd
guess_levels <- function(response, predictor, labels = NULL) {
  values <- outcome_values(response)
  if (length(values) == 2L && !is.character(values) && is.null(labels)) {
    return(as.character(values))
  }
  if (length(values) < 2L) {
    found <- if (length(values) == 0L) {
      "every value is missing"
    } else {
      paste("it has only", quoted(values))
    }
    abort("one_class", "'response' must have two levels, but ", found, ".")
  }
  refuse_variants(values, "response")
  if (length(values) > 2L) {
    refuse_swapped(values, predictor)
    warn(
      "extra_levels",
      "'response' has more than two levels. Consider setting 'levels' explicitly ",
      "or using 'multiclass.roc' instead. The classes are ",
      quoted(values[1:2]),
      ". Rows with ",
      quoted(values[-(1:2)]),
      " are left out."
    )
  }
  warn_inverted(if (is.null(labels)) values[1:2] else names(labels)[match(values[1:2], labels)])
  as.character(values[1:2])
}

#' @param classes (vector) The guessed control and case.
#' @noRd
warn_inverted <- function(classes) {
  if (!is.character(classes)) {
    return()
  }
  words <- squeeze(classes)
  case_like <- "^(cases?|yes|true|pos(itive)?|events?|diseased?|sick|abnormal)$"
  control_like <- "^(controls?|ctrl|no|none|false|neg(ative)?|healthy|normal|non?[-_.]?events?)$"
  if (grepl(case_like, words[1L]) || grepl(control_like, words[2L])) {
    warn(
      "inverted_levels",
      quoted(classes[1L]),
      " is taken as the control and ",
      quoted(classes[2L]),
      " as the case, because of their order. Set 'levels' if that is the wrong way round."
    )
  }
}

#' The classes without a guess: 0 and 1, `FALSE` and `TRUE`, or a factor's two levels
#' @param values (vector) The distinct values of the outcome. A factor keeps its levels.
#' @param levels (vector or NULL) What the user gave.
#' @param name (string) The outcome's name.
#' @noRd
strict_levels <- function(values, levels, name = "response") {
  present <- if (length(values) > 0L) outcome_values(as_outcome(values, name))
  levels <- if (!is.null(levels)) {
    check_levels(levels)
  } else if (is.factor(values)) {
    refuse_variants(present, name)
    utils::head(if (length(present) > 1L) present else base::levels(values), 2L)
  } else if (is.character(values)) {
    abort(
      "levels",
      "'",
      name,
      "' is text, so say which value is which with levels = c(control, case).",
      " It holds ",
      quoted(present),
      ".",
      sub("^", " ", describe_variants(present))
    )
  } else if (is.logical(values)) {
    c(FALSE, TRUE)
  } else {
    c(0, 1)
  }
  if (length(levels) < 2L) {
    abort("one_class", "'", name, "' must have two levels.")
  }
  others <- present[is.na(class_codes(present, levels))]
  if (length(others) > 0L) {
    abort(
      "outcome",
      "'",
      name,
      "' holds ",
      quoted(others),
      ", besides the control ",
      quoted(levels[1L]),
      " and the case ",
      quoted(levels[2L]),
      ". ",
      describe_variants(present) %||% "Recode it, or set 'levels'."
    )
  }
  levels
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
