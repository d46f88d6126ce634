# Multiply imputed data. Its study is that of the first completed data set, and its layer holds the
# `studies` of all. Pooled estimates keep those of each as `imputed`, and the `complete_df` that
# they would have if nothing were missing, and whether a layer set those. infer-imputations.R has
# the tests.

imputed_feature <- new_feature(
  "data",
  "imputed data",
  "`data` from mice; see [rustroc-imputation]",
  needs = c("rows", "raw variance"),
  denies = "one estimate"
)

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
  layer <- new_layer(imputed_feature, pool_imputations, studies = studies)
  study$layers <- c(list(imputed = layer), study$layers)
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
  names_of <- function(one) list(markers = one$markers, classes = one$outcome$levels)
  for (part in c("markers", "classes")) {
    if (!identical(names_of(study)[[part]], names_of(first)[[part]])) {
      abort(
        "design",
        "The imputations cannot be pooled: one has the {part} {quoted(names_of(first)[[part]])}, and
         another {quoted(names_of(study)[[part]])}."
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

# Rubin's rules.
pool_imputations <- function(study, measure, scope, inner, layer) {
  each <- lapply(layer$studies, inner)
  count <- length(each)
  # Values that all imputations share stay exactly as they are.
  mean_over <- function(read) {
    parts <- lapply(each, read)
    parts[[1L]] + Reduce(`+`, lapply(parts, `-`, parts[[1L]])) / count
  }
  pooled <- each[[1L]]
  for (field in c("estimate", "df", "clusters", class_size_fields)) {
    pooled[[field]] <- mean_over(function(one) one[[field]])
  }
  for (name in setdiff(names(pooled$counts), "left_out")) {
    pooled$counts[[name]] <- mean_over(function(one) one$counts[[name]])
  }
  # A horizon has no estimate if it is past follow-up in any imputation.
  pooled$counts$past <- if (!is.null(pooled$counts$past)) ceiling(pooled$counts$past)
  pooled$imputed <- do.call(rbind, lapply(each, `[[`, "estimate"))

  pairs <- block_pairs(pooled$block)
  deviations <- pooled$imputed - rep(pooled$estimate, each = count)
  first <- deviations[, pairs$first, drop = FALSE]
  second <- deviations[, pairs$second, drop = FALSE]
  total <- function(part, products) {
    within <- mean_over(function(one) covariance_of(one, pairs$first, pairs$second, part))
    within + (1 + 1 / count) * colSums(products) / (count - 1)
  }
  differences <- total("differences", (first - second)^2)
  pooled <- with_covariances(pooled, pairs, total("covariances", first * second), differences)
  is_own <- pooled$shared$complete_has_own_df <- isTRUE(pooled$shared$has_own_df)
  pooled$complete_df <- if (is_own) pooled$df else degrees_of_freedom(pooled)
  pooled$df <- missing_information(pooled$imputed, pooled$variance, pooled$complete_df)$df
  pooled$shared[c("pooled", "has_own_df")] <- list("imputations", TRUE)
  with_note(pooled, paste("Pooled over", count, "imputations by Rubin's rules."))
}

# Barnard and Rubin's degrees of freedom `df`, and the imputations' share of the variance, `fmi`.
missing_information <- function(imputed, variance, complete_df) {
  count <- nrow(imputed)
  shifted <- imputed - rep(imputed[1L, ], each = count)
  between <- colSums((shifted - rep(colMeans(shifted), each = count))^2) / (count - 1)
  share <- ifelse(between > 0, pmin((1 + 1 / count) * between / variance, 1), 0)
  df <- combined_df((count - 1) / share^2, share, complete_df)
  # Their formula takes 2 off the degrees of freedom even of a quantity that no imputation touches.
  list(df = ifelse(share > 0, df, complete_df), fmi = share)
}

combined_df <- function(large_df, share, complete_df) {
  observed_df <- (1 - share) * complete_df * (1 - 2 / (complete_df + 3))
  # Below 1, which needs nearly all information to be missing, t has no usable quantiles.
  pmax(1 / (1 / large_df + 1 / observed_df), pmin(complete_df, 1))
}
