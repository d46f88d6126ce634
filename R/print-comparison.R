# A comparison as the tables of a paper.

#' @rdname compare_auc
#' @param x (rustroc_comparison) A comparison.
#' @param digits (whole number) Decimals of a proportion.
#' @export
print.rustroc_comparison <- function(x, digits = 3, ...) {
  options <- x$options
  number <- function(value) format_fixed(value, options$unit, digits)
  interval <- function(table) {
    stats::setNames(
      list(paste(number(table$conf.low), "to", number(table$conf.high))),
      paste0(100 * options$conf.level, "% CI")
    )
  }
  keys <- function(table, last) table[seq_len(match(last, names(table)))]
  p_value <- function(p) replace(sprintf("%.4f", p), which(p < 1e-4), "<0.0001")
  show <- function(...) print(data.frame(..., check.names = FALSE), row.names = FALSE)

  cat(
    "DeLong comparison of AUCs: ",
    if (x$paired) "paired" else "unpaired (independent samples)",
    "\n\n",
    sep = ""
  )
  areas <- x$estimates
  show(
    keys(areas, "marker"),
    AUC = number(areas$estimate),
    SE = number(areas$std.error),
    interval(areas),
    cases = format_count(areas$n.cases),
    controls = format_count(areas$n.controls)
  )
  global <- x$global
  groups <- group_labels(global[seq_len(ncol(global) - 3L)])
  cat(
    "\n",
    paste0(
      "Global test",
      if (length(groups) > 0L) paste0(" (", groups, ")"),
      ": chi-square = ",
      sprintf("%.2f", global$statistic),
      ", df = ",
      global$df,
      ", p ",
      sub("^([^<])", "= \\1", p_value(global$p.value)),
      "\n"
    ),
    "\n",
    sep = ""
  )
  contrasts <- x$contrasts
  show(
    keys(contrasts, "contrast"),
    difference = number(contrasts$estimate),
    interval(contrasts),
    statistic = sprintf("%.2f", contrasts$statistic),
    p = p_value(contrasts$p.value),
    `adjusted p` = p_value(contrasts$p.adjusted)
  )
  relation <- switch(
    options$alternative,
    two.sided = "not equal to",
    less = "less than",
    greater = "greater than"
  )
  cat(
    "\nAlternative: the difference is ",
    relation,
    " ",
    options$null,
    ". Adjustment: ",
    options$p.adjust.method,
    ".\n",
    sep = ""
  )
  invisible(x)
}

#' @param x (numeric) Rates or areas.
#' @param unit (number) 1 or 100.
#' @param digits (number) Decimals of a proportion.
#' @noRd
format_fixed <- function(x, unit, digits = 3) {
  sprintf("%.*f", as.integer(max(0, digits - log10(unit))), x)
}
