# What roc() does once it has a curve: smooth it, and add an area, an interval and a plot.

# Split the arguments that `roc()` passes on among the steps that it is asked to take.
route_steps <- function(dots, options, own, method = NULL) {
  if (length(dots) == 0L) {
    return(list())
  }
  for_smoothing <- c("bw", "start", "start.controls", "start.cases", kernel_arguments)
  idle <- list(
    `auc = TRUE` = area_arguments,
    `plot = TRUE` = plot_arguments(),
    `ci = TRUE` = c("of", interval_arguments(interval_kinds)),
    `smooth = TRUE` = for_smoothing
  )
  # A density function may take any argument that no other step does.
  unclaimed <- if (!is.null(options$density)) setdiff(names(dots), c(unlist(idle), method))
  routes <- list(
    area = if (options$auc) area_arguments,
    smooth = if (options$smooth) c(for_smoothing, unclaimed),
    interval = if (options$ci) c("of", interval_arguments(asked_kind(dots))),
    plot = if (options$plot) plot_arguments(),
    method = method
  )
  route_dots(dots, routes, warn, own, idle)
}

# `curve` is from `new_curve()`, or `NULL` if a value is missing and may not be dropped.
finish_curve <- function(curve, arguments, origin) {
  if (is.null(curve)) {
    return(NA)
  }
  options <- arguments$options
  steps <- arguments$steps
  curve[names(origin)] <- origin
  if (options$smooth && !is_smoothed(curve)) {
    curve <- smooth_within_roc(as_curve(curve), options, steps$smooth)
    curve[names(origin)] <- origin
  }
  spec <- if (length(steps$area) > 0L) area_spec(steps$area, scale_of(curve))
  curve$auc <- if (options$auc) new_auc(curve, spec, .subset2(curve, "auc"))
  if (options$ci) {
    interval <- steps$interval[!(options$auc & names(steps$interval) %in% area_arguments)]
    interval$method <- options$ci.method %||% interval$method
    curve$ci <- call_method(ci_of_curve, curve, interval)
  }
  if (options$plot) {
    call_method(draw_curve, curve, steps$plot)
  }
  curve
}

smooth_within_roc <- function(curve, options, extra) {
  settings <- list(method = options$smooth.method, n = options$smooth.n)
  densities <- options[c("density", "density.controls", "density.cases")]
  smoothed <- call_method(smooth_curve, curve, c(compact(c(settings, densities)), extra))
  fields <- c("original.predictor", "original.response", "predictor", "response", "levels")
  if (!inherits(curve, "rustroc_design")) {
    smoothed[fields] <- curve[fields]
  }
  smoothed
}
