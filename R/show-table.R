# A table of results, which also says what it was computed from.
#
# Its attribute `about` holds the lines of its print (`intervals`, `classes`), its `row.counts`, and
# any of these facts. A comparison holds its facts in the field `about`. A line that is named
# "advice" is for the analyst, and is left out of a paper. One named "caveat" goes with any text.
# * `groups`, the user's names for the `by` columns, which come first;
# * `conf.level`, whether the intervals are `one.sided`, and the `scale` of a rate, 1 or 100;
# * the `measure`, if no column names it; each measure's value by `chance`; a difference's `null`;
# * the measures whose contrasts are `ratios`;
# * which markers are `reversed`, and the two `levels` if the user may swap them;
# * the `doubt` for which a comparison's default passed over the published tests, and whether its
#   hybrid global test `is.box`;
# * the `cause` of interest, the `required` rate, the `yes.no` markers, and whether a threshold
#   `is.chosen` on these rows;
# * for its rows, the `band` over the horizons, their `covariance`, and whether that is 0 between
#   `independent.groups`.
# * for its figure, each measure's value that was `tested` against, a key to draw lines `along`, and
#   the value of a key that marks the `pooled` rows, as in `c(reader = "Mean")`;
# * the column that was named as `within`, and for each row a table of `each.level`.
#
# Other packages copy attributes to whatever they make of a table. So `about` also holds the `rows`
# that it describes, and binding adds the `others`: the `about` of each further table.

new_table <- function(table, about, subclass = NULL) {
  about <- c(about[lengths(about) > 0L | names(about) == "groups"], list(rows = table))
  structure(table, about = about, class = c(subclass, "rustroc_table", "data.frame"))
}

# The `about` of each table that this one was bound from.
table_sources <- function(table) {
  about <- attr(table, "about")
  if (is.null(about$rows)) {
    return(if (inherits(table, "rustroc_table")) list(about_saved_table(table)))
  }
  c(list(about[names(about) != "others"]), about$others)
}

with_sources <- function(table, sources) {
  structure(table, about = c(sources[[1L]], compact(list(others = sources[-1L]))))
}

# What holds for every row that the table has now. Its `groups` are named by their columns.
about_table <- function(table) {
  sources <- unique(table_sources(table))
  groups <- unlist(lapply(sources, \(source) group_columns(source$rows, source$groups)))
  found <- lapply(sources, find_rows, table)
  is_known <- Reduce(`|`, lapply(found, `[[`, "is_known"))
  kept <- vapply(found, \(rows) sum(rows$is_kept), 0L)
  # A row that is repeated may come from another analysis with the same numbers.
  if (nrow(table) == 0L || !all(is_known) || sum(kept) < nrow(table)) {
    # Unknown rows that bring no other kind of key are taken to be of the same measure.
    is_alike <- all(intersect(subject_keys, names(table)) %in% names(sources[[1L]]$rows))
    return(list(groups = groups, measure = if (is_alike) shared_fact(sources, "measure")))
  }
  is_used <- kept > 0L
  sources <- Map(\(source, rows) about_part(source, rows$is_kept), sources[is_used], found[is_used])
  each <- function(name) lapply(sources, `[[`, name)
  about <- lapply(stats::setNames(nm = names(sources[[1L]])), shared_fact, sources = sources)
  about$rows <- NULL
  about$groups <- groups
  about$intervals <- Reduce(intersect, each("intervals"))
  about$classes <- Reduce(intersect, each("classes"))
  about$row.counts <- shared_row_counts(each("row.counts"))
  about$measure <- shared_fact(Filter(\(source) !is.null(source$measure), sources), "measure")
  chances <- unlist(each("chance"))
  about$chance <- if (!is.null(chances)) {
    vapply(split(chances, names(chances)), \(x) if (length(unique(x)) == 1L) x[[1L]] else NA, 0)
  }
  about
}

shared_fact <- function(sources, name) {
  values <- lapply(sources, `[[`, name)
  if (length(values) > 0L && all(vapply(values, identical, NA, values[[1L]]))) values[[1L]]
}

# Which of the table's rows came from a source, and which of the source's rows it has kept.
# Rows are known by their results, so that users may relabel their keys.
find_rows <- function(source, table) {
  keys <- c(names(group_columns(source$rows, source$groups)), "time", "threshold", "df")
  numbers <- function(rows) names(Filter(is.numeric, as.list(rows)))
  columns <- setdiff(intersect(numbers(source$rows), numbers(table)), keys)
  if (length(columns) == 0L) {
    return(list(is_known = FALSE, is_kept = FALSE))
  }
  now <- plain_table(table)[columns]
  then <- source$rows[columns]
  list(is_known = vctrs::vec_in(now, then), is_kept = vctrs::vec_in(then, now))
}

# What a source says of some of its rows. Its counts are sums over all its groups.
about_part <- function(source, is_kept) {
  groups <- source$rows[seq_along(source$groups)]
  kept <- vctrs::vec_slice(groups, is_kept)
  markers <- source$row.counts[["marker"]]
  if (vctrs::vec_unique_count(kept) < vctrs::vec_unique_count(groups)) {
    source$row.counts <- NULL
    source$classes <- c(source$classes, "These notes were made for all groups, not only for these.")
  } else if (!is.null(markers)) {
    is_shown <- markers %in% source$rows$marker[is_kept]
    source$row.counts <- vctrs::vec_slice(source$row.counts, is_shown)
  }
  source
}

