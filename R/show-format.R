# Numbers as text.

format_fixed <- function(x, scale, digits = 3) format_decimals(x, max(0, digits - log10(scale)))

format_decimals <- function(x, decimals) {
  # A number that rounds to nothing loses its sign.
  text <- sub("^-(?=[0.]+$)", "", sprintf("%.*f", as.integer(decimals), x), perl = TRUE)
  sub(".", getOption("OutDec"), text, fixed = TRUE)
}

format_level <- function(level) if (!is.null(level)) paste0(format(100 * level, digits = 12L), "%")

format_p <- function(p, decimals = 4L) {
  least <- 10^-decimals
  paste0(ifelse(p < least & !is.na(p), "<", ""), format_decimals(pmax(p, least), decimals))
}

# As in "one-sided 95% CI".
name_intervals <- function(about, kind) {
  sides <- if (isTRUE(about$one.sided)) "one-sided"
  paste(c(sides, format_level(about$conf.level), kind), collapse = " ")
}

# What the table has under each name, or else the name itself.
look_up <- function(names, table) unname(ifelse(names %in% names(table), table[names], names))

capitalise <- function(text) sub("^(.)", "\\U\\1", text, perl = TRUE)

in_sentence <- function(names) {
  sub("^([A-Z])(?=[a-z]+( |$))(?!ini|rier)", "\\L\\1", names, perl = TRUE)
}

# The decimals, `least` or more, at which every interval is five units wide. Up to four also
# keep the limits of a difference from reading as 0.
needed_decimals <- function(low, high, is_difference = FALSE, least = 3) {
  smallest <- function(x) min(x[which(x > 1e-9)], 1)
  nearest <- smallest(abs(c(low[is_difference], high[is_difference])))
  max(least, ceiling(log10(5 / smallest(high - low))), min(ceiling(-log10(2 * nearest)), 4))
}

join_limits <- function(estimate, limits) {
  paste0(estimate, ifelse(nzchar(limits), paste0(" (", limits, ")"), ""))
}

describe_limits <- function(estimate, low, high, scale, lead = "") {
  number <- function(x) format_fixed(x, scale, needed_decimals(low / scale, high / scale))
  join_limits(
    number(estimate),
    ifelse(is.na(low), "", paste0(lead, number(low), " to ", number(high)))
  )
}

limit_matrix <- function(low, high, names, level) {
  tails <- paste(signif(50 + c(-50, 50) * level, 6L), "%")
  matrix(c(low, high), ncol = 2L, dimnames = list(names, tails))
}

plain_table <- function(table) list2DF(lapply(table, identity), nrow(table))

# The keys of the measures whose declaration has this `value` in a `field`.
measures_with <- function(field, value) {
  names(Filter(\(one) identical(one[[field]], value), c(accuracy_measures, measures)))
}

is_ratio_measure <- function(measure) measure %in% measures_with("link", "log")

# The keys that name what was estimated.
subject_keys <- c("contrast", "marker", "term")

# What the columns that begin with "n." count.
counted <- c("cases", "controls", "subjects", "events", "classes", "levels", "clusters")

# The rates that choose_threshold() gives a column each.
threshold_rates <- c("sensitivity", "specificity", "ppv", "npv")

# The columns that say what a row is about.
columns_before <- function(table, first) table[seq_len(match(first, names(table)) - 1L)]
