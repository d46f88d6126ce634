# The cells of a table as text, for a print or a paper.

# The columns of a gains table that are proportions.
gains_rates <- c("share", "observed.rate", "predicted.rate", "cumulative.share", "captured")
gains_lifts <- c("lift", "cumulative.lift")

paper_headings <- c(
  vapply(c(subject_keys, "measure", "time", "class", "average", "reader"), capitalise, ""),
  threshold = "Threshold",
  risk = "Predicted risk",
  threshold.first = "First threshold",
  threshold.second = "Second threshold",
  threshold.low = "Thresholds in replicates",
  oob = "Out of bag",
  tau = "Tau",
  vapply(c(count_cells, "fmi"), toupper, ""),
  stats::setNames(paste("Weighted", toupper(count_cells)), weighted_cells),
  stats::setNames(capitalise(counted), paste0("n.", counted)),
  vapply(c("bin", gains_rates, gains_lifts), \(name) capitalise(chartr(".", " ", name)), ""),
  subjects.weighted = "Weighted subjects",
  cases.weighted = "Weighted cases",
  p.value = "p",
  p.adjusted = "Adjusted p",
  p.global = "Global p"
)

p_columns <- c("p.value", "p.adjusted", "p.global")

# The upper limit that goes with each lower one.
limit_columns <- c(
  conf.low = "conf.high",
  band.low = "band.high",
  pred.low = "pred.high",
  threshold.low = "threshold.high"
)

# Each column as text. Both limits of an interval stand under the name of the lower. `style` has:
# * the `unit` in which to write a rate, 1 or 100, and any `sign` for a percentage;
# * the `digits` of estimates, or else the `least` that a proportion gets;
# * whether the table `is_wide`, so that ratios have columns and decimals of their own;
# * the decimals of a `p`-value, and the significant digits of a `threshold` that was computed.
table_text <- function(rows, about, style) {
  write <- estimate_writer(rows, about, style)
  as_text <- function(column, name) {
    if (is.numeric(column) && is_estimated(name)) write(column) else cell_text(column, name, style)
  }
  text <- Map(as_text, rows, names(rows))
  for (low in intersect(names(limit_columns)[limit_columns %in% names(rows)], names(rows))) {
    high <- limit_columns[[low]]
    is_known <- !is.na(rows[[low]]) & !is.na(rows[[high]])
    text[[low]] <- ifelse(is_known, paste(text[[low]], "to", text[[high]]), "")
    text[[high]] <- NULL
  }
  text <- with_signed_thresholds(text, rows)
  # A test that says yes or no has no threshold to report.
  is_idle <- says_yes_or_no(text, about)
  if (any(is_idle) && "threshold" %in% names(text)) {
    text$threshold <- if (!all(is_idle)) replace(text$threshold, is_idle, "")
  }
  text
}

# For each row, whether its marker does, or both terms of its contrast.
says_yes_or_no <- function(rows, about) {
  if (is.null(rows[["marker"]])) isTRUE(about$all.yes.no) else rows$marker %in% about$yes.no
}

is_estimated <- function(names) {
  stems <- c("estimate", "std.error", "conf", "band", "oob", "recall", "precision", threshold_rates)
  sub("[.](low|high|oob)$", "", names) %in% c(stems, "pred", "tau", gains_rates)
}

