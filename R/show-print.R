# The print of every table, within the console's width.

#' Print a table of results
#'
#' Tables and comparisons print alike: rounded, with each interval in one column, and with notes on
#' what was computed. `as.data.frame()` shows all of a table's columns and digits, and
#' [format()][format.rustroc_table] gives text for a paper.
#'
#' If the console is too narrow, standard errors and test statistics are left out, long names are
#' wrapped, and counts or p-values move to a table of their own.
#'
#' @param x (rustroc_table or rustroc_precision_recall) The results.
#' @param digits (whole number) The decimals of a proportion. By default there are more than three
#'   if an interval is too narrow for three.
#' @param n (whole number or NULL) The most rows to show, or `Inf`. By default they are the first
#'   100 of a table, and 12 evenly spaced points of a curve.
#' @param ... (any) Ignored.
#' @return `x`, invisibly.
#' @examples
#' print(auc_table(titanic_scores, survived ~ logistic + neural_net), digits = 4)
#' @export
print.rustroc_table <- function(x, digits = 3, n = NULL, ...) {
  about <- about_table(x)
  print_table(x, about, if (!missing(digits)) digits, n)
  rows <- hide_groups(x, about$groups)
  write_notes(c(about$intervals, about$classes, describe_spread(rows)))
  write_notes(c(describe_row_counts(about$row.counts), describe_reversal(rows, about)))
  invisible(x)
}

#' @rdname print.rustroc_table
#' @export
print.rustroc_precision_recall <- function(x, digits = 3, n = NULL, ...) {
  scale <- scale_of(attributes(x))
  print_table(x, list(scale = scale), digits, n)
  numbers <- format_fixed(unlist(glance(x)), scale, digits)
  whole <- name_time("Whole curve", attr(x, "time"))
  write_notes(sprintf("%s: average precision %s, prevalence %s.", whole, numbers[1L], numbers[2L]))
  invisible(x)
}

print_table <- function(table, about, digits, n) {
  size <- nrow(table)
  is_curve <- inherits(table, c("rustroc_adjusted_roc", "rustroc_precision_recall"))
  n <- n %||% if (is_curve) 12 else 100
  n <- if (identical(n, Inf)) size else min(check_count(n, "n"), size)
  shown <- if (is_curve) round(seq(1, size, length.out = n)) else seq_len(n)
  # Users may add columns that have no single value in each row.
  is_flat <- vapply(table, function(x) is.atomic(x) && is.null(dim(x)), NA)
  if (min(dim(table)) == 0L || !all(is_flat)) {
    return(print.data.frame(table, digits = 4L))
  }
  print_rows(long_table(vctrs::vec_slice(plain_table(table), shown), about), about, digits)
  if (n < size) {
    which <- if (is_curve) "points, evenly spaced" else "rows"
    write_notes(sprintf("Shown: %d of %d %s. print(n = Inf) shows all.", n, size, which))
  }
}

# `rows` hides its groups.
print_rows <- function(rows, about, digits) {
  unit <- about$scale %||% 1
  style <- list(unit = unit, least = 3, p = 4L, threshold = 7L)
  style$digits <- if (!is.null(digits)) max(check_count(digits, "digits", 0, 15) - log10(unit), 0)
  text <- table_text(rows, about, style)
  if (all(c("threshold.first", "threshold.second") %in% names(text))) {
    text$threshold.first <- paste(text$threshold.first, text$threshold.second, sep = ", ")
    text$threshold.second <- NULL
    names(text)[names(text) == "threshold.first"] <- "thresholds"
  }
  has_df <- "statistic" %in% names(rows) && any(is.finite(rows[["df"]]))
  is_idle <- c(df = !has_df, std.error = "contrast" %in% names(rows))
  text[names(which(c(is_idle, n.tied = all(text[["n.tied"]] == "1"))))] <- NULL
  headings <- print_headings(rows, about)
  keys <- names(text)[cumsum(is_estimated(names(text)) | names(text) %in% names(headings)) == 0L]
  text <- list2DF(text[union(c(keys, intersect(names(headings), names(text))), names(text))])
  titles <- stats::setNames(unhidden_name(look_up(names(text), headings)), names(text))
  for (part in narrow_parts(text, keys, titles)) {
    wrapped <- wrap_keys(part, keys, key_room(part, keys, titles))
    print(stats::setNames(wrapped, titles[names(part)]), row.names = FALSE)
  }
}

