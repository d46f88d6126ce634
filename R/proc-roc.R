#' Build a ROC curve
#'
#' Builds the receiver operating characteristic (ROC) curve of a score: its sensitivity and
#' specificity at every threshold. `roc(model, newdata)` gives the curve of a [fitted
#' model][model_scores].
#'
#' Each threshold lies midway between two neighbouring scores, or is `-Inf` or `Inf` at the ends. A
#' subject is called a case at or above it with `direction = "<"`, and at or below it with `">"`.
#'
#' Several markers or models, groups in `by`, [imputations][rustroc-imputation] and the folds of
#' resampled models give a named list of curves. The classes and each marker's direction are settled
#' once, on all the rows.
#'
#' @section The score and the outcome:
#' A score may be numeric, logical, an ordered factor, a date, a time or a difference of times, an
#' `integer64` or a labelled column, also as the one column of a matrix or data frame. Numbers in
#' text are read, with a message. Infinite scores rank above or below all others.
#'
#' An outcome may be numeric, logical, a factor, text or a labelled column. Unused levels are
#' ignored, and blank text counts as missing. The outcome and the score may be arrays of one shape.
#' A curve holds at most 2^31 - 1 rows.
#'
#' @section Counts, weights and clusters:
#' These describe how the rows were sampled, which we call the design. Every function allows for a
#' curve's design or stops with an error. A design hides fields such as `curve$cases`, because code
#' written for pROC would take those rows for a simple sample.
#'
#' Rows with a count or a weight of zero are left out. Weights are scaled to a mean of one. With
#' clusters, the variance is Obuchowski's; see [rustroc-inference] if they are few. With a [survey
#' design][rustroc-surveys] as the data, or with `strata`, variances and tests are those of
#' [auc_table()], and the bootstrap is refused.
#'
#' @param response,predictor (vector) The outcome and the score. After a data frame, give a formula
#'   or the names of their columns: bare or quoted for `roc()`, and strings for `roc_()`.
#' @param controls,cases (vector) The scores of each class, instead. Any design then lists the
#'   controls first.
#' @param density.controls,density.cases (numeric) The classes' densities at one grid of scores,
#'   instead. They give a smoothed curve.
#' @param formula,data (formula, data frame) `response ~ predictor`, and the table that holds those
#'   columns and any for `subset` and the design.
#' @param ret (string) Whether to return the curve, its default [coords()], or all of them.
#' @param levels (vector of two) The outcome of a control, and then of a case. Other rows are left
#'   out. By default these are the first two values in sorted order, or the first two levels that
#'   occur, though [their labels may swap them][rustroc-outcomes].
#' @param percent (flag) Whether rates and areas are in percent, also those that you later give for
#'   this curve, such as `partial.auc` or `margin`.
#' @param na.rm (flag) Whether to drop incomplete rows. If `FALSE`, they make the result `NA`.
#' @param direction (string) `"<"` if the cases score higher than the controls, or `">"` if lower.
#'   `"auto"` guesses from the medians, which makes a useless score look better than chance, so set
#'   it whenever you know it. Several predictors may have one each, in order or by name.
#' @param algorithm (number) Deprecated and ignored.
#' @param quiet (flag) Whether to silence the messages about guessed levels and direction.
#' @param smooth,auc,ci,plot (flag) Whether to call [smooth()], [auc()], [ci()] and [plot.roc()].
#' @param smooth.method,smooth.n,density (string, number, any) The `method`, `n` and `density` of
#'   [smooth()].
#' @param ci.method (string) The `method` of [ci.auc()].
#' @param ... (any) `by`, `strata`, and arguments of those functions. Any other gives a warning.
#' @param id (vector) A unique identifier of each subject, by which curves are [paired][are.paired].
#' @param counts (whole numbers) The number of subjects that each row stands for.
#' @param weights (numeric) Sampling weights, such as the inverse of each subject's chance of being
#'   sampled. Only their ratios matter, which may be at most 1e300.
#' @param cluster (vector) Marks rows that are not independent, such as one patient's lesions.
#' @param times,cause,competing,censoring (as in [rustroc-arguments]) For a [`Surv()`
#'   outcome][rustroc-censored], one horizon and how to read the events.
#' @return A list of class `roc`, with these fields:
#'   * `sensitivities`, `specificities` and `thresholds`: the points of the curve.
#'   * `auc` and `ci`: any area and interval.
#'   * `response`, `predictor`, `controls` and `cases`: the rows that were used.
#'   * `original.response` and `original.predictor`: the rows as you gave them.
#'   * `levels`, `direction`, `percent` and `call`: how the curve was built.
#'
#'   A large curve computes its points, `controls` and `cases` when they are first read or saved.
#'   Save it before you unload rustroc's compiled code, as reinstalling with devtools does.
#' @references Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data.
#'   *Biometrics* 53, 567-578.
#' @examples
#' roc(titanic_scores$survived, titanic_scores$logistic)
#' roc(survived ~ logistic + neural_net, titanic_scores, direction = "<", quiet = TRUE)
#' @export
roc <- function(...) UseMethod("roc")

