#' The area as a bare number
#'
#' Gives the exact area under the ROC curve without building the curve, for use in a training loop,
#' in resampling or to screen many markers. It needs about 8 bytes of memory for each row beyond its
#' inputs, or 16 with weights.
#'
#' @param response (vector) The outcome, of any type that [roc()] takes. For several labels at once,
#'   give a matrix or a data frame of the same shape as `predictor`. Each column is then judged with
#'   the column of the same name, or without names with that in the same place.
#' @param predictor (vector, matrix or data frame) The score, or a column of scores for each marker.
#'   A sparse matrix from the Matrix package stays sparse.
#' @eval shared_params(auc_score, own = "weights")
#' @param weights (numeric or NULL) Sampling weights, one for each row.
#' @param na.rm (flag) If `TRUE`, each marker uses the rows in which neither it nor the outcome is
#'   missing. If `FALSE`, a missing value makes the area `NA`.
#' @param ... (any) Must be empty.
#' @return A number for each marker, named by its column. It is `NA`, with a warning, if the
#'   marker's rows lack a class.
#' @examples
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
  if (...length() > 0L) {
    route_dots(rlang::enquos(...), report = abort)
  }
  area <- if (nargs() == 2L && are_usual(response, predictor)) usual_area(response, predictor)
  if (!is.null(area)) {
    return(area)
  }
  na.rm <- check_flag(na.rm, "na.rm")
  if (length(dim(response)) == 2L && all(dim(response) > 1L) && !is_surv(response)) {
    return(label_areas(response, predictor, levels, direction, weights, na.rm))
  }
  columns <- marker_columns(response, predictor)
  trust <- is.null(weights) && !is.object(response)
  columns$design <- if (!is.null(weights)) list(weights = weights)
  rules <- list(levels = levels, choice = "strict", trust = trust, markers = columns$labels)
  rules$reversed <- is_reversed(direction, columns$count, columns$labels)
  study <- study_of_columns(columns, rules)
  study$reversed <- rules$reversed | study$outcome$control_markers %||% FALSE
  study$sparse <- columns$sparse
  found <- measure_rows(study)
  is_complete <- is.null(weights) & found$controls + found$cases == length(study$rows$response)
  # If one marker used every row, every outcome is valid. That saves a pass over them.
  is_text <- is.factor(study$rows$response) || is.character(study$rows$response)
  if (trust && !any(is_complete) && !is_text) {
    checked <- study_of_columns(columns, replace(rules, "trust", FALSE))
    if (!identical(row_classes(checked), row_classes(study))) {
      study[c("rows", "outcome")] <- checked[c("rows", "outcome")]
      found <- measure_rows(study)
    }
  }
  areas <- found$value
  if (anyNA(areas) || !na.rm) {
    areas <- mark_undefined(areas, study, na.rm || all(is_complete))
  }
  stats::setNames(areas, columns$labels)
}

# The area of two usual vectors, or `NULL` if they need reading after all. Training loops call
# `auc_score()` on a few hundred rows, where each step in R would show.
usual_area <- function(response, predictor) {
  rows <- list(coded = response, scores = list(predictor))
  study <- list(rows = rows, outcome = list(codes = c(0, 1)), reversed = FALSE)
  found <- core(rs_values, study, list(name = "auc"))
  if (found$controls + found$cases == length(response) && !is.na(found$value)) found$value
}

# The areas with `NA` where a class is empty, or where a missing value may not be dropped.
mark_undefined <- function(areas, study, na.rm) {
  if (!na.rm) {
    areas[any(is_missing_outcome(study$rows$response)) | has_missing(study)] <- NA
  }
  if (any(is.nan(areas))) {
    warn("one_class", "{sum(is.nan(areas))} area{?s} {?is/are} NA: the usable rows lack a class.")
  }
  nan_to_na(areas)
}

# Returns as for `study_of_columns()`, with the markers' `count` and `labels`, and perhaps the
# `sparse` matrix that holds them.
marker_columns <- function(response, predictor) {
  is_table <- length(dim(predictor)) == 2L &&
    !(is.matrix(predictor) && nrow(predictor) == 1L && length(response) == ncol(predictor))
  if (!is_table) {
    return(list(response = response, markers = list(predictor = predictor), count = 1L))
  }
  if (ncol(predictor) == 0L) {
    abort("shape", "'predictor' has no columns.")
  }
  if (is.matrix(predictor) || is_sparse(predictor)) {
    require_same_order(names(response), rownames(predictor))
  }
  shape <- list(count = ncol(predictor), labels = colnames(predictor))
  if (is_sparse(predictor)) {
    # As in study-matrix.R, one score of zeros stands in for the matrix while the rest is read.
    markers <- list(predictor = numeric(nrow(predictor)))
    return(c(list(response = response, markers = markers, sparse = sparse_parts(predictor)), shape))
  }
  is_plain <- !is.object(predictor) && (is.numeric(predictor) || is.logical(predictor))
  markers <- if (is_plain) {
    list(predictor = predictor)
  } else if (is.data.frame(predictor)) {
    as.list(predictor)
  } else {
    columns <- lapply(seq_len(ncol(predictor)), function(column) predictor[, column])
    stats::setNames(columns, rep("predictor", length(columns)))
  }
  c(list(response = response, markers = markers, are_wide = is_plain), shape)
}

# For each marker, whether any score is missing.
has_missing <- function(study) {
  if (!is.null(study$sparse)) {
    columns <- findInterval(which(is.na(study$sparse$values)) - 1L, study$sparse$starts)
    return(seq_along(study$reversed) %in% columns)
  }
  by_column <- function(x) if (is.matrix(x)) colSums(is.na(x)) > 0 else any_missing(x)
  unlist(lapply(study$rows$scores, by_column))
}

# An area for each column of a table of outcomes.
label_areas <- function(response, predictor, levels, direction, weights, na.rm) {
  if (!identical(dim(response), dim(predictor))) {
    abort("shape", "'response' has several columns, so 'predictor' must be of the same shape.")
  }
  labels <- colnames(response) %||% colnames(predictor)
  partners <- match(labels, class_labels(colnames(predictor), labels))
  if (anyNA(partners) || anyDuplicated(partners) > 0L || length(partners) == 0L) {
    partners <- seq_len(ncol(response))
    if (any(match(labels, colnames(predictor)) != partners, na.rm = TRUE)) {
      abort("shape", "'response' and 'predictor' have only some column names in common.")
    }
  }
  directions <- ifelse(is_reversed(direction, ncol(response), labels), ">", "<")
  column <- function(table, at) if (is.data.frame(table)) table[[at]] else table[, at]
  area_of <- function(at) {
    score <- column(predictor, partners[at])
    auc_score(column(response, at), score, levels, directions[at], weights, na.rm)
  }
  stats::setNames(once_each(vapply(seq_along(partners), area_of, 0)), labels)
}

are_usual <- function(response, score) {
  rows <- length(response)
  (is.numeric(response) || is.logical(response)) &&
    is.null(attributes(response)) &&
    is.numeric(score) &&
    is.null(attributes(score)) &&
    rows == length(score) &&
    rows > 0L &&
    rows <= max_rows
}
