# Multiply imputed data. Its study is that of the first completed data set, with the studies of all
# of them as `imputations`.

#' @param data (any) What the user gave.
#' @noRd
is_imputed <- function(data) {
  inherits(data, c("mids", "mild", "imputationList", "svyimputationList"))
}

#' A list of the completed data sets, or of their survey designs
#' @param data (list) Imputed data from mice, mitools or survey.
#' @noRd
completed_data <- function(data) {
  if (inherits(data, "mids")) {
    rlang::check_installed("mice", "to read imputed data.")
    return(mice::complete(data, "all"))
  }
  if (inherits(data, "mild")) {
    # With include = TRUE, mice adds the data before imputation as number 0.
    return(data[rlang::names2(data) != "0"])
  }
  data[[if (inherits(data, "svyimputationList")) "designs" else "imputations"]]
}

#' @inheritParams completed_data
#' @param read (function) Takes a data frame or a survey design, and returns its study.
#' @noRd
study_of_imputations <- function(data, read) {
  data <- completed_data(data)
  if (length(data) < 2L) {
    abort(
      "design",
      "One imputation cannot show how much the missing values add to the error.",
      "Impute several times, as with mice(data, m = 20)."
    )
  }
  studies <- once_each(lapply(unname(data), read))
  study <- studies[[1L]]
  for (other in studies[-1L]) {
    if (!identical(other$groups$keys, study$groups$keys)) {
      abort(
        "design",
        "The groups of 'by' are not the same in every imputation, so they cannot be pooled.",
        "Merge the rare groups, or group by columns that have no missing values."
      )
    }
  }
  study$imputations <- studies
  study$features <- c(study$features, "imputed")
  study$notes <- c(study$notes, paste("Pooled over", length(data), "imputations by Rubin's rules."))
  study
}

#' mice's long format is a plain data frame, in which each subject has a row for each imputation
#' @param study (list) The study of a table.
#' @param data (data frame or lazy table) That table.
#' @noRd
warn_stacked_imputations <- function(study, data) {
  is_long <- is.data.frame(data) && all(c(".imp", ".id") %in% names(data))
  if (is_long && !".imp" %in% names(study$groups$keys) && length(unique(data$.imp)) > 1L) {
    warn(
      "design",
      "The column '.imp' shows that the rows are several imputations of the same subjects. They are
       counted as different subjects, so the standard errors are too small.",
      "To pool them, give the result of mice() or mice::complete(imputed, \"all\")."
    )
  }
}

#' Evaluate code that may give the same warning or message for every imputation, and give it once
#' @param code (any) The code.
#' @noRd
once_each <- function(code) {
  seen <- new.env()
  muffle_repeat <- function(restart) {
    function(condition) {
      if (conditionMessage(condition) %in% seen$texts) {
        tryInvokeRestart(restart)
      }
      assign("texts", c(seen$texts, conditionMessage(condition)), envir = seen)
    }
  }
  withCallingHandlers(
    code,
    warning = muffle_repeat("muffleWarning"),
    message = muffle_repeat("muffleMessage")
  )
}
