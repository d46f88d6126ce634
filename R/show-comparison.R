# A comparison as the tables of a paper, and as data frames.

#' @rdname compare_auc
#' @param x (rustroc_comparison) A comparison.
#' @param digits (whole number) Decimals of a proportion.
#' @export
print.rustroc_comparison <- function(x, digits = 3, ...) {
  options <- x$options
  number <- function(value) format_fixed(value, options$unit, digits)
  interval <- function(table) {
    limits <- paste(number(table$conf.low), "to", number(table$conf.high))
    band <- if (isTRUE(options$band)) paste(number(table$band.low), "to", number(table$band.high))
    compact(stats::setNames(
      list(limits, band),
      paste(format_level(options$conf.level), c("CI", "band"))
    ))
  }
  show <- function(columns) print(list2DF(columns), row.names = FALSE)

  quantity <- compared_quantity(x)
  plural <- switch(quantity, AUC = "AUCs", Estimate = "several measures", quantity)
  is_hybrid <- identical(x$test, "hybrid")
  design <- if (x$paired) "paired" else "unpaired (independent samples)"
  design <- if (isTRUE(x$domains)) "domains of one sample" else design
  writeLines(c(
    paste0(
      if (is_hybrid || !is.null(x$readers)) "Comparison" else "DeLong comparison",
      " of ",
      plural,
      ": ",
      design
    ),
    x$classes,
    describe_row_counts(x$row.counts),
    ""
  ))
  about <- about_comparison(x, "estimates")
  areas <- hide_groups(x$estimates, about$groups)
  sizes <- intersect(
    c("n.cases", "n.controls", "n.subjects", "n.events", "n.classes"),
    names(areas)
  )
  show(c(
    columns_before(x$estimates, "estimate"),
    stats::setNames(list(number(areas$estimate), number(areas$std.error)), c(quantity, "SE")),
    interval(areas),
    stats::setNames(lapply(areas[sizes], format_count), sub("n.", "", sizes, fixed = TRUE)),
    if (!is.null(areas$fmi)) list(FMI = format_decimals(areas$fmi, 2L)),
    if (!is.null(areas$n.clusters)) list(clusters = format_count(areas$n.clusters))
  ))
  writeLines(as.character(describe_reversal(areas, about)))
  if (!is.null(x$readers)) {
    writeLines(c("", paste0("Each reader's ", sub("Estimate", "estimate", quantity), ":")))
    print(reader_matrix(x$readers, number), quote = FALSE, right = TRUE)
  }
  is_f <- is_hybrid || any(is.finite(x$global[["df.residual"]]))
  writeLines(c("", describe_global(x$global, is_f), ""))
  contrasts <- hide_groups(x$contrasts, about_comparison(x, "contrasts")$groups)
  show(c(
    columns_before(x$contrasts, "estimate"),
    list(difference = number(contrasts$estimate)),
    interval(contrasts),
    compact(list(
      statistic = format_decimals(contrasts$statistic, 2L),
      df = if (any(is.finite(contrasts$df))) round(contrasts$df, 1L),
      FMI = if (!is.null(contrasts$fmi)) format_decimals(contrasts$fmi, 2L),
      p = format_p(contrasts$p.value),
      `adjusted p` = format_p(contrasts$p.adjusted)
    ))
  ))
  relations <- c(two.sided = "not equal to", less = "less than", greater = "greater than")
  cat(sprintf(
    "\nAlternative: the difference is %s %s. Adjustment: %s.\n",
    relations[[options$alternative]],
    format(options$null),
    options$p.adjust.method
  ))
  # A comparison that version 0.1.0 saved does not say which test it holds.
  if (!is.null(x$test)) {
    writeLines(describe_methods(x))
  }
  invisible(x)
}

# As `about_table()`, for one of a comparison's tables.
about_comparison <- function(x, which) {
  about <- x[["about"]] %||% about_saved_comparison(x)
  is_contrast <- which == "contrasts"
  has_groups <- !(is_contrast && isTRUE(about$compares.groups))
  about$groups <- group_columns(x[[which]], if (has_groups) about$groups)
  facts <- list(
    conf.level = x$options$conf.level,
    one.sided = is_contrast && x$options$alternative != "two.sided",
    scale = x$options$unit,
    measure = if (length(x[["measure"]]) <= 1L) x[["measure"]] %||% "auc",
    null = x$options$null,
    cause = x[["cause"]]
  )
  c(about, facts)
}

describe_methods <- function(x) {
  tests <- if (!is.null(x$readers)) {
    rep(paste0("Obuchowski-Rockette", if (x$test == "hybrid") ", hybrid" else "-Hillis"), 2L)
  } else if (x$test == "delong") {
    c(if (x$paired) "DeLong's z" else "Welch's t", "DeLong's chi-square")
  } else {
    c(area_intervals[["hybrid"]], paste("hybrid,", if (x$paired) "Hotelling's F" else "Box's F"))
  }
  sprintf(
    "%s intervals: %s. Differences: %s. Global test: %s.",
    compared_quantity(x),
    area_intervals[[x$options$method]],
    tests[1L],
    tests[2L]
  ) |>
    strwrap(getOption("width"))
}

compared_quantity <- function(x) {
  if (length(x[["measure"]]) > 1L) "Estimate" else measures[[x[["measure"]] %||% "auc"]]$short
}

format_p <- function(p, decimals = 4L) {
  least <- 10^-decimals
  replace(
    format_decimals(p, decimals),
    which(p < least),
    paste0("<", format_decimals(least, decimals))
  )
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
  if (check_flag(conf.int, "conf.int")) {
    table
  } else {
    table[setdiff(names(table), c("conf.low", "conf.high"))]
  }
}

require_own_level <- function(comparison, level, name) {
  if (!isTRUE(level == comparison$options$conf.level)) {
    abort("argument", "For another '{name}', give compare_auc() that 'conf.level'.")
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
  matrices <- if (is.null(object[["about"]])) saved_covariances(object) else object$covariance
  if (is.null(names(matrices))) matrices[[1L]] else matrices
}
