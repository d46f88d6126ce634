#' The scores of a fitted model
#'
#' [roc()], [auc_table()] and our other functions of a table take a fitted model, or a named list of
#' them, in place of the data and formula. They call `model_scores()`, so a method for it makes
#' another kind of model work.
#'
#' The list may also name columns of `newdata`: `list(new = fit, old = ~score)`. A model that does
#' not know its outcome's name takes it from the other models, or from a formula:
#' `auc_table(fit, outcome ~ ., newdata = test)`.
#'
#' @section The models that work:
#' * **The probability of a case:** a binomial `glm()`, `gam()`, `bam()`, `geeglm()`, `glmer()` or
#'   `Glm()`; `lrm()`; neuralnet.
#' * **The probability of [each class][rustroc-classes]:** ranger, randomForest, rpart, `nnet()`,
#'   `multinom()`, `lda()`, `qda()`, glmnet, xgboost, caret's `train()`, parsnip and workflows.
#' * **The risk by each of `times`:** `coxph()`, `cph()`, `survreg()` and ranger.
#' * **Held-out probabilities:** the [resamples][rustroc-folds] of tidymodels and caret.
#'
#' `cv.glmnet()` predicts at `lambda.1se`, neuralnet from its first repetition, and `glmer()` with
#' its random effects (0 for a new group). A Cox model that stored no outcome gives its linear
#' predictor.
#'
#' Give any other model's predictions as a column. That includes survey fits, conditional logistic
#' models, fits whose `predict()` drops their offset, and Cox models with frailties, several states
#' or time-varying effects.
#'
#' @section Which class is the case:
#' The case is chosen [as for any outcome][rustroc-outcomes]. The score is always the case's, so
#' `direction = ">"` is refused. The classes of `newdata` are matched with the model's by name, or
#' else by meaning, as 1 and `"yes"` are. If neither says which label is the model's 1, name it as
#' the case in `levels`.
#'
#' @section Weights, trials and clusters:
#' A fit's numbers of trials become `counts`. Its clusters, or an `id` that repeats, become
#' `cluster`, unless `newdata` lacks that column. Its weights apply only without `newdata`, as
#' `counts` if they are a binomial model's whole numbers.
#'
#' Your own `counts`, `weights` or `cluster` replace these. Like `by`, they name columns of
#' `newdata`, which may be the training data.
#'
#' @section Comparing models:
#' Models are paired by row name, which is a curve's `id`, and compared on the rows that all of them
#' score. One model's clusters apply to all. A tibble renumbers its rows, so give `newdata` if the
#' models were fitted to different subsets of one.
#'
#' DeLong's test is not valid for nested models on their training data (Demler, Pencina and
#' D'Agostino 2012). A warning then recommends the likelihood-ratio test.
#'
#' @param model (any) A fitted model.
#' @param newdata (data frame or NULL) The rows to score, with their outcome and every predictor.
#'   `NULL` scores a forest's out-of-bag rows, or else the training data, which flatters a model.
#'   The fit must then have stored its outcome (in rms, with `y = TRUE`). ranger's outcome, and a
#'   Cox model's strata and clusters without `model = TRUE`, come from the fit's data, which must be
#'   unchanged.
#' @return A data frame with these columns:
#'   * `row` is the row's name. It occurs twice if the row holds both cases and controls.
#'   * `outcome` holds 0 and 1, logical values, a factor, a `Surv` object, or text whose case
#'     `levels` chooses.
#'   * `score` is higher for 1, `TRUE`, the second level or an earlier event, and may be `NA`. For
#'     more classes it is a matrix, with a column named for each.
#'   * `counts`, `weights`, `cluster` and `reverse` are optional. The last is the other class's
#'     score, by default `1 - score`.
#'
#'   A survival model may add the attribute `risk`, a function of `times` that returns a matrix with
#'   a column of risks for each.
#' @references Demler OV, Pencina MJ, D'Agostino RB (2012). Misuse of DeLong test to compare AUCs
#'   for nested models. *Statistics in Medicine* 31, 2577-2587.
#' @examples
#' odd <- infert[c(TRUE, FALSE), ]
#' even <- infert[c(FALSE, TRUE), ]
#' small <- glm(case ~ spontaneous, binomial, odd)
#' large <- update(small, ~ . + induced + parity)
#' compare_auc(list(small = small, large = large), newdata = even)
#'
#' # A method for another kind of model
#' .S3method("model_scores", "lm", function(model, newdata = NULL) {
#'   frame <- if (is.null(newdata)) model.frame(model) else model.frame(terms(model), newdata)
#'   score <- predict(model, newdata)[rownames(frame)]
#'   data.frame(row = rownames(frame), outcome = model.response(frame), score = score)
#' })
#' auc_table(lm(case ~ spontaneous, odd), newdata = even)
#' @export
model_scores <- function(model, newdata = NULL) {
  # Until its package is loaded, a saved fit would get the predict() of its parent class.
  rlang::check_installed(known_fits[intersect(class(model), names(known_fits))], "to read the fit.")
  UseMethod("model_scores")
}

