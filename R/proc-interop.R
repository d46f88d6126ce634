# Living in one process with pROC.

#' Convert to pROC's classes
#'
#' Results carry pROC's classes after their own, and pROC's functions accept them as they are. This
#' removes rustroc's classes, for code that compares `class(x)` or runs without rustroc.
#'
#' @param x (roc, smooth.roc, multiclass.roc, auc, ci, htest or list) A result. `counts` become
#'   repeated rows. A curve with weights or clusters is refused, because pROC would ignore them.
#' @return `x`, with pROC's exact classes throughout.
#' @examples
#' class(as_pROC(roc(titanic_scores, survived, logistic, quiet = TRUE)))
#' @export
as_pROC <- function(x) {
  if (inherits(x, "rustroc_roc")) {
    study <- study_of(x)
    require_simple_sample(study, "pROC")
    if (!is.null(study$design$counts)) {
      subjects <- curve_like(x, expand_counts(study))
      subjects$auc <- if (!is.null(x$auc)) new_auc(subjects, spec_of(x$auc))
      x <- subjects
    }
    x[c("design", "row.counts")] <- NULL
    attr(x, "guessed") <- NULL
  }
  if (is.object(x)) {
    class(x) <- class(x)[!startsWith(class(x), "rustroc_")]
  }
  for (name in intersect(c("roc", "auc"), names(attributes(x)))) {
    attr(x, name) <- as_pROC(attr(x, name))
  }
  if (is.list(x) && !inherits(x, c("lm", "data.frame"))) {
    for (index in seq_along(x)) {
      if (is.list(x[[index]]) || inherits(x[[index]], c("rustroc_auc", "ci"))) {
        x[[index]] <- as_pROC(x[[index]])
      }
    }
  }
  x
}

#' @param x (roc) A curve with counts, weights or clusters.
#' @param name (string) A field, perhaps abbreviated.
#' @noRd
guard_rows <- function(x, name) {
  field <- names(x)[pmatch(name, names(x))]
  if (any(field %in% row_fields)) {
    abort(
      "design",
      "'{field[1L]}' of a curve with counts, weights, clusters or censoring is withheld: code
       written for pROC would treat the rows as a simple sample.",
      "Use rustroc's functions."
    )
  }
}

#' @export
`$.rustroc_design` <- function(x, name) {
  guard_rows(x, name)
  .subset2(x, name, exact = FALSE)
}

#' @export
`[[.rustroc_design` <- function(x, i, ...) {
  if (is.character(i)) {
    guard_rows(x, i)
  }
  NextMethod()
}

# S4 must be told that these classes extend plainer ones, or a slot of those would refuse them.
#' @importFrom methods setOldClass
setOldClass(c("rustroc_design", "rustroc_roc", "roc"))
setOldClass(c("rustroc_smooth.roc", "smooth.roc"))
setOldClass(c("rustroc_htest", "htest"))
setOldClass(c("rustroc_table", "data.frame"))
setOldClass(c("rustroc_curves", "list"))

#' @param libname,pkgname (string) Given by R.
#' @noRd
.onLoad <- function(libname, pkgname) {
  # Without this, arithmetic on one of our areas and one of pROC's warns of two methods.
  if (getRversion() >= "4.3.0") {
    for (class in paste0("rustroc_", c("auc", "ci.auc", "ci.se", "ci.sp"))) {
      registerS3method("chooseOpsMethod", class, function(x, y, ...) is.numeric(y), baseenv())
    }
  }
  setHook(packageEvent("pROC", "attach"), function(...) announce_masking())
}

announce_masking <- function() {
  if ("package:rustroc" %in% search()) {
    packageStartupMessage(
      "pROC now masks rustroc. Its roc() ignores 'id', 'counts', 'weights' and 'cluster' without ",
      "a word: call rustroc::roc(), or attach rustroc last."
    )
  }
}
