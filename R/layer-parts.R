# Several measures, or several classes, are so many parts of one result. A part has its `estimates`,
# and the `keys` that tell it from the others.

estimate_parts <- function(study, chosen, average, scope) {
  if (study$source == "table") {
    study$table$is_read_once <- length(chosen) == 1L
  }
  reads_risks <- chosen[[1L]]$reads == "risks"
  if (reads_risks) {
    each_study(study, function(one) require_risks(study_of_bins(one), chosen[[1L]]))
  }
  of_measures <- function(study, chosen, keys = NULL) {
    each <- if (length(chosen) == 1L) {
      list(estimate_layers(study, chosen[[1L]], scope))
    } else {
      estimate_several(study, chosen, scope)
    }
    if (reads_risks) {
      warn_undefined_risks(each, study)
    }
    lapply(each, function(estimates) {
      measure <- estimates$shared$measure
      list(estimates = estimates, keys = c(keys, if (measure$is_named) list(measure = measure$key)))
    })
  }
  if (is.null(study$rows$class_scores)) {
    if (average != "none") {
      abort(
        "unused_argument",
        "'average' needs a score for each class, but {quoted(study$markers, 1L)} is only one.",
        "Write the formula as outcome ~ cbind(A, B, C), with a column named for each class."
      )
    }
    return(of_measures(study, chosen))
  }
  lapply(chosen, require_support, study = study)
  warn_absent_classes(study, average)
  if (average != "none") {
    return(of_measures(study, lapply(chosen, replace, "average", average), list(average = average)))
  }
  by_class <- lapply(seq_along(study$outcome$levels), function(class) {
    of_class <- each_study(study, function(one) against_rest(one, class))
    of_measures(of_class, chosen, list(class = study$outcome$levels[class]))
  })
  losses <- compact(lapply(chosen, of_all_classes, length(by_class)))
  of_all <- if (length(losses) > 0L) of_measures(study, losses, list(class = "(all)"))
  c(do.call(c, by_class), of_all)
}

# What the core computes for two measures is computed once. In a simple sample, it also ranks the
# scores once for them all. Such estimates keep the `origin` of their covariances.
estimate_several <- function(study, chosen, scope) {
  lapply(chosen, require_support, study = study)
  names <- vapply(chosen, `[[`, "", "name")
  distinct <- chosen[!duplicated(names)]
  is_simple <- all(names(study_features(study)) %in% c(sampling_features, "sparse"))
  if (is_simple && length(distinct) > 1L) {
    several <- list(name = "several", of = distinct, part_count = length(distinct))
    all <- estimate_study(study, several, scope)
    each <- lapply(seq_along(distinct), function(at) slice_estimates(all, all$keys$part == at))
  } else {
    each <- lapply(distinct, estimate_layers, study = study, scope = scope)
  }
  of_measure <- function(measure, at) {
    estimates <- each[[at]]
    estimates$keys$part <- NULL
    estimates$shared[c("measure", "origin")] <- list(measure, if (is_simple) 1L else at)
    estimates
  }
  Map(of_measure, chosen, match(names, unique(names)))
}