has_method <- function(generic, classes) {
  !is.null(Find(function(class) !is.null(utils::getS3method(generic, class, TRUE)), classes))
}

is_model <- function(x) is.object(x) && !is.data.frame(x) && has_method("model_scores", .class2(x))

is_unknown_fit <- function(x) {
  # Some packages have a method for any list.
  is.object(x) &&
    !inherits(x, c("data.frame", "roc")) &&
    (inherits(x, "mira") || has_method("predict", setdiff(.class2(x), "list")))
}

refuse_unknown_fit <- function(model) {
  if (inherits(model, "mira")) {
    abort(
      "argument",
      "'data' holds a model for each imputation, and not their scores.",
      "Add each model's scores to its table in mice::complete(imputed, \"all\"), and give that
       list."
    )
  }
  abort(
    "argument",
    "The model is of class {quoted(class(model)[1L])}, for which model_scores() has no method.",
    c(
      "Add predict()'s scores to the data as a column, and write auc_table(data, outcome ~ score).",
      "Beside other models, name that column: list(glm = fit, other = ~score)."
    )
  )
}

# The classes that our methods were written for, with the package that predicts from each.
known_fits <- c(
  c(glm = "stats", gam = "mgcv", bam = "mgcv", geeglm = "geepack", nn = "neuralnet"),
  c(Glm = "rms", lrm = "rms", cph = "rms", glmerMod = "lme4", survreg = "survival"),
  c(coxph = "survival", coxph.null = "survival", coxph.penal = "survival"),
  c(ranger = "ranger", randomForest = "randomForest", rpart = "rpart", nnet = "nnet"),
  c(lda = "MASS", qda = "MASS", glmnet = "glmnet", cv.glmnet = "glmnet", xgb.Booster = "xgboost"),
  c(train = "caret", model_fit = "parsnip", workflow = "workflows")
)

# A subclass may keep and predict anything. One with a method of its own came here by NextMethod().
require_known_fit <- function(model) {
  if (inherits(model, c("svyglm", "svycoxph"))) {
    abort(
      "unsupported",
      "A fit from the survey package has a design, which its scores alone would lose.",
      "Add predict()'s scores to the design with update(), and give that as 'data'."
    )
  }
  if (!class(model)[1L] %in% names(known_fits) && !has_method("model_scores", class(model)[1L])) {
    refuse_unknown_fit(model)
  }
  if (inherits(model, "rms") && "offset" %in% all.names(model$sformula)) {
    abort(
      "unsupported",
      "The predictions of an rms fit leave out its offset.",
      "Add the offset to predict()'s scores, and give them and the outcome as columns."
    )
  }
}

new_scores <- function(rows, score) list2DF(list(row = rows, score = as.vector(score)))

refuse_training <- function(remedy = NULL) {
  abort(
    "model",
    "The fit did not store its outcome, and its data may have changed since.",
    c("Give the rows to score as 'newdata', which may be the training data.", remedy)
  )
}
