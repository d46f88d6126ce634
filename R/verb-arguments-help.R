#' The arguments that tables and comparisons share
#'
#' rustroc's own functions are called alike: `verb(data, outcome ~ markers, by = , ...)`. Name a
#' column bare, as a string, or by a variable that holds a string. [rustroc-support] says which
#' arguments combine.
#'
#' @section The data:
#' * `data` (data frame or other data) may also be a lazy table of any size, a
#'   [matrix][rustroc-wide], a [survey design][rustroc-surveys], [imputed data][rustroc-imputation],
#'   [fitted models][model_scores] or curves from [roc()]. The last two need no `formula`. Curves of
#'   the same subjects are markers, and others are groups.
#' * `formula` (formula) names the outcome and the markers, as in `outcome ~ a + b`. A dot stands
#'   for all the columns that have a rank and that no other argument names.
#' * `newdata` (data frame or other data) has the rows for fitted models to score: a table that fits
#'   in memory, a survey design or imputed data.
#' * `by` (columns) defines groups, as in `c(site, sex)`, beside any dplyr groups. Rows with `NA`
#'   form a group. If the result has a column of the same name, such as `df`, the groups are in
#'   `by.df`.
#' * `levels` (vector of two) is the outcome of a control, and then of a case. By default
#'   [the labels decide][rustroc-outcomes], and a third value is an error.
#' * `direction` (character) is `"<"` if cases score higher, or `">"` if they score lower. It is
#'   never guessed. Give one for all markers, or one for each, in order or by name.
#' * `conf.level` (number) is the confidence level, as a proportion.
#'
#' @section The design:
#' * `counts` (column) is the number of subjects that each row stands for.
#' * `weights` (column) holds sampling weights, as in [roc()].
#' * `cluster` (column) marks rows that are not independent, such as one patient's lesions.
#' * `strata` (column) holds the [strata][rustroc-surveys] within which the sample was drawn.
#' * `adjust` (formula) names [covariates][rustroc-adjustment], such as `~ age + sex`.
#' * `id` (column) is the subject of each row. It
#'   [pairs models that are stacked in rows, and reveals repeats][rustroc-folds].
#' * `reader` (column) is the reader in a [multi-reader study][rustroc-readers]. With
#'   `fixed.readers` (flag), the conclusions are about these readers alone.
#' * `folds` (one or two columns) is the [fold][rustroc-folds] of each held-out score, or its repeat
#'   and its fold. `refit` (flag) says whether the models were fitted anew for each.
#' * `within` (column) is the centre, user or data set [over which to pool][rustroc-within].
#'
#' @section A censored outcome:
#' * `times` (numeric) has the [horizons][rustroc-censored] by which a case has had the event. The
#'   result has them in rising order, in the column `time`.
#' * `cause` (string) is the event of interest among competing risks, by default the first.
#' * `competing` (string) makes a subject with a competing event a `"control"`, or is `"exclude"`.
#' * `censoring` (formula) says what censoring depends on, such as `~ age + stage`, or `~ 1` for
#'   nothing. By default, it is the markers on which censoring clearly does.
#' @name rustroc-arguments
NULL

# The tag that points a help page to those above, for the arguments of `verb` but its `own`.
shared_params <- function(verb, own = NULL) {
  of_data <- c("data", "formula", "newdata", "levels", "direction", "conf.level")
  of_design <- c(column_arguments, "adjust", "fixed.readers", "refit")
  shared <- c(of_data, of_design, "times", "cause", "competing", "censoring")
  names <- setdiff(intersect(argument_names(verb), shared), own)
  paste("@param", paste(names, collapse = ","), "See [the shared arguments][rustroc-arguments].")
}
