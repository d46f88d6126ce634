#' Multiclass area
#'
#' Hand and Till's area for more than two classes: the mean of the areas of all pairs of classes.
#' With a matrix of class probabilities, each pair counts twice, once by each class's own column.
#' [ci.auc()] gives its interval.
#'
#' @param response (vector) The outcome.
#' @param predictor (vector, matrix or data frame) One score, or a column for each class, named by
#'   the class.
#' @param formula,data (formula, data frame) `response ~ score`, or one term for each class.
#' @param levels (vector) The classes to use. By default, all that occur.
#' @param percent (flag) Report the area in percent.
#' @param direction (string) For one score, as in [roc()], for each pair. For a matrix, `">"` (the
#'   default) if a class scores highest in its own column, or `"<"`.
#' @param ... (any) Arguments of [roc()] and [auc()].
#' @return A list of class `multiclass.roc`, or `mv.multiclass.roc` for a matrix: the `auc`, the
#'   pairwise curves `rocs`, and the input.
#' @references Hand DJ, Till RJ (2001). A simple generalisation of the area under the ROC curve for
#'   multiple class classification problems. *Machine Learning* 45, 171-186.
#' @examples
#' species <- multiclass.roc(Species ~ Sepal.Length, iris, direction = "<")
#' species
#' ci.auc(species)
#' @export
multiclass.roc <- function(...) UseMethod("multiclass.roc")

#' @rdname multiclass.roc
#' @method multiclass.roc default
#' @aliases multiclass.roc.default
#' @rawNamespace S3method(multiclass.roc, default, multiclass_from_vectors)
multiclass_from_vectors <- function(
  response,
  predictor,
  levels = base::levels(as.factor(response)),
  percent = FALSE,
  direction = c("auto", "<", ">"),
  ...
) {
  check_dots(..., .used = c(multiclass_arguments, interval_arguments("auc")))
  outcome <- as_outcome(response)
  check_same_length(predictor, outcome, "predictor")
  present <- as.character(outcome_values(outcome))
  if (missing(levels)) {
    refuse_variants(present, "response")
  }
  levels <- if (missing(levels)) present else keep_classes(levels, present, "in 'response'")
  is_matrix <- NCOL(predictor) > 1L
  if (is_matrix) {
    if (missing(direction)) {
      direction <- ">"
    }
    if (identical(direction, "auto")) {
      abort("argument", "'direction=\"auto\"' not available for multivariate multiclass.roc")
    }
    if (!any(levels %in% colnames(predictor))) {
      abort(
        "levels",
        "The column names of 'predictor' could not be matched to the levels of 'response'."
      )
    }
    keep_classes(colnames(predictor), present, "in 'response'")
    levels <- keep_classes(levels, colnames(predictor), "among the columns of 'predictor'")
  }
  if (length(levels) < 2L) {
    abort("one_class", "'response' must have at least two levels.")
  }
  options <- pick_dots(..., .wanted = multiclass_arguments)
  shared <- c(
    list(percent = percent, direction = direction, auc = FALSE),
    options[setdiff(names(options), c("auc", "ci"))]
  )
  rocs <- pairwise_curves(outcome, class_scores(predictor, levels), levels, shared)
  if (is.null(rocs)) {
    return(NA)
  }
  kind <- paste0(if (is_matrix) "mv.", "multiclass.roc")
  result <- structure(
    list(
      response = response,
      predictor = predictor,
      percent = percent,
      levels = levels,
      rocs = rocs
    ),
    class = c("rustroc_multiclass.roc", kind)
  )
  if (!isFALSE(options$auc)) {
    result$auc <- auc_of_multiclass(result, ...)
  }
  result$call <- match.call()
  if (isTRUE(options$ci)) {
    result$ci <- without_curve_arguments(ci_auc_of_multiclass, result, ...)
  }
  result
}

multiclass_arguments <- c("na.rm", "quiet", "auc", "ci", "counts", "weights", "cluster")

