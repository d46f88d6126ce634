# Multiply imputed data. Its study is that of the first completed data set, with the studies of all
# of them as `imputations`.

#' @param data (any) What the user gave.
#' @noRd
is_imputed <- function(data) inherits(data, c("mids", "mild"))

#' @param data (mids or mild) mice's imputations, or its list of completed data sets.
#' @param read (function) Takes a data frame, and returns its study.
#' @noRd
study_of_imputations <- function(data, read) {
  if (inherits(data, "mids")) {
    rlang::check_installed("mice", "to read imputed data.")
    data <- mice::complete(data, "all")
  }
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
