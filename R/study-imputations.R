# Multiply imputed data. Its study is that of the first completed data set, with the studies of all
# of them as `imputations`.

is_imputed <- function(data) {
  inherits(data, c("mids", "mild", "imputationList", "svyimputationList"))
}

# A list of the completed data sets, or of their survey designs.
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

study_of_imputations <- function(data, read) {
  data <- completed_data(data)
  if (length(data) < 2L) {
    abort(
      "design",
      "One imputation cannot show how much the missing values add to the error.",
      "Impute several times, as with mice(data, m = 20)."
    )
  }
  sizes <- unique(unlist(lapply(Filter(is.data.frame, data), nrow)))
  if (length(sizes) > 1L) {
    abort(
      "design",
      "Imputations hold the same subjects, but these have {min(sizes)} to {max(sizes)} rows.",
      "For a part of the subjects that differs between imputations, mark it in a column for 'by'."
    )
  }
  studies <- once_each(lapply(lapply(unname(data), in_order_of, data[[1L]]), read))
  study <- studies[[1L]]
  lapply(studies[-1L], require_same_layout, study)
  study$imputations <- studies
  study$features <- c(study$features, "imputed")
  study$notes <- c(study$notes, paste("Pooled over", length(data), "imputations by Rubin's rules."))
  study
}

# mice's long format is a plain data frame, in which each subject has a row for each imputation.
are_stacked_imputations <- function(data, by) {
  is.data.frame(data) && !".imp" %in% by && length(unique(.subset2(data, ".imp"))) > 1L
}

unstack_imputations <- function(data) {
  structure(split(data, data$.imp, drop = TRUE), class = c("mild", "list"))
}

# Columns and their levels are matched by name, so each table takes the order of the first.
in_order_of <- function(table, first) {
  if (is_survey(table)) {
    table$variables <- in_order_of(table$variables, first$variables)
    return(table)
  }
  if (!is.data.frame(table) || !is.data.frame(first)) {
    return(table)
  }
  shared <- intersect(names(first), names(table))
  for (name in Filter(\(name) is.factor(first[[name]]) && is.factor(table[[name]]), shared)) {
    table[[name]] <- factor(table[[name]], union(levels(first[[name]]), levels(table[[name]])))
  }
  table[order(match(names(table), shared))]
}

require_same_layout <- function(study, first) {
  for (part in c("markers", "levels")) {
    if (!identical(study[[part]], first[[part]])) {
      abort(
        "design",
        "The imputations cannot be pooled: one has the {sub('levels', 'classes', part)}
         {quoted(first[[part]])}, and another {quoted(study[[part]])}."
      )
    }
  }
  if (!identical(study$groups$keys, first$groups$keys)) {
    abort(
      "design",
      "The groups of 'by' are not the same in every imputation, so they cannot be pooled.",
      "Merge the rare groups, or group by columns that have no missing values."
    )
  }
}

# Evaluate code that may give the same warning or message for every imputation, and give it once.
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
