# From estimates to their comparison.
#
# What is `compared` has the `markers`, the `groups` if there are any, and the key `along` which the
# estimates differ, "marker" or "group". `matrix` has the contrasts of their `names`. They are shown
# on a `scale`, and it `spans_times` if there are covariances across several horizons.

# `options` has those of the intervals and of the tests. `review` is as from `review_study()`.
new_comparison <- function(parts, compared, options, review) {
  scale <- compared$scale
  options$null <- 0
  if (!identical(options$margin, 0)) {
    margin <- check_number(options$margin, "margin", -scale, scale)
    options$null <- null_difference(margin, options$alternative)
  }
  in_proportions <- replace(options, "null", options$null / scale)
  # One part needs no keys to tell it from others.
  result <- if (length(parts) == 1L) {
    compare_estimates(parts[[1L]]$estimates, NULL, compared, in_proportions)
  } else {
    compare_part <- \(part) compare_estimates(part$estimates, part$keys, compared, in_proportions)
    stack_comparisons(lapply(parts, compare_part), parts)
  }
  about <- c(compared$about, list(compares.groups = compared$along == "group"), result$about)
  for (name in c("estimates", "contrasts", "global", if (!is.null(result$readers)) "readers")) {
    columns <- result[[name]]
    if (is.null(options$band) && !is.null(columns$band.low)) {
      about$bands[[name]] <- columns[band_columns]
      columns[band_columns] <- NULL
    }
    if (!is.null(columns$.levels)) {
      about$each.level <- columns$.levels
      columns$.levels <- NULL
    }
    if (scale != 1 && name != "global") {
      columns <- rescale(columns, scale)
    }
    result[[name]] <- finish_columns(columns, compared$groups)
  }
  result[c("options", "row.counts", "classes", "about")] <-
    list(c(options, unit = scale), review$row.counts, review$classes, about)
  result$average <- parts[[1L]]$keys$average
  result$cause <- compared$cause
  result$domains <- if (isTRUE(compared$are_domains)) TRUE
  class(result) <- "rustroc_comparison"
  result
}

# The comparison of one part, with its tables as lists of columns.
compare_estimates <- function(estimates, part_keys, compared, options) {
  positions <- list(seq_along(estimates$estimate))
  if (!is.null(compared$groups) || !is.null(estimates$keys$time)) {
    estimates <- sort_estimates(estimates, c("group", "time", "marker"))
    positions <- positions_along(estimates, compared$along)
  }
  readers <- estimates$shared$readers
  families <- lapply(positions, function(own) {
    own <- if (length(positions) == 1L) estimates else slice_estimates(estimates, own)
    new_family(own, if (options$test == "delong") "delong" else "hybrid")
  })
  tests <- test_families(families, compared$matrix, options)
  test <- tests$test
  families <- tests$families
  order <- c(".group", "time", "marker")
  keys <- key_columns(estimates$keys, compared$markers, order)
  shared <- names(keys) != "marker" & (names(keys) != ".group" | compared$along == "marker")
  family_keys <- lapply(keys[shared], `[`, unlist(lapply(positions, `[`, 1L)))
  measure <- estimates$shared$measure
  found <- list(
    estimates = c(keys, estimate_columns(estimates, options, compared$has_classes)),
    global = c(family_keys, tests$global),
    contrasts = c(lapply(family_keys, rep, each = nrow(compared$matrix)), tests$contrasts),
    paired = !is.null(families[[1L]]$difference),
    covariance = lapply(families, `[[`, "covariance"),
    test = if (test == "delong" && !is.null(readers)) "hillis" else test,
    measure = measure$key,
    chance = measure$chance
  )
  if (test == "hybrid") {
    is_box <- vapply(families, takes_box_test, NA, tests$rank)
    found$about <- compact(list(doubt = tests[["doubt"]], is.box = unique(is_box)))
  }
  labels <- compared$names
  times <- unique(keys$time)
  if (compared$spans_times) {
    by_time <- sort_estimates(estimates, c("time", "group", "marker"))
    runs <- positions_along(by_time, c(compared$along, "time"))
    found$covariance <- lapply(runs, function(own) whole_covariance(slice_estimates(by_time, own)))
    labels <- paste0(rep(format_times(times), each = length(labels)), "/", labels)
  }
  if (isTRUE(compared$has_band)) {
    found$estimates <- with_band(found$estimates, estimate_band(estimates, options))
    bands <- contrast_bands(families, times, found$covariance, compared$matrix, options, test)
    found$contrasts <- with_band(found$contrasts, bands)
  }
  unit <- compared$scale * if (is.null(measure$line)) 1 else measure$line[2L]
  found$covariance <- lapply(found$covariance, function(covariance) {
    dimnames(covariance) <- list(labels, labels)
    nan_to_na(covariance) * unit^2
  })
  if (length(positions) > 1L || !is.null(compared$groups) || !is.null(part_keys)) {
    names(found$covariance) <- name_covariances(family_keys, part_keys, compared)
  }
  if (!is.null(readers)) {
    own <- sort_estimates(readers$readings, c("group", "time", "marker", "reader"))
    # Whatever is amiss with the cases has been said of the means.
    columns <- suppressWarnings(estimate_columns(own, options))
    reader <- list(reader = readers$names[own$keys$reader])
    found$readers <- c(key_columns(own$keys, compared$markers, order), reader, columns)
    if (length(found$contrasts$estimate) == 1L) {
      found$about$pilot <- reader_components(families[[1L]]$estimates, c(compared$matrix))
    }
  }
  found
}

# Each family has a matrix, except that those of one group's horizons may share one.
name_covariances <- function(keys, part_keys, compared) {
  if (compared$spans_times || length(unique(keys$time)) == 1L) {
    keys <- lapply(keys[names(keys) != "time"], unique)
  }
  groups <- if (!is.null(keys$.group)) compared$groups$keys[keys$.group, , drop = FALSE]
  labels <- group_labels(c(groups, keys[names(keys) == "time"], part_keys))
  if (length(labels) > 0L) labels
}

# Paired estimates keep each family's parts together.
stack_comparisons <- function(each, parts) {
  result <- each[[1L]]
  count <- if (result$paired) length(result$global$statistic) else 1L
  before <- c(
    estimates = if (result$paired) "marker" else "estimate",
    global = "statistic",
    contrasts = "contrast",
    readers = "reader"
  )
  for (name in intersect(names(before), names(result))) {
    size <- length(result[[name]][[before[name]]])
    within <- if (name == "readers") integer(size) else rep(seq_len(count), each = size / count)
    result[[name]] <- stack_parts(lapply(each, `[[`, name), parts, before[name], within)
  }
  result$covariance <- do.call(c, lapply(each, `[[`, "covariance"))
  result$about$is.box <- unique(unlist(lapply(each, function(one) one$about$is.box)))
  result$measure <- unique(vapply(each, `[[`, "", "measure"))
  result$chance <- if (length(result$measure) == 1L) result$chance else NA_real_
  result
}
