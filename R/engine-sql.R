# Areas and their covariance for a lazy table. The engine gathers the sums that the core would, and
# the core's own last step turns them into a covariance.

# Placements are proportions, and sums in an engine come in no fixed order. Differences below this
# are rounding.
placement_noise <- 1e-13

#' @param study (list) The study of a lazy table.
#' @inheritParams estimate_study
#' @return As `estimate_study()`.
#' @noRd
estimate_in_database <- function(study, joint) {
  sets <- if (joint) list(study$score_columns) else as.list(study$score_columns)
  by_set <- lapply(sets, function(scores) {
    # A workspace of its own frees the engine's disk before the next set.
    workspace <- local_workspace(study$rows)
    rows <- complete_rows(study$rows, scores)
    reversed <- study$reversed[match(scores, study$score_columns)]
    estimate_from_tallies(rows, tally_markers(rows, scores, reversed, workspace), study$groups$ids)
  })
  check_unchanged(study)
  do.call(Map, c(list(rbind), by_set))
}

#' Estimate one set of markers
#' @param rows (tbl_lazy) Complete rows.
#' @param tallies (list) From `tally_markers()`.
#' @param group_ids (double) The groups to report, in order.
#' @return The matrices of `estimate_study()`, with a column for each group.
#' @noRd
estimate_from_tallies <- function(rows, tallies, group_ids) {
  in_order <- function(table) table[match(group_ids, table$group_id), , drop = FALSE]
  totals <- lapply(unname(tallies), function(marker) in_order(marker$totals))
  sums <- in_order(sum_influences(rows, tallies))
  check_same_rows(sums, totals)
  # A matrix with a row for each name and a column for each group. An absent sum is zero.
  gather <- function(names) {
    values <- do.call(rbind, lapply(names, function(name) sums[[name]] %||% numeric(nrow(sums))))
    replace(values, is.na(values), 0)
  }
  by_class <- function(name) gather(paste0(name, "_", 0:1))
  is_clustered <- !is.null(sums$clusters)
  by_part <- function(kind) {
    parts <- rlang::set_names(c("controls", "cases", if (is_clustered) "both"))
    lapply(parts, function(part) {
      gather(paste(kind, part, marker_pairs(length(tallies))$name, sep = "_"))
    })
  }
  variances <- core(
    rs_covariance,
    list(
      products = by_part("product"),
      distances = by_part("distance"),
      independent = by_class("independent"),
      clusters = if (is_clustered) gather("clusters")
    )
  )
  remove_rounding_noise(list(
    estimate = do.call(rbind, lapply(totals, `[[`, "area")),
    covariance = matrix(variances$covariance, ncol = nrow(sums)),
    difference = matrix(variances$difference, ncol = nrow(sums)),
    subjects = by_class("subjects"),
    independent = by_class("independent"),
    effective = by_class("mass")^2 / by_class("squares"),
    clusters = if (is_clustered) gather("clusters") else matrix(NaN, 1L, nrow(sums))
  ))
}

#' Refuse a table that gave different rows to different queries
#'
#' If every query saw the same rows, their masses agree and the influences sum to zero.
#'
#' @param sums (data.frame) From `sum_influences()`.
#' @param totals (list of data frames) Each marker's totals, for the same groups.
#' @noRd
check_same_rows <- function(sums, totals) {
  for (marker in seq_along(totals)) {
    found <- c(sums$mass_0, sums$mass_1)
    expected <- c(totals[[marker]]$total_0, totals[[marker]]$total_1)
    errors <- c(found / expected - 1, sums[[paste0("drift_", marker)]])
    if (any(is.na(found) != is.na(expected)) || any(abs(errors) > 1e-8, na.rm = TRUE)) {
      refuse_changing_table()
    }
  }
}

#' Restore the exact results of separated classes, constant scores and coinciding markers
#'
#' Otherwise a test of two equal markers would divide one rounding error by another.
#'
#' @param estimates (list of matrices)
#' @noRd
remove_rounding_noise <- function(estimates) {
  area <- estimates$estimate
  pairs <- marker_pairs(nrow(area))
  noise <- rep(placement_noise^2 * colSums(1 / estimates$effective), each = nrow(pairs))
  for (field in c("covariance", "difference")) {
    estimates[[field]][which(abs(estimates[[field]]) < noise)] <- 0
  }
  exact <- which(abs(area - round(2 * area) / 2) < placement_noise)
  area[exact] <- round(2 * area[exact]) / 2
  for (pair in which(pairs$row > pairs$column)) {
    earlier <- area[pairs$column[pair], ]
    same <- which(abs(area[pairs$row[pair], ] - earlier) < placement_noise)
    area[pairs$row[pair], same] <- earlier[same]
  }
  estimates$estimate <- area
  estimates
}
