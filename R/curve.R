# The curve object: how it is built from checked input.
#
# It has pROC's fields. Ours may add `design`, aligned with `response`, and `collected` for a curve
# tallied in a database.

row_fields <- c(
  "cases",
  "controls",
  "response",
  "predictor",
  "original.response",
  "original.predictor"
)

#' @param response (vector) From `as_outcome()`.
#' @param score (numeric) From `as_score()`.
#' @param levels (vector) The control's value and the case's.
#' @param direction (string) "auto", "<" or ">".
#' @param percent (flag) Whether rates are in percent.
#' @param design (list or NULL) From `as_design()`.
#' @return The `curve`, without an area, and its full `area` as a proportion.
#' @noRd
new_curve <- function(response, score, levels, direction, percent, design = NULL) {
  rows <- core_rows(list(score), encode_outcome(response, levels), design = design)
  mirrored <- if (direction != "auto") direction == ">"
  is_plain <- is.null(design) && is.null(names(score))
  built <- core(rs_curve, rows, mirrored, if (percent) 100 else 1, if (is_plain) score)
  if (any(built$totals == 0)) {
    refuse_empty_class(built$totals, response, levels)
  }
  curve <- list(
    percent = percent,
    sensitivities = built$sensitivities,
    specificities = built$specificities,
    thresholds = built$thresholds,
    direction = if (built$mirrored) ">" else "<",
    cases = built$classes[[2L]],
    controls = built$classes[[1L]],
    fun.sesp = rates_at_thresholds,
    auc = NULL,
    call = NULL,
    original.predictor = score,
    original.response = response,
    predictor = score,
    response = response,
    levels = levels
  )
  if (is.null(built$classes)) {
    curve <- keep_usable_rows(curve, design)
  }
  is_designed <- any(names(design) != "id")
  class(curve) <- c(if (is_designed) "rustroc_design", "rustroc_roc", "roc")
  list(curve = curve, area = built$area)
}

#' @param curve (list) A curve that still holds all its rows.
#' @param design (list or NULL) From `as_design()`.
#' @noRd
keep_usable_rows <- function(curve, design) {
  classes <- class_codes(curve$response, curve$levels)
  kept <- which(!is.na(classes) & !is.na(curve$predictor) & (design_masses(design) %||% 1) > 0)
  if (length(kept) < length(classes)) {
    missing <- which(is.na(curve$response) | is.na(curve$predictor))
    curve[c("predictor", "response")] <- lapply(curve[c("predictor", "response")], function(x) {
      is_all <- length(kept) + length(missing) == length(classes)
      structure(x[kept], na.action = if (is_all) structure(unname(missing), class = "omit"))
    })
    if (!is.null(design)) design <- c(subset_design(design, kept), list(kept = unname(kept)))
  }
  curve$controls <- curve$predictor[classes[kept] == 1L]
  curve$cases <- curve$predictor[classes[kept] == 2L]
  if (!is.null(design$weights)) {
    # With a mean of one, weighted counts add up to the number of subjects.
    subjects <- sum(design$counts %||% length(kept))
    design$weights <- design$weights * (subjects / sum(design_masses(design)))
  }
  curve$design <- design
  curve
}

#' @param totals (numeric) The masses of controls and cases, one of them zero.
#' @inheritParams new_curve
#' @noRd
refuse_empty_class <- function(totals, response, levels) {
  empty <- which(totals == 0)[1L]
  cause <- if (empty %in% class_codes(response, levels)) {
    paste0(
      "Every row where 'response' is ",
      quoted(levels[empty]),
      " lacks a 'predictor' or has no weight."
    )
  } else {
    paste0(
      "'response' holds ",
      quoted(outcome_values(response)),
      ", and no ",
      quoted(levels[empty]),
      "."
    )
  }
  abort("one_class", "No ", c("control", "case")[empty], " observation. ", cause)
}

#' The deprecated field `fun.sesp`. It is saved with each curve, so it calls exports only.
#' @param thresholds,controls,cases (numeric) Thresholds and scores.
#' @param direction (string) "<" or ">".
#' @noRd
rates_at_thresholds <- function(thresholds, controls, cases, direction) {
  warning("'fun.sesp' is deprecated. Use coords().")
  rates <- coords(roc(controls = controls, cases = cases, direction = direction), thresholds)
  list(se = rates$sensitivity, sp = rates$specificity)
}

#' The curve of some of a curve's rows, in any order and with repeats
#' @inheritParams curve_rows
#' @param index (integer) Rows of `curve$response`.
#' @param design (list or NULL) The design of those rows.
#' @noRd
curve_of_rows <- function(curve, index, design = subset_design(curve$design, index)) {
  part <- new_curve(
    .subset2(curve, "response")[index],
    .subset2(curve, "predictor")[index],
    curve$levels,
    curve$direction,
    curve$percent,
    if (length(design) > 0L) design
  )$curve
  part$auc <- NULL
  part$call <- curve$call
  part$predictor.name <- curve$predictor.name
  part$response.name <- curve$response.name
  attr(part, "guessed") <- attr(curve, "guessed")
  part
}

#' The same curve with one row for each subject, for methods that resample or rank subjects
#' @inheritParams curve_rows
#' @noRd
expand_counts <- function(curve) {
  require_rows(curve)
  counts <- curve$design$counts
  if (is.null(counts)) {
    return(curve)
  }
  if (sum(counts) > 1e8) {
    abort("limit", "This method needs a row for each subject: 'counts' may add up to at most 1e8.")
  }
  index <- rep.int(seq_along(counts), counts)
  curve_of_rows(
    curve,
    index,
    subset_design(curve$design[names(curve$design) %in% c("weights", "cluster")], index)
  )
}
