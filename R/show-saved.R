# The conversion of tables and comparisons that versions 0.1.0 and 0.2.0 saved. Those held their
# facts only in sentences and in the order of their columns. Nothing else reads facts so.

about_saved_table <- function(table) {
  about <- attr(table, "about")
  rows <- plain_table(table)
  notes <- paste(about$intervals, collapse = " ")
  level <- stringi::stri_extract_first_regex(notes, "[0-9][0-9.,]*(?=%)")
  keys <- names(rows)[cumsum(names(rows) %in% c("estimate", "specificity")) == 0L]
  subject <- max(which(keys %in% subject_keys), 1L)
  about$groups <- setdiff(keys[seq_len(subject - 1L)], saved_keys(about$classes))
  about$conf.level <- if (!is.na(level)) as.numeric(chartr(",", ".", level)) / 100
  about$one.sided <- grepl("difference is (less|greater)", notes)
  about$intervals <- if (nzchar(notes)) paste(about$intervals, collapse = "\n")
  if (!"measure" %in% setdiff(keys, about$groups)) {
    about$measure <- if (identical(keys, "term")) "average.precision" else "auc"
  }
  # Only their number shows whether the rows are still those that were saved.
  about$rows <- if (identical(about$size, nrow(rows))) rows else vctrs::vec_ptype(rows)
  about$band <- saved_bands(about$over.time)$estimates
  about$over.time <- NULL
  about
}

# A comparison as it is made now, whichever version saved it.
current_comparison <- function(x) {
  if (!is.null(x[["about"]])) {
    return(x)
  }
  x$measure <- x[["measure"]] %||% "auc"
  is_one <- length(x$measure) == 1L
  ours <- c(saved_keys(x$classes), if (!is_one) "measure")
  x$about <- list(
    groups = setdiff(names(columns_before(x$estimates, "marker")), ours),
    bands = saved_bands(x$over.time, x$covariance, x$test),
    compares.groups = length(unique(x$estimates$marker)) == 1L,
    chance = if (is_one && !is.null(x$chance)) stats::setNames(x$chance, x$measure),
    # Version 0.1.0 did not record its test, and printed no methods.
    omits.methods = is.null(x$test)
  )
  x$test <- x$test %||% "delong"
  # The matrices had names only if the comparison had several parts.
  keys <- columns_before(x$global, "statistic")
  keys <- vctrs::vec_unique(keys[is.null(x$over.time) | names(keys) != "time"])
  if (is.null(names(x$covariance)) && ncol(keys) > 0L) {
    names(x$covariance) <- group_labels(keys)
  }
  x
}

# Our keys that may stand among the groups, given a result's lines on its classes.
saved_keys <- function(classes) {
  says <- function(pattern) any(grepl(pattern, classes))
  c(if (says("^Cases: event (of|\")")) "time", if (says("^Classes of ")) c("class", "average"))
}

# Version 0.2.0 saved the engine's numbers in `over.time`, for a figure to find its bands from. A
# table's matrices had a column for each horizon of each set, and a comparison had families.
saved_bands <- function(basis, covariances = NULL, test = NULL) {
  if (length(basis$times) < 2L) {
    return(NULL)
  }
  measure <- utils::modifyList(new_measure(basis$measure$key), basis$measure)
  old <- basis$estimates
  size <- nrow(old$estimate)
  column <- c(col(old$estimate))
  keys <- list(
    set = (column - 1L) %/% length(basis$times),
    marker = c(row(old$estimate)),
    time = rep_len(rep(basis$times, each = size), length(column))
  )
  sizes <- lapply(old[class_size_fields], function(sizes) sizes[, column, drop = FALSE])
  sizes$clusters <- old$clusters[column]
  estimates <- new_estimates(keys, c(old$estimate), sizes, measure)
  covariance <- c(attr(old, "horizons")$covariance)
  estimates <- with_covariances(estimates, block_pairs(keys$set), covariance)
  estimates$df <- nan_to_na(c(old[["df"]]) %||% estimates$df)
  estimates$shared$has_own_df <- !is.null(old[["df"]] %||% old$imputed)
  if (!is.null(old$imputed)) {
    imputed <- array(old$imputed, c(size, nrow(old$imputed) / size, ncol(old$imputed)))
    imputed <- matrix(aperm(imputed, c(2L, 1L, 3L)), ncol = length(column))
    estimates$df <- missing_information(imputed, estimates$variance, estimates$df)$df
  }
  families <- lapply(basis$families, function(family) {
    inner <- if (is.null(family$difference)) family$covariance else -family$difference / 2
    added <- list(heaviest = 0 * family$evidence$subjects, shared = list(measure = measure))
    c(family, list(inner = inner, estimates = c(family$evidence, added)))
  })
  contrasts <- if (length(families) > 0L) {
    contrast_bands(families, basis$times, covariances, basis$matrix, basis$options, test)
  }
  list(estimates = estimate_band(estimates, basis$options), contrasts = contrasts)
}
