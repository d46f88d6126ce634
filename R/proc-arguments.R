# Arguments that several of pROC's functions share.

# Call a method for curves with arguments that `route_dots()` picked for it.
call_method <- function(method, curve, arguments) {
  do.call(method, c(quote(curve), lapply(arguments, enquote)))
}

# Warn of the arguments that pROC has deprecated, as it does.
warn_deprecated <- function(progress = NULL, parallel = FALSE) {
  if (!is.null(progress)) {
    warn("deprecated", "'progress' has no effect.", "Use options(rustroc.progress = TRUE).")
  }
  if (!isFALSE(parallel)) {
    warn("deprecated", "'parallel' has no effect.", "Use options(rustroc.threads = ).")
  }
}

bootstrap_arguments <- c("boot.n", "boot.stratified")

# The method for a variance, which must be the bootstrap for partial areas and smoothed curves.
choose_method <- function(method, choices, curves) {
  obstacle <- if (any(vapply(curves, is_smoothed, NA))) {
    "a smoothed curve"
  } else if (!all(vapply(curves, has_delong_area, NA))) {
    "a partial area"
  }
  if (length(method) != 1L && !is.null(obstacle)) {
    return("bootstrap")
  }
  method <- choose_one(method, choices, "method")
  resampled <- c("bootstrap", "sensitivity", "specificity")
  supported <- c(resampled, if (identical(obstacle, "a partial area")) "obuchowski")
  if (!is.null(obstacle) && !method %in% supported) {
    abort(
      "unsupported",
      "The formula behind method = \"{method}\" does not hold for {obstacle}.",
      "Leave 'method' out, and the bootstrap is used. In small samples, auc_table() and
       compare_auc() keep their level for partial areas."
    )
  }
  method
}
