# From each way of giving the data to a curve.

#' @param response,predictor (vector or NULL) The outcome and the score.
#' @param groups,densities (list) The controls' and the cases' scores or densities, or two `NULL`s.
#' @param options (list) The checked options of `roc()`.
#' @return As `new_curve()`, or `NULL` if a value is missing and may not be dropped.
#' @noRd
curve_from_inputs <- function(response, predictor, groups, densities, options) {
  if (!is.null(response) && !is.null(predictor)) {
    return(curve_from_outcome(response, predictor, options))
  }
  if (!is.null(groups[[1L]]) && !is.null(groups[[2L]])) {
    return(curve_from_groups(groups, options))
  }
  if (!is.null(densities[[1L]]) && !is.null(densities[[2L]])) {
    return(list(curve = curve_from_densities(densities, options)))
  }
  lacking <- c("'response'", "'predictor'")[c(is.null(response), is.null(predictor))]
  abort(
    "empty",
    "No valid data provided: ",
    lacking[1L],
    " is missing or NULL. ",
    "Give 'response' and 'predictor', or 'controls' and 'cases'."
  )
}

#' @inheritParams curve_from_inputs
#' @noRd
curve_from_outcome <- function(response, predictor, options) {
  outcome <- as_outcome(response)
  is_plain <- is.numeric(predictor) && is.null(attributes(predictor))
  if (!is_plain || length(predictor) != length(outcome)) {
    predictor <- as_column(predictor, "predictor")
    check_same_length(predictor, outcome, "predictor")
  }
  if (is.null(options$levels)) {
    levels <- guess_levels(outcome, predictor, attr(response, "labels", exact = TRUE))
    if (!options$quiet) {
      inform("levels", "Setting levels: control = ", levels[1L], ", case = ", levels[2L])
    }
  } else {
    levels <- check_levels(options$levels)
    variants <- if (!is.numeric(outcome)) describe_variants(outcome_values(outcome), levels)
    if (!is.null(variants)) {
      warn(
        "variants",
        "In 'response', ",
        variants,
        " Only rows that match 'levels' exactly are used."
      )
    }
  }
  score <- if (is_plain) predictor else as_score(predictor)
  if (!options$na.rm && (anyNA(score) || any(is_missing_outcome(outcome)))) {
    return(NULL)
  }
  design <- if (!is.null(options$design)) as_design(outcome, options$design)
  built <- new_curve(outcome, score, levels, options$direction, options$percent, design)
  if (!is_plain) {
    built$curve$original.predictor <- predictor
  }
  if (options$direction == "auto") {
    built$curve <- note_guess(built, options$quiet)
  }
  built
}

#' @param built (list) From `new_curve()`.
#' @param quiet (flag) Whether to leave out the routine message.
#' @noRd
note_guess <- function(built, quiet) {
  curve <- built$curve
  if (!quiet) {
    inform("direction", "Setting direction: controls ", curve$direction, " cases")
  }
  if (built$area < 0.5) {
    warn(
      "poor_guess",
      "The direction guessed from the medians (controls ",
      curve$direction,
      " cases) gives an AUC below 0.5. Set 'direction'."
    )
  }
  attr(curve, "guessed") <- TRUE
  curve
}

#' @inheritParams curve_from_inputs
#' @noRd
curve_from_groups <- function(groups, options) {
  groups <- Map(as_column, groups, c("controls", "cases"))
  sizes <- lengths(groups)
  if (any(sizes == 0L)) {
    empty <- c("control", "case")[sizes == 0L][1L]
    abort("one_class", "No ", empty, " observation: '", empty, "s' is empty.")
  }
  if (
    !identical(oldClass(groups[[1L]]), oldClass(groups[[2L]])) ||
      !identical(levels(groups[[1L]]), levels(groups[[2L]]))
  ) {
    abort("score", "'controls' and 'cases' must be of the same type, with the same levels.")
  }
  predictor <- as_score(c(groups[[1L]], groups[[2L]]), "controls' or 'cases")
  response <- rep(c(0, 1), sizes)
  options$levels <- c(0, 1)
  if (options$na.rm && anyNA(predictor) && is.null(options$design)) {
    # The two groups are not rows of one table, so the places of missing values mean nothing.
    response <- response[!is.na(predictor)]
    predictor <- predictor[!is.na(predictor)]
  }
  built <- curve_from_outcome(response, predictor, options)
  if (!is.null(built) && is.ordered(groups[[1L]])) {
    built$curve$original.predictor <- ordered(built$curve$original.predictor)
  }
  built
}

