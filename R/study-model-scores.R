#' The scores of a fitted model
#'
#' [roc()], [auc_table()] and [compare_auc()] take a fitted model in place of the data and the
#' formula, and the last two also a named list of models. They call `model_scores()` for each row's
#' outcome and score, so a method for it makes another kind of model work, as in the examples.
#'
#' @section The models that work:
#' * **A binomial or quasibinomial [stats::glm()]** gives its predicted probability. So do
#'   `mgcv::gam()`, `mgcv::bam()`, `geepack::geeglm()`, `rms::Glm()` and a two-class `rms::lrm()`.
#' * **`neuralnet::neuralnet()`** gives its output for a case, from its first repetition. The net
#'   must have one output, or two for a factor.
#' * **`survival::coxph()` and `rms::cph()`** give their linear predictor. The outcome is censored,
#'   so you must also give `times`, or ask for a concordance with `measure`.
#'
#' Any other class is refused until it has a method, even if it inherits from one of these. Fits
#' from the survey package are refused, because their scores alone would lose the design. So are
#' conditional logistic models, Cox models with strata, frailties, several states or effects that
#' vary in time, and rms fits with an offset. Give their predictions as a column instead.
#'
#' @section Which class is the case:
#' The case is chosen [as for any outcome][rustroc-outcomes], and the score is always that of the
#' case: `1 - p` if a glm gives the other class the probability `p`. `direction = ">"` is refused.
#'
#' `newdata` may code its outcome in another way than the training data did. Classes are matched by
#' name, or else by meaning, as 1, `TRUE` and `"yes"` are. If the model was fitted to 0 and 1, and
#' the labels of `newdata` do not say which is which, give `levels`: its case is the model's 1. Any
#' other mismatch is an error.
#'
#' @section Weights, trials and clusters:
#' | From the fit | On the training data | On `newdata` |
#' |---|---|---|
#' | Numbers of trials | `counts` | `counts` |
#' | Whole prior weights of a binomial model | `counts` | Not used |
#' | Other weights | `weights` | Not used |
#' | Clusters, or an `id` that repeats | `cluster` | `cluster`, if it has the column |
#'
#' Your own `counts`, `weights` or `cluster` take their place. These arguments and `by` name columns
#' of `newdata`, so to use them on the training data, give that as `newdata`.
#'
#' @section Comparing models:
#' Models are paired by the names of their rows, so it does not matter if they dropped different
#' rows for missing values. The comparison uses the rows that all of them score. The curve of a
#' model has those names as its `id`. The clusters of one model apply to the others too.
#'
#' A tibble numbers its rows afresh whenever some are taken out. If you fitted the models to
#' different subsets of one, give the rows to compare them on as `newdata`. A warning says when the
#' training data of two models do not line up, if the models keep their data.
#'
#' DeLong's test is not valid for nested models on their training data, where the larger model
#' nearly always has the higher area and the difference is not normally distributed (Demler, Pencina
#' and D'Agostino 2012). A warning then recommends the likelihood-ratio test.
#'
#' @param model (any) A fitted model.
#' @param newdata (data frame or NULL) The rows to score, with their outcome and every predictor, so
#'   a predictor written as `train$x` is refused. `NULL` scores the training data, which overstates
#'   how well the model does, and the print says so. The outcome is then the one that the fit
#'   stored, so rms fits need `y = TRUE`. A Cox model without `model = TRUE` has its clusters read
#'   from its data, and it is an error if those no longer give the fit's outcome and scores.
#' @return A data frame with these columns:
#'   * `row` is the name of the row in `newdata` or in the training data. A name occurs twice if its
#'     row stands for both cases and controls.
#'   * `outcome` holds 0 and 1, logical values, a factor of two levels, or a `Surv` object. Text
#'     leaves it to `levels` to say which class the score is for.
#'   * `score` is higher for 1, `TRUE`, the second level or an earlier event. It is `NA` where the
#'     model gives none.
#'   * `reverse` is optional. It is the score of the other class, and is `1 - score` by default.
#'   * `counts`, `weights` and `cluster` are optional.
#' @references Demler OV, Pencina MJ, D'Agostino RB (2012). Misuse of DeLong test to compare AUCs
#'   for nested models. *Statistics in Medicine* 31, 2577-2587.
#' @examples
#' odd <- infert[c(TRUE, FALSE), ]
#' even <- infert[c(FALSE, TRUE), ]
#' small <- glm(case ~ spontaneous, binomial, odd)
#' large <- update(small, ~ . + induced + parity)
#' compare_auc(list(small = small, large = large), newdata = even)
#'
#' # A method for another kind of model. A package would register it in its NAMESPACE.
#' .S3method("model_scores", "lm", function(model, newdata = NULL) {
#'   frame <- if (is.null(newdata)) model.frame(model) else model.frame(terms(model), newdata)
#'   score <- predict(model, newdata)[rownames(frame)]
#'   data.frame(row = rownames(frame), outcome = model.response(frame), score = score)
#' })
#' auc_table(lm(case ~ spontaneous, odd), newdata = even)
#' @export
model_scores <- function(model, newdata = NULL) UseMethod("model_scores")

has_method <- function(generic, classes) {
  any(vapply(classes, function(class) !is.null(utils::getS3method(generic, class, TRUE)), NA))
}

is_model <- function(x) is.object(x) && !is.data.frame(x) && has_method("model_scores", .class2(x))

is_unknown_fit <- function(x) {
  # Some packages have a method for any list.
  is.object(x) && (inherits(x, "mira") || has_method("predict", setdiff(.class2(x), "list")))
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
    "Give a data frame with the outcome and predict()'s scores, or see ?model_scores to add one."
  )
}
