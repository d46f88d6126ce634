#' Cross-validation
#'
#' @description
#' Give the held-out scores of a cross-validation to a table or comparison, and name their `folds`.
#' The estimate is the mean of those within the folds. Scores that come from different fits are
#' never ranked against each other, because their scales can differ. A `threshold` is the same in
#' all folds.
#'
#' @section What to type:
#' | The scores come from | The call |
#' |---|---|
#' | Your own loop | `folds = fold` |
#' | Your own loop, repeated | `folds = c(repeat_id, fold)` |
#' | `fit_resamples()`, `tune_grid()` or a workflow set, with `save_pred` | The result as `data` |
#' | caret's `train()` or `resamples()`, with `savePredictions` | The result as `data` |
#' | tidymodels' `collect_predictions()` | `truth ~ .pred_yes, folds = id`, even with repeats |
#' | caret's `fit$pred` | `obs ~ yes, folds = Resample` |
#'
#' Results that bring their own folds may be listed like [models][model_scores]. Each candidate of a
#' grid is a marker, but of caret's only the best, which its choice flatters.
#'
#' The "Apparent" or "AllData" resample scores the training rows, and is left out.
#'
#' The standard error depends on how often each subject is scored, and the print says what was
#' found. Name the column of the repeat, or that of the subject as `id`; tidymodels' `.row` and
#' caret's `rowIndex` are used without being named. With subjects, bootstrap and Monte Carlo
#' resamples work too.
#'
#' If the rows hold several models, name the columns that tell them apart, such as `.config`, as
#' `by`. Comparisons then pair the models by subject. Without a column of subjects, they take the
#' groups as independent samples.
#'
#' A column of subjects does the same without `folds`, for predictions on one test set. A subject
#' who then has several rows in one group is an error, unless `cluster` allows for that.
#'
#' @section The standard error:
#' With `K` folds, the variance of the mean starts as the sum of their DeLong variances over `K^2`,
#' and covariances likewise.
#'
#' * **Refitting.** Each fold helps to train the other folds' models, so their results are
#'   correlated, and the variance is multiplied by `1 + s K / (K - 1)`. One repeat gets `s = 1`,
#'   which is Nadeau and Bengio's correction. That is about right for a model of pure noise, and
#'   cautious for a stable one. Set `refit = FALSE` if the scores were not fitted to these data.
#' * **Repeats** add no subjects, so the variance is that of an average single repeat. But they show
#'   how much refitting matters: `s = min(1, K (1 - r))`, where `r` is the correlation within
#'   classes of a subject's normal scores in two repeats. A contrast has its own `r`, from the
#'   difference of the standardized scores. This rule is ours, and unpublished. It needs new folds
#'   in each repeat, no `adjust`, and either a column of subjects or repeats whose rows are in one
#'   order, with the classes mixed. Otherwise `s` is 1.
#' * **Folds that differ.** For centres, use [`within`][rustroc-within]. If the variance between the
#'   folds' estimates is clearly larger than that within them, and exceeds the above, it is used on
#'   `K - 1` degrees of freedom. The interval is then for the mean over all such folds, and keeps
#'   its level from three of them. Each contrast is judged by its own spread. Folds that are drawn
#'   anew in each repeat are taken as alike.
#' * **Clusters** are allowed for within each fold. It is an error if a cluster is split between the
#'   folds of one repeat.
#' * **Small folds.** A fold is left out, with a warning, of any estimate that needs a class which
#'   it lacks. A fold with a single case or cluster borrows the variance of the others, and if most
#'   are like that, the variance between folds is used. If equal weights would add a quarter to the
#'   variance, small folds count in proportion to their subjects.
#'
#' @section Intervals and tests:
#' The defaults are the [hybrid intervals and tests][rustroc-inference]. The `"delong"` and
#' `"logit"` intervals use the t distribution. `method = "score"` and `test = "delong"` cannot allow
#' for pooling, and are refused.
#'
#' @section Differences from cvAUC:
#' With `refit = FALSE`, the standard error is close to that of LeDell, Petersen and van der Laan,
#' which the cvAUC package computes. Where the folds are alike, it differs in two ways.
#'
#' * It uses each fold's own numbers of cases and controls, and divides by `n - 1`. So it is larger
#'   in small folds: by 4 to 12% in five folds of 66 subjects.
#' * It gives a tie half credit, as the area does. cvAUC's standard error gives ties none, which
#'   doubles it for a binary score.
#'
#' @references LeDell E, Petersen M, van der Laan M (2015). *Electronic Journal of Statistics* 9,
#'   1583-1607.
#'
#' Nadeau C, Bengio Y (2003). *Machine Learning* 52, 239-281.
#' @seealso `vignette("cross-validation")`
#' @examples
#' scores <- transform(infert, fold = stratum %% 5, model = NA)
#' for (held in split(seq_len(nrow(scores)), scores$fold)) {
#'   fit <- glm(case ~ spontaneous + induced + parity, binomial, infert[-held, ])
#'   scores$model[held] <- predict(fit, infert[held, ])
#' }
#' compare_auc(scores, case ~ model + spontaneous, folds = fold, cluster = stratum)
#' @name rustroc-folds
NULL

