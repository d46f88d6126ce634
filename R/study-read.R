# From what the user passed to a study.

study_of_request <- function(request, rules, reversed, frame = parent.frame()) {
  request <- plan_request(request)
  study <- if (is_lazy(request$data)) {
    if (any(vapply(request$markers, rlang::is_call, NA, "cbind"))) {
      require_features(c("lazy", "classes"))
    }
    study_of_lazy_table(request, rules, frame)
  } else {
    study_of_columns(evaluate_request(request, !is.null(rules$horizon)), rules)
  }
  study$name <- term_label(request$outcome)
  study$markers <- names(request$markers)
  study$reversed <- reversed | study$control_markers %||% FALSE
  study
}

# The study of one of our own functions, which guess neither the classes nor the direction.
study_of_table <- function(
  data,
  formula,
  columns,
  levels,
  direction,
  horizon = NULL,
  layout = NULL,
  frame = parent.frame()
) {
  if (may_have_fits(data, columns)) {
    read_fitted <- function(data, formula, columns) {
      study_of_table(data, formula, columns, levels, direction, horizon, layout, frame)
    }
    return(study_of_fits(data, if (!missing(formula)) formula, columns, read_fitted, levels))
  }
  if (missing(formula)) {
    abort("argument", "'formula' is missing.", "Name the outcome and the markers, as in y ~ a + b.")
  }
  if (is_marker_matrix(data)) {
    read <- function(data, formula, columns, direction) {
      study_of_table(data, formula, columns, levels, direction, horizon, layout["takes_sparse"])
    }
    return(study_of_matrix(data, formula, columns, layout, direction, read))
  }
  if (choose_one(layout$markers.in, c("columns", "rows"), "markers.in") != "columns") {
    report_unused("markers.in", character(), list(`a matrix as 'data'` = "markers.in"), abort)
  }
  plan <- read_plan(data, columns)
  request <- table_request(plan$data, formula, plan$columns, plan$reserved)
  reversed <- is_reversed(direction, length(request$markers), names(request$markers))
  rules <- list(
    levels = levels,
    choice = "strict",
    markers = names(request$markers),
    reversed = reversed,
    horizon = horizon,
    takes_classes = TRUE
  )
  request <- plan_request(request)
  require_features(c(if (is_lazy(request$data)) "lazy", plan$features))
  read_rows <- function(rows) {
    request$data <- if (is.null(plan$settings$folding)) {
      rows
    } else {
      without_apparent(rows, plan$settings$folding$names)
    }
    study <- with_plan(study_of_request(request, rules, reversed, frame), plan, request$data)
    if (!is_lazy(rows) && nrow(request$data) < nrow(rows)) {
      study$notes <- c(study$notes, "The apparent resample is no fold, and is left out.")
    }
    study
  }
  if (is.null(plan$survey) && are_stacked_imputations(request$data, request$by)) {
    return(study_of_imputations(unstack_imputations(request$data), read_rows))
  }
  read_rows(request$data)
}

study_of_columns <- function(columns, rules) {
  usual <- usual_study(columns, rules)
  if (!is.null(usual)) {
    return(usual)
  }
  response <- columns$response
  scores <- columns$markers
  if (is.array(response) && length(scores) == 1L && is_same_grid(response, scores[[1L]])) {
    dim(response) <- NULL
    dim(scores[[1L]]) <- NULL
  }
  name <- columns$name %||% "response"
  if (!is.null(rules$takes_classes) && any(vapply(scores, has_class_columns, NA))) {
    outcome <- read_classes(columns, rules)
    refuse_idle_horizon(rules$horizon, name)
    scores[] <- lapply(outcome$class_scores, `[[`, 1L)
  } else if (is.null(columns$follow_up)) {
    outcome <- read_outcome(response, rules, name, scores[[1L]])
    if (length(unlist(rules$horizon)) > 0L) refuse_idle_horizon(rules$horizon, name)
  } else {
    outcome <- read_censored(response, columns$follow_up$time, rules, name)
  }
  rows <- length(outcome$response)
  for (index in seq_along(scores)) {
    if (!isTRUE(columns$are_wide)) {
      scores[[index]] <- as_score(scores[[index]], names(scores)[index])
    }
    check_length(NROW(scores[[index]]), rows, names(scores)[index], name)
  }
  design <- if (length(columns$design) > 0L) as_design(columns$design, rows)
  study <- new_study(outcome, scores, rep(FALSE, length(scores)), design)
  if (length(columns$by) > 0L) {
    study$groups <- index_groups(columns$by)
  }
  study
}
