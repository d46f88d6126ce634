# A table of estimates as its figures see it, and what those figures share.

# A forest plot has room for the names of this many rows.
max_forest_rows <- 50L

# A view holds the `facts` from `about_table()`, and:
# * `rows`, with `.low`, `.high`, `.chance` and the `.measure`'s title added;
# * `labels`, which has each key but the measure as text, and the key that is the `subject`;
# * `quantity`, the title of the axis, and any `key` to short labels of contrasts;
# * whether it `is_mixed` of several measures, and `is_log`, as an axis has it.
estimate_view <- function(rows, facts) {
  if (all(is.na(rows$estimate))) {
    abort("argument", "There is nothing to draw, as the table has no estimate that is not NA.")
  }
  # Binding puts the keys that only later tables have after the results.
  later <- c(subject_keys, "measure", "time", "class", hidden_name(names(facts$groups)))
  keys <- rows[union(names(columns_before(rows, "estimate")), intersect(names(rows), later))]
  key <- function(name) as.character(keys[[name]] %||% rep(NA, nrow(rows)))
  measure <- key("measure")
  measure[is.na(measure)] <- facts$measure %||% "Estimate"
  subject <- utils::tail(names(keys)[names(keys) %in% subject_keys], 1L)
  kinds <- contrast_kinds(rows, facts)
  is_contrast <- !is.na(kinds)
  is_ratio <- is_ratio_measure(measure) & !kinds %in% "Difference"
  names <- look_up(measure, measure_headings())
  leads <- c(Difference = "Difference in", Ratio = "Ratio of")[kinds]
  names[is_contrast] <- paste(leads, in_sentence(names))[is_contrast]
  rows$.measure <- axis_title(names, facts$scale %||% 1)
  usual <- ifelse(is_contrast, facts$null %||% 0, chance_values(measure, facts))
  rows$.chance <- ifelse(is_ratio, 1 + ifelse(is_contrast, usual, 0), usual)
  rows[c(".low", ".high")] <- rows[c("conf.low", "conf.high")]
  is_mixed <- length(unique(names)) > 1L
  # A logarithmic axis has no place for an estimate of 0.
  is_zero <- pmin(rows$estimate, rows$.low, na.rm = TRUE) %in% 0
  is_log <- setdiff(rows$.measure[is_ratio], rows$.measure[is_zero])
  is_log <- if (all(rows$.measure %in% is_log)) TRUE else is_log
  quantity <- if (is_mixed) name_quantity(rows, facts) else rows$.measure[1L]
  # A test that says yes or no has no threshold to report.
  idle <- c("measure", if (all(says_yes_or_no(keys, facts))) "threshold")
  labels <- key_labels(keys[setdiff(names(keys), idle)], subject)
  view <- list(rows = rows, labels = labels, subject = subject, quantity = quantity)
  view <- c(view, list(is_mixed = is_mixed, is_log = is_log), facts)
  if (identical(subject, "contrast") && all(is_contrast)) shorten_contrasts(view) else view
}

# A reference that all contrasts subtract is named once. Among many pairs, long names get letters.
shorten_contrasts <- function(view) {
  parts <- split_contrasts(view$labels$contrast)
  view$labels$contrast <- common_contrasts(view$labels$contrast)
  distinct <- unique(view$labels$contrast)
  if (length(distinct) < 2L || is.null(parts)) {
    return(view)
  }
  pairs <- parts$terms
  terms <- unique(c(t(pairs)))
  letter <- function(names) LETTERS[match(names, terms)]
  is_long <- max(estimate_width(as_utf8(distinct))) > text_room[["half"]]
  if (all(pairs[, 2L] == pairs[1L, 2L])) {
    view$labels$contrast <- pairs[, 1L]
    view$key <- paste0("Reference: ", pairs[1L, 2L], ".")
  } else if (is_long && length(distinct) > length(series_colours) && !anyNA(letter(terms))) {
    view$labels$contrast <- paste0(letter(pairs[, 1L]), parts$joins, letter(pairs[, 2L]))
    view$key <- paste0(letter(terms), ": ", terms)
  }
  view
}

# The value of each measure that was tested against, or else that of a useless marker, or
# `NA` if it has none or that is not known.
chance_values <- function(measure, facts) {
  usual <- vapply(c(accuracy_measures, measures), `[[`, 0, "chance") * (facts$scale %||% 1)
  usual[names(facts$chance)] <- facts$chance
  usual[names(facts$tested)] <- facts$tested
  unname(usual[measure])
}

