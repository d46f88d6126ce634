# Identifiers, counts, weights and clusters.

design_arguments <- c("id", "counts", "weights", "cluster")

#' @param response (vector) The outcome, for its length.
#' @param given (list) Those of `design_arguments` that the user gave.
#' @return The same, checked, or `NULL` if there are none.
#' @noRd
as_design <- function(response, given) {
  if (length(given) == 0L) {
    return(NULL)
  }
  design <- lapply(stats::setNames(nm = names(given)), function(name) {
    read <- if (name %in% c("id", "cluster")) as_labels else as_masses
    read(given[[name]], name, response)
  })
  if (anyDuplicated(design$id) > 0L) {
    abort(
      "design",
      "'id' must name each subject once, but ",
      quoted(design$id[anyDuplicated(design$id)]),
      " is repeated. For several rows of one subject, use 'cluster'."
    )
  }
  design
}

#' @param x (vector) Identifiers or cluster labels.
#' @param name (string) The argument's name.
#' @param response (vector) The outcome, for its length.
#' @noRd
as_labels <- function(x, name, response) {
  x <- as_column(x, name)
  if (!is.atomic(x)) {
    abort("design", "'", name, "' must be a vector.")
  }
  check_same_length(x, response, name)
  if (inherits(x, "haven_labelled")) {
    x <- strip_labels(x)
  }
  x <- if (is.factor(x) || inherits(x, "integer64")) as.character(x) else as.vector(x)
  if (anyNA(x)) {
    abort("design", "'", name, "' is missing in row ", which(is.na(x))[1L], ".")
  }
  x
}

#' @inheritParams as_labels
#' @noRd
as_masses <- function(x, name, response) {
  x <- as_column(x, name)
  if (inherits(x, "haven_labelled")) {
    x <- strip_labels(x)
  }
  if (!is.numeric(x) && !is.logical(x)) {
    abort("design", "'", name, "' must be numeric, but it is of class ", quoted(class(x)), ".")
  }
  check_same_length(x, response, name)
  x <- as.numeric(x)
  refuse <- function(is_bad, rule) {
    row <- which(is_bad)[1L]
    if (!is.na(row)) {
      abort("design", "'", name, "' must be ", rule, ": row ", row, " is ", x[row], ".")
    }
  }
  refuse(!is.finite(x) | x < 0, "finite and not negative or missing")
  if (name == "weights") {
    # Only their ratios matter, and their squares must neither overflow nor vanish.
    return(if (any(x > 0)) x / max(x) else x)
  }
  refuse(x != round(x), "whole numbers (for sampling weights, use 'weights')")
  if (sum(x) > 2^53) {
    abort("limit", "'counts' may add up to at most 2^53.")
  }
  x
}

#' @param design (list or NULL) From `as_design()`.
#' @param index (integer) The rows to keep.
#' @noRd
subset_design <- function(design, index) {
  if (!is.null(design)) lapply(design[intersect(design_arguments, names(design))], `[`, index)
}

#' Each row's count times its weight, or `NULL` if there are neither
#' @inheritParams subset_design
#' @noRd
design_masses <- function(design) {
  if (!is.null(design$counts %||% design$weights)) (design$counts %||% 1) * (design$weights %||% 1)
}

#' Markers, outcome and design in the form that the core reads
#' @param scores (list) Vectors from `as_score()`, or numeric matrices.
#' @param coded (list) From `encode_outcome()`.
#' @param reversed (logical) For each marker, whether lower means case.
#' @inheritParams subset_design
#' @noRd
core_rows <- function(scores, coded, reversed = FALSE, design = NULL) {
  cluster <- design$cluster
  list(
    scores = scores,
    outcome = coded$outcome,
    codes = coded$codes,
    reversed = reversed,
    design = list(counts = design$counts, weights = design$weights),
    clusters = if (is.null(cluster) || is.integer(cluster)) cluster else match(cluster, cluster)
  )
}
