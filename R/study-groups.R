# The groups of `by`.

# Returns `NULL`, or each row's group as `index`, and the groups' `count` and `keys`, which are
# sorted with `NA` last.
index_groups <- function(columns) {
  if (length(columns) == 0L) {
    return(NULL)
  }
  table <- list2DF(lapply(Map(as_column, columns, names(columns)), unname))
  if (any(vapply(table, is.list, NA))) {
    abort("column", "'by' must name columns of single values, but one of them is a list.")
  }
  # Most tables have few groups, and it is much faster to sort one row of each.
  few <- if (nrow(table) > 1e4 && all(vapply(table, is_plain_key, NA))) core(rs_combinations, table)
  if (is.null(few)) {
    return(sort_groups(table))
  }
  groups <- sort_groups(vctrs::vec_slice(table, few$first))
  groups$index <- groups$index[few$numbers]
  groups
}

is_plain_key <- function(column) {
  typeof(column) %in% c("logical", "integer", "double", "character") && is.null(dim(column))
}

sort_groups <- function(table) {
  index <- vctrs::vec_rank(table, ties = "dense", nan_distinct = TRUE)
  examples <- example_rows(index)
  list(index = index, count = length(examples), keys = vctrs::vec_slice(table, examples))
}

# `groups` is from `index_groups()`, or `NULL` for none.
with_groups <- function(study, groups) {
  study$rows$group <- groups$index
  study$groups <- groups[c("count", "keys")]
  study
}

group_count <- function(study) if (is.null(study$groups)) 1L else study$groups$count

row_groups <- function(study) study$rows$group %||% vctrs::vec_rep(1L, length(study$rows$coded))

# A row for each group, or one row without columns.
group_keys <- function(study) study$groups$keys %||% list2DF(nrow = 1L)

group_labels <- function(groups) do.call(paste, c(unname(lapply(groups, as.character)), sep = "/"))

# Put the groups' keys before the results. One that has the name of a result gets "by." before it.
bind_groups <- function(groups, results) {
  for (at in which(names(groups) %in% names(results))) {
    while (names(groups)[at] %in% c(names(groups)[-at], names(results))) {
      names(groups)[at] <- paste0("by.", names(groups)[at])
    }
  }
  keys <- vctrs::vec_rep_each(groups, length(results[[1L]]) / nrow(groups))
  list2DF(c(keys, lapply(results, unname)))
}

# Whether some cluster has rows in several groups.
share_clusters <- function(study) {
  if (study$source == "table") {
    return(!is.null(study$table$design$cluster) && are_clusters_shared(study))
  }
  clusters <- study$rows$clusters
  !is.null(clusters) && !lies_within(number_labels(clusters), row_groups(study))
}

are_clusters_shared <- function(study) {
  sql <- study$table$sql
  if (is.null(sql)) {
    return(study$table$files$are_clusters_shared)
  }
  pair <- c("cluster_id", sql$keys)
  steps <- c(
    rustroc_pairs = sql_select(pair, sql_nested(sql$terms), by = pair),
    rustroc_spans = sql_select(c(spanned = "COUNT(*)"), "rustroc_pairs", by = "cluster_id")
  )
  fetch_numbers(sql_with(steps, sql_select("MAX(spanned)", "rustroc_spans")), sql$dialect)[[1L]] > 1
}
