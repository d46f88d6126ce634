#' Are two curves paired?
#'
#' Two curves are paired when they were measured on the same subjects.
#'
#' If both have an `id`, they pair on the identifiers that they share. Otherwise they pair when
#' their rows, as given, have the same classes in the same order, however the outcome is stored. Two
#' different samples can look alike in that way, for instance if both list their controls first:
#' give them an `id`, or tell the test `paired = FALSE`. Every paired computation uses the subjects
#' that are complete in both curves.
#'
#' @param roc1,roc2 (roc, smooth.roc or auc) The curves.
#' @param return.paired.rocs (flag) Attach the two curves of the complete pairs.
#' @param reuse.auc,reuse.ci,reuse.smooth (flag) Give those curves an area, an interval and a
#'   smoothing like the originals'.
#' @param ... (any) Passed between methods.
#' @return `TRUE` or `FALSE`, with the attributes `roc1` and `roc2` if asked for.
#' @examples
#' logistic <- roc(titanic_scores, survived, logistic, id = passenger, quiet = TRUE)
#' sorted <- titanic_scores[order(titanic_scores$neural_net), ]
#' are.paired(logistic, roc(sorted, survived, neural_net, quiet = TRUE))
#' are.paired(logistic, roc(sorted, survived, neural_net, id = passenger, quiet = TRUE))
#' @export
are.paired <- function(...) UseMethod("are.paired")

#' @rdname are.paired
#' @method are.paired roc
#' @aliases are.paired.roc
#' @rawNamespace S3method(are.paired, roc, are_curves_paired)
#' @rawNamespace S3method(are.paired, smooth.roc, are_curves_paired)
#' @rawNamespace S3method(are.paired, auc, are_curves_paired)
are_curves_paired <- function(
  roc1,
  roc2,
  return.paired.rocs = FALSE,
  reuse.auc = TRUE,
  reuse.ci = FALSE,
  reuse.smooth = TRUE,
  ...
) {
  check_dots(...)
  curves <- list(as_curve(roc1, "roc1"), as_curve(roc2, "roc2"))
  has_rows <- vapply(curves, function(x) !is_smoothed(x) || !is.null(attr(x, "roc")), NA)
  pairing <- if (all(has_rows)) match_subjects(curves)
  if (is.null(pairing) || !check_flag(return.paired.rocs, "return.paired.rocs")) {
    return(!is.null(pairing))
  }
  pairs <- Map(restrict_curve, curves, pairing, reuse.auc, reuse.ci, reuse.smooth)
  structure(TRUE, roc1 = pairs[[1L]], roc2 = pairs[[2L]])
}

#' Which rows of each curve are the same subjects
#' @param curves (list) Two or more curves.
#' @return `NULL` if they are not paired. Otherwise each curve's rows in a common order, where
#'   `NULL` stands for all of them as they are.
#' @noRd
match_subjects <- function(curves) {
  curves <- lapply(curves, empirical)
  for (curve in curves) {
    require_rows(curve)
  }
  has_id <- vapply(curves, function(curve) !is.null(curve$design$id), NA)
  if (!all(has_id) && all(vapply(curves, has_same_rows, NA, curves[[1L]]))) {
    return(vector("list", length(curves)))
  }
  keys <- if (all(has_id)) comparable_ids(curves) else row_positions(curves)
  if (is.null(keys)) {
    return(NULL)
  }
  shared <- Reduce(intersect, keys)
  rows <- lapply(keys, match, x = shared)
  classes <- Map(function(curve, rows) curve_classes(curve)[rows], curves, rows)
  differs <- Reduce(`|`, lapply(classes, `!=`, classes[[1L]]))
  if (all(has_id) && any(differs)) {
    abort(
      "pairing",
      "Subject ",
      quoted(shared[differs][1L]),
      " is a case in one curve and a control ",
      "in another. Check 'id' and 'levels'."
    )
  }
  if (any(differs) || !all(1:2 %in% classes[[1L]])) {
    return(NULL)
  }
  Map(function(rows, key) if (!identical(rows, seq_along(key))) rows, rows, keys)
}

#' The common case, decided without a copy: the same outcome, and no row dropped
#' @param curve,first (roc) Curves.
#' @noRd
has_same_rows <- function(curve, first) {
  response <- .subset2(curve, "response")
  length(response) == length(.subset2(curve, "original.response")) &&
    identical(curve$levels, first$levels) &&
    identical(unname(response), unname(.subset2(first, "response")))
}

#' @param curves (list) Curves whose identifiers may be numbers in one and text in another.
#' @noRd
comparable_ids <- function(curves) {
  ids <- lapply(curves, function(curve) curve$design$id)
  if (!any(vapply(ids, is.character, NA))) {
    return(ids)
  }
  lapply(ids, function(id) if (is.double(id)) formatC(id, 17L, 1L, "fg") else as.character(id))
}

