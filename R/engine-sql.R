# Areas or mean losses and their covariance, computed in a database. The engine gathers the sums
# that the core would, and the core's own last step turns them into a covariance.

# Returns the fields of `estimate_study()`, with one group after another.
estimate_in_database <- function(study, markers, name) {
  sql <- study$table$sql
  scores <- study$table$score_columns[markers]
  reversed <- study$reversed[markers]
  sums <- with_status(
    paste("Computing in the database:", toString(study$markers[markers], 60L)),
    fetch_numbers(estimates_statement(sql, scores, reversed, name), sql$dialect)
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
  sizes$pools_classes <- name != "auc"
  products <- list(products = by_part("product"), distances = by_part("distance"))
  variances <- core(rs_covariance, c(products, sizes))
  areas <- gather(paste0("area_", seq_along(scores)), absent = NaN)
  areas[areas %in% -1] <- Inf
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

# As `weight_census()`. PostgreSQL refuses a square that is too small for a double.
census_in_database <- function(sql, light_below) {
  squares <- sprintf("CASE WHEN row_weight > 1e-100 THEN %s * row_weight ELSE 0 END", sql$mass)
  heavy <- c("group_id", heavy = sprintf("NULLIF(SUM(%s), 0) / SUM(%s)", squares, sql$mass))
  steps <- used_steps(sql, character(), scales_by_class = FALSE)
  steps["rustroc_heavy"] <- sql_select(heavy, "rustroc_used", by = "group_id")
  limit <- paste("heavy *", sql_numbers(light_below, sql$dialect))
  amounts <- c(
    mass = paste(sql$mass, "/ heavy"),
    light = sprintf("CASE WHEN row_weight < %s THEN %s ELSE 0 END", limit, sql$count),
    heavy = sprintf("CASE WHEN row_weight >= %s THEN %s ELSE 0 END", limit, sql$count)
  )
  sums <- lapply(amounts, function(amount) sprintf("SUM(%s)", split_by_class(amount)))
  columns <- c(group_id = "u.group_id", unlist(sums))
  from <- "rustroc_used u JOIN rustroc_heavy h ON u.group_id = h.group_id"
  found <- fetch_numbers(sql_with(steps, sql_select(columns, from, by = "u.group_id")), sql$dialect)
  found <- found[match(sql$ids, found$group_id), ]
  found[is.na(found)] <- 0
  lapply(rlang::set_names(names(amounts)), function(name) t(found[paste0(name, 1:2)]))
}
