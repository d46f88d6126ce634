# Fitted models as data. Their scores become the columns of a table, whose study has one more field,
# `fits`: for each model its `name`, `class` and `terms`, and how many rows it was `trained` on.

# Models of unknown kinds count, so that a message can say what to do with them.
holds_models <- function(data) {
  is_fit <- \(x) {
    !is_imputed(x) && (inherits(x, resampled_classes) || is_model(x) || is_unknown_fit(x))
  }
  if (is.object(data)) is_fit(data) else is.list(data) && any(vapply(data, is_fit, NA))
}

# A named list of models, resampled models and columns.
as_model_list <- function(data) {
  models <- if (is.object(data)) list(model = data) else data
  for (other in Filter(\(x) !inherits(x, resampled_classes) && !is_model(x), models)) {
    if (is_unknown_fit(other)) {
      refuse_unknown_fit(other)
    }
    if (!is_column_marker(other)) {
      abort(
        "argument",
        "A list of models may name columns of 'newdata', as in old = ~score, but nothing else.",
        "For curves, call roc() on each."
      )
    }
  }
  stats::setNames(models, distinct_names(models))
}

# The `formula` may name the outcome. `spec` has the `newdata`, the `levels`, the `horizon`, whether
# the verb `reads_ranks` alone, and the user's own design as `columns`.
#
# Returns the `data`, any `survey`, the `formula`, the names of its `markers`, the `columns` of the
# models' design as quosures, the `fits`, the `rows`' names, and the outcome's `name` and `levels`.
score_models <- function(data, formula, spec) {
  survey <- if (is_survey(spec$newdata)) spec$newdata
  spec$newdata <- if (is.null(survey)) spec$newdata else survey_rows(survey)
  given <- models_and_rows(as_model_list(data), formula, spec)
  newdata <- given$rows
  models <- Filter(Negate(is_column_marker), given$models)
  each <- score_each(models, newdata, spec$levels)
  fits <- Map(describe_fit, models, names(models), each, is.null(newdata))
  each <- Map(with_risks, each, names(each), list(spec))
  lacks_risks <- !all(vapply(each, function(one) is.matrix(one$score), NA))
  each <- without_own_design(each, if (is.null(survey)) names(spec$columns) else sampling_features)
  outcome <- each[[1L]]$outcome
  name <- name_of_outcome(formula %||% terms_of(models[[1L]]), outcome, newdata)
  has_two_classes <- !is_surv(outcome) && !is.matrix(each[[1L]]$score)
  settled <- if (has_two_classes) settle_classes(outcome, spec$levels, name)
  # The case may be the class that the first model's score speaks against.
  classes <- if (has_two_classes) classes_of(settled)
  codes <- if (has_two_classes) outcome_numbers(outcome[c(match(1L, classes), match(2L, classes))])
  table <- align_scores(each, is_reversed = isTRUE(codes[2L] < codes[1L]))
  if (!is.null(survey)) {
    # A design needs all of its rows.
    at <- match(row.names(newdata), table$shared$row)
    table$shared <- vctrs::vec_slice(table$shared, at)
    table$scores <- slice_rows(table$scores, at)
    table$shared$row <- row.names(newdata)
  }
  rows <- table$shared$row
  if (is.null(newdata)) {
    warn_renumbered_rows(models)
    newdata <- vctrs::new_data_frame(n = length(rows))
  } else if (!identical(rows, row.names(newdata))) {
    newdata <- vctrs::vec_slice(newdata, match(rows, row.names(newdata)))
  }
  scores <- lapply(given$models, function(x) if (is_column_marker(x)) column_marker(x, newdata))
  scores[names(models)] <- table$scores
  markers <- score_column(names(scores))
  design <- intersect(sampling_features, names(table$shared))
  columns <- stats::setNames(sprintf("(%s)", design), design)
  added <- c(scores, table$shared[c(design, "outcome")])
  for (at in seq_along(added)) {
    newdata[[c(markers, columns, "(outcome)")[[at]]]] <- added[[at]]
  }
  markers <- Reduce(function(sum, name) call("+", sum, name), lapply(markers, as.name))
  list(
    data = newdata,
    survey = survey,
    formula = stats::as.formula(call("~", as.name("(outcome)"), markers), baseenv()),
    markers = names(scores),
    columns = lapply(columns, rlang::new_quosure, emptyenv()),
    fits = fits,
    lacks_risks = is_surv(outcome) && lacks_risks,
    rows = rows,
    name = name,
    levels = settled$levels
  )
}

name_of_outcome <- function(formula, outcome, newdata) {
  if (length(formula) == 3L) {
    return(label_of(formula[[2L]]))
  }
  is_it <- \(name) identical(as.character(newdata[[name]]), as.character(outcome))
  Find(is_it, setdiff(names(newdata), "(outcome)")) %||% "the outcome"
}

# A model may have the name of a column or of a class, and is neither.
score_column <- function(name) sprintf("(score of %s)", name)