key_labels <- function(keys, subject) {
  as_text <- function(column, name) {
    text <- if (is.numeric(column)) cell_text(column, name) else as.character(column)
    replace(text, is.na(column), "NA")
  }
  labels <- with_signed_thresholds(Map(as_text, keys, names(keys)), keys)
  if (!is.null(labels[["required"]])) {
    # The threshold is then a result, and no key.
    labels$threshold <- NULL
  }
  # A cut-off that goes with the marker becomes a part of its name.
  cutoffs <- intersect(c("threshold", "threshold.first", "threshold.second"), names(labels))
  labels <- list2DF(labels, nrow(keys))
  others <- setdiff(names(labels), cutoffs)
  distinct <- function(columns) vctrs::vec_unique_count(labels[columns])
  if (distinct(cutoffs) > 1L && distinct(c(subject, cutoffs)) == distinct(subject)) {
    own <- do.call(paste, c(unname(as.list(labels[cutoffs])), sep = ", "))
    labels[[subject]] <- paste0(labels[[subject]], ifelse(own == "NA", "", paste0(" (", own, ")")))
    labels[cutoffs] <- NULL
  } else if (distinct(cutoffs) > 1L && distinct(names(labels)) == distinct(others)) {
    # Each group, horizon or class has its own, so the cut-off tells no rows apart.
    labels[cutoffs] <- NULL
  }
  labels
}

slice_view <- function(view, rows) {
  view[c("rows", "labels")] <- lapply(view[c("rows", "labels")], vctrs::vec_slice, rows)
  view
}

varying_keys <- function(view) names(Filter(\(labels) any(labels != labels[1L]), view$labels))

# The name of a key in a figure. The user's own columns keep theirs.
key_title <- function(view, key) {
  titles <- column_headings(view$groups, view[["required"]] %||% "rate")
  look_up(key, c(time = "Horizon", titles))
}

# Some keys of each row as text, with their names, so that a bare "1" never labels a panel.
describe_keys <- function(view, keys, named = setdiff(keys, view$subject)) {
  parts <- lapply(keys, function(key) {
    paste0(if (key %in% named) paste0(key_title(view, key), ": "), view$labels[[key]])
  })
  if (length(keys) > 0L) do.call(paste, c(parts, sep = ", ")) else character(nrow(view$rows))
}

# The rows that a figure draws, with their `.series` and `.panel`.
figure_rows <- function(view, series, panels, room = text_room[["half"]]) {
  rows <- view$rows
  # Users' facets need the groups under their own names.
  keys <- names(view$labels)
  keys <- keys[!unhidden_name(keys) %in% names(rows)]
  rows[unhidden_name(keys)] <- rows[keys]
  rows$.series <- wrapped_factor(describe_keys(view, series, NULL))
  measure <- if (view$is_mixed) paste0(rows$.measure, if (length(panels) > 0L) ", ")
  rows$.panel <- wrapped_factor(paste0(measure, describe_keys(view, panels)), room)
  rows
}

chance_mark <- function(rows, view, axis) {
  # One row for each panel that the user could make of the keys, but not one for each of thousands.
  keys <- Filter(function(key) length(unique(key)) <= max_forest_rows, rows[names(view$labels)])
  is_first <- !duplicated(vctrs::vec_group_id(list2DF(c(keys, rows[c(".measure", ".panel")]))))
  lines <- rows[is_first & !is.na(rows$.chance), , drop = FALSE]
  columns <- stats::setNames(".chance", paste0(axis, "intercept"))
  new_mark(c(x = "vline", y = "hline")[[axis]], columns, lines, list(colour = chance_colour))
}

estimate_legend <- function(rows, view, series) {
  title <- if (length(series) == 1L && !series %in% view$subject) key_title(view, series)
  new_legend(levels(rows$.series), length(series) > 0L, title)
}

quantity_axis <- function(view) list(title = view$quantity, is_log = view$is_log)

# It gives the keys that all rows share and that are not `shown`, says which intervals the `marks`
# stand for, and ends with any `more`.
estimate_caption <- function(view, marks, shown, more = NULL) {
  shared <- setdiff(names(view$labels), c(shown, varying_keys(view)))
  kind <- paste0(if (identical(marks, "Shaded")) "pointwise ", "confidence intervals")
  intervals <- name_intervals(view, if (isTRUE(view$is_band)) "simultaneous band" else kind)
  sentences <- c(
    vapply(shared, function(key) describe_keys(slice_view(view, 1L), key, key), ""),
    if (!is.null(view$cause)) paste("Event:", view$cause),
    if (!is.null(marks)) paste0(marks, ": ", intervals),
    if (!is.null(view$tested)) "Grey line: the null value",
    more
  )
  lines <- c(view[["key"]], if (length(sentences) > 0L) paste0(sentences, ".", collapse = " "))
  if (length(lines) > 0L) paste(wrap_text(lines, text_room[["page"]]), collapse = "\n")
}
