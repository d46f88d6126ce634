# The input of the functions that take a table, a formula, and columns named by strings.

#' For each marker, whether lower means case
#' @param direction (character) "<" or ">", once or for each marker.
#' @param count (number) The number of markers.
#' @param names (character or NULL) Their names.
#' @noRd
is_reversed <- function(direction, count, names) {
  if (!is.null(names(direction)) && !is.null(names)) {
    direction <- if (setequal(names(direction), names)) direction[names]
  }
  if (
    !is.character(direction) ||
      !all(direction %in% c("<", ">")) ||
      !length(direction) %in% c(1L, count)
  ) {
    abort(
      "argument",
      "'direction' must be \"<\" or \">\": once, or once for each marker. It is never guessed."
    )
  }
  rep_len(unname(direction) == ">", count)
}

#' @param data (data frame or lazy table) The table.
#' @param formula (formula) `outcome ~ marker + ...`.
#' @param columns (list) `by`, `counts`, `weights` and `cluster`, as the user gave them.
#' @param levels,direction (any) As the user gave them.
#' @return What to estimate, unevaluated, so that a database can do it.
#' @noRd
table_request <- function(data, formula, columns, levels, direction) {
  if (!is.data.frame(data) && !inherits(data, "tbl_lazy")) {
    abort(
      "argument",
      "'data' must be a data frame or a lazy table, not of class ",
      quoted(class(data)),
      "."
    )
  }
  template <- stats::setNames(as.list(colnames(data)), colnames(data))
  for (argument in names(columns)) {
    given <- columns[[argument]]
    if (!is.null(given) && (!is.character(given) || (argument != "by" && length(given) != 1L))) {
      abort("column", "'", argument, "' must name a column of 'data' as a string.")
    }
    for (name in given) {
      column_of(template, name)
    }
  }
  groups <- if (inherits(data, c("grouped_df", "tbl_lazy"))) dplyr::group_vars(data)
  columns$by <- as.character(union(groups, columns$by))
  parts <- formula_parts(formula, setdiff(colnames(data), unlist(columns)))
  reversed <- is_reversed(direction, length(parts$markers), names(parts$markers))
  c(parts, columns, list(levels = levels, reversed = reversed))
}

#' @inheritParams table_request
#' @param request (list) From `table_request()`, with `joint`.
#' @return As `estimate_rows()`, and the data frame `groups`.
#' @noRd
estimate_table <- function(data, request) {
  if (inherits(data, "tbl_lazy")) {
    return(database_estimates(data, request))
  }
  name <- label_of(request$response)
  response <- as_outcome(evaluate_column(request$response, data, request$env), name)
  if (length(response) != nrow(data)) {
    abort("length", "'", name, "' must have a value for each row of 'data'.")
  }
  scores <- Map(
    function(marker, name) {
      score <- as_score(evaluate_column(marker, data, request$env), name)
      check_same_length(score, response, name)
      score
    },
    request$markers,
    names(request$markers)
  )
  columns <- Filter(Negate(is.null), request[c("counts", "weights", "cluster")])
  design <- as_design(response, lapply(columns, column_of, data = data))
  coded <- encode_outcome(response, strict_levels(response, request$levels, name))
  groups <- index_groups(lapply(stats::setNames(nm = request$by), column_of, data = data))
  rows <- core_rows(scores, coded, request$reversed, design)
  c(estimate_rows(rows, groups$index, nrow(groups$keys), request$joint), list(groups = groups$keys))
}

#' @param columns (list) The grouping columns, perhaps none.
#' @return Each row's group as `index`, and the groups' `keys`, sorted with `NA` last.
#' @noRd
index_groups <- function(columns) {
  position <- function(x) match(x, sort(unique(x), na.last = TRUE, method = "radix"))
  index <- NULL
  for (column in columns) {
    column <- as_column(column, "by")
    if (inherits(column, "integer64")) {
      column <- suppressWarnings(as_score(column))
    }
    own <- position(
      if (is.character(column)) enc2utf8(as.vector(column)) else as.vector(xtfrm(column))
    )
    index <- if (is.null(index)) own else position((index - 1) * max(own) + own)
  }
  if (is.null(index)) {
    return(list(keys = list2DF(nrow = 1L)))
  }
  examples <- integer(max(index))
  examples[index] <- seq_along(index)
  list(index = index, keys = list2DF(lapply(columns, function(column) unname(column[examples]))))
}

#' Put the groups' keys before the results
#' @param groups (data frame) One row for each group.
#' @param results (list) Columns, with the same number of rows for each group.
#' @noRd
bind_groups <- function(groups, results) {
  clash <- intersect(names(groups), names(results))
  if (length(clash) > 0L) {
    abort("column", "Rename the 'by' column ", quoted(clash), ": the result has one of that name.")
  }
  rows <- rep(seq_len(nrow(groups)), each = length(results[[1L]]) / nrow(groups))
  list2DF(c(lapply(groups, `[`, rows), lapply(results, unname)))
}
