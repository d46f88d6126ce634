# Numbers as text.

#' @param x (numeric) Rates or areas.
#' @param scale (number) What a rate of one is written as: 1 or 100.
#' @param digits (number) Decimals of a proportion.
#' @noRd
format_fixed <- function(x, scale, digits = 3) {
  sprintf("%.*f", as.integer(max(0, digits - log10(scale))), x)
}

#' @param text (string) ASCII text.
#' @noRd
capitalise <- function(text) sub("^(.)", "\\U\\1", text, perl = TRUE)

#' @param estimate,low,high (numeric) Estimates and their limits.
#' @param scale (number) What a rate of one is written as: 1 or 100.
#' @param lead (string) Words before the limits.
#' @noRd
describe_limits <- function(estimate, low, high, scale, lead = "") {
  limits <- paste0(" (", lead, format_fixed(low, scale), " to ", format_fixed(high, scale), ")")
  paste0(format_fixed(estimate, scale), ifelse(is.na(low), "", limits))
}

#' @param low,high (numeric) Limits.
#' @param names (character) Their names.
#' @param level (number) The confidence level.
#' @noRd
limit_matrix <- function(low, high, names, level) {
  matrix(
    c(low, high),
    ncol = 2L,
    dimnames = list(names, paste(signif(50 + c(-50, 50) * level, 6L), "%"))
  )
}

#' The columns that say what a row is about
#' @param table (data frame) A table of results.
#' @param first (string) Its first column of results.
#' @noRd
columns_before <- function(table, first) table[seq_len(match(first, names(table)) - 1L)]
