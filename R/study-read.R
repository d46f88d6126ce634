# From what the user passed to a study.

#' @param request (list) From `new_request()`.
#' @param rules (list) As for `read_outcome()`.
#' @param reversed (logical) For each marker, whether lower means case.
#' @param frame (environment) A database's temporary tables last until this function's frame ends.
#' @noRd
study_of_request <- function(request, rules, reversed, frame = parent.frame()) {
  study <- if (is_lazy(request$data)) {
    study_of_lazy_table(request, rules, local_workspace(request$data, frame))
  } else {
    study_of_columns(evaluate_request(request), rules)
  }
  study$name <- term_label(request$outcome)
  study$markers <- names(request$markers)
  study$reversed <- reversed
  study
}

#' The study of one of our own functions, which guess neither the classes nor the direction
#' @inheritParams table_request
#' @param levels,direction (any) As the user gave them.
#' @inheritParams study_of_request
#' @noRd
study_of_table <- function(data, formula, columns, levels, direction, frame = parent.frame()) {
  request <- table_request(data, formula, columns)
  reversed <- is_reversed(direction, length(request$markers), names(request$markers))
  study_of_request(request, list(levels = levels, choice = "strict"), reversed, frame)
}

#' @param columns (list) As from `evaluate_request()`. A marker may be a numeric matrix of several,
#'   if `are_wide` says so.
#' @inheritParams study_of_request
#' @noRd
study_of_columns <- function(columns, rules) {
  name <- columns$name %||% "response"
  response <- columns$response
  scores <- columns$markers
  if (length(scores) == 1L && is_same_grid(response, scores[[1L]])) {
    dim(response) <- NULL
    dim(scores[[1L]]) <- NULL
  }
  outcome <- read_outcome(response, rules, name, scores[[1L]])
  rows <- length(outcome$response)
  for (index in seq_along(scores)) {
    marker <- names(scores)[index]
    if (!isTRUE(columns$are_wide)) {
      scores[[index]] <- as_score(scores[[index]], marker)
    }
    check_length(NROW(scores[[index]]), rows, marker, name)
  }
  design <- if (length(columns$design) > 0L) as_design(columns$design, rows)
  study <- new_study(outcome, scores, logical(length(scores)), design)
  if (length(columns$by) > 0L) {
    study$groups <- index_groups(columns$by)
  }
  study
}
