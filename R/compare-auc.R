#' Compare the areas of several markers
#'
#' Estimates the areas and their full DeLong covariance, tests whether they are all equal, and tests
#' contrasts between them with adjusted p-values.
#'
#' Markers in one table are paired, and use the rows where all of them are present. With `by`, they
#' are compared within each group; one marker with `by` compares the groups, as independent samples.
#' A list of curves is paired if [are.paired()] says so of all of them. Up to 300 can be compared.
#'
#' The global statistic is `d' S^- d` for the contrasts `d` and their covariance `S`, on as many
#' degrees of freedom as `S` has rank, so markers that coincide count once. It tests `contrasts`
#' jointly if those are given. Contrasts are referred to the normal distribution if paired, and to
#' Welch's t if not, as in [roc.test()]. Their intervals are not adjusted.
#'
#' @param data (data frame, lazy table or list) A table as for [auc_table()], or a named list of
#'   curves, whose unit the results and `margin` then have.
#' @inheritParams auc_table
#' @param reference (string, number or NULL) The marker to subtract from each other one. By default
#'   all pairs are compared, the first minus the second.
#' @param contrasts (matrix or NULL) Your own contrasts: a row for each, and a column for each
#'   marker, in order or by name.
#' @param p.adjust.method (string) Any method of [stats::p.adjust()], applied within each group.
#' @param alternative,margin (string, number) For the contrasts, as in [roc.test()].
#' @param paired (flag or NULL) For a list of curves, as in [roc.test()].
#' @param method (string) The interval of each area; see [ci.auc()].
#' @return A list of class `rustroc_comparison`, with `paired` and three data frames:
#'   * `estimates`, as from [auc_table()];
#'   * `global`: `statistic`, `df`, `p.value`;
#'   * `contrasts`: `contrast`, `estimate`, `std.error`, `conf.low`, `conf.high`, `statistic`,
#'     `p.value`, `p.adjusted`.
#'
#'   [vcov()][tidy.roc] gives the covariance, and [autoplot()][autoplot.roc] a forest plot.
#' @references DeLong ER, DeLong DM, Clarke-Pearson DL (1988). *Biometrics* 44, 837-845.
#' @examples
#' flowers <- transform(iris[51:150, ], virginica = Species == "virginica")
#' compare_auc(flowers, virginica ~ Sepal.Length + Sepal.Width + Petal.Length)
#' compare_auc(
#'   titanic_scores, survived ~ logistic + neural_net,
#'   reference = "logistic", alternative = "greater", margin = 0.1
#' )
#' @export
compare_auc <- function(
  data,
  formula,
  by = NULL,
  counts = NULL,
  weights = NULL,
  cluster = NULL,
  levels = NULL,
  direction = "<",
  reference = NULL,
  contrasts = NULL,
  p.adjust.method = "holm",
  alternative = c("two.sided", "less", "greater"),
  margin = 0,
  paired = NULL,
  conf.level = 0.95,
  method = c("hybrid", "delong", "logit", "score"),
  ...
) {
  check_dots(..., .report = abort)
  options <- c(
    interval_options(method, conf.level),
    list(
      alternative = choose_one(alternative, test_alternatives, "alternative"),
      margin = margin,
      p.adjust.method = choose_one(p.adjust.method, stats::p.adjust.methods, "p.adjust.method")
    )
  )
  study <- if (is.list(data) && !is.object(data)) {
    for_tables <- c("formula", "by", "counts", "weights", "cluster", "levels", "direction")
    unused <- intersect(names(match.call()), for_tables)
    if (length(unused) > 0L) {
      abort("unused_argument", "'", unused[1L], "' is for a table. Curves get theirs from roc().")
    }
    study_of_curves(data, paired)
  } else {
    columns <- named_columns(by, counts, weights, cluster)
    study_of_table(data, table_request(data, formula, columns, levels, direction), paired)
  }
  if (length(study$names) < 2L) {
    abort("argument", "A comparison needs at least two markers, curves or groups.")
  }
  options$null <- null_difference(margin, options$alternative, study$unit)
  matrix <- contrast_matrix(study$names, reference, contrasts)
  tests <- lapply(study$families, test_contrasts, matrix, study$unit, options)
  stack <- function(part) {
    bind_groups(study$groups, do.call(Map, c(list(c), lapply(tests, `[[`, part))))
  }
  result <- list(
    estimates = bind_groups(
      study$estimates$groups,
      area_columns(study$estimates, study$markers, options, study$unit)
    ),
    global = stack("global"),
    contrasts = stack("contrasts"),
    paired = study$paired,
    covariance = lapply(study$families, function(family) {
      structure(
        nan_to_na(family$covariance) * study$unit^2,
        dimnames = list(study$names, study$names)
      )
    }),
    options = c(options, unit = study$unit)
  )
  if (any(result$contrasts$std.error == 0, na.rm = TRUE)) {
    warn(
      "degenerate",
      "Some contrasts have a variance of 0 (markers that order the subjects alike, or ",
      "complete separation), so their intervals and p-values can be misleading."
    )
  }
  structure(result, class = "rustroc_comparison")
}

