#' Which outcomes, designs and measures combine
#'
#' A study's features are its kind of outcome, its kind of `data`, any designs, and a measure. Two
#' features either work together or stop with an error of class `rustroc_unsupported` that names
#' both. None is ever ignored. Each pair that works is tested against an independent computation,
#' and more work together if every two of them do.
#'
#' The table lists each refused pair once, so look for a feature in both columns. Whatever needs a
#' censored outcome, such as a concordance, also has that outcome's refusals, and `average` has
#' those of many classes. Calibration and accuracy have no `average`. A study has one kind of
#' outcome and one of `data`, except that a survey design may be made from
#' [imputed data][rustroc-imputation].
#'
#' `r support_table()`
#'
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
  labels <- gsub("'(\\w+)'", "`\\1`", vapply(all, `[[`, "", "label"))
  is_refused <- function(one, other) {
    are_alternatives <- one$kind == other$kind && one$kind != "design"
    !are_alternatives && !combines(one, other)
  }
  refused <- outer(all, all, Vectorize(is_refused))
  rows <- c("| Feature | Refused with |", "|---|---|")
  # The feature with the most refusals takes them all, which leaves the fewest rows.
  while (any(refused)) {
    at <- which.max(rowSums(refused))
    name <- labels[at]
    if (!startsWith(name, "`")) {
      name <- paste0(name, ": ", all[[at]]$usage %||% paste0("`\"", names(all)[at], "\"`"))
    }
    rows <- c(rows, paste("|", name, "|", paste(labels[refused[at, ]], collapse = "; "), "|"))
    refused[at, ] <- refused[, at] <- FALSE
  }
  paste(rows, collapse = "\n")
}
