# A comparison as the tables of a paper, and as data frames.

#' @rdname compare_auc
#' @param x (rustroc_comparison) A comparison.
#' @param digits (whole number) Decimals of a proportion, as for [tables][print.rustroc_table].
#' @export
print.rustroc_comparison <- function(x, digits = 3, ...) {
  given <- x
  x <- current_comparison(x)
  options <- x$options
  decimals <- if (!missing(digits)) digits
  show <- \(which) print_rows(comparison_rows(x, which), about_comparison(x, which), decimals)
  quantity <- if (length(x$measure) > 1L) "Estimate" else measures[[x$measure]]$short
  write_notes(c(comparison_title(x, quantity), x$classes, describe_row_counts(x$row.counts), ""))
  show("estimates")
  rows <- comparison_rows(x, "estimates")
  write_notes(c(describe_spread(rows), describe_reversal(rows, about_comparison(x, "estimates"))))
  if (!is.null(x$readers)) {
    writeLines(c("", paste0("Each reader's ", sub("Estimate", "estimate", quantity), ":")))
    print(reader_matrix(x$readers, options$unit, digits), quote = FALSE, right = TRUE)
  }
  is_f <- x$test %in% c("hybrid", "t") || any(is.finite(x$global[["df.residual"]]))
  write_notes(c("", describe_global(x$global, is_f), ""))
  show("contrasts")
  methods <- if (!isTRUE(x$about$omits.methods)) describe_methods(x, quantity, is_f)
  write_notes(c("", describe_alternative(options), methods))
  invisible(given)
}

describe_alternative <- function(options, quantity = "difference", null = options$null) {
  relations <- c(two.sided = "not equal to", less = "less than", greater = "greater than")
  claim <- paste("the", quantity, "is", relations[[options$alternative]], format(null))
  sprintf("Alternative: %s. Adjustment: %s.", claim, options$p.adjust.method)
}

comparison_title <- function(x, quantity) {
  kind <- if (x$test != "delong" || !is.null(x$readers)) "Comparison" else "DeLong comparison"
  plural <- switch(quantity, AUC = "AUCs", Estimate = "several measures", quantity)
  design <- if (x$paired) "paired" else "unpaired (independent samples)"
  sprintf("%s of %s: %s", kind, plural, if (isTRUE(x$domains)) "domains of one sample" else design)
}

# A row for each reader, and a column for each marker in each modality.
reader_matrix <- function(readers, scale, digits) {
  cells <- columns_before(readers, "reader")
  is_shown <- vapply(cells, function(column) length(unique(column)) > 1L, NA)
  names <- as.character(unique(readers$reader))
  labels <- group_labels(unique(cells)[is_shown])
  text <- matrix("", length(names), length(labels), dimnames = list(names, labels))
  place <- cbind(match(as.character(readers$reader), names), vctrs::vec_group_id(cells))
  replace(text, place, format_fixed(readers$estimate, scale, digits))
}

# As `about_table()`, for one of a comparison's tables.
about_comparison <- function(x, which) {
  about <- x$about
  is_contrast <- which == "contrasts"
  has_groups <- !(is_contrast && isTRUE(about$compares.groups))
  about$groups <- group_columns(x[[which]], if (has_groups) about$groups)
  about$one.sided <- is_contrast && x$options$alternative != "two.sided"
  about$measure <- if (length(x$measure) == 1L) x$measure
  c(about, x$options[c("conf.level", "null")], list(scale = x$options$unit, cause = x[["cause"]]))
}

