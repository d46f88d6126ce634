# Tables and comparisons as text for a paper.

# The headings of our own columns. Those that are NA are left out.
paper_headings <- c(
  marker = "Marker",
  contrast = "Contrast",
  measure = "Measure",
  time = "Time",
  class = "Class",
  average = "Average",
  required = "Required",
  threshold = "Threshold",
  threshold.first = "First threshold",
  threshold.second = "Second threshold",
  estimate = "Estimate",
  tp = "TP",
  fp = "FP",
  tn = "TN",
  fn = "FN",
  tp.weighted = "Weighted TP",
  fp.weighted = "Weighted FP",
  tn.weighted = "Weighted TN",
  fn.weighted = "Weighted FN",
  tp.weighted = "Weighted TP",
  fp.weighted = "Weighted FP",
  tn.weighted = "Weighted TN",
  fn.weighted = "Weighted FN",
  n.cases = "Cases",
  n.controls = "Controls",
  n.subjects = "Subjects",
  n.events = "Events",
  n.classes = "Classes",
  n.clusters = "Clusters",
  fmi = "FMI",
  p.value = "p",
  p.adjusted = "Adjusted p",
  positive.if = NA,
  std.error = NA,
  statistic = NA,
  df = NA,
  n.tied = NA
)

#' Text for a paper
#'
#' Turns a table of results into text that `knitr::kable()` can print as it is. Each estimate is
#' written with its interval, as in `"0.84 (0.77 to 0.90)"`, and the columns get headings. Columns
#' that a paper seldom prints, such as standard errors, are left out.
#'
#' Taking rows or columns of a table with `[` gives a plain data frame, to which this method does
#' not apply. So call `format()` first, and take the part that you want afterwards.
#'
#' @param x (rustroc_table or rustroc_comparison) A result of [auc_table()], [accuracy_table()],
#'   [choose_threshold()], [compare_auc()] or [compare_accuracy()].
#' @param digits (whole number or NULL) The number of decimals. By default there are two, and more
#'   in a row whose interval is too narrow for two, as it is at a specificity of 0.999.
#' @param ... (any) Must be empty.
#' @param wide (flag) Whether each measure gets a column, in place of a row.
#' @param which (string) Whether to format a comparison's `"contrasts"` or its `"estimates"`.
#' @return A data frame of text. If the analysis left rows out, its print says so. That note is the
#'   attribute `notes`, so a report can use `knitr::kable(text, caption = attr(text, "notes"))`.
#' @examples
#' format(auc_table(titanic_scores, survived ~ logistic + neural_net))
#' format(compare_auc(titanic_scores, survived ~ logistic + neural_net), digits = 3)
#'
#' accuracy <- accuracy_table(
#'   titanic_scores, survived ~ logistic + neural_net,
#'   threshold = 0.5, measure = c("sensitivity", "specificity")
#' )
#' format(accuracy, wide = TRUE)
#' @export
format.rustroc_table <- function(x, digits = NULL, ..., wide = FALSE) {
  route_dots(rlang::enquos(...))
  about <- about_table(x)
  rows <- hide_groups(x, about$groups)
  text <- without_idle_thresholds(paper_columns(rows, digits), about$yes.no)
  if (!is.null(about$required)) {
    names(text)[names(text) == "required"] <- paste("Required", about$required)
  }
  if (check_flag(wide, "wide")) {
    if (!"measure" %in% names(rows)) {
      abort("argument", "wide = TRUE gives each measure a column, and this table has no 'measure'.")
    }
    text <- spread_measures(text)
  }
  with_left_out(with_headings(text, about), about$row.counts)
}

#' @rdname format.rustroc_table
#' @export
format.rustroc_comparison <- function(x, digits = NULL, ..., which = c("contrasts", "estimates")) {
  route_dots(rlang::enquos(...))
  which <- choose_one(which, c("contrasts", "estimates"), "which")
  about <- about_comparison(x, which)
  text <- paper_columns(hide_groups(x[[which]], about$groups), digits, about$scale)
  with_left_out(with_headings(text, about), x$row.counts)
}

