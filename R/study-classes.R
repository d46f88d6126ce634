# Many classes, with a score for each. Such a study has one more field, `class_scores`: for each
# model, a list of its scores in the order of `levels`. A row that lacks one of a model's scores
# lacks them all, so the first stands for the model in `scores`.

classes_feature <- new_feature(
  "outcome",
  "many classes",
  "`y ~ cbind(A, B, C)`",
  c("rows", "many classes"),
  c("two classes", "one score")
)

# Each average's name in print.
class_averages <- c(
  none = "each against the rest",
  macro = "the mean of each against the rest",
  weighted = "the mean of each against the rest, weighted by its size",
  micro = "all scores in one curve",
  hand.till = "Hand and Till's mean over pairs"
)

has_class_columns <- function(marker) length(dim(marker)) == 2L && ncol(marker) > 1L

# As `read_outcome()`, with each model's scores in the order of the classes as `class_scores`.
read_classes <- function(columns, rules) {
  models <- columns$markers
  for (name in names(Filter(Negate(has_class_columns), models))) {
    abort(
      "shape",
      "'{name}' is a single score, and other markers have a score for each class.",
      "Give every marker as cbind(), with a column for each class."
    )
  }
  outcome <- read_outcome(columns$response, list(choice = "all"), columns$name)
  labels <- lapply(models, function(model) class_labels(colnames(model), outcome$levels))
  levels <- if (is.null(rules$levels)) {
    # The outcome's order comes first, and then the classes that only the columns know of.
    named <- unlist(labels)
    union(intersect(base::levels(outcome$response), named), c(outcome$levels, named))
  } else {
    as.character(check_levels(rules$levels, NULL, "all"))
  }
  if (length(levels) < 2L) {
    abort("levels", "'levels' must list at least two classes.")
  }
  scores <- Map(scores_by_class, models, labels, names(models), list(levels))
  # A factor is matched to its classes by name, whatever they look like.
  response <- if (is.factor(outcome$response)) outcome$response else factor(outcome$response)
  levels(response) <- union(base::levels(response), levels)
  c(known_outcome(response, levels), list(class_scores = unname(scores)))
}

# The class that each column is for.
class_labels <- function(labels, classes) {
  labels <- as.character(labels)
  ends <- as.vector(gregexpr("[_.]", labels[1L])[[1L]])
  is_shared <- function(end) isTRUE(all(startsWith(labels, substr(labels[1L], 1L, end))))
  rests <- lapply(c(0L, Filter(is_shared, ends)) + 1L, substring, text = labels)
  candidates <- lapply(rests, standard_spellings, classes)
  candidates[[which.max(vapply(candidates, function(each) sum(classes %in% each), 0))]]
}

scores_by_class <- function(model, labels, name, levels) {
  lacking <- c(setdiff(levels, labels), intersect(levels, labels[duplicated(labels)]))
  if (length(lacking) > 0L) {
    abort(
      "levels",
      "'{name}' needs exactly one column named for {quoted(lacking)}. Its columns are
       {if (length(labels) == 0L) 'unnamed' else quoted(colnames(model))}.",
      "Name them by class, as in cbind(A = score_a, B = score_b), or choose classes with 'levels'."
    )
  }
  score_set(model, match(levels, labels), name)
}

# The study of two classes in which one class is the case, and all the others are controls.
against_rest <- function(study, class) {
  # The response stays, so that the rows of other classes are still told from missing ones.
  study$rows$coded <- row_classes(study) == class
  study$outcome[c("levels", "codes")] <- list(c(FALSE, TRUE), 0:1)
  study$rows$scores[] <- lapply(study$rows$class_scores, `[[`, class)
  study$rows$class_scores <- NULL
  study
}

describe_many_classes <- function(study, average) {
  classes <- quoted(study$outcome$levels)
  paste0("Classes of ", study$outcome$name, ": ", classes, "; ", class_averages[[average]], ".")
}

# Name the classes that have no usable row in some group.
warn_absent_classes <- function(study, average) {
  count <- length(study$outcome$levels)
  groups <- group_count(study)
  cells <- row_classes(study) + count * ((study$rows$group %||% 1L) - 1L)
  has_mass <- (design_masses(study$rows$design) %||% 1) > 0
  lacks <- function(score) tabulate(cells[has_mass & !is.na(score)], count * groups) == 0L
  is_absent <- matrix(Reduce(`|`, lapply(study$rows$scores, lacks)), count)
  absent <- which(rowSums(is_absent) > 0L)
  if (length(absent) == 0L) {
    return()
  }
  labels <- group_labels(group_keys(study))
  place <- function(class) {
    where <- if (!is.null(study$groups)) paste(" in", quoted(labels[is_absent[class, ]], 3L))
    paste0(quoted(study$outcome$levels[class]), where)
  }
  places <- lapply(utils::head(absent, 5L), place) # nolint: object_usage_linter.
  warn(
    "absent_class",
    "{length(absent)} class{?es} {?has/have} no usable rows: {paste(places, collapse = '; ')}.",
    switch(
      average,
      none = "Their estimates are NA.",
      macro = "The macro average is then NA. The other averages use the classes that are present.",
      "The average uses the classes that are present: see the column n.classes."
    )
  )
}
