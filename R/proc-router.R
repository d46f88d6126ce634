# The one place where the arguments of pROC's functions are sorted, when a function builds its curve
# from data and so takes those of roc() too.

# Returns the `options` of `roc()`, the arguments of its `steps` and of the method, and those that
# choose and describe the `rows`, unevaluated.
read_arguments <- function(
  dots,
  method = NULL,
  data = NULL,
  is_table = TRUE,
  own = argument_names(sys.function(sys.parent()))
) {
  for_rows <- c(design_arguments, if (is_table) c("subset", "na.action"))
  wanted <- c(names(roc_defaults), for_rows, if (is_lazy(data)) c("max.scores", "thin"))
  taken <- take_dots(dots, wanted)
  is_for_rows <- names(taken$values) %in% for_rows
  rows <- taken$values[is_for_rows]
  options <- check_options(taken$values[!is_for_rows])
  options$design <- if (!is_table) compact(lapply(rows, rlang::eval_tidy))
  steps <- route_steps(taken$rest, options, c(own, wanted), method)
  list(options = options, steps = steps, rows = rows)
}

# A curve, or a list of them for several markers.
curves_of_table <- function(data, terms, arguments, call, caller = NULL) {
  rows <- c(arguments$rows, arguments$options["censoring"])
  request <- pooled_request(data, terms, rows, caller)
  markers <- names(request$markers)
  directions <- marker_directions(arguments$options$direction, markers)
  warn_unused_data(arguments$options, c("controls", "cases"), "the table")
  request <- plan_request(request, may_collect = is.null(arguments$options$thin))
  if (is_lazy(request$data)) {
    rules <- list(levels = arguments$options$levels, choice = "first")
    rules$keeps_order <- any(directions != "auto")
    study <- study_of_request(request, rules, logical(length(markers)))
  } else {
    columns <- evaluate_request(request, takes_surv = TRUE)
  }
  curves <- lapply(stats::setNames(seq_along(markers), markers), function(marker) {
    options <- replace(arguments$options, "direction", directions[marker])
    curve <- if (is_lazy(request$data)) {
      collect_curve(study, marker, options)
    } else {
      curve_of_columns(replace(columns, "markers", list(columns$markers[marker])), options)
    }
    check_max_scores(curve, markers[marker], options$max.scores)
    finish_curve(curve, arguments, marker_origin(request, marker, call))
  })
  if (length(curves) == 1L) curves[[1L]] else new_result_list(curves)
}

marker_directions <- function(direction, markers) {
  named <- names(direction)
  if (length(markers) > 1L && any(named %in% markers) && !setequal(named, markers)) {
    abort(
      "argument",
      "'direction' names {quoted(named)}, but the markers are {quoted(markers)}.",
      "Name every marker, or give one direction without a name."
    )
  }
  is_each <- length(direction) == length(markers) && !identical(direction, curve_directions)
  if (length(markers) < 2L || !is_each) {
    return(rep_len(choose_one(direction, curve_directions, "direction"), length(markers)))
  }
  each <- if (is.null(named)) direction else direction[markers]
  vapply(each, choose_one, "", curve_directions, "direction", USE.NAMES = FALSE)
}

# The request of one of pROC's functions, which know no groups.
pooled_request <- function(data, terms, rows, caller) {
  if (is_survey(data) || is_imputed(data)) {
    abort(
      "unsupported",
      "Of pROC's functions, only roc() takes a survey design or imputations.",
      "Pass on its result, or give the data to auc_table() or compare_auc()."
    )
  }
  if (length(own_groups(data)) > 0L) {
    warn(
      "ignored_groups",
      "The data is grouped by {quoted(own_groups(data))}, but a curve pools all the rows.",
      "For a result in each group, use auc_table() or compare_auc(), which take groups as 'by'. To
       pool them without this warning, ungroup() first."
    )
  }
  request <- new_request(data, terms, rows, caller = caller)
  warn_repeats(request)
  request$name_rows <- inherits(terms, "formula")
  request
}

# How a curve was asked for, as `finish_curve()` records it.
marker_origin <- function(request, marker, call) {
  name <- names(request$markers)[marker]
  if (!request$name_rows && is.null(request$plan)) {
    return(list(call = call))
  }
  if (length(request$markers) > 1L && !is.null(call$formula)) {
    call$formula <- call("~", request$outcome, as.name(name))
  }
  list(call = call, predictor.name = name, response.name = label_of(request$outcome))
}

# The terms of a function that takes a table first: two columns, or a formula in place of them.
table_terms <- function(response, predictor, dots) {
  if (!rlang::quo_is_missing(predictor) && !rlang::quo_is_missing(response)) {
    return(list(outcome = response, marker = predictor))
  }
  formula <- if (rlang::quo_is_missing(response)) dots[["formula"]] else response
  formula <- try_or_null(rlang::eval_tidy(formula))
  if (!inherits(formula, "formula")) {
    abort("formula", "After the data, give the outcome's column and the score's, or a formula.")
  }
  formula
}
