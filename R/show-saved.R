# The facts of results that versions 0.1.0 and 0.2.0 saved, which held them only in sentences and
# in the order of their columns. Nothing else reads a fact from those.

about_saved_table <- function(table) {
  about <- attr(table, "about")
  rows <- plain_table(table)
  notes <- paste(about$intervals, collapse = " ")
  level <- stringi::stri_extract_first_regex(notes, "[0-9][0-9.,]*(?=%)")
  keys <- names(rows)[cumsum(names(rows) %in% c("estimate", "specificity")) == 0L]
  subject <- max(which(keys %in% subject_keys), 1L)
  about$groups <- setdiff(keys[seq_len(subject - 1L)], saved_keys(about$classes))
  about$conf.level <- if (!is.na(level)) as.numeric(chartr(",", ".", level)) / 100
  about$one.sided <- grepl("difference is (less|greater)", notes)
  about$intervals <- if (nzchar(notes)) paste(about$intervals, collapse = "\n")
  if (!"measure" %in% setdiff(keys, about$groups)) {
    about$measure <- if (identical(keys, "term")) "average.precision" else "auc"
  }
  # Only their number shows whether the rows are still those that were saved.
  about$rows <- if (identical(about$size, nrow(rows))) rows else vctrs::vec_ptype(rows)
  about
}

about_saved_comparison <- function(x) {
  measure <- x[["measure"]] %||% "auc"
  ours <- c(saved_keys(x$classes), if (length(measure) > 1L) "measure")
  groups <- setdiff(names(columns_before(x$estimates, "marker")), ours)
  list(
    groups = groups,
    compares.groups = length(unique(x$estimates$marker)) == 1L,
    chance = if (length(measure) == 1L && !is.null(x$chance)) stats::setNames(x$chance, measure)
  )
}

# Our keys that may stand among the groups, given a result's lines on its classes.
saved_keys <- function(classes) {
  says <- function(pattern) any(grepl(pattern, classes))
  c(if (says("^Cases: event (of|\")")) "time", if (says("^Classes of ")) c("class", "average"))
}
