# roc() of data that come in parts, which are groups or imputations, or that were sampled in strata.
# A curve of such a sample has one more field, `sampling`, as study-survey.R describes it.

part_arguments <- c("by", "strata")

# A list of tables, each with its `data` and any `survey` design.
tables_of <- function(data) {
  table_of <- \(one) {
    if (is_survey(one)) list(data = survey_rows(one), survey = one) else list(data = one)
  }
  lapply(if (is_imputed(data)) completed_data(data) else list(data), table_of)
}

# `origins` has one for each marker, if they are not the formula's own.
curves_of_parts <- function(tables, terms, dots, call, caller = NULL, origins = NULL) {
  own <- c("formula", "data", "newdata", part_arguments)
  arguments <- read_arguments(dots[!names(dots) %in% part_arguments], own = own)
  bare <- arguments
  bare$options[c("smooth", "auc", "ci", "plot")] <- FALSE
  parts <- lapply(tables, parts_of_table, dots, arguments$rows)
  names(parts) <- if (length(parts) > 1L) paste("imputation", seq_along(parts))
  parts <- flatten_parts(parts)
  build <- function(part, subset = part$rows$subset, na.rm = bare$options$na.rm) {
    bare$options$na.rm <- na.rm
    bare$rows <- replace(part$rows, "subset", list(subset))
    curves <- curves_of_table(part$data, terms, bare, call, caller)
    if (is_result_list(curves)) unclass(curves) else list(curves)
  }
  if (length(parts) > 1L) {
    # A direction that each part guessed for itself would flatter the weak ones.
    pooled <- build(parts[[1L]], arguments$rows$subset %||% rlang::quo(TRUE), na.rm = TRUE)
    bare$options$direction <- unname(vapply(pooled, .subset2, "", "direction"))
    bare$options$levels <- if (is.null(bare$options$times)) .subset2(pooled[[1L]], "levels")
  }
  finish <- function(part, name) {
    curves <- tryCatch(build(part), rustroc_one_class = function(error) {
      if (length(parts) == 1L) {
        stop(error)
      }
      warn("one_class", "{quoted(name)} lacks cases or controls, and has no curve.")
      list()
    })
    each <- lapply(seq_along(curves), function(at) {
      finish_curve(with_sampling(curves[[at]], part$sampling), arguments, origins[[at]])
    })
    stats::setNames(each, if (length(each) > 1L) names(origins) %||% names(curves))
  }
  curves <- flatten_parts(once_each(Map(finish, parts, rlang::names2(parts))))
  if (length(curves) == 1L && is.null(names(curves))) curves[[1L]] else new_result_list(curves)
}

# One list from a list of lists, with the names of both, as in "north/glm".
flatten_parts <- function(lists) {
  outer <- rep(names(lists), lengths(lists))
  inner <- unlist(lapply(lists, names), use.names = FALSE)
  names <- if (length(c(outer, inner)) > 0L) group_labels(Filter(length, list(outer, inner)))
  stats::setNames(do.call(c, unname(lists)), names)
}

# For each group: the `data`, the arguments that choose and describe its `rows`, and its `sampling`.
parts_of_table <- function(table, dots, rows) {
  data <- if (is_lazy(table$data)) rows_to_score(table$data) else table$data
  by <- c(columns_of_argument(dots$by, "by", data), table$folds)
  strata <- columns_of_argument(dots$strata, "strata", data)
  rows$reserved <- c(names(by), names(strata), survey_columns(table$survey))
  part <- list(data = data, rows = rows)
  if (!is.null(table$survey) || length(strata) > 0L) {
    part <- with_whole_sample(part, table$survey, strata)
  }
  if (length(by) == 0L) {
    return(list(part))
  }
  groups <- index_groups(c(as.list(data)[own_groups(data)], by))
  part$data <- if (is.data.frame(data)) as.data.frame(data) else data
  chosen <- chosen_rows(list(data = data, subset = rows$subset), list(groups$index))
  chosen <- chosen %||% seq_along(groups$index)
  members <- split(chosen, groups$index[chosen])
  names(members) <- group_labels(groups$keys)[as.integer(names(members))]
  lapply(members, function(own) {
    part$rows$subset <- rlang::quo(!!own)
    part
  })
}

# As with the design, the argument may name columns or give the values.
columns_of_argument <- function(quosure, argument, data) {
  if (is.null(quosure)) {
    return(NULL)
  }
  value <- try_or_null(rlang::eval_tidy(quosure))
  is_named <- is.data.frame(data) &&
    (length(value) != nrow(data) || label_of(quosure) %in% names(data))
  if (is_named) {
    as.list(data)[named_columns(quosure, argument, names(data))]
  } else {
    compact(stats::setNames(list(evaluate_expression(quosure, data)), argument))
  }
}

with_whole_sample <- function(part, survey, strata) {
  size <- if (is.null(survey)) length(strata[[1L]]) else nrow(part$data)
  terms <- part$rows[intersect(design_arguments, names(part$rows))]
  design <- compact(evaluate_terms(terms, list(data = part$data), may_be_vectors = TRUE))
  design$id <- design$id %||% row.names(part$data) %||% seq_len(size)
  design <- as_design(design, size)
  whole <- new_study(list(), list(), design = design)
  if (!is.null(survey)) {
    require_features(features[c("survey", if (length(strata) > 0L) "strata")])
    whole$rows$design$id <- NULL
    whole <- with_survey(whole, survey)
  } else {
    whole <- with_strata(whole, strata[[1L]])
  }
  rows <- compact(whole$rows[c("design", "clusters", "stratum")])
  given <- compact(list(id = design$id, weights = rows$design$weights, cluster = rows$clusters))
  part$rows[names(given)] <- as_quosures(given)
  part$sampling <- c(whole$sampling, list(whole = list(id = design$id, rows = rows)))
  part
}

as_quosures <- function(values) lapply(values, function(value) rlang::quo(!!value))
