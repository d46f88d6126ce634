# Which two values of an outcome are the classes.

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
