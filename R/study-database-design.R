# Counts, weights and clusters of a lazy table.

#' Check the design columns, and make counts and weights doubles
#' @param rows (tbl_lazy) From `select_terms()`.
#' @param design (list) The names of the design's columns.
#' @noRd
prepare_design <- function(rows, design) {
  if (length(design) == 0L) {
    return(rows)
  }
  masses <- rlang::set_names(intersect(c("row_count", "row_weight"), colnames(rows)))
  rows <- dplyr::mutate(rows, !!!lapply(masses, as_double))
  survey <- lapply(design_rules(rows, design), function(rule) {
    sum_of(rlang::expr(dplyr::case_when(!!rule ~ 0L, TRUE ~ 1L)))
  })
  if (!is.null(design$counts)) {
    survey$total <- sum_of(quote(row_count))
  }
  if (!is.null(design$weights)) {
    survey$heaviest <- quote(max(row_weight, na.rm = TRUE))
    survey$lightest <- quote(min(dplyr::na_if(row_weight, 0L), na.rm = TRUE))
  }
  found <- collect_numbers(dplyr::summarise(rows, !!!survey))
  refuse_design_faults(found, design)
  check_total_count(found$total)
  if (isTRUE(found$heaviest > 0)) {
    # Only the ratios of weights matter, and their squares must neither overflow nor vanish.
    check_weight_range(found$lightest, found$heaviest, most = 1e100)
    rows <- dplyr::mutate(rows, row_weight = .data$row_weight / !!double_literal(found$heaviest))
  }
  rows
}

#' For each design argument in use, a test that a row is valid
#' @inheritParams prepare_design
#' @noRd
design_rules <- function(rows, design) {
  largest <- double_literal(.Machine$double.xmax * (1 - .Machine$double.eps))
  rules <- rlang::exprs(
    counts = .data$row_count >= 0L &
      .data$row_count <= !!largest &
      .data$row_count == round(.data$row_count),
    weights = .data$row_weight >= 0L & .data$row_weight <= !!largest,
    cluster = !is.na(.data$cluster_id)
  )
  if (!is.null(design$cluster)) {
    labels <- dplyr::collect(utils::head(dplyr::select(rows, "cluster_id"), 1L))[[1L]]
    if (is.double(labels) && !is.object(labels)) {
      rules$cluster <- is_number("cluster_id")
    } else if (is.character(labels)) {
      rules$cluster <- quote(trimws(cluster_id) != "")
    }
  }
  rules[names(design)]
}

#' @param faults (data frame) The number of rows that break each of `design_rules()`.
#' @inheritParams prepare_design
#' @noRd
refuse_design_faults <- function(faults, design) {
  wording <- c(
    counts = "be whole numbers, not negative or missing",
    weights = "be finite and not negative or missing",
    cluster = "not be missing"
  )
  for (argument in intersect(names(wording), names(faults))) {
    if (isTRUE(faults[[argument]] > 0)) {
      abort(
        "design",
        "'{argument}' must {wording[[argument]]}. Rows of column '{design[[argument]]}' that break
         this rule: {format_count(faults[[argument]])}."
      )
    }
  }
}

#' What a row adds to the controls (`_0`) and to the cases (`_1`)
#'
#' That is its `mass`. With weights, its `subjects` and their `squares` of weight differ from it.
#'
#' @param columns (character) The names that the table has.
#' @return (named list of calls)
#' @noRd
class_amounts <- function(columns) {
  count <- if ("row_count" %in% columns) quote(row_count) else double_literal(1)
  amounts <- list(mass = count)
  if ("row_weight" %in% columns) {
    mass <- call("*", count, quote(row_weight))
    amounts <- list(mass = mass, subjects = count, squares = call("*", mass, quote(row_weight)))
  }
  for_class <- function(class, indicator) {
    products <- lapply(amounts, function(amount) call("*", amount, indicator))
    rlang::set_names(products, paste0(names(amounts), "_", class))
  }
  c(for_class(0, quote((1L - is_case))), for_class(1, quote(is_case)))
}

#' The columns made by `class_amounts()`
#'
#' @param rows (tbl_lazy)
#' @noRd
amount_columns <- function(rows) {
  grep("^(mass|subjects|squares)_[01]$", colnames(rows), value = TRUE)
}