#' @eval public_method(roc_from_vectors, "roc", c("default", resampled_classes))
roc_from_vectors <- function(
  response,
  predictor,
  controls,
  cases,
  density.controls,
  density.cases,
  levels = base::levels(as.factor(response)),
  percent = FALSE,
  na.rm = TRUE,
  direction = c("auto", "<", ">"),
  algorithm = 2,
  quiet = FALSE,
  smooth = FALSE,
  auc = TRUE,
  ci = FALSE,
  plot = FALSE,
  smooth.method = "binormal",
  smooth.n = 512,
  ci.method = NULL,
  density = NULL,
  ...,
  id = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  times = NULL,
  cause = NULL,
  competing = NULL,
  censoring = NULL
) {
  response <- if (!missing(response)) response
  is_list <- !is.atomic(response) && !is.null(response)
  if (is_list && are_tables(response)) {
    refuse_data(response, "data")
  }
  call <- match.call(roc_from_vectors)
  given <- given_values(call, names(roc_defaults))
  predictor <- if (!missing(predictor)) predictor
  if (
    is_list && holds_models(response) || ...length() > 0L && any(c("by", "strata") %in% ...names())
  ) {
    # A model may be of any class, so it arrives here and is sent on, as are vectors in parts.
    asked <- list(response = response, predictor = predictor, given = given)
    asked[c("dots", "call", "caller")] <- list(capture_dots(...), call, parent.frame())
    return(roc(structure(asked, class = "rustroc_model_call")))
  }
  options <- if (length(given) == 0L) roc_defaults else check_options(given)
  if (!is.null(id) || !is.null(counts) || !is.null(weights) || !is.null(cluster)) {
    options$design <- compact(mget(design_arguments))
  }
  steps <- if (...length() > 0L) {
    route_steps(capture_dots(...), options, argument_names(roc_from_vectors))
  }
  curve_of_vectors(response, predictor, list(options = options, steps = steps), list(call = call))
}

# The values of those of the caller's arguments that its `call` names. A function may pass on one
# that it was not given itself.
given_values <- function(call, wanted, frame = parent.frame()) {
  given <- list()
  for (name in wanted[match(names(call), wanted, 0L)]) {
    if (!is.name(call[[name]]) || !eval(base::call("missing", as.name(name)), frame)) {
      given[name] <- list(frame[[name]])
    }
  }
  given
}

# The options of roc(), with the defaults above. `NULL` stands for one that was not given.
roc_defaults <- formals(roc_from_vectors) |>
  replace(c("response", "predictor", "...", design_arguments), NULL) |>
  lapply(function(default) if (is.atomic(default)) default)

# The step for which each of these options is.
step_options <- list(
  smooth.method = "smooth",
  smooth.n = "smooth",
  density = "smooth",
  ci.method = "ci"
)

# All the options, from those `given`. The direction is checked later, with the markers.
check_options <- function(given) {
  options <- roc_defaults
  options[names(given)] <- given
  for (name in names(given)) {
    if (is.logical(roc_defaults[[name]])) {
      options[[name]] <- check_flag(given[[name]], name)
    }
  }
  if (!is.null(given$algorithm) && !isTRUE(given$algorithm == 2)) {
    warn("deprecated", "'algorithm' has no effect: there is only one, and it is exact.")
  }
  for (name in names(given)) {
    step <- step_options[[name]]
    if (!is.null(step) && !options[[step]] && !identical(options[[name]], roc_defaults[[name]])) {
      warn("unused_argument", "Argument '{name}' is not used.", "It needs {step} = TRUE.")
    }
  }
  options
}
