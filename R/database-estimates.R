# Areas and their covariance for a lazy table. The definitions are those of the Rust core's
# covariance.rs: the engine sums products of influences, and R applies the small-sample factors.

# Placements are proportions, and sums in an engine come in no fixed order. Differences below this
# are rounding.
placement_noise <- 1e-13

#' Estimate areas and covariances inside a database
#'
#' @param data (tbl_lazy)
#' @param request (list) `response` (symbol or call); `markers` (named list of those); `env`
#'   (environment); `by` (character); `counts`, `weights` and `cluster` (string or NULL);
#'   `levels` (control and case, or NULL); `reversed` (logical, one a marker); `joint` (flag: one
#'   set of all k markers on their complete rows, or else a set of k = 1 for each).
#' @return (list) `groups`, a data frame; and matrices with a column for each group and set, sets
#'   varying fastest: `area` (k rows), `covariance` and `difference` (k^2), and `subjects`,
#'   `units` and `effective` (controls, cases).
#' @noRd
database_estimates <- function(data, request) {
  workspace <- open_workspace(data)
  on.exit(close_workspace(workspace))
  choose_levels <- function(values) {
    strict_levels(values, request$levels, label_of(request$response))
  }
  source <- prepare_source(data, request, choose_levels, workspace)
  sets <- if (request$joint) list(source$scores) else as.list(source$scores)
  by_set <- lapply(sets, function(scores) {
    # A workspace of its own frees the engine's disk before the next set.
    workspace <- open_workspace(data)
    on.exit(close_workspace(workspace))
    rows <- complete_rows(source$rows, scores)
    reversed <- request$reversed[match(scores, source$scores)]
    tallies <- tally_markers(rows, scores, reversed, workspace)
    estimate_from_tallies(rows, tallies, source$group_ids)
  })
  fields <- lapply(rlang::set_names(names(by_set[[1]])), function(field) {
    parts <- lapply(by_set, `[[`, field)
    matrix(do.call(rbind, parts), nrow = nrow(parts[[1]]))
  })
  c(list(groups = source$groups), fields)
}

#' @param rows (tbl_lazy) Complete rows.
#' @param scores (character) Names of columns.
#' @param reversed (logical) One for each.
#' @param workspace (environment)
#' @return (list) Results of `tally_in_engine()`, named by score.
#' @noRd
tally_markers <- function(rows, scores, reversed, workspace) {
  tally <- function(score, cuts, reversed) tally_in_engine(rows, score, cuts, reversed, workspace)
  Map(tally, scores, sample_cut_points(rows, scores), reversed)
}

#' Estimate one set of markers
#'
#' @param rows (tbl_lazy) Complete rows.
#' @param tallies (list) From `tally_markers()`.
#' @param group_ids (double) The groups to report, in order.
#' @return (list) The matrices of `database_estimates()`, with a column for each group.
#' @noRd
estimate_from_tallies <- function(rows, tallies, group_ids) {
  in_order <- function(table) table[match(group_ids, table$group_id), , drop = FALSE]
  totals <- lapply(unname(tallies), function(marker) in_order(marker$totals))
  sums <- in_order(sum_influences(rows, tallies))
  check_same_rows(sums, totals)
  by_class <- function(name) {
    values <- rbind(sums[[paste0(name, "_0")]], sums[[paste0(name, "_1")]])
    replace(values, is.na(values), 0)
  }
  mass <- by_class("mass")
  units <- by_class("units")
  factors <- influence_factors(units, sums$clusters)
  scale_by <- function(kind) {
    pairs <- marker_pairs(length(tallies))
    do.call(
      rbind,
      lapply(pairs$name, function(pair) {
        parts <- lapply(names(factors), function(part) {
          factors[[part]] * (sums[[paste(kind, part, pair, sep = "_")]] %||% 0)
        })
        replace(Reduce(`+`, parts), mass[1, ] == 0 | mass[2, ] == 0, NaN)
      })
    )
  }
  remove_rounding_noise(list(
    area = do.call(rbind, lapply(totals, `[[`, "area")),
    covariance = scale_by("product"),
    difference = scale_by("distance"),
    subjects = by_class("subjects"),
    units = units,
    effective = mass^2 / by_class("squares")
  ))
}

#' The small-sample factors of the controls' part, the cases' and, with clusters, their sum
#'
#' Obuchowski's f0 A^2 + f1 B^2 + 2 f A B is (f0 - f) A^2 + (f1 - f) B^2 + f (A + B)^2.
#'
#' @param units (matrix) Independent controls and cases, in a column for each group.
#' @param clusters (double or NULL) The clusters in each group.
#' @noRd
influence_factors <- function(units, clusters) {
  correction <- function(units) ifelse(units > 1, units / (units - 1), NaN)
  own <- list(controls = correction(units[1, ]), cases = correction(units[2, ]))
  if (is.null(clusters)) {
    return(own)
  }
  c(lapply(own, `-`, correction(clusters)), list(both = correction(clusters)))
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
      abort(
        "database",
        "The table gave different rows each time it was read. ",
        "If it is sampled or still being written, fix its rows with dplyr::compute() first."
      )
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
  area <- estimates$area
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
  estimates$area <- area
  estimates
}
