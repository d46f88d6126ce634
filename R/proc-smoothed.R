# The smoothed curve object.

new_smoothed <- function(curve, settings, bare = FALSE) {
  fit <- if (settings$method == "binormal") {
    smooth_binormal(curve, settings$n, bare)
  } else {
    smooth_scores(curve, settings)
  }
  smoothed <- close_curve(fit, curve$percent, curve$direction)
  smoothed$smoothing.args <- settings
  attr(smoothed, "roc") <- curve
  smoothed
}

close_curve <- function(fit, percent, direction) {
  scale <- if (percent) 100 else 1
  fit$sensitivities <- c(1, sort(fit$sensitivities, decreasing = TRUE), 0) * scale
  fit$specificities <- c(0, sort(fit$specificities), 1) * scale
  fields <- c(fit, list(percent = percent, direction = direction, call = NULL))
  structure(fields, class = c("rustroc_smooth.roc", "smooth.roc"))
}

smooth_like <- function(curve, like, bare = FALSE) {
  settings <- like$smoothing.args
  # pROC keeps `density` and `start` as they were given.
  for (name in c("density.controls", "density.cases", "start.controls", "start.cases")) {
    settings[[name]] <- settings[[name]] %||% settings[[sub("[.].*", "", name)]]
  }
  settings[c("density", "start")] <- NULL
  if (is.numeric(settings$density.controls) || is.numeric(settings$density.cases)) {
    abort(
      "unsupported",
      "This curve was smoothed with densities given as numbers, which cannot be fitted again to
       other rows.",
      "Smooth it with a method or a density function instead."
    )
  }
  smoothed <- new_smoothed(curve, settings, bare)
  smoothed$call <- like$call
  smoothed
}

curve_from_densities <- function(densities, options) {
  if (length(options$design) > 0L) {
    abort("unsupported", "Densities have no rows, so they take no design.")
  }
  direction <- options$direction
  if (direction == "auto") {
    rising <- rates_of_densities(densities, "<")
    direction <- if (sum(rising$sensitivities) >= sum(1 - rising$specificities)) "<" else ">"
  }
  close_curve(rates_of_densities(densities, direction), options$percent, direction)
}
