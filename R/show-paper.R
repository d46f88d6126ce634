# Tables and comparisons as text for a paper.

#' Text for a paper
#'
#' Turns results into text for `knitr::kable()`. Each estimate is written with its interval, as in
#' `"0.84 (0.77 to 0.90)"`, under a heading. Standard errors and test statistics are left out.
#'
#' `[` turns a table into a plain data frame, so call `format()` first and take a part afterwards.
#'
#' @param x (rustroc_table or rustroc_comparison) The results.
#' @param digits (whole number or NULL) The number of decimals. By default a column has two, or as
#'   many more as make its narrowest interval five units wide and show the sign of a
#'   difference's limits. A percentage has at least one.
#' @param ... (any) Must be empty.
#' @param wide (flag) Whether each measure gets a column, in place of a row. The rates of
#'   [choose_threshold()] do by default.
#' @param percent (flag or NULL) Whether to write percentages, as in `"84.2%"`. A difference is then
#'   in percentage points. Ratios, kappa and MCC stay as they are. By default, only the results of
#'   curves with `percent = TRUE` are written so.
#' @param which (string) Whether to format a comparison's `"contrasts"` or its `"estimates"`.
#' @return A data frame of text. If the analysis left rows out, its print says so. That note is the
#'   attribute `notes`, so a report can use `knitr::kable(text, caption = attr(text, "notes"))`.
#' @examples
#' format(compare_auc(titanic_scores, survived ~ logistic + neural_net), digits = 3)
#' format(accuracy_table(titanic_scores, survived ~ logistic, 0.5), wide = TRUE, percent = TRUE)
#' @export
format.rustroc_table <- function(x, digits = NULL, ..., wide = FALSE, percent = NULL) {
  route_dots(rlang::enquos(...))
  about <- about_table(x)
  rows <- long_table(x, about)
  wide <- if (missing(wide)) nrow(rows) > nrow(x) else check_flag(wide, "wide")
  if (wide && !"measure" %in% names(rows)) {
    abort("argument", "wide = TRUE gives each measure a column, and this table has no 'measure'.")
  }
  paper_table(rows, about, digits, percent, wide)
}

#' @rdname format.rustroc_table
#' @export
format.rustroc_comparison <- function(
  x,
  digits = NULL,
  ...,
  which = c("contrasts", "estimates"),
  percent = NULL
) {
  route_dots(rlang::enquos(...))
  which <- choose_one(which, c("contrasts", "estimates"), "which")
  x <- current_comparison(x)
  about <- c(about_comparison(x, which), x[c("row.counts", "classes")])
  paper_table(comparison_rows(x, which), about, digits, percent)
}

# The `rows` as text under their headings, with notes on any that were left out.
paper_table <- function(rows, about, digits, percent, wide = FALSE) {
  style <- list(least = 2, p = 3L, threshold = 4L, is_wide = wide)
  style$digits <- if (!is.null(digits)) check_count(digits, "digits", least = 0, most = 15)
  style$unit <- if (check_flag(percent %||% identical(about$scale, 100), "percent")) 100 else 1
  text <- table_text(rows, about, c(style, sign = "%"))
  if (!is.null(text[["estimate"]])) {
    text$estimate <- join_limits(text$estimate, text$conf.low %||% character(nrow(rows)))
  }
  own <- c(
    estimate = paste0(name_quantity(rows, about), " (", name_intervals(about, "CI"), ")"),
    band.low = name_intervals(about, "band"),
    pred.low = name_intervals(about, "prediction interval")
  )
  text <- text[!names(text) %in% c("conf.low", "std.error", "statistic", "df", "n.tied")]
  if (!is.null(text[["measure"]])) {
    text$measure <- look_up(text$measure, measure_headings())
  }
  if (wide) {
    is_ratio <- contrast_kinds(rows, about) %in% "Ratio"
    text$measure[is_ratio] <- paste("Ratio of", in_sentence(text$measure[is_ratio]))
    text$contrast <- if (!is.null(text[["contrast"]])) common_contrasts(text$contrast)
    text <- spread_measures(text)
  }
  own <- c(own, column_headings(about$groups, about$required), measure_headings())
  notes <- c(caveats(about), describe_row_counts(about$row.counts))
  new_text(stats::setNames(text, look_up(names(text), own)), notes)
}

caveats <- function(about) unname(about$classes[rlang::names2(about$classes) == "caveat"])

# The `notes` are printed only while the table has the `cells` that they were written for.
new_text <- function(columns, notes) {
  table <- list2DF(columns)
  if (length(notes) == 0L) {
    return(table)
  }
  structure(table, notes = notes, cells = unname(columns), class = c("rustroc_text", "data.frame"))
}

#' @export
print.rustroc_text <- function(x, ...) {
  NextMethod()
  if (identical(attr(x, "cells"), unname(lapply(x, identity)))) {
    writeLines(attr(x, "notes"))
  }
  invisible(x)
}

measure_headings <- function() {
  offered <- Filter(function(measure) !is.null(measure$verb), measures)
  c(vapply(accuracy_measures, `[[`, "", "label"), vapply(offered, `[[`, "", "heading"))
}

# The headings of our own columns and of hidden `groups`, given the rate that was `required`.
column_headings <- function(groups, required) {
  groups <- stats::setNames(as.character(groups), hidden_name(names(groups)))
  required <- in_sentence(look_up(required, measure_headings()))
  c(groups, required = paste(c("Required", required), collapse = " "), paper_headings)
}

# A column for each measure, and one for each of its p-values.
spread_measures <- function(text) {
  varying <- intersect(
    c("estimate", "band.low", "pred.low", "tau", "oob", "fmi", p_columns),
    names(text)
  )
  keys <- list2DF(text[setdiff(names(text), c("measure", varying))])
  # Tables that were bound may hold one measure twice under the same keys.
  cell <- number_rows(c(keys, list(text$measure)))
  row <- vctrs::vec_group_id(cbind(keys, stats::ave(cell, cell, FUN = seq_along)))
  headings <- c(paper_headings, band.low = "Band", pred.low = "Prediction interval")
  wide <- as.list(vctrs::vec_slice(keys, !duplicated(row)))
  for (measure in unique(text$measure)) {
    own <- text$measure == measure
    for (name in varying) {
      heading <- if (name == "estimate") measure else paste0(measure, ": ", headings[name])
      wide[[heading]] <- replace(character(attr(row, "n")), row[own], text[[name]][own])
    }
  }
  wide
}
