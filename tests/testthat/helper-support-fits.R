# The cases of folds, imputations and fitted models; see helper-support.R.
# nolint start: object_usage_linter. The other files of this folder define what these functions use.

case_folds <- function(case) {
  value <- case$value
  case$rows$fold <- case$rows$site %% 2
  case$arguments$folds <- "fold"
  case$value <- \(rows, x, w) Reduce(`+`, value_in_parts(value, rows, x, w, rows$fold)) / 2
  case
}

# Each imputation moves the markers of every third row.
case_imputed <- function(case) {
  value <- case$value
  case$rows$gap <- (seq_len(nrow(case$rows)) %% 3 == 0) * rev(case$rows$b)
  completed <- function(rows) {
    markers <- grep("^[ab](_|$)", names(rows))
    moved <- \(shift) lapply(rows[markers] + shift * rows$gap, case$as_score)
    lapply(c(-1, 0.5), \(shift) replace(rows, markers, moved(shift)))
  }
  case$as_data <- \(rows) structure(completed(rows), class = c("mild", "list"))
  case$value <- \(rows, x, w) Reduce(`+`, lapply(completed(rows), value, x, w)) / 2
  case
}

# A model of one marker ranks the subjects as that marker does.
case_model <- function(case) {
  is_censored <- rlang::is_call(case$outcome, "Surv")
  skip_without("survival")
  # No glm or Cox model has these outcomes, and adjustments and risks depend on the score's scale.
  needs_own_scores <- any(c("kind", "factor") %in% all.names(case$outcome)) ||
    !is.null(case$arguments$adjust) ||
    "brier" %in% case$features
  .S3method("model_scores", "formula_model", function(model, newdata) {
    scores <- data.frame(row = row.names(newdata))
    scores$outcome <- eval(model$formula[[2]], newdata, asNamespace("survival"))
    scores$score <- eval(model$formula[[3]], newdata)
    scores
  })
  fit <- function(marker, rows) {
    formula <- stats::reformulate(marker, case$outcome, env = asNamespace("survival"))
    if (needs_own_scores) {
      return(structure(list(formula = formula), class = "formula_model"))
    }
    if (is_censored) survival::coxph(formula, rows) else stats::glm(formula, "binomial", rows)
  }
  # A cut-off applies to a glm's risks.
  if ("accuracy" %in% case$features && !is_censored && !needs_own_scores) {
    value <- case$value
    case$value <- function(rows, x, w) {
      rows[[x]] <- stats::predict(fit(x, case$rows), rows, type = "response")
      value(rows, x, w)
    }
  }
  for (name in names(compact(case[c("verb", "compare")]))) {
    case[[name]] <- local({
      verb <- case[[name]]
      function(rows, formula, ...) {
        models <- lapply(stats::setNames(nm = labels(stats::terms(formula))), fit, rows)
        verb(models, newdata = rows, ...)
      }
    })
  }
  case
}
# nolint end
