# autoplot() of a list. R keeps one method for all plain lists, and ggfortify has one too. So ours
# is not declared in NAMESPACE, where it would replace theirs for good. It is registered at load,
# and passes each list that is not ours to the method whose place it took.

# Register the method now or when ggplot2 loads, and again after ggfortify has registered its own.
share_list_method <- function() {
  if (isNamespaceLoaded("ggplot2")) {
    register_list_method()
  }
  for (package in c("ggplot2", "ggfortify")) {
    setHook(packageEvent(package, "onLoad"), function(...) register_list_method())
  }
}

register_list_method <- function() {
  home <- asNamespace("ggplot2")
  other <- utils::getS3method("autoplot", "list", optional = TRUE, envir = home)
  if (is.function(other) && environmentName(topenv(environment(other))) == "rustroc") {
    other <- environment(other)$other
  }
  registerS3method("autoplot", "list", list_method(other), home)
}

list_method <- function(other) {
  force(other)
  function(object, ...) {
    if (!is.null(method_for_results(object))) {
      return(autoplot.rustroc_curves(object, ...))
    }
    if (is.null(other)) {
      return(NextMethod())
    }
    # R finds this local method first. Reached by dispatch, it can itself call NextMethod().
    autoplot.list <- other
    if (is.object(object)) autoplot.list(object, ...) else ggplot2::autoplot(object, ...)
  }
}

# The function that draws a list of our results, or `NULL` for any other list.
method_for_results <- function(object) {
  if (all_inherit(object, "rustroc_precision_recall")) {
    autoplot.rustroc_precision_recall
  } else if (all_inherit(object, "rustroc_average_roc")) {
    autoplot.rustroc_average_roc
  } else if (all_inherit(object, c("roc", "smooth.roc"))) {
    autoplot.rustroc_roc
  }
}

#' @exportS3Method ggplot2::autoplot
autoplot.rustroc_curves <- function(object, ...) {
  method <- method_for_results(object)
  if (is.null(method)) NextMethod() else method(object, ...)
}
