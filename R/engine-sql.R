# Areas and their covariance, computed in a database. The engine gathers the sums that the core
# would, and the core's own last step turns them into a covariance.

# Returns the fields of `estimate_study()`, with one group after another.
estimate_in_database <- function(study, markers) {
  sql <- study$table$sql
  scores <- study$table$score_columns[markers]
  reversed <- study$reversed[markers]
  sums <- with_status(
    paste("Computing in the database:", toString(study$markers[markers], 60L)),
    fetch_numbers(estimates_statement(sql, scores, reversed), sql$dialect)
  )
  if (!all(sums$group_id %in% sql$ids)) {
    refuse_changing_table()
  }
  sums <- sums[match(sql$ids, sums$group_id), , drop = FALSE]
  # A matrix with a row for each name and a column for each group. An absent sum is zero.
  gather <- function(names, absent = 0) {
    values <- do.call(rbind, lapply(names, function(name) sums[[name]] %||% numeric(nrow(sums))))
    replace(values, is.na(values), absent)
  }
  of_classes <- function(name) gather(paste0(name, "_", 0:1))
  # If every read saw the same rows, the survey counted them, and their influences sum to zero.
  counted <- sql$group_counts[, if (length(scores) > 1L) "complete" else paste0("has_", scores)]
  drifts <- gather(paste0("drift_", seq_along(scores)))
  if (any(gather("used_rows") != counted) || any(abs(drifts) > 1e-8)) {
    refuse_changing_table()
  }
  clusters <- if (!is.null(sums$clusters)) gather("clusters")
  parts <- rlang::set_names(c("controls", "cases", if (!is.null(clusters)) "both"))
  pairs <- marker_pairs(length(scores))$name
  by_part <- function(kind) lapply(parts, \(part) gather(paste(kind, part, pairs, sep = "_")))
  sizes <- list(independent = of_classes("independent"), clusters = clusters)
  products <- list(products = by_part("product"), distances = by_part("distance"))
  variances <- core(rs_covariance, c(products, sizes))
  areas <- gather(paste0("area_", seq_along(scores)), absent = NaN)
  areas[reversed, ] <- 1 - areas[reversed, ]
  subjects <- of_classes("subjects")
  list(
    estimate = areas,
    covariance = variances$covariance,
    difference = variances$difference,
    subjects = subjects,
    independent = of_classes("independent"),
    effective = replace(1 / of_classes("squares"), subjects == 0, NaN),
    clusters = clusters %||% rep(NaN, nrow(sums))
  )
}