#' @param direction (string or choices) As the user gave it.
#' @noRd
choose_direction <- function(direction) choose_one(direction, c("auto", "<", ">"), "direction")

#' The steps that `roc()` takes once it has a curve
#' @param ... (any) The steps' arguments.
#' @param .built (list) From `new_curve()`.
#' @param .call (call) The call to record.
#' @param .steps (list) Whether to smooth, and to add the area, an interval and a plot.
#' @param .smoothing,.ci.method (list, string or NULL) The options that `roc()` renames.
#' @noRd
finish_curve <- function(..., .built, .call, .steps, .smoothing, .ci.method) {
  curve <- .built$curve
  curve$call <- .call
  if (check_flag(.steps[[1L]], "smooth") && !is_smoothed(curve)) {
    curve <- smooth_within_roc(curve, .smoothing, ...)
  }
  curve$auc <- if (check_flag(.steps[[2L]], "auc")) {
    new_auc(curve, area_spec(curve, ...), .built$area)
  }
  if (check_flag(.steps[[3L]], "ci")) {
    curve$ci <- interval_within_roc(curve, .ci.method, ...)
  }
  if (check_flag(.steps[[4L]], "plot")) {
    draw_within_roc(curve, ...)
  }
  curve
}

#' Pass columns and their design to a method for vectors
#' @param .method (function) The method.
#' @param response,predictor (vector) The outcome and the score.
#' @param .design (list) The design arguments, evaluated.
#' @param ... (any) Other arguments of `roc()`.
#' @param id,counts,weights,cluster,subset,na.action (unevaluated) Taken out of the dots.
#' @noRd
with_design <- function(
  .method,
  response,
  predictor,
  .design,
  ...,
  id,
  counts,
  weights,
  cluster,
  subset,
  na.action
) {
  .method(
    response,
    predictor,
    ...,
    id = .design$id,
    counts = .design$counts,
    weights = .design$weights,
    cluster = .design$cluster
  )
}

#' @param formula (formula) `response ~ predictor + ...`.
#' @param data (data frame or NULL) Columns.
#' @param ... (any) Other arguments of `roc()`.
#' @param .call (call) The call to record.
#' @noRd
curves_of_formula <- function(formula, data, ..., .call) {
  if (inherits(data, "tbl_lazy")) {
    return(lazy_curves_of_formula(formula, data, ..., .call = .call))
  }
  frame <- read_formula(formula, data, ...)
  curves <- lapply(names(frame$markers), function(name) {
    if (length(frame$markers) > 1L && !is.null(.call$formula)) {
      .call$formula <- call("~", formula[[2L]], as.name(name))
    }
    curve <- with_design(roc_from_vectors, frame$response, frame$markers[[name]], frame$design, ...)
    set_origin(curve, .call, predictor.name = name, response.name = frame$response.name)
  })
  if (length(curves) == 1L) curves[[1L]] else stats::setNames(curves, names(frame$markers))
}

#' Record how a curve was asked for, in every copy of it that it holds
#' @param curve (roc, smooth.roc or NA) A curve.
#' @param call (call) The user's call.
#' @param ... (string) `predictor.name` and `response.name`.
#' @noRd
set_origin <- function(curve, call, ...) {
  if (!is.list(curve)) {
    return(curve)
  }
  curve$call <- call
  curve[...names()] <- list(...)
  if (is_smoothed(curve)) {
    attr(curve, "roc") <- set_origin(attr(curve, "roc"), call, ...)
  }
  if (!is.null(attr(curve$auc, "roc"))) {
    attr(curve$auc, "roc") <- set_origin(attr(curve$auc, "roc"), call, ...)
  }
  curve
}