with_left_out <- function(text, counts) {
  notes <- describe_row_counts(counts)
  if (length(notes) == 0L) {
    return(text)
  }
  structure(
    text,
    notes = notes,
    cells = unname(as.list(text)),
    class = c("rustroc_text", "data.frame")
  )
}

#' @export
print.rustroc_text <- function(x, ...) {
  NextMethod()
  if (identical(attr(x, "cells"), unname(lapply(x, identity)))) {
    writeLines(attr(x, "notes"))
  }
  invisible(x)
}

# The notes need not hold for a part of the text, nor for more rows.
#' @export
`[.rustroc_text` <- function(x, ...) plain_table(x)[...]

#' @export
rbind.rustroc_text <- function(...) plain_table(rbind.data.frame(...))

# Each column as text, with limits joined to their estimates.
paper_columns <- function(table, digits, scale = 1) {
  if (!is.null(digits)) {
    digits <- check_count(digits, "digits", least = 0, most = 15)
  }
  columns <- as.list(table)
  limits_of <- function(name) paste0(if (name == "estimate") "conf" else name, c(".low", ".high"))
  has_limits <- vapply(names(columns), \(name) all(limits_of(name) %in% names(columns)), NA)
  text <- Map(
    function(column, name, has_limits) {
      if (has_limits && name != "threshold") {
        limits <- columns[limits_of(name)]
        paper_interval(column, limits[[1L]], limits[[2L]], digits, scale)
      } else {
        paper_text(column, name, digits %||% 2)
      }
    },
    columns,
    names(columns),
    has_limits
  )
  if (all(c("threshold", "positive.if") %in% names(text))) {
    is_known <- nzchar(text$threshold)
    text$threshold[is_known] <- trimws(paste(text$positive.if, text$threshold))[is_known]
  }
  joined <- unlist(lapply(setdiff(names(columns)[has_limits], "threshold"), limits_of))
  text[setdiff(names(text), c(joined, names(which(is.na(paper_headings)))))]
}

# A test that says yes or no has no threshold to report.
without_idle_thresholds <- function(text, yes_no) {
  is_idle <- text[["marker"]] %in% yes_no
  if (any(is_idle) && "threshold" %in% names(text)) {
    text$threshold <- if (!all(is_idle)) replace(text$threshold, is_idle, "")
  }
  text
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
  limits <- paste0(" (", number(low), " to ", number(high), ")")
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
    if (name %in% paste0(c("tp", "fp", "tn", "fn"), ".weighted")) {
      column <- ifelse(column < 1000, signif(column, 4L), round(column)) + 0
    }
    computed <- which(startsWith(name, "threshold") & signif(column, 6L) != column)
    column[computed] <- signif(column[computed], 4L)
    formatC(column, digits = 7L, width = 1L, format = "fg")
  }
  if (name == "measure") {
    text <- measure_headings(text)
  }
  # A group may be NA. In our own columns, that means there is nothing to say.
  replace(text, is.na(column), if (name %in% names(paper_headings)) "" else "NA")
}

measure_headings <- function(names) {
  offered <- Filter(function(measure) !is.null(measure$verb), measures)
  labels <- c(vapply(accuracy_measures, `[[`, "", "label"), vapply(offered, `[[`, "", "heading"))
  unname(ifelse(names %in% names(labels), labels[names], names))
}

with_headings <- function(text, about) {
  names <- names(text)
  headings <- ifelse(names %in% names(paper_headings), paper_headings[names], names)
  is_difference <- "contrast" %in% names && all(nzchar(text$contrast))
  interval <- c(if (isTRUE(about$one.sided)) "one-sided", format_level(about$conf.level), "CI")
  headings[names == "estimate"] <- paste0(
    if (is_difference) "Difference (" else "Estimate (",
    paste(interval, collapse = " "),
    ")"
  )
  titles <- group_titles(names, about$groups)
  list2DF(stats::setNames(text, ifelse(is.na(titles), measure_headings(headings), titles)))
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