# Returns the `models`, and the `rows` to score, which are `NULL` for the training data.
models_and_rows <- function(models, formula, spec) {
  rows <- rows_to_score(spec$newdata)
  if (any(vapply(models, inherits, NA, c(resampled_classes, if (is.null(rows)) "train")))) {
    if (!is.null(rows %||% formula)) {
      abort("argument", "Resamples bring their own rows.", "Leave out 'newdata' and 'formula'.")
    }
    return(unpack_resamples(models))
  }
  columns <- c(names(spec$columns), names(Filter(is_column_marker, models)))
  columns <- c(columns, names(compact(list(adjust = spec$adjust, formula = formula))))
  columns <- c(columns, if (length(all.vars(spec$horizon$censoring)) > 0L) "censoring")
  if (!is.null(formula) && !(rlang::is_formula(formula, lhs = TRUE) && formula[[3L]] == ".")) {
    abort(
      "argument",
      "A model brings its own score, so it takes no formula but outcome ~ .",
      "Give other rows to score as newdata = ."
    )
  }
  if (is.null(rows) && length(columns) > 0L) {
    abort(
      "column",
      "With a model, '{columns[1L]}' names a column of 'newdata', and there is none.",
      "Give 'newdata', which may be the training data."
    )
  }
  if (!is.null(formula)) {
    rows[["(outcome)"]] <- evaluate_expression(formula[[2L]], rows, environment(formula))
  }
  list(models = models, rows = rows)
}

# A model that was fitted to a matrix may not know its outcome's name, and takes that of another.
score_each <- function(models, newdata, levels) {
  score <- function(name) checked_scores(models[[name]], name, newdata, levels)
  names <- stats::setNames(nm = names(models))
  each <- lapply(names, \(name) tryCatch(score(name), rustroc_unnamed_outcome = \(error) NULL))
  known <- Find(Negate(is.null), each)
  lacking <- names[lengths(each) == 0L]
  if (length(lacking) > 0L && !is.null(known)) {
    newdata[["(outcome)"]] <- known$outcome[match(row.names(newdata), known$row)]
  }
  replace(each, lacking, lapply(lacking, score))
}

column_marker <- function(column, newdata) {
  request <- list(data = newdata, env = environment(column))
  terms <- if (is.character(column)) list(column) else formula_terms(column[[2L]], list())
  if (length(terms) != 1L) {
    abort("formula", "Each column needs its own formula.", "Write list(fit, a = ~a, b = ~b).")
  }
  evaluate_terms(terms, request)[[1L]]
}

# The scores of a survival model become its risks, with a column for each horizon. That is left
# undone where only ranks are read, and are the same at every horizon.
with_risks <- function(scores, name, spec) {
  times <- spec$horizon$times
  risk <- attr(scores, "risk")
  needs_risks <- isTRUE(attr(scores, "ranks_by_horizon"))
  if (needs_risks && is.null(times)) {
    abort(
      "unsupported",
      "With strata or trees, the order of the subjects' risks changes over time, so {quoted(name)}
       has no one score.",
      "Give 'times', for its risk at each horizon."
    )
  }
  if (!is.null(risk) && !is.null(times) && (needs_risks || !isTRUE(spec$reads_ranks))) {
    check_times(times)
    scores$score <- unname(risk(times))
  }
  scores
}

# The user's `own` counts, weights or clusters take the place of the models'.
without_own_design <- function(each, own) {
  if (any(c("counts", "weights") %in% own)) {
    if (anyDuplicated(each[[1L]]$row) > 0L) {
      abort(
        "design",
        "The model's rows are groups of trials, which take no other counts or weights."
      )
    }
    own <- c(own, "counts", "weights")
  }
  lapply(each, function(one) one[setdiff(names(one), intersect(own, sampling_features))])
}

# The study reads the outcome again, and says then what there is to say.
settle_classes <- function(outcome, levels, name) {
  silently(read_outcome(outcome, list(levels = levels, choice = "strict"), name))
}

refuse_reversed_models <- function(reversed, scored) {
  if (any(reversed[scored$markers %in% names(scored$fits)])) {
    abort(
      "argument",
      "A model's score is always that of the case, so its 'direction' cannot be \">\".",
      "Leave 'direction' out. To choose the case, set levels = c(control, case)."
    )
  }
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
    refuse_data(newdata, "newdata")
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
  scores$row <- as.character(scores$row)
  if (is.character(scores$outcome) && !is.matrix(scores$score)) {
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
  scored <- score_models(data, formula, spec)
  spec$columns[names(scored$columns)] <- scored$columns
  if ("(fold)" %in% names(scored$data)) {
    spec$columns$folds <- rlang::quo("(fold)")
  }
  spec[c("newdata", "survey")] <- list(NULL, scored$survey)
  is_resampled <- scored$fits[[1L]]$class == "rustroc_held_out"
  spec$features <- if (!is_resampled) features["model"]
  if (!is.null(names(spec$direction))) {
    names(spec$direction) <- score_column(names(spec$direction))
  }
  spec$model_names <- scored$markers
  study <- read(scored$data, scored$formula, spec)
  refuse_reversed_models(study$reversed, scored)
  each_study(study, function(one) {
    one$outcome$name <- scored$name
    one$outcome$lacks_risks <- if (scored$lacks_risks) TRUE
    one$markers <- names(one$rows$scores) <- scored$markers
    one$fits <- if (!is_resampled) scored$fits
    one$notes <- c(one$notes, describe_fits(scored$fits, names(scored$columns)))
    one
  })
}
