# One column, in whatever wrapping it came.

#' The vector inside a matrix, array or data frame that has one column or one row
#' @param x (any) What the user passed.
#' @param name (string) The argument's name.
#' @noRd
as_column <- function(x, name) {
  while (!is.null(dim(x))) {
    if (inherits(x, "Surv")) {
      refuse_surv(name)
    }
    columns <- prod(dim(x)[-1L])
    if (columns != 1L && (is.data.frame(x) || sum(dim(x) != 1L) > 1L)) {
      abort("shape", "'{name}' must have one column, but it has {columns}.")
    }
    if (is.data.frame(x)) {
      x <- x[[1L]]
    } else if (isS4(x)) {
      x <- as.vector(x)
    } else {
      labels <- dimnames(x)[[which.max(dim(x))]]
      dim(x) <- NULL
      names(x) <- labels
    }
  }
  if (inherits(x, "AsIs")) {
    oldClass(x) <- setdiff(oldClass(x), "AsIs")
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

#' A column's plain values. The user-defined missing values of a labelled column become `NA`.
#' @inheritParams as_column
#' @noRd
as_unlabelled <- function(x, name) {
  x <- as_column(x, name)
  if (!inherits(x, "haven_labelled")) {
    return(x)
  }
  rlang::check_installed("haven", "to read labelled columns.")
  as.vector(haven::zap_labels(x))
}

#' Whether an outcome and a score are arrays of one shape, such as an image's mask and its scores
#' @param response,score (any) As the user gave them.
#' @noRd
is_same_grid <- function(response, score) {
  is.array(response) && is.array(score) && identical(dim(response), dim(score))
}

#' @param size (number) The length of a column.
#' @param rows (number) The length of the outcome that it belongs to.
#' @param name,outcome_name (string) Their names.
#' @noRd
check_length <- function(size, rows, name, outcome_name = "response") {
  if (size != rows) {
    abort(
      "length",
      "'{outcome_name}' has {format_count(rows)} values and '{name}' has {format_count(size)}.",
      "Each subject needs one value in both, in the same order."
    )
  }
}

#' @param columns (character) The names of a table's columns.
#' @param name (string) The one that is wanted.
#' @noRd
check_column <- function(columns, name) {
  if (!rlang::is_string(name)) {
    abort("column", "A column must be named by one string.")
  }
  if (!name %in% columns) {
    hints <- c(
      if (!is.null(nearest_name(name, columns))) "Try {quoted(nearest_name(name, columns))}.",
      if (length(columns) == 1L) "The data has only one column: was the right separator used?"
    )
    abort("column", "The data has no column named '{name}'.", hints)
  }
  if (sum(columns %in% name) > 1L) {
    abort("column", "Several columns are named '{name}'.", "Give each a name of its own.")
  }
  name
}

#' @param data (data frame or list) Columns.
#' @param name (string) One of their names.
#' @noRd
column_of <- function(data, name) data[[check_column(as.character(names(data)), name)]]

#' @param name (string) An argument or term that holds a censored outcome where none can be used.
#' @noRd
refuse_surv <- function(name) {
  abort(
    "unsupported",
    "'{name}' is a censored outcome, which cannot be used here.",
    "Put it on the left of the formula in auc_table(), compare_auc() or roc(), with 'times'."
  )
}