# In the order of their columns.
print_headings <- function(rows, about) {
  # Rows that were edited may no longer hold the measure.
  is_named <- !is.null(about$conf.level) && !"measure" %in% names(rows)
  short <- if (is_named) measures[[about$measure %||% ""]]$short
  quantity <- name_quantity(rows, about)
  counts <- setdiff(counted, "clusters")
  interval <- \(kind) paste(c(format_level(about$conf.level), kind), collapse = " ")
  c(
    estimate = if (quantity == "Estimate" && !is.null(short)) short else tolower(quantity),
    std.error = "SE",
    conf.low = if ("conf.high" %in% names(rows)) interval("CI"),
    band.low = if ("band.high" %in% names(rows)) interval("band"),
    pred.low = if ("pred.high" %in% names(rows)) interval("PI"),
    tau = "tau",
    oob = "out of bag",
    stats::setNames(counts, paste0("n.", counts)),
    c(observed.rate = "observed", predicted.rate = "predicted", lift = "lift"),
    c(statistic = "statistic", df = "df", fmi = "FMI", n.clusters = "clusters"),
    c(p.value = "p", p.adjusted = "adjusted p", p.global = "global p"),
    threshold.low = if ("threshold.high" %in% names(rows)) "thresholds in replicates"
  )
}

# The legend of the columns that `within` adds, if the `rows` have them.
describe_spread <- function(rows) {
  legend <- c(
    tau = "Tau: the standard deviation between levels.",
    pred.low = "PI: the prediction interval for a new level."
  )
  legend <- legend[names(legend) %in% names(rows)]
  if (length(legend) > 0L) paste(legend, collapse = " ")
}

# The most characters that a key may take if the `text` is to fit the console.
key_room <- function(text, keys, titles) {
  widths <- vapply(text, function(cells) max(stringi::stri_width(as_utf8(cells))), 0)
  fits <- function(room) {
    wrapped <- ifelse(names(text) %in% keys, pmin(widths, room), widths)
    sum(1 + pmax(wrapped, stringi::stri_width(titles[names(text)]))) < getOption("width")
  }
  Find(fits, c(Inf, 80:12)) %||% 11
}

# The `text` as tables that fit the console, with keys that need not be wrapped very tightly.
narrow_parts <- function(text, keys, titles) {
  if (key_room(text, keys, titles) < Inf) {
    text <- text[!names(text) %in% c("std.error", "statistic", "df")]
  }
  if (key_room(text, keys, titles) >= 24 || length(keys) == ncol(text)) {
    return(list(text))
  }
  # The bin of a gains table names its rows well enough.
  keys <- setdiff(keys, if ("bin" %in% keys) "threshold")
  others <- setdiff(names(text), keys)
  is_test <- others %in% p_columns
  of_bins <- c("threshold", "n.cases", "n.subjects", "observed.rate", "predicted.rate", "lift")
  is_main <- if ("bin" %in% keys) others %in% of_bins else is_estimated(others) | is_test
  if (key_room(text[c(keys, others[is_main])], keys, titles) < 16) {
    is_main <- is_main & !is_test
  }
  part <- ifelse(is_main, 1, ifelse(is_test, 2, 3 + endsWith(others, ".weighted")))
  lapply(split(others, part), function(own) {
    # Counts are mostly the same for all measures.
    once <- unique(text[c(setdiff(keys, "measure"), own)])
    is_same <- !any(is_estimated(own) | own %in% p_columns) &&
      !anyDuplicated(once[setdiff(keys, "measure")])
    if (is_same) once else text[c(keys, own)]
  })
}

# A row whose keys are wrapped takes several lines.
wrap_keys <- function(text, keys, room) {
  is_key <- names(text) %in% keys
  text[is_key] <- lapply(text[is_key], wrap_text, room, stringi::stri_width)
  cells <- lapply(text, stringi::stri_split_fixed, "\n")
  heights <- do.call(pmax, unname(lapply(cells, lengths)))
  pad <- function(lines, height) c(lines, character(height - length(lines)))
  list2DF(lapply(cells, function(column) unlist(Map(pad, column, heights))))
}

write_notes <- function(notes) {
  # strwrap() would also close up the spaces in users' labels.
  is_long <- stringi::stri_width(as_utf8(notes)) > getOption("width")
  lines <- replace(as.list(notes), is_long, lapply(notes[is_long], strwrap, getOption("width")))
  writeLines(as.character(unlist(lines)))
}
