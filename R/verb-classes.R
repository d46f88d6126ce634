#' Many classes, with a score for each
#'
#' @description
#' In [auc_table()] and [compare_auc()], a marker with a column for each class is a model of many
#' classes: `obs ~ cbind(A, B, C)`, or a column of `data` that is itself a matrix or a data frame.
#' Several models are joined by `+`. Any [measure][rustroc-measures] can be used.
#'
#' | `average` | What it is | yardstick's `estimator` |
#' |---|---|---|
#' | `"none"` | Each class against the rest, in the column `class` | |
#' | `"macro"` | The mean of those | `"macro"` |
#' | `"weighted"` | Their mean, weighted by the classes' sizes | `"macro_weighted"` |
#' | `"micro"` | One curve of all scores, whose cases are those for a row's own class | |
#' | `"hand.till"` | The mean over all pairs of classes, each by its own score | `"hand_till"` |
#'
#' @details
#' Columns match classes by name, in any order. A prefix that all of a model's columns share is
#' passed over if it ends in `_` or `.`, as tidymodels' `.pred_` does. Every class of the outcome
#' needs a column, unless `levels` lists the classes to use; the rows of any other are then left
#' out. A row that lacks one of a model's scores is left out for all its classes.
#'
#' A warning names each class that is absent from a group. Its own estimate and the macro average
#' are then `NA`. The other averages use the classes that are present. An average has the columns
#' `n.subjects` and `n.classes` in place of `n.cases` and `n.controls`.
#'
#' Standard errors come from each subject's influence, and allow for the classes' shares being
#' estimated. They need two subjects or clusters in each class that is present. Intervals and tests
#' are the [hybrid ones][rustroc-inference]. Without an average, models are compared within each
#' class, and p-values are adjusted within it.
#'
#' @references Hand DJ, Till RJ (2001). A simple generalisation of the area under the ROC curve for
#'   multiple class classification problems. *Machine Learning* 45, 171-186.
#' @seealso [multiclass.roc()], which keeps the curves of all pairs.
#' @examplesIf rlang::is_installed("MASS")
#' flowers <- iris["Species"]
#' flowers$sepal <- MASS::lda(iris[1:2], iris$Species, CV = TRUE)$posterior
#' flowers$petal <- MASS::lda(iris[3:4], iris$Species, CV = TRUE)$posterior
#' auc_table(flowers, Species ~ sepal)
#' compare_auc(flowers, Species ~ sepal + petal, average = "hand.till")
#' @name rustroc-classes
NULL