# A function that writes a column of estimates, or of their limits.
estimate_writer <- function(rows, about, style) {
  if (is.numeric(rows[["lift"]]) && is.numeric(rows[["observed.rate"]])) {
    # A gains table has no intervals, so its usual rate decides on the decimals.
    rows[c("conf.low", "conf.high")] <- list(0, stats::median(rows$observed.rate) / 2)
  }
  measure <- rep_len(as.character(rows[["measure"]] %||% about$measure %||% ""), nrow(rows))
  is_rate <- !measure %in% measures_with("is_rate", FALSE)
  unit <- ifelse(is_rate, style$unit, 1)
  scale <- ifelse(is_rate, about$scale %||% 1, 1)
  limit <- function(name) (if (is.numeric(rows[[name]])) rows[[name]] else NA) / scale
  is_difference <- contrast_kinds(rows, about) %in% "Difference"
  decimals <- function(own) {
    shift <- log10(unit[own[1L]])
    limits <- list(limit("conf.low")[own], limit("conf.high")[own], is_difference[own])
    do.call(needed_decimals, c(limits, least = max(style$least, shift + 1))) - shift
  }
  sets <- paste(unit, is_rate & isTRUE(style$is_wide))
  digits <- style[["digits"]] %||% stats::ave(seq_along(sets), sets, FUN = decimals)
  function(x) {
    sign <- ifelse(unit == 100 & is.finite(x), style$sign %||% "", "")
    paste0(format_decimals(x * (unit / scale), digits), sign)
  }
}

# Whether each row is a "Difference" or a "Ratio" of two terms, or else `NA`. Tables that 0.2.0
# saved hold differences of ratios too.
contrast_kinds <- function(rows, about) {
  key <- function(name) rows[[name]] %||% rep(NA, nrow(rows))
  is_quotient <- is_ratio_measure(key("measure")) & grepl(" / ", key("contrast"), fixed = TRUE)
  kinds <- ifelse(is_quotient | key("measure") %in% about$ratios, "Ratio", "Difference")
  replace(kinds, is.na(key("contrast")) & !key("term") %in% "difference", NA)
}

name_quantity <- function(rows, about) {
  kinds <- unique(contrast_kinds(rows, about))
  if (length(kinds) == 1L && !is.na(kinds)) kinds else "Estimate"
}

# The two `terms` of each contrast and what `joins` them, or `NULL` if that is unclear. A difference
# and a ratio of the same terms get one name.
split_contrasts <- function(contrasts) {
  terms <- stringi::stri_split_regex(contrasts, " [-/] ", simplify = NA)
  joins <- unique(stringi::stri_extract_first_regex(contrasts, " [-/] "))
  if (ncol(terms) == 2L && !anyNA(terms)) {
    list(terms = terms, joins = if (length(joins) == 1L) joins else " vs ")
  }
}

common_contrasts <- function(contrasts) {
  parts <- split_contrasts(contrasts)
  if (is.null(parts)) contrasts else paste0(parts$terms[, 1L], parts$joins, parts$terms[, 2L])
}

cell_text <- function(column, name, style = list(threshold = 4L)) {
  text <- if (!is.numeric(column) || is.object(column)) {
    as.character(column)
  } else if (name %in% p_columns) {
    format_p(column, style[["p"]])
  } else if (name %in% c("statistic", "fmi", gains_lifts)) {
    format_decimals(column, 2L)
  } else if (name == "df") {
    format(round(column, 1L), trim = TRUE)
  } else if (name %in% c("time", "required") || grepl("^(threshold|[.]by[.])", name)) {
    # A key that was typed keeps its digits, and a threshold that was computed is rounded.
    computed <- which(startsWith(name, "threshold") & signif(column, 6L) != column)
    column[computed] <- signif(column[computed], style$threshold)
    formatC(column, digits = 7L, width = 1L, format = "fg")
  } else {
    format(column, digits = 4L, trim = TRUE, scientific = 10L)
  }
  # A group may be NA. In our own columns, that means there is nothing to say.
  replace(text, is.na(column), if (name %in% c(names(paper_headings), "required")) "" else "NA")
}

# The `text` of a table's columns, with each threshold after its sign, as in ">= 0.5".
with_signed_thresholds <- function(text, table) {
  if (all(c("threshold", "positive.if") %in% names(table))) {
    is_signed <- !is.na(table$threshold) & !is.na(table$positive.if)
    text$threshold[is_signed] <- trimws(paste(table$positive.if, text$threshold))[is_signed]
  }
  text[names(text) != "positive.if"]
}
