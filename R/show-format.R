# Numbers as text.

format_fixed <- function(x, scale, digits = 3) format_decimals(x, max(0, digits - log10(scale)))

format_decimals <- function(x, decimals) {
  sub(".", getOption("OutDec"), sprintf("%.*f", as.integer(decimals), x), fixed = TRUE)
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

describe_limits <- function(estimate, low, high, scale, lead = "") {
  limits <- paste0(" (", lead, format_fixed(low, scale), " to ", format_fixed(high, scale), ")")
  paste0(format_fixed(estimate, scale), ifelse(is.na(low), "", limits))
}

limit_matrix <- function(low, high, names, level) {
  tails <- paste(signif(50 + c(-50, 50) * level, 6L), "%")
  matrix(c(low, high), ncol = 2L, dimnames = list(names, tails))
}

plain_table <- function(table) list2DF(lapply(table, identity), nrow(table))

# The keys that name what was estimated.
subject_keys <- c("contrast", "marker", "term")

# What the columns that begin with "n." count.
counted <- c("cases", "controls", "subjects", "events", "classes", "clusters")

# The rates that choose_threshold() gives a column each.
threshold_rates <- c("sensitivity", "specificity", "ppv", "npv")

# The columns that say what a row is about.
columns_before <- function(table, first) table[seq_len(match(first, names(table)) - 1L)]