describe_methods <- function(x, quantity, is_f) {
  tests <- if (!is.null(x$readers)) {
    # Hillis's degrees of freedom are for random readers.
    published <- if (any(is.finite(x$contrasts$df))) "-Hillis"
    rep(paste0("Obuchowski-Rockette", switch(x$test, hybrid = ", hybrid", t = "", published)), 2L)
  } else if (x$test == "t") {
    if (x$paired) c("paired t", "Hotelling's F") else c("Welch's t", "Welch's F")
  } else if (x$test == "delong") {
    c(if (x$paired) "DeLong's z" else "Welch's t", if (is_f) "Welch's F" else "DeLong's chi-square")
  } else {
    authors <- ifelse(x$about$is.box %||% !x$paired, "Box's", "Hotelling's")
    c(area_intervals[["hybrid"]], paste("hybrid,", paste(authors, collapse = " or "), "F"))
  }
  parts <- c(paste(quantity, "intervals"), "Differences", "Global test")
  methods <- paste0(parts, ": ", c(interval_names[[x$options$method]], tests), ".", collapse = " ")
  c(methods, describe_doubt(x$about$doubt, nrow(x$global) > 1L, !is.null(x$readers)))
}

describe_doubt <- function(doubt, has_groups, has_readers) {
  reasons <- c(
    size = "a class has too few subjects (16 for one contrast, more for a global test)",
    extreme = "some areas are too near 1 or 0 for so few subjects",
    constant = "a contrast has no variance",
    finding = "the hybrid test does not bear out a finding of theirs at the 5% or 0.1% level",
    readings = "there are too few readers or cases"
  )
  tests <- if (has_readers) "Hillis's" else "DeLong's"
  where <- if (has_groups && !has_readers) " in any group, because in some" else ", because"
  sprintf("%s tests are not used%s %s.", tests, where, reasons[doubt])
}

describe_global <- function(global, is_f) {
  groups <- group_labels(columns_before(global, "statistic"))
  sprintf(
    "Global test%s: %s = %s, df = %s, p %s",
    if (length(groups) > 0L) paste0(" (", groups, ")") else "",
    if (is_f) "F" else "chi-square",
    format_decimals(global$statistic, 2L),
    if (is_f) paste(round(global$df, 1L), "and", round(global$df.residual, 1L)) else global$df,
    sub("^([^<])", "= \\1", format_p(global$p.value))
  )
}

#' @rdname tidy.roc
#' @export
tidy.rustroc_comparison <- function(
  x,
  which = c("contrasts", "estimates", "global"),
  ...,
  conf.int = TRUE,
  conf.level = x$options$conf.level
) {
  route_dots(rlang::enquos(...), report = abort)
  require_own_level(x, conf.level, "conf.level")
  table <- x[[choose_one(which, c("contrasts", "estimates", "global"), "which")]]
  table[check_flag(conf.int, "conf.int") | !names(table) %in% c("conf.low", "conf.high")]
}

require_own_level <- function(comparison, level, name) {
  if (!isTRUE(level == comparison$options$conf.level)) {
    abort("argument", "For another '{name}', make the comparison with that 'conf.level'.")
  }
}

#' @export
glance.rustroc_comparison <- function(x, ...) {
  bind_groups(x$global, list(paired = rep(x$paired, nrow(x$global))))
}

#' @export
summary.rustroc_comparison <- function(object, ...) {
  route_dots(rlang::enquos(...))
  object
}

#' @export
confint.rustroc_comparison <- function(
  object,
  parm = NULL,
  level = object$options$conf.level,
  ...
) {
  route_dots(rlang::enquos(...), report = abort)
  require_own_level(object, level, "level")
  table <- object$estimates
  labels <- group_labels(columns_before(table, "estimate"))
  valid <- if (is.character(parm)) labels else c(seq_along(labels), -seq_along(labels))
  if (!all(parm %in% valid)) {
    abort("argument", "'parm' must name or number some of {quoted(labels)}.")
  }
  limit_matrix(table$conf.low, table$conf.high, labels, level)[parm %||% TRUE, , drop = FALSE]
}

#' @export
vcov.rustroc_comparison <- function(object, ...) {
  matrices <- current_comparison(object)$covariance
  if (is.null(names(matrices))) matrices[[1L]] else matrices
}

comparison_rows <- function(comparison, which) {
  hide_groups(comparison[[which]], about_comparison(comparison, which)$groups)
}
