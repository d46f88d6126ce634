# Arithmetic on an area or an interval gives plain numbers, which no longer claim to be one.

plain_numbers <- function(x) {
  if (inherits(x, c("auc", "ci", "rustroc_auc", "multiclass.auc", "mv.multiclass.auc"))) {
    attributes(x) <- attributes(x)[intersect(names(attributes(x)), c("names", "dim", "dimnames"))]
  }
  x
}

# One function serves all these classes, so that R finds the same method for both operands.

#' @param e1,e2 (any) The operands.
#' @noRd
#' @rawNamespace S3method(Ops, rustroc_auc, operate)
#' @rawNamespace S3method(Ops, rustroc_ci.auc, operate)
#' @rawNamespace S3method(Ops, rustroc_ci.se, operate)
#' @rawNamespace S3method(Ops, rustroc_ci.sp, operate)
operate <- function(e1, e2) {
  operator <- get(.Generic, baseenv()) # nolint: object_usage_linter.
  if (missing(e2)) operator(plain_numbers(e1)) else operator(plain_numbers(e1), plain_numbers(e2))
}

#' @param x (auc or ci) The operand.
#' @param ... (any) Further arguments, such as `digits`.
#' @noRd
#' @rawNamespace S3method(Math, rustroc_auc, calculate)
#' @rawNamespace S3method(Math, rustroc_ci.auc, calculate)
#' @rawNamespace S3method(Math, rustroc_ci.se, calculate)
#' @rawNamespace S3method(Math, rustroc_ci.sp, calculate)
calculate <- function(x, ...) {
  name <- .Generic # nolint: object_usage_linter.
  result <- get(name, baseenv())(plain_numbers(x), ...)
  # A rounded multiclass area still prints as one, as it does in pROC.
  if (name %in% c("round", "signif") && inherits(x, c("multiclass.auc", "mv.multiclass.auc"))) {
    attributes(result) <- attributes(x)
  }
  result
}

#' R's own method copies the attributes, and so the whole curve, before it drops them.
#' @inheritParams calculate
#' @noRd
#' @rawNamespace S3method(as.double, rustroc_auc, as_plain_double)
#' @rawNamespace S3method(as.double, rustroc_ci.auc, as_plain_double)
as_plain_double <- function(x, ...) as.double(plain_numbers(x))

# dplyr and tibble combine columns through vctrs, for which an area is a plain number too.

#' @param x,y,to (auc or numeric) The vectors.
#' @param ... (any) Ignored.
#' @noRd
#' @rawNamespace S3method(vctrs::vec_ptype2, rustroc_auc.rustroc_auc, common_type)
#' @rawNamespace S3method(vctrs::vec_ptype2, rustroc_auc.double, common_type)
#' @rawNamespace S3method(vctrs::vec_ptype2, double.rustroc_auc, common_type)
#' @rawNamespace S3method(vctrs::vec_ptype2, rustroc_auc.integer, common_type)
#' @rawNamespace S3method(vctrs::vec_ptype2, integer.rustroc_auc, common_type)
common_type <- function(x, y, ...) double()

#' @inheritParams common_type
#' @noRd
#' @rawNamespace S3method(vctrs::vec_cast, double.rustroc_auc, cast_to_double)
#' @rawNamespace S3method(vctrs::vec_restore, rustroc_auc, cast_to_double)
cast_to_double <- function(x, to, ...) plain_numbers(structure(x, class = "rustroc_auc"))

#' For vctrs, a list of curves is a plain list
#' @inheritParams common_type
#' @noRd
#' @rawNamespace S3method(vctrs::vec_ptype2, rustroc_curves.list, common_list)
#' @rawNamespace S3method(vctrs::vec_ptype2, list.rustroc_curves, common_list)
common_list <- function(x, y, ...) list()

#' @inheritParams common_type
#' @noRd
#' @rawNamespace S3method(vctrs::vec_cast, list.rustroc_curves, cast_to_list)
cast_to_list <- function(x, to, ...) unclass(x)

utils::globalVariables(".Generic")
