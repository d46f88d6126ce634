# The arguments that auc_table() and compare_auc() share. Each function here reads them from the
# frame of the one that the user called.

# Returns the `measures` from `table_measures()`, the `average` over classes, and the `options` of
# the intervals.
read_measure_arguments <- function(frame = parent.frame()) {
  options <- interval_options(frame$method, frame$conf.level)
  partial <- list(
    limits = frame$partial.auc,
    focus = frame$partial.auc.focus,
    correct = frame$partial.auc.correct
  )
  chosen <- table_measures(frame$measure, !eval(quote(missing(measure)), frame), partial)
  average <- choose_one(frame$average, names(class_averages), "average")
  if (!are_areas(chosen)) {
    warn_idle("method", "measures that are all full areas", frame)
    options$method <- "hybrid"
  }
  list(measures = chosen, average = average, options = options)
}

# The arguments that describe a table, and that stay unevaluated until its columns are known.
column_arguments <- function() c("by", sampling_features, plan_arguments, fit_arguments)

read_study_arguments <- function(data, formula, takes_sparse, frame = parent.frame()) {
  # Most calls leave nearly all of these at their defaults, and each takes time to read.
  defaults <- formals(rlang::frame_fn(frame))
  is_given <- function(name) {
    !identical(do.call(substitute, list(as.name(name), frame)), defaults[[name]])
  }
  symbols <- lapply(stats::setNames(nm = Filter(is_given, column_arguments())), as.name)
  columns <- unclass(eval(rlang::call2(rlang::enquos, !!!symbols), frame))
  horizon <- mget(horizon_arguments, frame)
  horizon$band <- if (isTRUE(frame$band)) TRUE
  layout <- list(markers.in = frame$markers.in, takes_sparse = if (takes_sparse) TRUE)
  study_of_table(data, formula, columns, frame$levels, frame$direction, horizon, layout, frame)
}
