# Several measures, or several classes, are so many parts of one result. A part is a list: its
# `study`, its one `measure`, and the `keys` that tell it from the others.

study_parts <- function(study, chosen, average, joint) {
  if (average != "none") {
    if (is.null(study$class_scores)) {
      abort(
        "unused_argument",
        "'average' needs a score for each class, but {quoted(study$markers, 1L)} is only one.",
        "Write the formula as outcome ~ cbind(A, B, C), with a column named for each class."
      )
    }
    study$features <- c(study$features, "average")
  }
  for (measure in chosen) {
    require_support(study, measure)
  }
  if (is.null(study$class_scores)) {
    return(parts_by_measure(study, chosen, joint))
  }
  warn_absent_classes(study, average)
  if (average != "none") {
    chosen <- lapply(chosen, replace, "average", average)
    return(parts_by_measure(study, chosen, joint, list(average = average)))
  }
  by_class <- lapply(seq_along(study$levels), function(class) {
    parts_by_measure(against_rest(study, class), chosen, joint, list(class = study$levels[class]))
  })
  do.call(c, by_class)
}

# A part for each measure. Where one ranking serves them all, they come with their `estimates`.
parts_by_measure <- function(study, chosen, joint, keys = NULL) {
  is_plain <- all(study_features(study) %in% c("by", "lazy", measures$several$designs))
  if (length(chosen) > 1L && is_plain) {
    names <- vapply(chosen, `[[`, "", "name")
    each <- estimate_several(study, chosen[!duplicated(names)], joint)
    for (at in seq_along(chosen)) {
      chosen[[at]]$estimates <- each[[match(names[at], unique(names))]]
    }
  }
  lapply(chosen, function(measure) {
    keys <- c(keys, if (measure$is_named) list(measure = measure$key))
    list(study = study, measure = measure, keys = keys)
  })
}

# What `estimate_study()` would give for each measure, from one ranking of each marker.
estimate_several <- function(study, chosen, joint) {
  if (length(chosen) == 1L) {
    return(list(estimate_study(study, chosen[[1L]], joint)))
  }
  # nolint next: object_usage_linter.
  all <- estimate_study(study, new_measure("several", list(of = chosen)), joint)
  lapply(seq_along(chosen), function(at) {
    is_own <- rep_len(seq_along(chosen) == at, nrow(all$estimate))
    all$estimate <- all$estimate[is_own, , drop = FALSE]
    for (field in c("covariance", "difference")) {
      all[[field]] <- all[[field]][as.vector(outer(is_own, is_own, `&`)), , drop = FALSE]
    }
    all
  })
}
