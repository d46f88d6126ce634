# From estimates to their comparison.
#
# What is `compared` has the `markers`, the `groups` if there are any, and the key `along` which the
# estimates differ, "marker" or "group". `matrix` has the contrasts of their `names`. They are shown
# on a `scale`, and it `spans_times` if there are covariances across several horizons.

# `options` has those of the intervals and of the tests. `review` is as from `review_study()`.
new_comparison <- function(parts, compared, options, review) {
  scale <- compared$scale
  options$null <- null_difference(
    check_number(options$margin, "margin", -scale, scale),
    options$alternative
  )
  each <- lapply(parts, function(part) {
    compare_estimates(part$estimates, compared, replace(options, "null", options$null / scale))
  })
  first <- each[[1L]]
  # One part needs no column to tell it from others.
  keyed <- if (length(parts) > 1L) parts else list(list())
  stack <- function(name, before, count = length(first$global$statistic)) {
    size <- length(first[[name]][[before]])
    within <- rep(
      seq_len(if (first$paired) count else 1L),
      each = size / if (first$paired) count else 1L
    )
    stack_parts(lapply(each, `[[`, name), keyed, before, within)
  }
  tables <- list(
    estimates = stack("estimates", if (first$paired) "marker" else "estimate"),
    global = stack("global", "statistic"),
    contrasts = stack("contrasts", "contrast"),
    readers = if (!is.null(first$readers)) stack("readers", "reader", 1L)
  )
  bands <- NULL
  for (name in c("estimates", "contrasts")) {
    if (is.null(options$band) && !is.null(tables[[name]]$band.low)) {
      bands[[name]] <- tables[[name]][band_columns]
      tables[[name]][band_columns] <- NULL
    }
    if (scale != 1) tables[[name]] <- rescale(tables[[name]], scale)
  }
  measures <- unique(vapply(parts, function(part) part$estimates$shared$measure$key, ""))
  result <- list(
    estimates = finish_columns(tables$estimates, compared$groups),
    global = finish_columns(tables$global, compared$groups),
    contrasts = finish_columns(tables$contrasts, compared$groups),
    paired = first$paired,
    covariance = named_covariances(each, keyed, compared),
    options = c(options, unit = scale),
    row.counts = review$row.counts,
    classes = review$classes,
    test = first$test,
    measure = measures,
    chance = if (length(measures) == 1L) parts[[1L]]$estimates$shared$measure$chance else NA_real_,
    about = c(compared$about, list(compares.groups = compared$along == "group", bands = bands))
  )
  result$readers <- if (!is.null(tables$readers)) finish_columns(tables$readers, compared$groups)
  result$average <- parts[[1L]]$keys$average
  result$cause <- compared$cause
  result$domains <- if (isTRUE(compared$are_domains)) TRUE
  class(result) <- "rustroc_comparison"
  result
}

# The columns of one part's tables, and its `covariance` matrices with the `covariance_keys`.
compare_estimates <- function(estimates, compared, options) {
  estimates <- sort_estimates(estimates, c("group", "time", "marker"))
  readers <- estimates$shared$readers
  positions <- positions_along(estimates, compared$along)
  test <- options$test
  if (test == "auto") {
    is_paired <- all(estimates$block[positions[[1L]]] == estimates$block[1L])
    is_plain <- compared$along == "marker" && is_paired && !has_design(estimates)
    is_published <- if (is.null(readers)) is_plain else has_enough_readings(readers)
    test <- if (is_published) "delong" else "hybrid"
  }
  families <- lapply(positions, function(own) {
    new_family(if (length(positions) == 1L) estimates else slice_estimates(estimates, own), test)
  })
  tests <- test_families(families, compared$matrix, options, test)
  keys <- lapply(estimates$keys, `[`, vapply(positions, `[`, 0L, 1L))
  keys <- key_columns(keys, compared$markers, c(if (compared$along == "marker") ".group", "time"))
  stack <- function(name) {
    columns <- if (length(tests) == 1L) {
      tests[[1L]][[name]]
    } else {
      do.call(Map, c(list(c), lapply(tests, `[[`, name)))
    }
    c(lapply(keys, rep, each = length(columns$p.value) / length(tests)), columns)
  }
  order <- c(".group", "time", "marker")
  found <- list(
    estimates = c(
      key_columns(estimates$keys, compared$markers, order),
      estimate_columns(estimates, options, compared$has_classes)
    ),
    global = stack("global"),
    contrasts = stack("contrasts"),
    paired = !is.null(families[[1L]]$difference),
    covariance = lapply(families, `[[`, "covariance"),
    covariance_keys = keys,
    slope = if (is.null(estimates$shared$measure$line)) 1 else estimates$shared$measure$line[2L],
    test = test
  )
  if (compared$spans_times || !is.null(options$band)) {
    found <- compare_over_time(found, estimates, families, compared, options)
  }
  if (!is.null(readers)) {
    own <- sort_estimates(readers$readings, c("group", "time", "marker", "reader"))
    # Whatever is amiss with the cases has been said of the means.
    columns <- suppressWarnings(estimate_columns(own, options))
    found$readers <- c(
      key_columns(own$keys, compared$markers, order),
      list(reader = readers$names[own$keys$reader]),
      columns
    )
  }
  found
}

# The families of one group's horizons share a covariance matrix, and their contrasts a band.
compare_over_time <- function(found, estimates, families, compared, options) {
  times <- unique(estimates$keys$time)
  runs <- split(families, (seq_along(families) - 1L) %/% length(times))
  if (length(times) > 1L) {
    by_time <- sort_estimates(estimates, c("time", "group", "marker"))
    found$covariance <- lapply(positions_along(by_time, c(compared$along, "time")), function(own) {
      whole_covariance(slice_estimates(by_time, own))
    })
    found$covariance_keys <- lapply(
      found$covariance_keys[names(found$covariance_keys) != "time"],
      unique
    )
    found$labels <- paste0(
      rep(format_times(times), each = length(compared$names)),
      "/",
      compared$names
    )
  }
  if (compared$has_band) {
    found$estimates <- with_band(found$estimates, estimate_band(estimates, options))
    bands <- Map(
      contrast_band,
      unname(runs),
      found$covariance,
      list(compared$matrix),
      list(options),
      found$test
    )
    found$contrasts <- with_band(found$contrasts, do.call(Map, c(list(c), bands)))
  }
  found
}

# The matrices of all parts, as they are shown. They have names if there could be several.
named_covariances <- function(each, parts, compared) {
  name_part <- function(found, part) {
    labels <- if (is.null(found$labels)) compared$names else found$labels
    matrices <- lapply(found$covariance, function(covariance) {
      dimnames(covariance) <- list(labels, labels)
      nan_to_na(covariance) * (compared$scale * found$slope)^2
    })
    keys <- found$covariance_keys
    keys <- c(
      if (!is.null(keys$.group)) compared$groups$keys[keys$.group, , drop = FALSE],
      keys[names(keys) == "time" & !compared$spans_times & length(unique(keys$time)) > 1L],
      part$keys
    )
    if (length(keys) > 0L) stats::setNames(matrices, group_labels(keys)) else matrices
  }
  do.call(c, Map(name_part, each, parts))
}

check_compared <- function(names) {
  if (length(names) < 2L) {
    abort("argument", "A comparison needs at least two markers, curves or groups.")
  }
  if (length(names) > 300L) {
    abort(
      "limit",
      "At most 300 areas can be compared at once, but there are {length(names)}.",
      "To screen more, use auc_table()."
    )
  }
  names
}