# The counts of several tables, unless they say different things of one marker.
shared_row_counts <- function(counts) {
  if (length(unique(lapply(counts, names))) == 1L && !is.null(counts[[1L]])) {
    counts <- vctrs::vec_unique(vctrs::vec_rbind(!!!counts))
    if (!anyDuplicated(counts[["marker"]] %||% character(nrow(counts)))) counts
  }
}

# The user's name for each `by` column, under its name in the table; see `bind_groups()`.
group_columns <- function(table, groups) {
  stats::setNames(as.character(groups), names(table)[seq_along(groups)])
}

# A plain table in which no `by` column can be taken for one of ours, whatever its name.
hide_groups <- function(table, groups) {
  table <- plain_table(table)
  is_group <- names(table) %in% names(groups)
  names(table)[is_group] <- hidden_name(names(table)[is_group])
  table
}

# A plain table with its groups hidden, and a row for each estimate. choose_threshold() has columns.
long_table <- function(table, about) {
  rows <- hide_groups(table, about$groups)
  ends <- c(estimate = "", conf.low = ".low", conf.high = ".high", oob = ".oob")
  has <- function(end) all(paste0(threshold_rates, end) %in% names(Filter(is.numeric, rows)))
  ends <- Filter(has, ends)
  if (!"conf.low" %in% names(ends) || any(c("measure", names(ends)) %in% names(rows))) {
    return(rows)
  }
  results <- lapply(ends, function(end) c(t(rows[paste0(threshold_rates, end)])))
  others <- setdiff(names(rows), outer(threshold_rates, ends, paste0))
  keys <- others[others %in% c(names(columns_before(rows, "sensitivity")), "positive.if")]
  measure <- list(measure = rep(threshold_rates, nrow(rows)))
  rows <- vctrs::vec_rep_each(rows, length(threshold_rates))
  list2DF(c(rows[keys], measure, results, rows[setdiff(others, keys)]))
}

hidden_name <- function(columns) paste0(".by.", columns, recycle0 = TRUE)

unhidden_name <- function(columns) sub("^[.]by[.]", "", columns)

# The positions of a table's rows among those that its facts describe, or `NULL` if it has others.
described_rows <- function(table) {
  sources <- table_sources(table)
  rows <- sources[[1L]]$rows
  if (length(sources) == 1L && all(names(rows) %in% names(table))) {
    now <- plain_table(table)[names(rows)]
    if (identical(now, rows)) {
      return(seq_len(nrow(rows)))
    }
    found <- tryCatch(vctrs::vec_match(now, rows), vctrs_error = function(error) NA)
    if (!anyNA(found)) found
  }
}

#' @rdname tidy.roc
#' @export
vcov.rustroc_table <- function(object, ...) {
  route_dots(rlang::enquos(...), report = abort)
  about <- table_sources(object)[[1L]]
  at <- described_rows(object)
  if (is.null(object[["std.error"]])) {
    abort(
      "argument",
      "vcov() needs standard errors, and this table's intervals do not come from any.",
      "accuracy_table() has them at a fixed 'threshold'."
    )
  }
  if (is.null(at)) {
    abort("argument", "vcov() needs rows that are as one call gave them.", "Call it on each table.")
  }
  covariance <- about$covariance[at, at, drop = FALSE] %||% matrix(NA_real_, length(at), length(at))
  if (isTRUE(about$independent.groups) && length(about$groups) > 0L) {
    group <- vctrs::vec_group_id(about$rows[at, seq_along(about$groups), drop = FALSE])
    is_defined <- !is.na(object$std.error)
    covariance[outer(group, group, `!=`) & outer(is_defined, is_defined, `&`)] <- 0
  }
  diag(covariance) <- object$std.error^2
  labels <- group_labels(columns_before(about$rows[at, , drop = FALSE], "estimate"))
  structure(covariance, dimnames = list(labels, labels))
}

# A part of the table is a plain data frame.
#' @export
`[.rustroc_table` <- function(x, ...) structure(x, about = NULL, class = "data.frame")[...]

#' @export
rbind.rustroc_table <- function(...) {
  with_sources(rbind.data.frame(...), do.call(c, lapply(unname(list(...)), table_sources)))
}

table_pairs <- c("rustroc_table.rustroc_table", "rustroc_accuracy.rustroc_accuracy")

#' @eval s3_method(common_table, "vctrs::vec_ptype2", table_pairs)
common_table <- function(x, y, ...) {
  common <- structure(vctrs::df_ptype2(x, y, ...), class = class(x))
  with_sources(common, c(table_sources(x), table_sources(y)))
}

#' @eval s3_method(cast_table, "vctrs::vec_cast", table_pairs)
cast_table <- function(x, to, ...) {
  structure(vctrs::df_cast(x, to, ...), about = attr(to, "about"), class = class(to))
}

# What is said of a whole curve or text need not hold for a part of it, nor for more rows.
#' @eval s3_method(plain_part, '"["', ours("precision_recall", "text"))
plain_part <- function(x, ...) plain_table(x)[...]

#' @eval s3_method(plain_rbind, "rbind", ours("precision_recall", "text"))
plain_rbind <- function(...) plain_table(rbind.data.frame(...))