#' Multiple imputation
#'
#' Give multiply imputed data as `data`. The estimates of the completed data sets are pooled by
#' Rubin's rules. Include the outcome in the imputation model, or the areas will shrink towards 0.5.
#'
#' @section The data:
#' `data` may be the result of `mice::mice()`, the list from `mice::complete(imputed, "all")`, an
#' `imputationList` from mitools, or a [survey design][rustroc-surveys] made from one. To add a
#' model's scores to each table of mice's list and keep its class, write
#' `tables[] <- lapply(tables, add_scores)`.
#'
#' mice's long format is known by its column `.imp`, and is pooled too unless `by` names that
#' column. Columns and their levels are matched by name. All imputations must have as many rows.
#'
#' @section How the results are pooled:
#' The estimate is the mean over the `m` imputations. Its variance is the mean of their variances,
#' plus `1 + 1 / m` times that between them.
#'
#' Each estimate and each contrast has its own degrees of freedom, `df`, from Barnard and Rubin's
#' formula. `fmi` is the share of its variance that lies between the imputations, which mice calls
#' `lambda`. The global test is the F test that complete data would get, corrected as Li,
#' Raghunathan and Rubin describe.
#'
#' Counts are means over the imputations, and [row_counts()] describes the first imputation.
#'
#' Intervals and tests are chosen as for [folds][rustroc-folds].
#'
#' @section Differences from other packages:
#' * `mice::pool(with(imputed, roc(outcome, score, direction = "<")))` gives the same estimate,
#'   standard error and degrees of freedom, with a symmetric interval. Without `direction`, each
#'   curve would guess its own.
#' * psfmi pools the logits of the areas. rustroc pools the areas themselves, so that a contrast is
#'   the difference of the estimates that you see.
#' * The degrees of freedom of complete data are based on the size of the smaller class, and not on
#'   the number of rows.
#' * If the imputed values do not affect a quantity, it keeps those degrees of freedom and has an
#'   `fmi` of 0. mice lowers its degrees of freedom.
#'
#' @references Barnard J, Rubin DB (1999). *Biometrika* 86, 948-955.
#'
#' Li KH, Raghunathan TE, Rubin DB (1991). *Journal of the American Statistical Association* 86,
#' 1065-1073.
#' @examplesIf rlang::is_installed("mice")
#' imputed <- mice::mice(airquality, m = 5, maxit = 1, seed = 1, printFlag = FALSE)
#' compare_auc(imputed, Temp > 80 ~ Ozone + Solar.R)
#' @name rustroc-imputation
NULL
