# Folds and levels split each group into cells, and pool the estimates of those.

# Returns the `study` whose groups are the cells, and its `estimates`. Each of those has a `row` of
# its cell, and the `target` that it is pooled into. The targets have their `keys`.
estimate_cells <- function(study, cells, label_rows, inner) {
  examples <- example_rows(cells)
  by_cell <- with_cells(study, cells, label_rows(examples))
  each <- inner(by_cell)
  row <- examples[each$keys$group]
  keys <- replace(each$keys, "group", list(row_groups(study)[row]))
  target <- number_rows(keys)
  keys <- lapply(keys, `[`, example_rows(target))
  list(study = by_cell, estimates = each, row = row, target = target, keys = keys)
}

# A function that adds up over the estimates of each target, by default those that are used.
totals_by <- function(target, is_used) {
  function(x, is_counted = is_used) sum_by(x[is_counted], target[is_counted], max(target))
}

# The study whose groups are `cells`, each of which lies within a group and has one of `labels`.
with_cells <- function(study, cells, labels) {
  keys <- vctrs::vec_slice(group_keys(study), row_groups(study)[example_rows(cells)])
  keys <- list2DF(c(keys, list(labels)))
  with_groups(study, list(index = cells, count = length(labels), keys = keys))
}

# For each `target` that some estimates are pooled into, the first of their blocks.
first_blocks <- function(block, target) {
  replace(integer(max(target)), target[order(-block)], sort(block, decreasing = TRUE))
}

# Each subject is in `times` cells, and counts once.
pool_sizes <- function(each, total, times) {
  by_class <- function(sizes) {
    sizes[each$subjects == 0] <- 0
    rbind(total(sizes[1L, ]), total(sizes[2L, ]))
  }
  all <- by_class(each$subjects)
  subjects <- round(all / rep(times, each = 2L))
  # Rounding must not look like a design, in which subjects count for less than one.
  in_proportion <- function(sizes) subjects * replace(by_class(sizes) / all, all == 0, 0)
  list(
    subjects = subjects,
    independent = in_proportion(each$independent),
    effective = in_proportion(each$effective),
    clusters = round(total(each$clusters, !is.na(each$estimate) | anyNA(each$clusters)) / times)
  )
}

pool_counts <- function(counts, total, used, times) {
  pool <- function(count, name) {
    switch(
      name,
      used = total(count, TRUE),
      left_out = lapply(count, total, TRUE),
      censored = round(ifelse(used > 0, total(count), total(count, TRUE)) / times),
      past = as.numeric(total(1 - count, TRUE) == 0),
      subjects = ,
      events = round(total(count) / times),
      total(count) / used
    )
  }
  Map(pool, counts, names(counts))
}

# The rows of the cells that give a marker no estimate at any horizon, or `NULL` if there are none.
unused_rows <- function(cells, is_used, total) {
  each <- cells$estimates
  cell <- number_rows(each$keys[c("group", "marker")])
  is_dropped <- !cell %in% cell[is_used]
  if (!any(is_dropped)) {
    return(NULL)
  }
  is_joint <- anyDuplicated(each$block[!duplicated(cell)]) > 0L
  count <- function(set) tabulate(set$rows$group[is_usable(set)], group_count(set))
  usable <- do.call(cbind, lapply(marker_sets(cells$study, is_joint), count))
  rows <- usable[cbind(each$keys$group, if (is_joint) 1L else each$keys$marker)]
  total(rows - Reduce(`+`, each$counts$left_out, 0), is_dropped)
}
