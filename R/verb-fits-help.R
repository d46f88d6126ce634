#' Cross-validation
#'
#' With `folds`, [auc_table()] and [compare_auc()] take held-out scores, estimate within each fold,
#' and give the mean over folds. Scores from different fits are never ranked against each other.
#'
#' @section Saved predictions:
#' | From | Call |
#' |---|---|
#' | Your own loop | `folds = fold`, or with repeats `folds = c(repeat_id, fold)` |
#' | tidymodels' `collect_predictions()` | `truth ~ .pred_yes, folds = id`, also with repeats |
#' | caret's `fit$pred` | `obs ~ yes, folds = Resample` |
#'
#' Both packages take the first level as the event, and rustroc the second, so name the score of the
#' second level or give `levels`. Their column `.row` or `rowIndex` says who is who, so bootstrap
#' and Monte Carlo resamples work too. Name in `by` what tells several models apart, such as
#' `.config`: [compare_auc()] then pairs them by subject.
#'
#' @section The standard error:
#' The folds' DeLong covariances are added and divided by the square of their number, `K`. Then:
#'
#' * **Repeats** score the same subjects again, so the variance is that of one repeat, on average.
#' * **Refitting.** Each fold helps to train the other folds' models, which makes the folds' results
#'   move together. The variance is multiplied by `1 + K / (K - 1)`, which is Nadeau and Bengio's
#'   correction. It is about right for a model of pure noise, and cautious for a stable one. Set
#'   `refit = FALSE` for scores that were not fitted to these data.
#' * **Clusters** must each lie in one fold.
#' * **Thin folds.** One that lacks a class is left out, with a warning. One with a single case or
#'   cluster borrows the others' variance. If most are so, as when each centre is a fold, the spread
#'   between the folds serves, on `K - 1` degrees of freedom.
#'
#' With `refit = FALSE` this is close to the error of LeDell, Petersen and van der Laan, as in the
#' cvAUC package. Ours is larger in small folds (by 4 to 12% in five folds of 66), because it uses
#' each fold's own class sizes and divides by one less. It also gives ties half credit, as the area
#' does; cvAUC's error gives them none, which doubles it for a binary score.
#'
#' Intervals and tests are the [hybrid ones][rustroc-inference]. The `"delong"` and `"logit"`
#' intervals use t. `method = "score"` and `test = "delong"` are refused.
#' @references
#' LeDell E, Petersen M, van der Laan M (2015). Computationally efficient confidence intervals for
#' cross-validated area under the ROC curve estimates. *Electronic Journal of Statistics* 9,
#' 1583-1607.
#'
#' Nadeau C, Bengio Y (2003). Inference for the generalization error. *Machine Learning* 52,
#' 239-281.
#' @seealso `vignette("cross-validation")`; [rustroc-support] for what combines with `folds`.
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
#' [auc_table()] and [compare_auc()] take a `mids` object from the mice package as `data`, estimate
#' in each completed data set, and pool by Rubin's rules. They also take the list from
#' `mice::complete(imputed, "all")`, to whose tables you can first add a score.
#'
#' The estimate is the mean over the `m` imputations. Its covariance is the mean of theirs, plus
#' `1 + 1 / m` times the covariance between them. Each estimate and each contrast has its own
#' degrees of freedom `df` (Barnard and Rubin), and its own fraction of missing information `fmi`.
#' The global test is the F test of complete data, widened as Li, Raghunathan and Rubin describe.
#' The counts of cases and controls are means, and [row_counts()] describes the first imputation.
#' Include the outcome in the imputation model, or the areas shrink towards 0.5.
#'
#' `mice::pool(with(imputed, roc(outcome, score, direction = "<")))` gives the same estimate, error
#' and degrees of freedom, with a symmetric interval. Set `direction`, or each curve guesses it.
#'
#' @section Differences from other packages:
#' * psfmi pools the areas' logits. We pool the areas, so that a contrast is the difference of the
#'   estimates shown. The [hybrid interval][rustroc-inference] supplies the asymmetry.
#' * The degrees of freedom of complete data are those of the smaller class, and not of all rows.
#' * A quantity that no imputation touches keeps them, and has an `fmi` of 0. mice lowers them.
#'
#' The `"delong"` and `"logit"` intervals use t. `method = "score"` and `test = "delong"` are
#' refused.
#' @references
#' Barnard J, Rubin DB (1999). Small sample degrees of freedom with multiple imputation.
#' *Biometrika* 86, 948-955.
#'
#' Li KH, Raghunathan TE, Rubin DB (1991). Large-sample significance levels from multiply imputed
#' data using moment-based statistics and an F reference distribution. *Journal of the American
#' Statistical Association* 86, 1065-1073.
#' @seealso [rustroc-support] for what combines with imputed data.
#' @examplesIf rlang::is_installed("mice")
#' imputed <- mice::mice(airquality, m = 5, maxit = 1, seed = 1, printFlag = FALSE)
#' compare_auc(imputed, Temp > 80 ~ Ozone + Solar.R)
#' @name rustroc-imputation
NULL
