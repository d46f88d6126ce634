# A validation report as one table.

#' @export
tidy.rustroc_report <- function(x, ...) {
  route_dots(rlang::enquos(...))
  rows <- report_rows(x)
  stats::setNames(rows, make.unique(unhidden_name(names(rows))))
}

# The estimates of a report's tables, with their groups hidden.
report_rows <- function(report) {
  tables <- unname(report[intersect(c("auc", "calibration", "accuracy"), names(report))])
  each <- lapply(tables, \(table) long_table(table, about_table(table)))
  each[[1L]]$measure <- "auc"
  rows <- vctrs::vec_rbind(!!!each)
  keys <- union(names(columns_before(rows, "estimate")), c("threshold", "measure"))
  rows[intersect(c(keys, "estimate", "std.error", "conf.low", "conf.high"), names(rows))]
}

#' @rdname validation_report
#' @param x,object (rustroc_report) A report.
#' @param digits (whole number or NULL) The decimals. By default each measure has what it needs.
#' @export
format.rustroc_report <- function(x, digits = NULL, ...) {
  route_dots(rlang::enquos(...))
  about <- about_table(x$calibration)
  cells <- report_cells(x, digits)
  keys <- cells[!names(cells) %in% c("marker", "text")]
  # Groups and classes stay together.
  rows <- vctrs::vec_unique(keys)
  rows <- vctrs::vec_slice(rows, order(vctrs::vec_group_id(rows[names(rows) != "measure"])))
  markers <- setdiff(cells$marker, "treat all")
  columns <- lapply(stats::setNames(nm = markers), function(marker) {
    own <- cells$marker %in% c(marker, "treat all")
    found <- cells$text[own][vctrs::vec_match(rows, vctrs::vec_slice(keys, own))]
    replace(found, is.na(found), "")
  })
  headings <- look_up(names(rows), column_headings(about$groups, NULL))
  text <- c(stats::setNames(Map(cell_text, rows, names(rows)), headings), columns)
  new_text(text, report_notes(x, about))
}

# The `text` of each count and estimate, after its keys and its `measure`'s heading.
report_cells <- function(report, digits) {
  rows <- report_rows(report)
  rows <- rows[rows$marker != "treat none", ]
  rows <- rows[order(rows[["threshold"]] %||% numeric(nrow(rows)), na.last = FALSE), ]
  write <- \(own) paper_table(own[c("measure", estimate_names)], NULL, digits, FALSE)[[2L]]
  rows$text <- unsplit(lapply(split(rows, rows$measure), write), rows$measure)
  cuts <- cell_text(rows[["threshold"]], "threshold")
  rows$measure <- paste0(
    look_up(rows$measure, c(report_headings, measure_headings())),
    ifelse(nzchar(cuts), paste(" at", cuts), ""),
    ifelse(rows$marker == "treat all", ", treat all", "")
  )
  areas <- long_table(report$auc, about_table(report$auc))
  keys <- setdiff(names(columns_before(areas, "estimate")), "time")
  counts <- \(measure, n) cbind(areas[keys], measure, text = format_count(round(n)))
  estimates <- rows[c(keys, "measure", "text")]
  rbind(counts("Cases", areas$n.cases), counts("Controls", areas$n.controls), estimates)
}

report_headings <- c(intercept = "Calibration intercept", slope = "Calibration slope")

report_notes <- function(report, about) {
  at_threshold <- if (!is.null(report$accuracy)) about_table(report$accuracy)
  # Net benefit needs the same rows for every marker.
  at_cuts <- at_threshold$row.counts
  c(
    sprintf("In brackets: %s.", name_intervals(about, "confidence intervals")),
    unname(about$classes[rlang::names2(about$classes) != "advice"]),
    if (isTRUE(at_threshold$is.chosen)) "Intervals allow for choosing the threshold on these rows.",
    describe_row_counts(about$row.counts),
    describe_reversal(hide_groups(report$calibration, about$groups), about),
    if (any(at_cuts$used < about$row.counts$used)) {
      sprintf("At a threshold, all markers use the same %s rows.", format_count(at_cuts$used))
    }
  )
}

#' @export
print.rustroc_report <- function(x, digits = NULL, ...) {
  text <- format(x, digits)
  lines <- about_table(x$calibration)$classes
  is_key <- seq_along(text) <= ncol(text) - length(unique(report_rows(x["auc"])$marker))
  # Row names are repeated if the console is too narrow for all markers.
  labels <- do.call(paste, unname(lapply(as.list(text)[is_key], format)))
  print(noquote(`rownames<-`(as.matrix(text[!is_key]), labels)))
  write_notes(c(attr(text, "notes"), lines[names(lines) %in% "advice"]))
  invisible(x)
}

#' @eval s3_method(knit_report, "knitr::knit_print", "rustroc_report")
knit_report <- function(x, ...) {
  text <- format(x)
  # Users' labels are not Markdown. kable() sees to the bars.
  escape <- \(words) gsub("([][\\\\`*_<>$^~@&])", "\\\\\\1", gsub("\n", " ", words, fixed = TRUE))
  table <- knitr::kable(list2DF(lapply(text, escape)), "pipe", col.names = escape(names(text)))
  notes <- paste(escape(attr(text, "notes")), collapse = " ")
  knitr::asis_output(paste(c("", "", table, "", notes, ""), collapse = "\n"))
}