# A study holds the `estimates`, the `names` of what is compared, and for each of its `groups` a
# family: the areas, their covariance, and the variances of their differences.

#' @param data (data frame or lazy table) The table.
#' @param request (list) From `table_request()`.
#' @param paired (flag or NULL) As the user gave it.
#' @noRd
study_of_table <- function(data, request, paired) {
  markers <- names(request$markers)
  is_paired <- length(markers) > 1L
  if (!is.null(paired) && check_flag(paired, "paired") != is_paired) {
    abort(
      "pairing",
      "Markers in one table are paired, and its groups are not. ",
      "For anything else, give a list of curves."
    )
  }
  check_compared(markers)
  estimates <- estimate_table(data, c(request, joint = TRUE))
  study <- list(estimates = estimates, markers = markers, paired = is_paired, unit = 1)
  if (is_paired) {
    return(c(
      study,
      list(names = markers, groups = estimates$groups, families = paired_families(estimates))
    ))
  }
  check_compared(group_labels(estimates$groups))
  if (!is.null(request$cluster)) {
    refuse_shared_clusters(data, request)
  }
  c(
    study,
    list(
      names = group_labels(estimates$groups),
      groups = list2DF(nrow = 1L),
      families = list(independent_family(estimates))
    )
  )
}

#' @param compared (vector) The markers, curves or groups.
#' @noRd
check_compared <- function(compared) {
  if (length(compared) > 300L) {
    abort("limit", "At most 300 areas can be compared at once. To screen more, use auc_table().")
  }
}

#' @param groups (data frame) Keys.
#' @noRd
group_labels <- function(groups) do.call(paste, c(unname(lapply(groups, as.character)), sep = "/"))

#' @inheritParams study_of_table
#' @noRd
refuse_shared_clusters <- function(data, request) {
  distinct <- function(names) {
    if (is.data.frame(data)) {
      return(nrow(index_groups(as.list(data)[names])$keys))
    }
    dplyr::pull(dplyr::tally(dplyr::distinct(dplyr::ungroup(data), !!!rlang::syms(names))))
  }
  if (distinct(union(request$cluster, request$by)) > distinct(request$cluster)) {
    abort(
      "unsupported",
      "Some clusters span several groups, so the groups are not independent samples."
    )
  }
}

#' @param curves (list) As the user gave it.
#' @param paired (flag or NULL) As the user gave it.
#' @noRd
study_of_curves <- function(curves, paired) {
  curves <- as_curve_list(curves, "data")
  check_compared(curves)
  require_full_areas(curves)
  settled <- settle_pairing(curves, paired)
  estimates <- if (settled$paired) estimate_curves(settled$curves) else estimate_apart(curves)
  estimates$groups <- list2DF(nrow = 1L)
  list(
    estimates = estimates,
    markers = names(curves),
    paired = settled$paired,
    unit = unit_of(curves[[1L]]),
    names = names(curves),
    groups = estimates$groups,
    families = if (settled$paired) {
      paired_families(estimates)
    } else {
      list(independent_family(estimates))
    }
  )
}

#' @param curves (list) Curves.
#' @noRd
require_full_areas <- function(curves) {
  if (!all(vapply(curves, has_delong_area, NA))) {
    abort(
      "unsupported",
      "This needs the full areas of unsmoothed curves. For others, use ci.auc() and roc.test()."
    )
  }
}

#' @param estimates (list) From `estimate_rows()`, with a column for each group.
#' @noRd
paired_families <- function(estimates) {
  lapply(seq_len(ncol(estimates$area)), function(group) {
    square <- function(part) matrix(estimates[[part]][, group], nrow(estimates$area))
    list(
      area = estimates$area[, group],
      covariance = square("covariance"),
      difference = square("difference")
    )
  })
}

#' @param estimates (list) From `estimate_rows()`, with a column for each sample.
#' @noRd
independent_family <- function(estimates) {
  variances <- estimates$covariance[1L, ]
  list(
    area = estimates$area[1L, ],
    covariance = diag(variances, length(variances)),
    units = independent_units(estimates)
  )
}