#' @rdname multiclass.roc
#' @method multiclass.roc formula
#' @aliases multiclass.roc.formula
#' @rawNamespace S3method(multiclass.roc, formula, multiclass_from_formula)
multiclass_from_formula <- function(formula, data, ...) {
  check_dots(
    ...,
    .used = c(
      argument_names(multiclass_from_vectors),
      multiclass_arguments,
      interval_arguments("auc"),
      "subset",
      "na.action"
    )
  )
  frame <- read_formula(formula, if (!missing(data)) data, ...)
  predictor <- if (length(frame$markers) == 1L) frame$markers[[1L]] else list2DF(frame$markers)
  result <- with_design(multiclass_from_vectors, frame$response, predictor, frame$design, ...)
  if (is.list(result)) {
    result[c("call", "predictor.name", "response.name")] <-
      list(match.call(), names(frame$markers), frame$response.name)
    result$data <- if (!missing(data)) data
  }
  result
}

#' @param classes,present (vector) The classes asked for, and those that exist.
#' @param where (string) Where they were looked for.
#' @noRd
keep_classes <- function(classes, present, where) {
  is_found <- as.character(classes) %in% present
  if (!all(is_found)) {
    warn(
      "absent_class",
      "The following classes were not found ",
      where,
      ": ",
      quoted(classes[!is_found]),
      "."
    )
  }
  classes[is_found]
}

#' One score, or each class's score by name, with the same rows missing in all of them
#' @param predictor (vector, matrix or data frame) As the user gave it.
#' @param levels (vector) The classes.
#' @noRd
class_scores <- function(predictor, levels) {
  if (NCOL(predictor) == 1L) {
    return(as_score(predictor))
  }
  scores <- sapply(
    as.character(levels),
    function(class) as_score(predictor[, class], class),
    simplify = FALSE
  )
  lapply(scores, replace, Reduce(`|`, lapply(scores, is.na)), NA)
}

#' @param response (vector) The outcome.
#' @param scores (numeric or list) From `class_scores()`.
#' @param levels (vector) The classes.
#' @param shared (list) Arguments of `roc()`.
#' @return The curves, or `NULL` if a value is missing and may not be dropped.
#' @noRd
pairwise_curves <- function(response, scores, levels, shared) {
  pairs <- utils::combn(as.vector(levels), 2L, simplify = FALSE)
  build <- function(pair) {
    predictor <- if (is.list(scores)) scores[[as.character(pair[1L])]] else scores
    curve <- do.call(roc_from_vectors, c(list(response, predictor, levels = pair), shared))
    set_origin(curve, call("roc.default", response = quote(response), predictor = quote(predictor)))
  }
  both_ways <- function(pair) list(build(pair), build(rev(pair)))
  rocs <- lapply(pairs, if (is.list(scores)) both_ways else build)
  if (is.list(scores)) {
    names(rocs) <- vapply(pairs, paste, "", collapse = "/")
  }
  if (all(vapply(flatten_curves(rocs), is.list, NA))) rocs
}

#' @param rocs (list) Curves, or pairs of them.
#' @noRd
flatten_curves <- function(rocs) if (is.object(rocs[[1L]])) rocs else do.call(c, unname(rocs))

#' @rdname auc
#' @method auc multiclass.roc
#' @aliases auc.multiclass.roc
#' @rawNamespace S3method(auc, multiclass.roc, auc_of_multiclass)
#' @rawNamespace S3method(auc, mv.multiclass.roc, auc_of_multiclass)
auc_of_multiclass <- function(multiclass.roc, ...) {
  check_dots(..., .used = area_arguments)
  spec <- area_spec(multiclass.roc, ...)
  unit <- unit_of(multiclass.roc)
  areas <- vapply(
    flatten_curves(multiclass.roc$rocs),
    function(curve) {
      correct_area(raw_area(curve, spec), spec, unit)
    },
    0
  )
  kind <- paste0(if (inherits(multiclass.roc, "mv.multiclass.roc")) "mv.", "multiclass.auc")
  area <- mean(areas) * unit
  attributes(area) <- c(area_attributes(spec, unit, kind), list(roc = multiclass.roc))
  area
}
