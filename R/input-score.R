# Scores as users bring them, made into plain numbers in the same order.

#' The vector inside a one-column matrix or data frame
#' @param x (any) What the user passed.
#' @param name (string) The argument's name.
#' @noRd
as_column <- function(x, name) {
  while (!is.null(dim(x))) {
    if (prod(dim(x)[-1L]) != 1L) {
      abort("shape", "'", name, "' must have one column, but it has ", prod(dim(x)[-1L]), ".")
    }
    if (is.data.frame(x)) {
      x <- x[[1L]]
    } else if (isS4(x)) {
      x <- as.vector(x)
    } else {
      labels <- dimnames(x)[[1L]]
      dim(x) <- NULL
      names(x) <- labels
    }
  }
  if (inherits(x, "POSIXlt")) {
    x <- as.POSIXct(x)
  }
  # Without its methods, an integer64 would be read as the double that has the same bits.
  if (inherits(x, "integer64")) {
    rlang::check_installed("bit64", "to read integer64 columns.")
  }
  x
}

#' @param x (haven_labelled) A column, whose user-defined missing values become `NA`.
#' @noRd
strip_labels <- function(x) {
  rlang::check_installed("haven", "to read labelled columns.")
  as.vector(haven::zap_labels(x))
}

#' @inheritParams as_column
#' @return A double or integer vector, with no attribute but names.
#' @noRd
as_score <- function(x, name = "predictor") {
  if (is.numeric(x) && is.null(attributes(x))) {
    return(x)
  }
  x <- as_column(x, name)
  if (inherits(x, "haven_labelled")) {
    x <- strip_labels(x)
  }
  values <- if (is.ordered(x)) {
    ordered_score(x)
  } else if (inherits(x, "integer64")) {
    integer64_score(x, name)
  } else if (is.integer(x) && !is.object(x)) {
    as.vector(x)
  } else if (is.numeric(x) || is.logical(x) || inherits(x, c("Date", "POSIXct", "difftime"))) {
    as.numeric(x)
  } else {
    refuse_score(x, name)
  }
  if (!is.null(names(x))) {
    names(values) <- names(x)
  }
  values
}

#' @param x (ordered) Levels that are rising numbers keep their values, so thresholds make sense.
#' @noRd
ordered_score <- function(x) {
  values <- suppressWarnings(as.numeric(levels(x)))
  if (!anyNA(values) && !is.unsorted(values, strictly = TRUE)) {
    return(values[x])
  }
  warn(
    "recoded",
    "Ordered predictor converted to numeric vector. ",
    "Threshold values will not correspond to values in predictor."
  )
  as.numeric(x)
}

#' @param x (integer64) Past 2^53, doubles would tie distinct values, so ranks stand in.
#' @param name (string) The argument's name.
#' @noRd
integer64_score <- function(x, name) {
  if (!any(abs(x) >= 2^53, na.rm = TRUE)) {
    return(as.numeric(x))
  }
  warn(
    "recoded",
    "'",
    name,
    "' holds integers beyond 2^53 and was replaced by its ranks. ",
    "Areas are exact, but thresholds are ranks."
  )
  as.numeric(match(as.character(x), as.character(sort(unique(x[!is.na(x)])))))
}

#' @inheritParams as_column
#' @noRd
refuse_score <- function(x, name) {
  start <- paste0("Predictor must be numeric or ordered, but '", name, "' is ")
  if (!is.character(x) && !is.factor(x)) {
    abort("score", start, "of class ", quoted(class(x)), ".")
  }
  text <- unique(as.character(x[!is.na(x)]))
  odd <- text[is.na(suppressWarnings(as.numeric(text))) & grepl("\\S", text, useBytes = TRUE)]
  like <- function(pattern) any(grepl(pattern, odd[1L], useBytes = TRUE))
  cause <- if (length(odd) == 0L) {
    "These are numbers stored as text: convert them with as.numeric(as.character())."
  } else if (like("^ *[-+]?[0-9. ]*,[0-9,.]+([eE][-+]?[0-9]+)? *$")) {
    "The file may use decimal commas (read it with dec = \",\") or thousands separators."
  } else if (like("[0-9] *% *$")) {
    "Remove the percent signs."
  } else if (length(odd) < length(text) || like("[0-9]")) {
    "That is not a plain number: mend it, or list it in 'na.strings' if it means missing."
  } else {
    "If these are grades, use ordered(). If they are predicted classes, pass the probabilities."
  }
  kind <- if (is.factor(x)) "an unordered factor" else "text"
  abort("score", start, kind, ", such as ", quoted(c(odd, text)[1L]), ". ", cause)
}

#' @param x,response (vector) A column, and the outcome that it belongs to.
#' @param name (string) The column's name.
#' @noRd
check_same_length <- function(x, response, name) {
  if (NROW(x) != length(response)) {
    abort(
      "length",
      "Response and ",
      name,
      " must be vectors of the same length, but 'response' has ",
      format_count(length(response)),
      " values and '",
      name,
      "' has ",
      format_count(NROW(x)),
      "."
    )
  }
}
