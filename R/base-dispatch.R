# The tags that register methods, for roxygen's `@eval`. On our own generics the classes are pROC's
# bare ones, and the functions have no dot in their names, or pROC's generics would find them. On
# shared generics the classes are `ours()` only.

ours <- function(...) paste0("rustroc_", c(...))

curve_classes <- c("roc", "smooth.roc")
area_holders <- c(curve_classes, "auc")
multiclass_classes <- c("multiclass.roc", "mv.multiclass.roc")
multiclass_areas <- c("multiclass.auc", "mv.multiclass.auc")
multiclass_holders <- c(multiclass_classes, multiclass_areas)
lazy_classes <- c("tbl_lazy", "ArrowObject", "arrow_dplyr_query")
survey_classes <- c("survey.design", "svyrep.design")
imputed_classes <- c("mids", "mild", "imputationList", "svyimputationList")
resampled_classes <- c("tune_results", "workflow_set", "resamples")
number_classes <- ours("auc", "ci.auc", "ci.se", "ci.sp")

s3_method <- function(method, generics, classes) {
  pairs <- outer(generics, classes, paste, sep = ", ")
  paste0("@rawNamespace S3method(", pairs, ", ", substitute(method), ")")
}

# A method whose usage is shown on a help page, for the first of its classes.
public_method <- function(method, generic, classes, page = generic) {
  c(
    do.call(s3_method, list(substitute(method), generic, classes)),
    paste("@rdname", page),
    paste("@method", generic, classes[1L]),
    # `NULL` keeps the method's own name, which is internal, out of the index.
    paste0("@aliases NULL ", generic, ".", classes[1L])
  )
}

# A generic such as ci.auc(), which is also the method of ci() for the class "auc".
dotted_generic <- function(generic, class) {
  name <- paste0(generic, ".", class)
  c(
    paste0("@rawNamespace S3method(", generic, ", ", class, ")"),
    paste("@export", name),
    "@usage NULL"
  )
}
