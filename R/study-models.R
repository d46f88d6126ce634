# Fitted models as data. Their scores become the columns of a table, whose study has one more field,
# `fits`: for each model its `name`, `class` and `terms`, and how many rows it was `trained` on.

holds_models <- function(data) {
  if (is.object(data)) {
    return(!is_imputed(data) && is_model(data))
  }
  is.list(data) && any(vapply(data, function(x) !inherits(x, "roc") && is_model(x), NA))
}

# Returns the `data`, the `formula`, the `columns` of the models' design as quosures, the `fits`,
# the `rows`' names, and the outcome's `name` and `levels`.
score_models <- function(data, newdata, own, levels) {
  models <- if (is.object(data)) list(model = data) else data
  if (!all(vapply(models, is_model, NA))) {
    abort("argument", "A list of models must hold nothing else.", "For curves, call roc() on each.")
  }
  newdata <- rows_to_score(newdata)
  names(models) <- distinct_names(models)
  each <- Map(checked_scores, models, names(models), list(newdata), list(levels))
  fits <- Map(describe_fit, models, names(models), each, is.null(newdata))
  if (any(c("counts", "weights") %in% own)) {
    if (anyDuplicated(each[[1L]]$row) > 0L) {
      abort(
        "design",
        "The model's rows are groups of trials, which take no other counts or weights."
      )
    }
    own <- c(own, "counts", "weights")
  }
  each <- lapply(each, function(one) one[setdiff(names(one), intersect(own, sampling_features))])
  outcome <- each[[1L]]$outcome
  name <- fits[[1L]]$outcome
  settled <- if (!is_surv(outcome)) settle_classes(outcome, levels, name)
  # The case may be the class that the first model's score speaks against.
  codes <- if (!is.null(settled)) outcome_numbers(outcome)[match(1:2, classes_of(settled))]
  table <- align_scores(each, is_reversed = isTRUE(codes[2L] < codes[1L]))
  rows <- table$shared$row
  if (is.null(newdata)) {
    warn_renumbered_rows(models)
    newdata <- vctrs::new_data_frame(n = length(rows))
  } else if (!identical(rows, row.names(newdata))) {
    newdata <- vctrs::vec_slice(newdata, match(rows, row.names(newdata)))
  }
  # A model may have the name of a column or of a class, and is neither.
  markers <- sprintf("(score of %s)", names(models))
  design <- intersect(sampling_features, names(table$shared))
  columns <- stats::setNames(sprintf("(%s)", design), design)
  newdata[c(markers, columns, "(outcome)")] <- c(table$scores, table$shared[c(design, "outcome")])
  markers <- Reduce(function(sum, name) call("+", sum, name), lapply(markers, as.name))
  list(
    data = newdata,
    formula = stats::as.formula(call("~", as.name("(outcome)"), markers), baseenv()),
    columns = lapply(columns, rlang::new_quosure, emptyenv()),
    fits = fits,
    rows = rows,
    name = name,
    levels = settled$levels
  )
}

# The study reads the outcome again, and says then what there is to say.
settle_classes <- function(outcome, levels, name) {
  rules <- list(levels = levels, choice = "strict")
  suppressWarnings(suppressMessages(read_outcome(outcome, rules, name)))
}

refuse_reversed_model <- function() {
  abort(
    "argument",
    "A model's score is always that of the case, so its 'direction' cannot be \">\".",
    "Leave 'direction' out. To choose the case, set levels = c(control, case)."
  )
}

# Returns a data frame, or `NULL`. A lazy table is collected if it fits in memory.
rows_to_score <- function(newdata) {
  if (is_lazy(newdata)) {
    # A model does not say which columns it reads, so all are collected.
    columns <- column_names(newdata)
    first <- rlang::quo(!!as.name(columns[1L]))
    request <- new_request(newdata, list(outcome = first, marker = first), list(reserved = columns))
    rows <- plan_request(request)$data
    require_features(features[c(if (is_lazy(rows)) "lazy", "model")])
    groups <- own_groups(newdata)
    return(if (length(groups) > 0L) dplyr::grouped_df(rows, groups) else rows)
  }
  if (!is.null(newdata) && !is.data.frame(newdata)) {
    abort(
      "argument",
      "'newdata' must be a data frame, not of class {quoted(class(newdata))}.",
      if (is_survey(newdata) || is_imputed(newdata)) {
        "Add predict()'s scores to it as a column, and give it as 'data' with a formula."
      }
    )
  }
  newdata
}

checked_scores <- function(model, name, newdata, levels) {
  scores <- withCallingHandlers(model_scores(model, newdata), simpleError = function(error) {
    abort("model", "{quoted(name)} cannot score the rows: {conditionMessage(error)}")
  })
  is_valid <- is.data.frame(scores) &&
    all(c("row", "outcome", "score") %in% names(scores)) &&
    (is.null(newdata) || !anyNA(match_keys(scores$row, row.names(newdata))))
  if (!is_valid) {
    abort(
      "model",
      "model_scores() must return a data frame of 'outcome', 'score' and the name of each 'row', but
       for {quoted(name)} it does not."
    )
  }
  require_features(features[c("model", if (NCOL(scores$score) > 1L) "classes")])
  scores$row <- as.character(scores$row)
  if (is.character(scores$outcome)) {
    settled <- withCallingHandlers(
      settle_classes(scores$outcome, levels, "outcome"),
      rustroc_levels = function(error) {
        if (is.null(levels)) {
          abort(
            "levels",
            "The outcome holds {quoted(outcome_values(scores$outcome))}, and nothing says which of
             them {quoted(name)} predicts.",
            "Set levels = c(control, case), with the class that the model knows as 1 for the case."
          )
        }
      }
    )
    scores$outcome <- factor(classes_of(settled), 1:2, settled$levels)
  }
  scores
}

study_of_models <- function(data, formula, spec, read) {
  if (!is.null(formula)) {
    abort(
      "argument",
      "A model brings its own outcome and score, so it takes no formula.",
      "Give other rows to score as newdata = ."
    )
  }
  newdata <- spec$newdata
  own <- c(names(spec$columns), if (!is.null(spec$adjust)) "adjust")
  if (is.null(newdata) && length(own) > 0L) {
    abort(
      "column",
      "With a model, '{own[1L]}' names a column of 'newdata', and there is none.",
      "Give 'newdata', which may be the training data."
    )
  }
  scored <- score_models(data, newdata, own, spec$levels)
  spec$columns[names(scored$columns)] <- scored$columns
  spec$newdata <- NULL
  spec$features <- features["model"]
  study <- read(scored$data, scored$formula, spec)
  if (any(study$reversed)) {
    refuse_reversed_model()
  }
  study$outcome$name <- scored$name
  study$markers <- names(study$rows$scores) <- names(scored$fits)
  study$fits <- scored$fits
  study$notes <- c(study$notes, describe_fits(scored$fits, names(scored$columns)))
  study
}
