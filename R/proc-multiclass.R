#' Area for more than two classes
#'
#' Gives Hand and Till's area: the mean area of the curves of all pairs of classes, each from the
#' subjects of those two alone. With a score for each class, a pair has two curves, one from each of
#' its scores. For other kinds of average, and to compare models, see [rustroc-classes].
#'
#' @param response (vector) Each subject's class.
#' @param predictor (vector, matrix or data frame) One score, or a column named for each class.
#' @param formula,data (formula, data frame) The same as `response ~ score`, or with a term for each
#'   class, and the table that holds the columns.
#' @param levels (vector) The classes to use, at most 1,000. By default all that occur.
#' @param percent (flag) Whether to report the area in percent.
#' @param direction (string) With one score, the direction of every pair, as in [roc()]. With a
#'   matrix, `">"` (the default) means that a class scores higher than the others in its own column,
#'   and `"<"` lower.
#' @param ... (any) Arguments of [roc()] and [auc()].
#' @return A list of class `multiclass.roc`, or for a matrix `mv.multiclass.roc`, with the mean area
#'   as `auc`, the curves of the pairs as `rocs`, and the input.
#' @references Hand DJ, Till RJ (2001). A simple generalisation of the area under the ROC curve for
#'   multiple class classification problems. *Machine Learning* 45, 171-186.
#' @examples
#' ci.auc(multiclass.roc(Species ~ Sepal.Length, iris, direction = "<"))
#' @export
multiclass.roc <- function(...) UseMethod("multiclass.roc")

#' @eval public_method(multiclass_from_vectors, "multiclass.roc", "default")
multiclass_from_vectors <- function(
  response,
  predictor,
  levels = base::levels(as.factor(response)),
  percent = FALSE,
  direction = c("auto", "<", ">"),
  ...
) {
  if (is.data.frame(response) && ncol(response) > 1L) {
    abort(
      "shape",
      "multiclass.roc() does not take a table first.",
      "Write multiclass.roc(outcome ~ score, data)."
    )
  }
  if (missing(predictor) || is_model(response)) {
    abort(
      "argument",
      "multiclass.roc() needs an outcome and its scores, and takes no fitted model.",
      "Write multiclass.roc(outcome, scores). A model's scores come from predict()."
    )
  }
  arguments <- multiclass_arguments(capture_dots(...))
  given <- given_values(match.call(), c("levels", "percent", "direction"))
  arguments$options <- c(arguments$options, given)
  design <- compact(lapply(arguments$rows, rlang::eval_tidy))
  new_multiclass(response, predictor, design, arguments, match.call())
}

#' @eval public_method(multiclass_from_formula, "multiclass.roc", "formula")
multiclass_from_formula <- function(formula, data, ...) {
  options <- c("levels", "percent", "direction")
  arguments <- multiclass_arguments(capture_dots(...), options, c("subset", "na.action"))
  data <- if (!missing(data)) data
  request <- plan_request(pooled_request(data, formula, arguments$rows, parent.frame()))
  if (is_lazy(request$data)) {
    refuse_source("table", "A multiclass area")
  }
  columns <- evaluate_request(request)
  markers <- columns$markers
  predictor <- if (length(markers) == 1L) markers[[1L]] else list2DF(markers)
  result <- new_multiclass(columns$response, predictor, columns$design, arguments, match.call())
  if (is.list(result)) {
    result[c("predictor.name", "response.name")] <- list(names(markers), columns$name)
    result$data <- data
  }
  result
}

multiclass_arguments <- function(dots, options = NULL, rows = NULL) {
  wants_interval <- isTRUE(as.logical(rlang::eval_tidy(dots[["ci"]])))
  for_interval <- setdiff(argument_names(ci_auc_of_multiclass), "roc")
  routes <- list(
    options = c("na.rm", "quiet", "auc", "ci", options),
    rows = c("counts", "weights", "cluster", rows),
    area = area_arguments,
    interval = if (wants_interval) for_interval
  )
  own <- argument_names(multiclass_from_vectors)
  route_dots(dots, routes, own = own, idle = list(`ci = TRUE` = for_interval))
}

new_multiclass <- function(response, predictor, design, arguments, call) {
  given <- arguments$options
  options <- check_options(given)
  options$direction <- choose_one(options$direction, curve_directions, "direction")
  study <- multiclass_study(response, predictor, options$levels, design)
  is_matrix <- length(study$rows$scores) > 1L
  if (is_matrix && options$direction == "auto") {
    if (identical(given$direction, "auto")) {
      abort(
        "argument",
        "With a column for each class, the direction is not guessed.",
        "Leave 'direction' out if a class scores highest in its own column, or else set it to
         \"<\"."
      )
    }
    options$direction <- ">"
  }
  if (!options$na.rm && has_missing_values(study)) {
    return(NA)
  }
  result <- list(
    response = response,
    predictor = predictor,
    percent = options$percent,
    levels = study$outcome$levels,
    rocs = pairwise_curves(study, options)
  )
  class(result) <- c("rustroc_multiclass.roc", paste0(if (is_matrix) "mv.", "multiclass.roc"))
  if (!all(is_usable(study))) {
    result$row.counts <- count_rows(study, joint = TRUE)
  }
  result$auc <- if (options$auc) multiclass_area(result, arguments$area)
  result$call <- call
  if (options$ci) {
    for_area <- if (!options$auc) arguments$area
    result$ci <- call_method(ci_auc_of_multiclass, result, c(arguments$interval, for_area))
  }
  result
}

# A curve for each pair of classes, or with a score for each class two of them.
pairwise_curves <- function(study, options) {
  usable <- which(is_usable(study))
  # Each curve is built from its own rows alone. A pass over all the rows for every pair would make
  # the time grow with the square of the classes.
  members <- split(usable, factor(row_classes(study)[usable], seq_along(study$outcome$levels)))
  scores <- lapply(study$rows$scores, function(score) replace(score, -usable, NA))
  build <- function(marker, pair) {
    rows <- sort.int(unlist(members[pair], use.names = FALSE))
    outcome <- known_outcome(study$rows$response[rows], as.vector(study$outcome$levels)[pair])
    design <- subset_design(study$rows$design, rows)
    part <- new_study(outcome, list(scores[[marker]][rows]), design = design)
    if (any(lengths(members[pair]) == 0L)) {
      part$rows$response <- study$rows$response
      refuse_empty_class(lengths(members[pair]), part)
    }
    curve <- note_guess(new_curve(part, options$direction, options$percent), options)
    curve[c("call", "original.response", "original.predictor")] <-
      list(built_on_the_way, study$rows$response, scores[[marker]])
    curve$auc <- NULL
    if (!is.null(study$rows$design)) {
      curve$design$kept <- rows
    }
    curve
  }
  pairs <- class_pairs(study)
  curves <- Map(build, pairs$marker, Map(c, pairs$control, pairs$case))
  if (length(study$rows$scores) == 1L) {
    return(curves)
  }
  is_first <- pairs$control < pairs$case
  labels <- paste(study$outcome$levels[pairs$control], study$outcome$levels[pairs$case], sep = "/")
  stats::setNames(Map(list, curves[is_first], curves[!is_first]), labels[is_first])
}
