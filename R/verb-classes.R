#' Many classes, with a score for each
#'
#' [auc_table()] and [compare_auc()] can judge a model that gives a score for each of several
#' classes. Write its columns as `obs ~ cbind(A, B, C)`, or name a column of `data` that is itself a
#' matrix or a data frame. Join several models with `+`. For any [measure][rustroc-measures],
#' `average` says how the classes are summed up.
#'
#' | `average` | What it is | yardstick's `estimator` |
#' |---|---|---|
#' | `"none"` | Each class against the rest, in the column `class` | |
#' | `"macro"` | The mean of those estimates | `"macro"` |
#' | `"weighted"` | Their mean, weighted by the classes' sizes | `"macro_weighted"` |
#' | `"micro"` | One curve of all scores, with the scores for the true class as cases | |
#' | `"hand.till"` | The mean over all pairs of classes, each by its own score | `"hand_till"` |
#'
#' Every class needs a column. They are matched by name, less any shared prefix that ends in `_` or
#' `.`, such as `.pred_`. To use only some classes and their rows, list them in `levels`. A row that
#' lacks one of a model's scores is left out for that model.
#'
#' A class that is absent from a group makes its own estimate and the macro average `NA`, with a
#' warning. Other averages use the classes that are present. A table of averages has the columns
#' `n.subjects` and `n.classes` in place of `n.cases` and `n.controls`.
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
