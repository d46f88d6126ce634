# Checks of options, and of names passed through `...`.

#' @param value (any) The argument.
#' @param name (string) Its name.
#' @noRd
check_flag <- function(value, name) {
  if (!(is.logical(value) || is.numeric(value)) || length(value) != 1L || is.na(value)) {
    abort("argument", "'", name, "' must be TRUE or FALSE.")
  }
  value != 0
}

#' @inheritParams check_flag
#' @param low,high (number) The limits.
#' @param open (flag) Whether the limits themselves are refused.
#' @noRd
check_number <- function(value, name, low, high, open = FALSE) {
  is_number <- is.numeric(value) && length(value) == 1L && !is.na(value)
  if (!is_number || value < low || value > high || (open && value %in% c(low, high))) {
    ends <- if (open) c("(", ")") else c("[", "]")
    abort(
      "argument",
      "'",
      name,
      "' must be a number within the interval ",
      ends[1L],
      low,
      ",",
      high,
      ends[2L],
      "."
    )
  }
  as.numeric(value)
}

#' @inheritParams check_flag
#' @param least,most (number) The limits.
#' @noRd
check_count <- function(value, name, least = 1, most = max_rows) {
  if (!is.numeric(value) || !isTRUE(value >= least & value <= most & value == round(value))) {
    abort("argument", "'", name, "' must be a whole number from ", least, " to ", most, ".")
  }
  as.numeric(value)
}

#' @param conf.level (number) A confidence level.
#' @noRd
check_level <- function(conf.level) check_number(conf.level, "conf.level", 0, 1)

#' Warn of a rate that looks like a proportion, on a curve in percent
#' @inheritParams check_flag
#' @param unit (number) 1 or 100.
#' @noRd
warn_if_proportion <- function(value, name, unit) {
  if (unit == 100 && max(value) > 0 && max(value) <= 1) {
    warn("percent", "'", name, "' is read in percent, because the curve has percent = TRUE.")
  }
}

#' One of several choices, which may be abbreviated. All of them, or `NULL`, mean the first.
#' @inheritParams check_flag
#' @param choices (character) The valid values.
#' @noRd
choose_one <- function(value, choices, name) {
  is_default <- length(value) > 1L && identical(value, choices[seq_along(value)])
  if (is.null(value) || is_default) {
    return(choices[1L])
  }
  found <- if (is.character(value) && length(value) == 1L) pmatch(value, choices) else NA
  if (is.na(found)) {
    abort("argument", "'", name, "' should be one of ", quoted(choices, 30L), ".")
  }
  choices[found]
}

#' @param name (string) A name that was not found.
#' @param known (character) The valid names.
#' @noRd
nearest_name <- function(name, known) {
  known[which.min(utils::adist(name, known, ignore.case = TRUE))]
}

#' @param ... (function) Functions whose argument names are wanted.
#' @noRd
argument_names <- function(...) {
  setdiff(unlist(lapply(list(...), function(fun) names(formals(fun)))), "...")
}

#' Report what the user passed through `...` and nothing will use
#'
#' Methods hand all of `...` on to each other, so only the one that the user called checks it.
#' @param ... (any) The caller's dots. They are not evaluated.
#' @param .used (character) The names that will be used.
#' @param .report (function) `warn` in the functions that pROC has, `abort` in the others.
#' @param .depth (number) How many frames above this one the user's method is.
#' @noRd
check_dots <- function(..., .used = character(), .report = warn, .depth = 1L) {
  if (...length() == 0L || length(package_frames()) > .depth + 1L) {
    return(invisible())
  }
  given <- ...names() %||% character(...length())
  own <- argument_names(sys.function(sys.parent(.depth)))
  # R matches abbreviations only for arguments that stand before `...`.
  abbreviable <- setdiff(.used, c(design_arguments, "subset", "na.action"))
  for (name in given[!given %in% .used & is.na(pmatch(given, abbreviable, duplicates.ok = TRUE))]) {
    .report("unused_argument", describe_unused(name, c(own, .used)))
  }
}

#' @inheritParams nearest_name
#' @noRd
describe_unused <- function(name, known) {
  if (is.na(name) || !nzchar(name)) {
    return("An unnamed argument is not used.")
  }
  hint <- if (name %in% known) {
    "It has no effect with these options."
  } else if ("auc" %in% known && name %in% area_arguments) {
    "It needs auc = TRUE."
  } else if ("plot" %in% known && name %in% plot_arguments()) {
    "It needs plot = TRUE."
  } else if ("ci.method" %in% known && name %in% interval_arguments(interval_kinds)) {
    "It needs ci = TRUE."
  } else {
    paste0("The nearest valid name is '", nearest_name(name, known), "'.")
  }
  paste0("Argument '", name, "' is not used. ", hint)
}

#' The named arguments among `...` that are wanted. The others are not evaluated.
#' @param ... (any) The caller's dots.
#' @param .wanted (character) Full names, which the result has too.
#' @noRd
pick_dots <- function(..., .wanted) {
  full <- .wanted[pmatch(...names(), .wanted)]
  picked <- list()
  for (index in which(!is.na(full))) {
    picked[full[index]] <- list(...elt(index))
  }
  picked
}

#' Warn of the arguments that pROC has deprecated, as it does
#' @param progress,parallel (any) As the user gave them.
#' @noRd
warn_deprecated <- function(progress = NULL, parallel = FALSE) {
  if (!is.null(progress)) {
    warn("deprecated", "'progress' is deprecated and ignored. See options(rustroc.progress).")
  }
  if (!isFALSE(parallel)) {
    warn("deprecated", "'parallel' is deprecated and ignored. See options(rustroc.threads).")
  }
}
