# One column, in whatever wrapping it came.

# The vector inside a matrix, array or data frame that has one column or one row.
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

# A column's plain values. The user-defined missing values of a labelled column become `NA`.
as_unlabelled <- function(x, name) {
  x <- as_column(x, name)
  if (!inherits(x, "haven_labelled")) {
    return(x)
  }
  rlang::check_installed("haven", "to read labelled columns.")
  as.vector(haven::zap_labels(x))
}

# Whether an outcome and a score are arrays of one shape, such as an image's mask and its scores.
is_same_grid <- function(response, score) {
  is.array(response) && is.array(score) && identical(dim(response), dim(score))
}

check_length <- function(size, rows, name, outcome_name = "response") {
  if (size != rows) {
    abort(
      "length",
      "'{outcome_name}' has {format_count(rows)} values and '{name}' has {format_count(size)}.",
      "Each subject needs one value in both, in the same order."
    )
  }
}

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

column_of <- function(data, name) data[[check_column(as.character(names(data)), name)]]

refuse_surv <- function(name) {
  abort(
    "unsupported",
    "'{name}' is a censored outcome, which cannot be used here.",
    "Put it on the left of the formula in auc_table(), compare_auc() or roc(), with 'times'."
  )
}

# As `x[-rows]`, which takes several times as long, and which keeps nothing if `rows` is empty.
without_rows <- function(x, rows, omitted = NULL) {
  kept <- function() sequence(diff(c(0, rows, length(x) + 1)) - 1, from = c(0, rows) + 1)
  if (is.object(x)) {
    return(`attr<-`(x[kept()], "na.action", omitted))
  }
  # R does not spell out names that are row numbers until they are read, and `[` keeps it so.
  labels <- if (!is.null(names(x))) names(x)[kept()]
  # Written as an assignment, this would copy the rows once more.
  `attributes<-`(core(rs_without_rows, x, rows), compact(list(names = labels, na.action = omitted)))
}
