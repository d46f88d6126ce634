#' The area as a bare number
#'
#' The exact area under the ROC curve, without building the curve: for training loops, resampling,
#' and screening many markers. It needs about 8 bytes a row beyond its inputs.
#'
#' The direction is never guessed. The case is `TRUE`, 1 or a factor's second level, unless `levels`
#' says otherwise; text needs `levels`. Any other outcome value is an error.
#'
#' @param response (vector) The outcome, of any type that [roc()] takes.
#' @param predictor (vector, matrix or data frame) The score, or a column for each marker.
#' @param levels (vector of two, or NULL) The outcome's value for a control and for a case.
#' @param direction (character) `"<"` if cases score higher, `">"` if lower: one for all markers, or
#'   one for each, in order or by name.
#' @param weights (numeric or NULL) Sampling weights.
#' @param na.rm (flag) Use each marker's complete rows. If `FALSE`, a missing value gives `NA`.
#' @param ... (any) Must be empty.
#' @return A number for each marker, named by its column. It is `NA`, with a warning, if the
#'   marker's complete rows lack a class.
#' @examples
#' auc_score(titanic_scores$survived, titanic_scores$logistic)
#' auc_score(titanic_scores$survived, titanic_scores[c("logistic", "neural_net")])
#' @export
auc_score <- function(
  response,
  predictor,
  levels = NULL,
  direction = "<",
  weights = NULL,
  na.rm = TRUE,
  ...
) {
  check_dots(..., .report = abort)
  response <- as_outcome(response)
  check_same_length(predictor, response, "predictor")
  markers <- as_markers(predictor)
  design <- if (!is.null(weights)) as_design(response, list(weights = weights))
  classes <- strict_levels(likely_values(response), levels)
  reversed <- is_reversed(direction, markers$count, markers$names)
  found <- core(
    rs_values,
    core_rows(markers$scores, encode_outcome(response, classes), reversed, design),
    area_measure()
  )
  is_complete <- is.null(design) & found$controls + found$cases == length(response)
  areas <- found$value
  # If one marker used every row, every outcome is valid. That saves a pass over them.
  if (!any(is_complete) || anyNA(areas)) {
    check_both_classes(response, classes, predictor)
  }
  if (!check_flag(na.rm, "na.rm") && !all(is_complete)) {
    areas[any(is_missing_outcome(response)) | has_missing(markers$scores)] <- NA
  }
  if (any(is.nan(areas))) {
    warn(
      "one_class",
      sum(is.nan(areas)),
      " of the markers have only one class in their usable rows, so their area is NA."
    )
  }
  areas[is.nan(areas)] <- NA
  names(areas) <- markers$names
  areas
}

#' Enough of an outcome to settle its levels, without a pass over it where its type tells
#' @param response (vector) From `as_outcome()`.
#' @noRd
likely_values <- function(response) {
  if (is.numeric(response) || is.logical(response)) {
    return(response[0L])
  }
  if (nlevels(response) == 2L) factor(levels(response), levels(response)) else response
}

#' @param response (vector) From `as_outcome()`.
#' @param levels (vector) The control's value and the case's.
#' @param predictor (any) The score, to notice swapped arguments.
#' @noRd
check_both_classes <- function(response, levels, predictor) {
  values <- outcome_values(response)
  if (is.atomic(predictor)) {
    refuse_swapped(values, predictor)
  }
  strict_levels(response, levels)
  if (length(values) < 2L) {
    abort("one_class", "'response' must have two levels, but it has ", length(values), ".")
  }
}

#' @param predictor (vector, matrix or data frame) As the user gave it.
#' @return The `scores` for the core, and the markers' `count` and `names`.
#' @noRd
as_markers <- function(predictor) {
  count <- NCOL(predictor)
  if (count == 0L) {
    abort("shape", "'predictor' has no columns.")
  }
  is_plain <- is.matrix(predictor) &&
    !is.object(predictor) &&
    (is.numeric(predictor) || is.logical(predictor))
  scores <- if (is_plain) {
    list(predictor)
  } else if (is.data.frame(predictor)) {
    unname(Map(as_score, predictor, names(predictor)))
  } else if (length(dim(predictor)) == 2L) {
    lapply(seq_len(count), function(column) as_score(predictor[, column]))
  } else {
    list(as_score(predictor))
  }
  list(
    scores = scores,
    count = count,
    names = if (length(dim(predictor)) == 2L) colnames(predictor)
  )
}

#' @param scores (list) From `as_markers()`.
#' @noRd
has_missing <- function(scores) {
  unlist(lapply(scores, function(x) if (is.matrix(x)) colSums(is.na(x)) > 0 else anyNA(x)))
}
