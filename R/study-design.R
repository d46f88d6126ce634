# Identifiers, counts, weights and clusters.

as_design <- function(given, rows) {
  for (name in names(given)) {
    column <- as_unlabelled(given[[name]], name)
    check_length(length(column), rows, name)
    read <- if (name %in% c("id", "cluster")) as_labels else as_masses
    given[[name]] <- read(column, name)
    if (name == "weights") {
      attr(given, "weight.unit") <- weight_unit(column, given$weights)
    }
  }
  if (anyDuplicated(given$id) > 0L) {
    abort(
      "design",
      "'id' must name each subject once, but {quoted(given$id[anyDuplicated(given$id)])} is
       repeated.",
      "For several rows of one subject, use 'cluster'."
    )
  }
  given
}

as_labels <- function(x, name) {
  if (!is.atomic(x) || is.complex(x) || is.raw(x)) {
    abort("design", "'{name}' must be a vector of numbers, text, dates or a factor.")
  }
  if (is.factor(x) || inherits(x, "integer64")) {
    x <- as.character(x)
  }
  # Dates keep their class, so that they can be matched with their text.
  x <- if (inherits(x, c("Date", "POSIXct"))) unname(x) else as.vector(x)
  # read.csv() leaves an empty cell of a text column as "".
  texts <- if (is.character(x)) unique(x)
  blanks <- if (is.character(x)) texts[!nzchar(without_spaces(texts))]
  if (any_missing(x) || length(blanks) > 0L) {
    abort(
      "design",
      "'{name}' is missing in row {which(is.na(x) | x %in% blanks)[1L]}.",
      "Give such rows a label, or leave them out."
    )
  }
  if (name != "id" && is.character(x)) {
    warn_like_labels(texts, name)
  }
  x
}

as_masses <- function(x, name) {
  if (!is.numeric(x) && !is.logical(x)) {
    abort("design", "'{name}' must be numeric, but it is of class {quoted(class(x))}.")
  }
  x <- as.numeric(x)
  refuse <- function(is_bad, rule) {
    row <- which(is_bad)[1L]
    if (!is.na(row)) abort("design", "'{name}' must be {rule}: row {row} is {x[row]}.")
  }
  range <- core(rs_mass_range, x)
  if (is.null(range)) {
    refuse(!is.finite(x) | x < 0, "finite and not negative or missing")
  }
  if (name == "counts") {
    refuse(x != round(x), "whole numbers (for sampling weights, use 'weights')")
    check_total_count(sum(x))
  } else if (range[2L] > 0) {
    check_weight_range(range[1L], range[2L])
    # Only the ratios of weights matter. Equal ones become 1, so that their sums are exact, and
    # those on an extreme scale are brought near 1, so that nothing overflows.
    if (range[1L] == range[2L] || abs(log10(range[2L])) > 15) {
      x <- x / range[2L]
    }
  }
  x
}

check_total_count <- function(total) {
  if (isTRUE(total > 2^53)) {
    abort("limit", "'counts' add up to {format(total)}, and the limit is 2^53.")
  }
}

check_weight_range <- function(lightest, heaviest, most = 1e300) {
  if (isTRUE(heaviest / most > lightest)) {
    abort(
      "limit",
      "'weights' run from {format(lightest)} to {format(heaviest)}. Their ratio may be at most
       {format(most)} here, or the smallest would be lost."
    )
  }
}

subset_design <- function(design, rows) {
  if (!is.null(design)) slice_rows(design[intersect(design_arguments, names(design))], rows)
}

# Each row's count times its weight, or `NULL` if there are neither.
design_masses <- function(design) {
  if (!is.null(design$counts %||% design$weights)) (design$counts %||% 1) * (design$weights %||% 1)
}

# Weights are kept on a convenient scale. This is what a kept weight of one stands for.
weight_unit <- function(given, kept) {
  heaviest <- if (!rlang::is_reference(given, kept)) which.max(kept)
  if (isTRUE(kept[heaviest] > 0)) as.numeric(given[heaviest]) / kept[heaviest] else 1
}
