#' Coordinates of a curve
#'
#' Reads thresholds, rates and counts off a curve. To choose a threshold for use, see
#' [choose_threshold()].
#'
#' @section Coordinates:
#' | Name | Meaning |
#' |---|---|
#' | `threshold` | The score that divides positive from negative results |
#' | `tp`, `fp`, `tn`, `fn` | The numbers of true and false positives and negatives |
#' | `sensitivity`, `tpr`, `recall` | `tp / (tp + fn)`. One minus it is `fnr` |
#' | `specificity`, `tnr` | `tn / (tn + fp)`. One minus it is `fpr` |
#' | `ppv`, `precision` | The positive predictive value, `tp / (tp + fp)`. One minus it is `fdr` |
#' | `npv` | The negative predictive value, `tn / (tn + fn)` |
#' | `accuracy` | The share of subjects who are classed rightly |
#' | `1-sensitivity`, `1-specificity`, `1-accuracy`, `1-ppv`, `1-npv` | One minus each of those |
#' | `lr_pos`, `lr_neg` | The likelihood ratios of a positive and of a negative result |
#' | `youden` | `sensitivity + r * specificity`. Subtract 1 to get Youden's index when `r` is 1 |
#' | `closest.topleft` | `(1 - sensitivity)^2 + r * (1 - specificity)^2` |
#'
#' The weight `r` is `(1 - prevalence) / (cost * prevalence)`, from `best.weights`.
#'
#' Of several points with the specificity that you ask for, you get the most sensitive, and the
#' other way round. A value between two points is interpolated, and its threshold is `NA`.
#'
#' @param roc,smooth.roc,auc (roc, smooth.roc, auc) A curve, or its area.
#' @param x (numeric or string) Where to read the curve: at values of `input`, at `"all"` points, at
#'   the `"local maximas"` (the upper corners of the steps), or at every point that is `"best"`. For
#'   an ordered predictor, `x` may name the grades from which a result is positive. As thresholds,
#'   its levels count from 1 unless they are rising numbers.
#' @param input (string) The coordinate that `x` holds, from the first four rows of the table below.
#' @param ret (character) The coordinates to return, which may be abbreviated, or `"all"`.
#' @param ignore.partial.auc (flag) Whether a string in `x` picks from the whole curve, and not only
#'   from the range of its partial area.
#' @param best.method (string) Whether the best point has the highest `"youden"` or the lowest
#'   `"closest.topleft"`.
#' @param best.weights (two numbers) The cost of a false negative relative to a false positive, and
#'   the prevalence in the population.
#' @param as.list,drop,transpose,as.matrix (flag) Deprecated. They reshape the result, as in pROC.
#' @param ... (any) Passed between methods.
#' @return A data frame with a row for each point and a column for each name in `ret`.
#' @references Perkins NJ, Schisterman EF (2006). The inconsistency of "optimal" cutpoints obtained
#'   using two criteria based on the receiver operating characteristic curve. *American Journal of
#'   Epidemiology* 163, 670-675.
#' @examples
#' curve <- roc(titanic_scores, survived, logistic, quiet = TRUE)
#' coords(curve, "best", ret = c("threshold", "sensitivity", "specificity", "ppv"))
#' coords(curve, c(0.8, 0.9), input = "specificity")
#' @export
coords <- function(...) UseMethod("coords")

#' @eval public_method(coords_of_curve, "coords", "roc")
coords_of_curve <- function(
  roc,
  x,
  input = "threshold",
  ret = c("threshold", "specificity", "sensitivity"),
  ignore.partial.auc = FALSE,
  as.list = FALSE,
  drop = TRUE,
  best.method = c("youden", "closest.topleft"),
  best.weights = c(1, 0.5),
  transpose = FALSE,
  as.matrix = FALSE,
  ...
) {
  route_dots(capture_dots(...))
  curve <- as_curve(roc)
  ret <- match_coordinates(ret, curve)
  rule <- best_rule(best.method, best.weights)
  spec <- if (!check_flag(ignore.partial.auc, "ignore.partial.auc")) spec_of(.subset2(curve, "auc"))
  if (missing(x) || is.null(x)) {
    x <- "all"
  }
  x <- grade_thresholds(x, curve)
  is_best <- rlang::is_string(x) && startsWith("best", x)
  has_rule <- !missing(best.method) || !missing(best.weights)
  if (has_rule && !is_best && !any(ret %in% c("youden", "closest.topleft"))) {
    warn_idle(best_arguments, "x = \"best\"")
  }
  has_input <- !missing(input) && !is.null(input)
  if (has_input && is.character(x) && anyNA(pmatch(input, c(coordinate_names, "t")))) {
    warn_idle("input", "numbers in 'x', and the name of a coordinate")
  }
  points <- find_points(curve, x, input, spec, rule)
  columns <- coordinate_values(points, ret, counts_at(points, curve), rule$ratio)
  table <- vctrs::new_data_frame(columns)
  is_derived <- !ret %in% c(point_columns, if (is.character(x)) rule$criterion)
  if (!is.character(x) && any(nzchar(names(x)))) {
    row.names(table) <- distinct_names(x)
  } else if (any(is_derived) && nrow(table) == 1L && !is_smoothed(curve)) {
    # pROC gives a lone row of derived coordinates this name, which shows in printed reports.
    row.names(table) <- "threshold"
  }
  if (missing(as.list) && missing(drop) && missing(transpose) && missing(as.matrix)) {
    return(table)
  }
  shape_coords(table, as.list, if (!missing(drop)) drop, transpose, as.matrix)
}

#' @eval public_method(coords_of_smoothed, "coords", "smooth.roc")
coords_of_smoothed <- function(smooth.roc, x, input, ret = c("specificity", "sensitivity"), ...) {
  coords_of_curve(smooth.roc, x, if (!missing(input)) input, ret, ...)
}

#' @eval public_method(coords_of_area, "coords", "auc")
coords_of_area <- function(auc, ...) coords(as_curve(auc), ...)

counts_at <- function(points, curve) {
  study <- study_of(curve)
  counts <- point_counts(points_in_proportions(points), study)
  if (study$source == "none") lapply(counts, `*`, NA_real_) else counts
}

# `drop` is `NULL` if it was not given.
shape_coords <- function(table, as.list, drop, transpose, as.matrix) {
  asks <- function(value, name) {
    if (check_flag(value, name)) {
      warn(
        "deprecated",
        "'{name}' is kept for old scripts only.",
        "Reshape the data frame instead."
      )
    }
    value != 0
  }
  if ((isTRUE(transpose) || isTRUE(as.matrix)) && identical(row.names(table), "threshold")) {
    row.names(table) <- NULL
  }
  if (asks(as.list, "as.list")) {
    rows <- lapply(seq_len(nrow(table)), function(row) lapply(table, `[[`, row))
    return(if (length(rows) == 1L && !isFALSE(drop)) rows[[1L]] else rows)
  }
  if (asks(transpose, "transpose")) {
    return(if (isFALSE(drop)) t(table) else base::drop(t(table)))
  }
  drops <- asks(isTRUE(drop), "drop")
  if (asks(as.matrix, "as.matrix")) {
    table <- base::as.matrix(table)
  }
  if (drops) table[TRUE, , drop = TRUE] else table
}
