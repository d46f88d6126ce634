# Living in one process with pROC and other packages.

#' Using rustroc beside other packages
#'
#' These are all the names that rustroc shares with 'pROC', tidymodels, 'precrec' and 'mice'. It
#' shares none with 'caret', 'survival' or 'survey'. R uses the package that was attached last,
#' unless you write its name, as in `rustroc::auc()`.
#'
#' * All of pROC's names are shared. Attach rustroc last, for the reason in `vignette("migration")`.
#' * `average_precision()` is also in 'yardstick'. In either order, a data frame goes to yardstick's
#'   function, a curve goes to ours, and the name works in `metric_set()`. If yardstick is last, a
#'   plain `list()` of curves needs `rustroc::`.
#' * `sample_size()` is also in 'dials', and `auc()` in 'precrec'. If rustroc is last, it serves the
#'   calls of both packages. Otherwise write `rustroc::`, though `auc(curve)` without further
#'   arguments still works.
#' * `tidy()` and `glance()` are the functions that 'broom' and 'mice' export.
#' * `var()`, `cov()` and `smooth()` pass all but curves and areas on to 'stats'.
#'
#' R keeps a single `autoplot()` method for plain lists. rustroc draws the lists of its own results,
#' and passes any other to the method of 'ggfortify', whichever was loaded first. Ignore R's note
#' that the method was overwritten. If another package takes it over later, give your list the class
#' `"rustroc_curves"`. rustroc replaces no other package's method.
#' @name rustroc-neighbours
NULL

#' Convert a result to pROC's classes
#'
#' pROC's functions accept rustroc's results as they are. Convert one for code that compares
#' `class(x)` with an exact value, or to save it for use where rustroc is not installed.
#'
#' @param x (roc, smooth.roc, multiclass.roc, auc, ci, htest or list) A result. Rows with `counts`
#'   are repeated. Weights and clusters are refused, because pROC would ignore them.
#' @return `x`, with pROC's classes on it and on every result inside it.
#' @examples
#' class(as_pROC(roc(titanic_scores, survived, logistic, quiet = TRUE)))
#' @export
as_pROC <- function(x) {
  if (inherits(x, "rustroc_roc")) {
    study <- study_of(x)
    require_simple_sample(study, "pROC")
    if (!is.null(study$rows$design$counts)) {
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

guard_rows <- function(x, name) {
  field <- names(x)[pmatch(name, names(x))]
  rows <- c("response", "predictor")
  if (any(field %in% c("cases", "controls", rows, paste0("original.", rows)))) {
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

.onLoad <- function(libname, pkgname) {
  # Without this, arithmetic on one of our areas and one of pROC's warns of two methods.
  if (getRversion() >= "4.3.0") {
    for (class in number_classes) {
      registerS3method("chooseOpsMethod", class, function(x, y, ...) is.numeric(y), baseenv())
    }
  }
  for (package in names(masking_advice)) {
    setHook(packageEvent(package, "attach"), announce_masking)
  }
  share_list_method()
}

masking_advice <- c(
  pROC = paste(
    "pROC now masks rustroc. Its roc() ignores 'id', 'counts', 'weights' and 'cluster' without",
    "a word: call rustroc::roc(), or attach rustroc last."
  ),
  precrec = paste(
    "precrec's auc() now masks rustroc's, and takes a curve but no other argument:",
    "call rustroc::auc(), or attach rustroc last."
  )
)

announce_masking <- function(package, path) {
  if ("package:rustroc" %in% search()) {
    packageStartupMessage(masking_advice[[package]])
  }
}

# What our `auc()` does with precrec's results, when it masks precrec's.
#' @eval s3_method(auc_by_precrec, "auc", "aucs")
auc_by_precrec <- function(...) precrec::auc(...)

# What precrec's `auc()` does with our results, when it masks ours.
#' @eval s3_method(auc_by_rustroc, "precrec::auc", ours(curve_classes, "multiclass.roc", "curves"))
auc_by_rustroc <- function(curves) auc(curves)
