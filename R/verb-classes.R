#' Many classes, with a score for each
#'
#' [auc_table()] and [compare_auc()] can judge a model that gives a score for each of several
#' classes. Write its columns as `obs ~ cbind(A, B, C)`, or name a column of `data` that is itself a
#' matrix or a data frame. Join several models with `+`. Any [measure][rustroc-measures] can be
#' used, also with [readers][rustroc-readers], and `average` says how the classes are summed up.
#'
#' | `average` | What it is | yardstick's `estimator` |
#' |---|---|---|
#' | `"none"` | Each class against the rest, in the column `class` | |
#' | `"macro"` | The mean of those estimates | `"macro"` |
#' | `"weighted"` | Their mean, weighted by the classes' sizes | `"macro_weighted"` |
#' | `"micro"` | One curve of all scores, with the scores for the true class as cases | |
#' | `"hand.till"` | The mean over all pairs of classes, each by its own score | `"hand_till"` |
#'
#' Columns are matched to classes by name, and may come in any order. If all of a model's columns
#' share a prefix that ends in `_` or `.`, such as tidymodels' `.pred_`, the prefix is ignored.
#' Every class of the outcome needs a column. To use only some classes, list them in `levels`, and
#' the rows of the other classes are left out. A row that lacks one of a model's scores is left out
#' for all the classes of that model.
#'
#' If a class is absent from a group, a warning names it. The estimate for that class and the macro
#' average are then `NA`, and the other averages use the classes that are present. A table of
#' averages has the columns `n.subjects` and `n.classes` in place of `n.cases` and `n.controls`.
#'
#' Standard errors are computed from each subject's influence, and allow for the share of each class
#' being estimated. They need at least two subjects or clusters in each class that is present. With
#' `average = "none"`, models are compared, and p-values adjusted, within each class.
#'
#' @inherit multiclass.roc references
#' @seealso [multiclass.roc()], which keeps the curves of all pairs.
#' @examplesIf rlang::is_installed("MASS")
#' flowers <- iris["Species"]
#' flowers$sepal <- MASS::lda(iris[1:2], iris$Species, CV = TRUE)$posterior
#' auc_table(flowers, Species ~ sepal, average = "hand.till")
#' @name rustroc-classes
NULL
