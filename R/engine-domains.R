# Groups as domains of a whole sample.

rows_by_group <- function(study, group = row_groups(study)) {
  # factor() would turn every row's number into text.
  labels <- as.character(seq_len(group_count(study)))
  split(seq_along(group), structure(as.integer(group), levels = labels, class = "factor"))
}

# Words such as ` in group "a"`, or none if there are no groups.
in_group <- function(study, at, word = "group") {
  if (is.null(study$groups)) "" else paste(" in", word, quoted(group_labels(group_keys(study))[at]))
}

# For each set of markers, the rows that are outside its domain for lack of an outcome or a score.
set_domains <- function(study, joint) {
  study$rows$design <- NULL
  if (joint) {
    return(list(unusable_rows(study)))
  }
  scores <- study$rows$scores
  unclassed <- unusable_rows(with_scores(study, list(integer(length(study$rows$coded)))))
  lacking <- function(score) {
    if (any_missing(score)) union(unclassed, which(is.na(score))) else unclassed
  }
  lapply(unname(scores), lacking)
}

# Each row's group, or NA if it is one of those `outside`.
domain_groups <- function(study, outside) replace(row_groups(study), outside, NA)

# The terms of some estimates over all rows, with zeros outside each one's group.
domain_terms <- function(study, terms, positions) {
  if (is.null(study$groups)) {
    return(if (length(positions) == ncol(terms)) terms else terms[, positions, drop = FALSE])
  }
  chosen <- terms[, (positions - 1L) %% ncol(terms) + 1L, drop = FALSE]
  chosen * outer(study$rows$group, (positions - 1L) %/% ncol(terms) + 1L, `==`)
}

# For each group, the clusters or subjects that it has less the strata that they lie in.
domain_df <- function(outside, study) {
  count <- group_count(study)
  is_whole <- count == 1L && length(outside) == 0L
  design <- study$sampling$survey
  df <- if (is.null(design)) {
    group <- replace(row_groups(study), outside, count + 1L)
    distinct <- function(labels) {
      if (is_whole) {
        label_count(labels)
      } else {
        tabulate(group[example_rows(number_rows(list(group, labels)))], count)
      }
    }
    units <- study$rows$clusters
    units <- if (is.null(units)) {
      sum_by(study$rows$design$counts, group, count + 1L)
    } else {
      distinct(units)
    }
    units[seq_len(count)] - distinct(study$rows$stratum)
  } else if (is_whole) {
    survey::degf(design)
  } else {
    group <- domain_groups(study, outside)
    of_rows <- function(is_inside) if (sum(is_inside) > 1L) survey::degf(design[is_inside, ]) else 1
    vapply(seq_len(count), function(one) as.numeric(of_rows(group %in% one)), 0)
  }
  pmax(as.numeric(df), 1)
}

stack_squares <- function(squares) {
  list(
    covariance = unlist(squares, use.names = FALSE),
    difference = unlist(lapply(squares, difference_variances), use.names = FALSE)
  )
}
