# The tally of one marker, with its running sums, built inside the engine.
#
# One window over all the scores would pass through a single partition. So the scores are cut into
# ranges, the sums run within each range, and a small table holds what lies below each range.

most_ranges <- 256
sampled_per_range <- 64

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

#' Cut points that share the rows about evenly among ranges
#'
#' They come from a sample, which affects the balance of the work but not its result.
#'
#' @param rows (tbl_lazy) Complete rows.
#' @param scores (character) Names of columns.
#' @return (list of doubles) Ascending, for each score.
#' @noRd
sample_cut_points <- function(rows, scores) {
  size <- collect_numbers(dplyr::count(rows))$n
  ranges <- min(most_ranges, ceiling(sqrt(size) / 4))
  if (ranges <= 1) {
    return(lapply(scores, function(score) numeric()))
  }
  sampled <- rows |>
    dplyr::transmute(
      !!!lapply(rlang::set_names(scores), as_double),
      draw = stats::runif(dplyr::n())
    ) |>
    dplyr::filter(.data$draw < !!double_literal(ranges * sampled_per_range / size)) |>
    collect_numbers()
  lapply(sampled[scores], function(values) {
    values <- values[abs(values) < 1e308]
    cuts <- stats::quantile(values, seq_len(ranges - 1) / ranges, type = 1, names = FALSE)
    unique(cuts[!is.na(cuts)])
  })
}

#' An expression for the range that holds `value`
#'
#' It finds a block of cut points, then a place within it. Spark took twice as long over the deep
#' nesting of a binary search.
#'
#' @param cuts (double) Ascending.
#' @noRd
range_of_score <- function(cuts) {
  first_below <- function(limits, results) {
    if (length(limits) == 0) {
      return(results[[1L]])
    }
    tests <- lapply(limits, function(limit) call("<", quote(value), double_literal(limit)))
    rlang::call2("case_when", !!!Map(rlang::call2, list("~"), c(tests, TRUE), results))
  }
  ranges <- seq_len(length(cuts) + 1L)
  blocks <- unname(split(ranges, (ranges - 1L) %/% sqrt(most_ranges)))
  within <- lapply(blocks, function(block) first_below(cuts[utils::head(block, -1L)], block))
  first_below(cuts[utils::head(vapply(blocks, max, 0L), -1L)], within)
}

#' Tally one marker
#'
#' @param rows (tbl_lazy) Complete rows, of the study.
#' @param score (string) The marker's column.
#' @param cuts (double) From `sample_cut_points()`.
#' @param reversed (flag) Whether lower scores point to a case. "Below" then means higher.
#' @param workspace (environment)
#' @return (list) `totals`, a data frame with each group's `group_id`, `area`, `total_0` and
#'   `total_1`; and `tally`, a lazy table with those columns for each group and distinct `score`,
#'   its amounts, and the mass of each class up to and including it, `through_0` and `through_1`.
#' @noRd
tally_in_engine <- function(rows, score, cuts, reversed, workspace) {
  amounts <- amount_columns(rows)
  # Scores keep the engine's type, since doubles would tie the largest 64-bit integers.
  within <- rows |>
    dplyr::select("group_id", score = dplyr::all_of(score), dplyr::all_of(amounts)) |>
    dplyr::group_by(.data$group_id, .data$score) |>
    dplyr::summarise(!!!sums_of(amounts), .groups = "drop") |>
    dplyr::mutate(value = as.numeric(.data$score)) |>
    dplyr::mutate(range_id = !!(if (reversed) -1L else 1L) * !!range_of_score(cuts)) |>
    dplyr::select(-"value") |>
    dplyr::group_by(.data$group_id, .data$range_id) |>
    dbplyr::window_order(!!(if (reversed) quote(desc(score)) else quote(score))) |>
    dplyr::mutate(within_0 = cumsum(.data$mass_0), within_1 = cumsum(.data$mass_1)) |>
    dbplyr::window_order() |>
    dplyr::ungroup() |>
    store_table(workspace)
  ranges <- store_table(summarise_ranges(within), workspace)
  tally <- dplyr::inner_join(within, ranges, by = c("group_id", "range_id")) |>
    dplyr::mutate(
      through_0 = .data$below_0 + .data$within_0,
      through_1 = .data$below_1 + .data$within_1
    )
  totals <- dplyr::filter(ranges, .data$position == 1L) |>
    dplyr::select("group_id", "area", "total_0", "total_1") |>
    collect_numbers()
  list(tally = tally, totals = totals)
}

#' For each range, the mass below it, and its group's totals and area
#'
#' @param within (tbl_lazy) A tally with sums that run within ranges.
#' @noRd
summarise_ranges <- function(within) {
  within |>
    dplyr::group_by(.data$group_id, .data$range_id) |>
    dplyr::summarise(
      range_0 = sum(.data$mass_0, na.rm = TRUE),
      range_1 = sum(.data$mass_1, na.rm = TRUE),
      wins = sum(.data$mass_1 * (.data$within_0 - .data$mass_0 / 2L), na.rm = TRUE),
      .groups = "drop_last"
    ) |>
    dbplyr::window_order(.data$range_id) |>
    dplyr::mutate(
      position = dplyr::row_number(),
      below_0 = cumsum(.data$range_0) - .data$range_0,
      below_1 = cumsum(.data$range_1) - .data$range_1
    ) |>
    dbplyr::window_order() |>
    dplyr::mutate(
      total_0 = sum(.data$range_0, na.rm = TRUE),
      total_1 = sum(.data$range_1, na.rm = TRUE),
      all_wins = sum(.data$wins + .data$range_1 * .data$below_0, na.rm = TRUE)
    ) |>
    dplyr::ungroup() |>
    # Dividing by NULL is allowed everywhere; dividing by zero is not.
    dplyr::mutate(area = .data$all_wins / dplyr::na_if(.data$total_0 * .data$total_1, 0L)) |>
    dplyr::select(-"range_0", -"range_1", -"wins", -"all_wins")
}

#' An expression for the share of a class below a tally's score, with ties as half
#'
#' @param class (integer) 0 for controls, 1 for cases.
#' @noRd
share_below <- function(class) {
  column <- function(name) as.name(paste0(name, "_", class))
  rlang::expr((!!column("through") - !!column("mass") / 2L) / dplyr::na_if(!!column("total"), 0L))
}