#' Where each curve's rows stood in its input, or `NULL` if the inputs are not the same rows
#' @param curves (list) Curves.
#' @noRd
row_positions <- function(curves) {
  given <- lapply(curves, function(curve) {
    class_codes(as_outcome(.subset2(curve, "original.response")), curve$levels)
  })
  if (any(lengths(given) != length(given[[1L]]))) {
    # One input may have had its incomplete rows removed beforehand.
    kept <- lapply(curves, function(curve) seq_along(.subset2(curve, "response")))
    return(if (all(lengths(kept) == length(kept[[1L]]))) kept)
  }
  if (any(vapply(given, function(classes) any(classes != given[[1L]], na.rm = TRUE), NA))) {
    return(NULL)
  }
  Map(
    function(curve, classes) {
      score <- suppressWarnings(as_score(.subset2(curve, "original.predictor")))
      curve$design$kept %||% unname(which(!is.na(classes) & !is.na(score)))
    },
    curves,
    given
  )
}

#' @param curve (roc or smooth.roc) A curve.
#' @param rows (integer or NULL) The rows to keep, from `match_subjects()`.
#' @param reuse.auc,reuse.ci,reuse.smooth (flag) What to compute again on them.
#' @noRd
restrict_curve <- function(curve, rows, reuse.auc = TRUE, reuse.ci = FALSE, reuse.smooth = TRUE) {
  if (is.null(rows) && reuse.auc && (reuse.smooth || !is_smoothed(curve))) {
    return(curve)
  }
  base <- empirical(curve)
  part <- curve_of_rows(base, rows %||% seq_along(.subset2(base, "response")))
  if (is_smoothed(curve) && reuse.smooth) {
    part <- smooth_like(part, curve)
  }
  reuse_results(part, curve, reuse.auc, reuse.ci)
}

#' The curves of the complete pairs, row for row, with one design
#' @param curves (list) Curves.
#' @param pairing (list) From `match_subjects()`.
#' @noRd
align_curves <- function(curves, pairing) {
  aligned <- Map(restrict_curve, curves, pairing)
  designs <- lapply(aligned, function(curve) {
    rows <- curve_rows(empirical(curve))
    list(rows$design, match(rows$clusters, rows$clusters))
  })
  if (!all(vapply(designs, function(design) isTRUE(all.equal(design, designs[[1L]])), NA))) {
    abort("pairing", "Paired curves must have the same 'counts', 'weights' and 'cluster'.")
  }
  id_counts <- function(curves) vapply(curves, function(x) length(empirical(x)$design$id), 0)
  if (all(id_counts(curves) > 0) && any(id_counts(curves) > id_counts(aligned))) {
    inform(
      "shared_subjects",
      "Using the ",
      id_counts(aligned)[1L],
      " subjects that the curves share, of ",
      paste(id_counts(curves), collapse = " and "),
      "."
    )
  }
  aligned
}

#' Decide whether a comparison is paired, and say so where the decision is doubtful
#' @param curves (list) Curves.
#' @param paired (flag or NULL) What the user asked for.
#' @return The `curves` to compare, and `paired`.
#' @noRd
settle_pairing <- function(curves, paired) {
  if (!is.null(paired)) {
    paired <- check_flag(paired, "paired")
  }
  bases <- lapply(curves, empirical)
  if (isFALSE(paired)) {
    pairing <- tryCatch(match_subjects(curves), rustroc_error = function(error) NULL)
    if (!is.null(pairing)) {
      warn(
        "seems_paired",
        "The ROC curves seem to be paired. Consider performing a paired roc.test."
      )
    }
    return(list(curves = curves, paired = FALSE))
  }
  pairing <- match_subjects(curves)
  if (!is.null(pairing)) {
    return(list(curves = align_curves(curves, pairing), paired = TRUE))
  }
  if (isTRUE(paired)) {
    abort(
      "pairing",
      "The paired ROC test cannot be applied to unpaired curves. ",
      "If their rows are in different orders, build each with roc(..., id = )."
    )
  }
  warn_doubtful_independence(bases)
  list(curves = curves, paired = FALSE)
}

#' @param curves (list) Empirical curves that are about to be taken as independent.
#' @noRd
warn_doubtful_independence <- function(curves) {
  shares <- function(part) {
    anyDuplicated(unlist(lapply(curves, function(curve) unique(curve$design[[part]])))) > 0L
  }
  has_id <- vapply(curves, function(curve) !is.null(curve$design$id), NA)
  if (shares("id") || shares("cluster")) {
    warn(
      "maybe_paired",
      "The curves share subjects or clusters but cannot be paired, so they are ",
      "taken as independent samples. If they are, say paired = FALSE."
    )
  } else if (
    !all(has_id) && anyDuplicated(lapply(curves, function(x) as.numeric(class_sizes(x)))) > 0L
  ) {
    warn(
      "maybe_paired",
      "The curves have the same numbers of cases and of controls but are not in ",
      "the same order, so the unpaired test is used. If they are the same subjects, build each ",
      "with roc(..., id = ). If not, say paired = FALSE."
    )
  }
}
