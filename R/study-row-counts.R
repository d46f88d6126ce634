# How many rows came in, how many were used, and why the others were left out.

# A row that has several faults counts under the first.
left_out_reasons <- c(
  missing.outcome = "with no outcome",
  other.class = "of another class",
  no.weight = "with a count or weight of zero",
  missing.score = "with a missing score",
  no.partner = "with no partner in the other curves"
)

# Only a result with such a layer counts these.
layer_reasons <- c(
  missing.covariate = "with a missing covariate",
  one.class.stratum = "in a stratum that lacks a class",
  unused.fold = "in a fold without an estimate",
  unused.level = "in a level without an estimate"
)

# `left_out` has numbers for some of `left_out_reasons`: one, or one for each marker.
new_row_counts <- function(given, left_out = list()) {
  zeros <- numeric(max(1L, lengths(left_out)))
  counts <- list(given = given + zeros, used = given + zeros)
  counts[names(left_out_reasons)] <- list(zeros)
  for (reason in names(left_out)) {
    counts[[reason]] <- unname(left_out[[reason]]) + zeros
    counts$used <- counts$used - counts[[reason]]
  }
  vctrs::new_data_frame(counts)
}

# For all markers if they are `joint`, and else for each.
count_rows <- function(study, joint, unusable = unusable_rows(study)) {
  if (!is.null(study$table)) {
    census <- study$table$census
    complete <- if (joint) {
      census$complete
    } else {
      unlist(census[paste0("has_", study$table$score_columns)])
    }
    left_out <- c(study$table$left_out, no.weight = census$classed - census$eligible)
    left_out$missing.score <- census$eligible - complete
    return(new_row_counts(study$table$given, left_out))
  }
  given <- length(study$rows$response)
  stored_missing <- if (!is.null(study$sparse)) sparse_missing(study) else 0
  # Only the rows that some marker cannot use need a closer look.
  study <- slice_study(study, unusable)
  is_missing <- is_missing_outcome(study$rows$response)
  has_class <- !is.na(row_classes(study))
  is_eligible <- has_class & (design_masses(study$rows$design) %||% 1) > 0
  count_missing <- function(score) if (any_missing(score)) sum(is_eligible & is.na(score)) else 0
  missing_scores <- if (joint) sum(is_eligible) else vapply(study$rows$scores, count_missing, 0)
  new_row_counts(
    given,
    list(
      missing.outcome = sum(is_missing & !has_class),
      other.class = sum(!is_missing & !has_class),
      no.weight = sum(has_class & !is_eligible),
      missing.score = missing_scores + stored_missing
    )
  )
}

name_row_counts <- function(counts, markers) list2DF(c(list(marker = markers), counts))

# A line of print for each marker that lost rows, or one line if all lost the same.
describe_row_counts <- function(counts, most = 5L) {
  reasons <- c(left_out_reasons, layer_reasons)
  reasons <- reasons[names(reasons) %in% names(counts)]
  lost <- which(counts$used < counts$given)
  is_shared <- length(lost) > 0L && nrow(unique(counts[names(counts) != "marker"])) == 1L
  describe <- function(row) {
    left_out <- unlist(counts[row, names(reasons)])
    sprintf(
      "Rows used%s: %s of %s. Left out: %s.",
      if (is_shared) "" else paste(" for", counts$marker[row]),
      format_count(counts$used[row]),
      format_count(counts$given[row]),
      toString(paste(format_count(left_out), reasons)[left_out > 0])
    )
  }
  lines <- vapply(utils::head(lost, if (is_shared) 1L else most), describe, "")
  if (!is_shared && length(lost) > most) {
    lines <- c(lines, paste(length(lost) - most, "more markers lost rows: see row_counts()."))
  }
  lines
}
