# Tables and comparisons as text for a paper.

paper_headings <- c(
  vapply(c("marker", "contrast", "measure", "time", "class", "average"), capitalise, ""),
  threshold = "Threshold",
  threshold.first = "First threshold",
  threshold.second = "Second threshold",
  vapply(c(count_cells, "fmi"), toupper, ""),
  stats::setNames(paste("Weighted", toupper(count_cells)), weighted_cells),
  stats::setNames(capitalise(counted), paste0("n.", counted)),
  p.value = "p",
  p.adjusted = "Adjusted p"
)

left_out_of_papers <- c("std.error", "statistic", "df", "n.tied")

#' Text for a paper
#'
#' Turns a table of results into text that `knitr::kable()` can print as it is. Each estimate is
#' written with its interval, as in `"0.84 (0.77 to 0.90)"`, and the columns get headings. Columns
#' that a paper seldom prints, such as standard errors, are left out.
#'
#' `[` turns a table into a plain data frame, so call `format()` first and take a part afterwards.
#'
#' @param x (rustroc_table or rustroc_comparison) A table or a comparison of this package.
#' @param digits (whole number or NULL) The number of decimals. By default there are two, and more
#'   in a row whose interval is too narrow for two, as it is at a specificity of 0.999.
#' @param ... (any) Must be empty.
#' @param wide (flag) Whether each measure gets a column, in place of a row.
#' @param which (string) Whether to format a comparison's `"contrasts"` or its `"estimates"`.
#' @return A data frame of text. If the analysis left rows out, its print says so. That note is the
#'   attribute `notes`, so a report can use `knitr::kable(text, caption = attr(text, "notes"))`.
#' @examples
#' format(compare_auc(titanic_scores, survived ~ logistic + neural_net), digits = 3)
#' format(accuracy_table(titanic_scores, survived ~ logistic, threshold = 0.5), wide = TRUE)
#' @export
format.rustroc_table <- function(x, digits = NULL, ..., wide = FALSE) {
  route_dots(rlang::enquos(...))
  about <- about_table(x)
  rows <- hide_groups(x, about$groups)
  text <- paper_columns(rows, digits)
  # A test that says yes or no has no threshold to report.
  is_idle <- text[["marker"]] %in% about$yes.no
  if (any(is_idle) && "threshold" %in% names(text)) {
    text$threshold <- if (!all(is_idle)) replace(text$threshold, is_idle, "")
  }
  if (check_flag(wide, "wide")) {
    if (!"measure" %in% names(rows)) {
      abort("argument", "wide = TRUE gives each measure a column, and this table has no 'measure'.")
    }
    text <- spread_measures(text)
  }
  paper_table(text, about, about$row.counts)
}

#' @rdname format.rustroc_table
#' @export
format.rustroc_comparison <- function(x, digits = NULL, ..., which = c("contrasts", "estimates")) {
  route_dots(rlang::enquos(...))
  which <- choose_one(which, c("contrasts", "estimates"), "which")
  x <- current_comparison(x)
  text <- paper_columns(comparison_rows(x, which), digits, x$options$unit)
  paper_table(text, about_comparison(x, which), x$row.counts)
}

# The columns of `text` under their headings, with notes on any rows that were left out.
paper_table <- function(text, about, counts) {
  is_difference <- "contrast" %in% names(text) && all(nzchar(text$contrast))
  quantity <- if (is_difference) "Difference" else "Estimate"
  estimate <- paste0(quantity, " (", name_intervals(about, "CI"), ")")
  own <- c(estimate = estimate, column_headings(about$groups, about$required), measure_headings())
  table <- list2DF(stats::setNames(text, look_up(names(text), own)))
  notes <- describe_row_counts(counts)
  if (length(notes) == 0L) {
    return(table)
  }
  structure(table, notes = notes, cells = unname(text), class = c("rustroc_text", "data.frame"))
}

#' @export
print.rustroc_text <- function(x, ...) {
  NextMethod()
  if (identical(attr(x, "cells"), unname(lapply(x, identity)))) {
    writeLines(attr(x, "notes"))
  }
  invisible(x)
}

