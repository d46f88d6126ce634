# The study of more than two classes, with one score or a score for each class.

multiclass_study <- function(response, predictor, levels, design = list()) {
  # glmnet predicts an array with one layer for each penalty.
  if (length(dim(predictor)) == 3L && dim(predictor)[3L] == 1L) {
    predictor <- array(predictor, dim(predictor)[1:2], dimnames(predictor)[1:2])
  }
  rules <- list(levels = levels, choice = "all")
  markers <- list(predictor = predictor)
  if (
    length(dim(predictor)) == 2L && all(dim(predictor) > 1L) && !is_same_grid(response, predictor)
  ) {
    outcome <- read_outcome(response, rules)
    response <- outcome$response
    columns <- class_columns(colnames(predictor), outcome)
    rules$levels <- outcome$levels[!is.na(columns)]
    markers <- lapply(columns[!is.na(columns)], function(column) predictor[, column])
    names(markers) <- rules$levels
  }
  study_of_columns(list(response = response, markers = markers, design = design), rules)
}

# The column of each class, or `NA`.
class_columns <- function(labels, outcome) {
  classes <- as.character(outcome$levels)
  spelt <- class_labels(labels, classes)
  if (sum(classes %in% spelt) < 2L || anyDuplicated(spelt[spelt %in% classes]) > 0L) {
    abort(
      "levels",
      "Each class needs one column of 'predictor' that has its name. The classes are
       {quoted(classes)}, and the columns are
       {if (is.null(labels)) 'unnamed' else quoted(labels)}.",
      "Set colnames(predictor)."
    )
  }
  keep_classes(spelt, outcome_values(outcome$response), "'response'")
  keep_classes(classes, spelt, "the columns of 'predictor'")
  match(classes, spelt)
}

# The curves that a multiclass area averages: each one's `marker`, `control` and `case`.
class_pairs <- function(study) {
  count <- length(study$outcome$levels)
  first <- rep(seq_len(count), count - seq_len(count))
  second <- sequence(count - seq_len(count), seq_len(count) + 1L)
  if (length(study$rows$scores) == 1L) {
    return(list(marker = rep(1L, length(first)), control = first, case = second))
  }
  # Each pair counts twice, once by each class's own column.
  control <- c(rbind(first, second))
  list(marker = control, control = control, case = c(rbind(second, first)))
}
