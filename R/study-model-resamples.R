# The held-out predictions that tidymodels and caret save.

# Returns the `models`, in which each set of predictions stands for a model, and the `rows` that
# they score, with their fold and subject.
unpack_resamples <- function(models) {
  each <- do.call(c, unname(Map(saved_predictions, models, names(models))))
  saved <- Filter(Negate(is_column_marker), each)
  first <- saved[[1L]]
  if (!all(vapply(saved, function(one) identical(one$keys, first$keys), NA))) {
    abort(
      "pairing",
      "The models were not tested on the same rows in the same folds.",
      "Give them all one set of resamples or, in caret, one 'index' in trainControl()."
    )
  }
  rows <- as.data.frame(first$data %||% list2DF(nrow = max(first$keys$.row)))
  rows <- vctrs::vec_slice(`row.names<-`(rows, NULL), first$keys$.row)
  rows[c(".row", "(outcome)")] <- list(first$keys$.row, first$outcome)
  rows[["(fold)"]] <- if (length(unique(first$keys$fold)) > 1L) first$keys$fold
  list(models = each, rows = rows)
}

# A named list, with an element for each model or candidate of a grid.
saved_predictions <- function(x, name) {
  if (is_column_marker(x)) {
    return(stats::setNames(list(x), name))
  }
  if (inherits(x, c("workflow_set", "resamples"))) {
    parts <- if (is.data.frame(x)) stats::setNames(x$result, x$wflow_id) else resampled_fits(x)
    return(do.call(c, unname(Map(saved_predictions, parts, names(parts)))))
  }
  if (inherits(x, "train") && all(x$levels %in% names(x$pred))) {
    best <- merge(x$pred, x$bestTune)
    keys <- data.frame(fold = best$Resample %||% "", .row = best$rowIndex)
    return(stats::setNames(list(held_out(keys, best$obs, best[x$levels], x$trainingData)), name))
  }
  rlang::check_installed(if (inherits(x, "tune_results")) "tune" else character())
  saved <- if (inherits(x, "tune_results")) try_or_null(tune::collect_predictions(x))
  outcome <- if (!is.null(saved)) saved[[tune::.get_tune_outcome_names(x)[1L]]]
  columns <- paste0(".pred_", levels(outcome))
  if (!all(columns %in% names(saved))) {
    abort(
      "model",
      "{quoted(name)} has no saved probabilities of classes from resampling.",
      c(
        "In tidymodels, resample with control = control_resamples(save_pred = TRUE).",
        "In caret, use trainControl(classProbs = TRUE, savePredictions = \"final\").",
        "To score fitted models on other rows, give 'newdata'."
      )
    )
  }
  keys <- data.frame(fold = do.call(paste, saved[grep("^id[0-9]?$", names(x), value = TRUE)]))
  keys$.row <- saved$.row
  each <- lapply(split(seq_len(nrow(saved)), saved$.config), function(own) {
    held_out(keys[own, ], outcome[own], saved[own, columns], x$splits[[1L]]$data)
  })
  stats::setNames(each, if (length(each) > 1L) paste(name, names(each)) else name)
}

held_out <- function(keys, outcome, chances, data) {
  sorted <- vctrs::vec_order(keys)
  parts <- list(keys = `row.names<-`(keys, NULL), outcome = outcome, chances = chances)
  structure(c(lapply(parts, vctrs::vec_slice, sorted), list(data = data)), class = ours("held_out"))
}

#' @export
model_scores.rustroc_held_out <- function(model, newdata = NULL) {
  classifier_scores(model$chances, new_outcome(model, newdata), levels(model$outcome), newdata)
}

# caret's summary keeps only metrics. The fits in its call count if they still give those.
resampled_fits <- function(x) {
  fits <- try_or_null(stats::setNames(eval(x$call$x, user_frame()), x$models))
  if (!identical(try_or_null(caret::resamples(fits)$values), x$values)) {
    abort("model", "resamples() keeps no predictions.", "Give the list of train() fits itself.")
  }
  fits
}

is_column_marker <- function(x) rlang::is_formula(x, lhs = FALSE) || rlang::is_string(x)