# Each column as text, with limits joined to their estimates.
paper_columns <- function(table, digits, scale = 1) {
  if (!is.null(digits)) {
    digits <- check_count(digits, "digits", least = 0, most = 15)
  }
  text <- Map(paper_text, table, names(table), digits %||% 2)
  for (name in setdiff(names(table), "threshold")) {
    limits <- paste0(if (name == "estimate") "conf" else name, c(".low", ".high"))
    if (all(limits %in% names(table))) {
      low <- table[[limits[1L]]]
      text[[name]] <- paper_interval(table[[name]], low, table[[limits[2L]]], digits, scale)
      text[limits] <- NULL
    }
  }
  with_signed_thresholds(text[setdiff(names(text), left_out_of_papers)], table)
}

# The `text` of a table's columns, with each threshold after its sign, as in ">= 0.5".
with_signed_thresholds <- function(text, table) {
  if (all(c("threshold", "positive.if") %in% names(table))) {
    is_signed <- !is.na(table$threshold) & !is.na(table$positive.if)
    text$threshold[is_signed] <- trimws(paste(table$positive.if, text$threshold))[is_signed]
  }
  text[names(text) != "positive.if"]
}

paper_interval <- function(estimate, low, high, digits, scale) {
  if (length(estimate) == 0L) {
    return(character())
  }
  width <- (high - low) / scale
  digits <- digits %||% ifelse(width > 0 & width < 0.02, ceiling(-log10(width / 2)), 2)
  decimals <- as.integer(pmax(replace(digits, is.na(digits), 2) - log10(scale), 0))
  # Adding 0 takes the sign off a number that rounds to nothing.
  number <- function(x) format_decimals(round(x, decimals) + 0, decimals)
  limits <- sprintf(" (%s to %s)", number(low), number(high))
  paste0(number(estimate), ifelse(is.na(low) | is.na(high), "", limits))
}

paper_text <- function(column, name, digits) {
  text <- if (!is.numeric(column) || is.object(column)) {
    as.character(column)
  } else if (name %in% c("p.value", "p.adjusted")) {
    format_p(column, 3L)
  } else if (name %in% c("fmi", "band.low", "band.high", paste0(threshold_rates, ".oob"))) {
    format_fixed(column, 1, digits)
  } else {
    # A threshold that was typed keeps its digits, and one that was computed is rounded.
    # So is a sum of weights, to no less than its whole number.
    if (name %in% weighted_cells) {
      column <- ifelse(column < 1000, signif(column, 4L), round(column)) + 0
    }
    computed <- which(startsWith(name, "threshold") & signif(column, 6L) != column)
    column[computed] <- signif(column[computed], 4L)
    formatC(column, digits = 7L, width = 1L, format = "fg")
  }
  if (name == "measure") {
    text <- look_up(text, measure_headings())
  }
  # A group may be NA. In our own columns, that means there is nothing to say.
  is_ours <- name %in% c(names(paper_headings), "required", "estimate")
  replace(text, is.na(column), if (is_ours) "" else "NA")
}

measure_headings <- function() {
  offered <- Filter(function(measure) !is.null(measure$verb), measures)
  c(vapply(accuracy_measures, `[[`, "", "label"), vapply(offered, `[[`, "", "heading"))
}

# The headings of our own columns and of hidden `groups`, given the rate that was `required`.
column_headings <- function(groups, required) {
  groups <- stats::setNames(as.character(groups), hidden_name(names(groups)))
  c(groups, required = paste(c("Required", required), collapse = " "), paper_headings)
}

# A column for each measure, and one for each of its p-values.
spread_measures <- function(text) {
  varying <- intersect(c("estimate", "p.value", "p.adjusted"), names(text))
  keys <- list2DF(text[setdiff(names(text), c("measure", varying))])
  # Tables that were bound may hold one measure twice under the same keys.
  cell <- number_rows(c(keys, list(text$measure)))
  row <- vctrs::vec_group_id(cbind(keys, stats::ave(cell, cell, FUN = seq_along)))
  wide <- as.list(vctrs::vec_slice(keys, !duplicated(row)))
  for (measure in unique(text$measure)) {
    own <- text$measure == measure
    for (name in varying) {
      heading <- if (name == "estimate") measure else paste0(measure, ": ", paper_headings[name])
      wide[[heading]] <- replace(character(attr(row, "n")), row[own], text[[name]][own])
    }
  }
  wide
}
