# From a study to a table of its estimates.

# `asked` is from `read_measures()`, and `null` from `null_options()`.
table_of_study <- function(study, asked, band = FALSE, null = NULL) {
  band <- check_band(band, has_horizons(study))
  chosen <- asked$measures
  study <- with_averaged_horizons(study, chosen)
  options <- asked$options
  is_ranked <- identical(null$test, "mann.whitney")
  if (is_ranked) {
    require_mann_whitney(study_features(study))
  }
  series <- length(study$reversed) * group_count(study)
  once_each({
    scope <- table_scope(study, series * length(study$outcome$horizon$times %||% 1), options$method)
    parts <- estimate_parts(study, chosen, asked$average, scope)
    each <- lapply(parts, function(part) {
      sort_estimates(part$estimates, c("group", "marker", "time"))
    })
    if (is_ranked) {
      each <- with_rank_tests(each, parts, study, null$alternative)
    }
    review <- review_study(study, each[[1L]], joint = FALSE, asked$average)
    has_band <- needs_band(study, band, series * length(parts))
    tables <- lapply(each, table_columns_of, study, options, has_band, null)
  })
  size <- length(each[[1L]]$estimate)
  columns <- with_adjusted_p(stack_parts(tables, parts, "estimate", seq_len(size)), null, chosen)
  about <- list(
    intervals = c(
      describe_intervals(options$conf.level, interval_names[[options$method]]),
      describe_null(null, chosen, each)
    ),
    classes = c(
      with_part_notes(review$classes, parts, chosen),
      if (chosen[[1L]]$reads == "ranks") describe_direction(study)
    ),
    row.counts = review$row.counts,
    conf.level = options$conf.level,
    measure = if (!chosen[[1L]]$is_named) chosen[[1L]]$key,
    tested = if (!is.null(null)) tested_values(null$value, chosen),
    band = if (has_band && !band) columns[band_columns],
    each.level = columns$.levels
  )
  columns$.levels <- NULL
  if (!band) {
    columns[band_columns] <- NULL
  }
  about <- c(
    about,
    about_study(study, chosen),
    about_covariance(study, size * length(parts), parts_covariance(each, parts))
  )
  new_study_table(columns, study, about)
}

table_columns_of <- function(estimates, study, options, has_band, null) {
  # An absent class has had a warning that names it.
  results <- estimate_columns(estimates, options, explained = !is.null(study$rows$class_scores))
  if (options$method == "delong") {
    warn_fragile_areas(estimates)
  }
  results <- with_tests(results, null, estimates)
  results <- with_band(results, if (has_band) estimate_band(estimates, options))
  c(key_columns(estimates$keys, study$markers, c(".group", "marker", "time")), results)
}

describe_direction <- function(study) {
  reversed <- study$reversed
  way <- if (all(reversed)) {
    "lower"
  } else if (any(reversed)) {
    paste("lower on", quoted(study$markers[reversed]), "and higher on the rest")
  } else {
    "higher"
  }
  paste0("Direction: cases are expected to score ", way, ".")
}

# A table of this many rows keeps the covariances of its estimates.
max_covarying_rows <- 100L

# In a table, each marker uses its own rows and each group stands alone. The covariances between
# them are found too where that changes no estimate and costs little.
table_scope <- function(study, size, method = "hybrid") {
  rows <- study$table$given %||% length(study$rows$coded)
  is_cheap <- is.null(study$sparse) && size <= max_covarying_rows && size * rows <= 5e6
  joint <- is_cheap && has_all_scores(study)
  is_linked <- joint &&
    study$source == "rows" &&
    groups_depend(study) &&
    !layers_say(study, "links_groups") &&
    (!isTRUE(study$subjects$spans_groups) || are_within_clusters(study))
  new_scope(joint, is_linked, method)
}

has_all_scores <- function(study) {
  if (study$source == "table") {
    return(study$table$census$complete == study$table$census$eligible)
  }
  studies <- c(list(study), study$layers$imputed$studies)
  !any_missing(lapply(studies, function(one) one$rows$scores))
}

# `covariance` is evaluated only for a small table. It is `NA` where it was not found.
about_covariance <- function(study, size, covariance) {
  is_plain <- is.null(study$rows$clusters %||% study$table$design$cluster %||% study$sampling)
  are_apart <- is_plain && !layers_join_groups(study) && is.null(study$layers$imputed)
  list(
    covariance = if (size <= max_covarying_rows) covariance,
    independent.groups = are_apart && !isTRUE(study$subjects$spans_groups)
  )
}

# The covariances of all parts' estimates, in the order of the table's rows.
parts_covariance <- function(each, parts) {
  size <- length(each[[1L]]$estimate)
  rows <- matrix(seq_len(size * length(each)), length(each))
  covariance <- matrix(NA_real_, length(rows), length(rows))
  origin <- function(at) list(each[[at]]$shared$origin, parts[[at]]$keys$class)
  slope <- function(at) each[[at]]$shared$measure$line[2L] %||% 1
  for (one in seq_along(each)) {
    for (other in Filter(function(at) identical(origin(at), origin(one)), seq_along(each))) {
      both <- each[[one]]
      for (field in c("block", "place", "start")) {
        both[[field]] <- c(both[[field]], each[[other]][[field]])
      }
      found <- covariance_of(
        both,
        rep(seq_len(size), size),
        rep(size + seq_len(size), each = size),
        apart = NA
      )
      covariance[rows[one, ], rows[other, ]] <- nan_to_na(found) * slope(one) * slope(other)
    }
  }
  covariance
}
