#' Which outcomes, designs and measures combine
#'
#' A study's features are its kind of outcome, its kind of `data`, any designs, and a measure.
#'
#' Any two features either work together or stop with an error of class `rustroc_unsupported` that
#' names both. None is ever ignored. Each pair that works is tested against an independent
#' computation. Three or more features work together if every two of them do.
#'
#' Find a feature's row, and read in the last column what it cannot be used with. The plain study,
#' an outcome of two classes in a data frame, has no row. Two kinds of `data` can be combined in one
#' case: a survey design may be made from [imputed data][rustroc-imputation].
#'
#' `r support_table()`
#'
#' @seealso [auc_table()] and [compare_auc()], which take them.
#' @name rustroc-support
NULL

# The help page's table, in Markdown.
support_table <- function() {
  offered <- Filter(function(measure) !is.null(measure$verb %||% measure$feature$usage), measures)
  of_layers <- c(unname(layer_features), list(imputed_feature))
  all <- c(
    features,
    list(censoring_feature, pair_feature, entry_feature, start_stop_feature),
    of_layers,
    lapply(offered, `[[`, "feature"),
    list(required_rate_feature, own_curve_feature, mann_whitney_feature)
  )
  kinds <- vapply(all, `[[`, "", "kind")
  labels <- gsub("'(\\w+)'", "`\\1`", vapply(all, `[[`, "", "label"))
  is_refused <- function(other, one) {
    used <- compact(list(one, other, one$requires, other$requires))
    are_alternatives <- one$kind == other$kind && one$kind != "design"
    !are_alternatives && !all(outer(used, used, Vectorize(combines)))
  }
  row_of <- function(at) {
    refused <- labels[vapply(all, is_refused, NA, all[[at]])]
    refused <- if (length(refused) > 0L) paste(refused, collapse = "; ") else "nothing"
    usage <- all[[at]]$usage %||% paste0("`measure = \"", names(all)[at], "\"`")
    paste("|", kinds[at], "|", labels[at], "|", usage, "|", refused, "|")
  }
  sorted <- order(match(kinds, c("outcome", "data", "design", "measure")))
  header <- c("| Kind | Feature | Ask with | Refused with |", "|---|---|---|---|")
  paste(c(header, vapply(sorted, row_of, "")), collapse = "\n")
}
