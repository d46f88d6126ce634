# Sums of products of influences, taken inside the engine. The influence of a subject on an area
# is its placement less the area, over the total mass of its class.

#' Sum the products of influences in each group
#'
#' @param rows (tbl_lazy) Complete rows.
#' @param tallies (list) From `tally_markers()`.
#' @return (data.frame) For each `group_id`: the `mass`, `subjects`, `independent` and `squares` of each
#'   class; the number of `clusters`, if any; and the sums of `product_terms()`.
#' @noRd
sum_influences <- function(rows, tallies) {
  markers <- seq_along(tallies)
  clustered <- "cluster_id" %in% colnames(rows)
  amounts <- amount_columns(rows)
  if (length(tallies) == 1 && !clustered) {
    # Subjects with one score share their influence, so the tally can stand in for the rows.
    rows <- dplyr::mutate(tallies[[1]]$tally, !!!influence_columns(1))
  } else {
    for (marker in markers) {
      influences <- tallies[[marker]]$tally |>
        dplyr::transmute(.data$group_id, .data$score, !!!influence_columns(marker))
      keys <- rlang::set_names(c("group_id", "score"), c("group_id", names(tallies)[marker]))
      rows <- dplyr::inner_join(rows, influences, by = keys)
    }
  }
  sums <- if (clustered) sum_by_cluster else sum_by_subject
  sums(rows, markers, weighted = "subjects_0" %in% amounts)
}

#' Expressions for the influence of a control and of a case with a tally's score
#'
#' @param marker (integer) Its number, for the names.
#' @noRd
influence_columns <- function(marker) {
  influences <- rlang::exprs(
    (1L - !!share_below(1) - .data$area) / dplyr::na_if(.data$total_0, 0L),
    (!!share_below(0) - .data$area) / dplyr::na_if(.data$total_1, 0L)
  )
  rlang::set_names(influences, paste0(c("controls_", "cases_"), marker))
}

#' @param rows (tbl_lazy) With amounts and influences.
#' @param markers (integer)
#' @param weighted (flag) Whether there are sampling weights.
#' @noRd
sum_by_subject <- function(rows, markers, weighted) {
  subjects <- rlang::syms(paste0(if (weighted) "subjects_" else "mass_", 0:1))
  squares <- rlang::syms(paste0(if (weighted) "squares_" else "mass_", 0:1))
  drifts <- lapply(markers, function(marker) {
    influences <- rlang::syms(paste0(c("controls_", "cases_"), marker))
    rlang::expr(.data$mass_0 * !!influences[[1]] + .data$mass_1 * !!influences[[2]])
  })
  sum_by_group(
    rows,
    c(
      by_class_names(list(mass = rlang::syms(c("mass_0", "mass_1")), subjects = subjects)),
      by_class_names(list(independent = subjects, squares = squares)),
      rlang::set_names(drifts, paste0("drift_", markers)),
      product_terms("controls", markers, squares[[1]]),
      product_terms("cases", markers, squares[[2]])
    )
  )
}

#' @param rows (tbl_lazy) With amounts and influences.
#' @param markers (integer)
#' @param weighted (flag) Whether there are sampling weights.
#' @noRd
sum_by_cluster <- function(rows, markers, weighted) {
  masses <- rlang::syms(c("mass_0", "mass_1"))
  subjects <- if (weighted) rlang::syms(c("subjects_0", "subjects_1")) else masses
  influences <- function(part) rlang::syms(paste0(part, "_", markers))
  times <- function(part, mass) {
    terms <- lapply(influences(part), function(influence) sum_of(call("*", mass, influence)))
    rlang::set_names(terms, paste0(part, "_", markers))
  }
  both <- Map(rlang::call2, list("+"), influences("controls"), influences("cases"))
  clusters <- rows |>
    dplyr::group_by(.data$group_id, .data$cluster_id) |>
    dplyr::summarise(
      !!!times("controls", masses[[1]]),
      !!!times("cases", masses[[2]]),
      !!!sums_of(unique(as.character(c(masses, subjects)))),
      .groups = "drop"
    ) |>
    dplyr::mutate(!!!rlang::set_names(both, paste0("both_", markers)))
  sum_by_group(
    clusters,
    c(
      by_class_names(list(
        mass = masses,
        subjects = subjects,
        independent = lapply(masses, function(mass) rlang::expr(as.integer(!!mass > 0L))),
        squares = lapply(masses, function(mass) call("*", mass, mass))
      )),
      list(clusters = 1L),
      rlang::set_names(influences("both"), paste0("drift_", markers)),
      do.call(c, lapply(c("controls", "cases", "both"), product_terms, markers, 1L))
    )
  )
}

#' Collect each group's sums
#'
#' @param rows (tbl_lazy)
#' @param terms (named list of expressions) What to sum. One that is repeated is summed once.
#' @noRd
sum_by_group <- function(rows, terms) {
  distinct <- unique(terms)
  sums <- rlang::set_names(lapply(distinct, sum_of), paste0("sum_", seq_along(distinct)))
  found <- dplyr::group_by(rows, .data$group_id) |>
    dplyr::summarise(!!!sums, .groups = "drop") |>
    collect_numbers()
  columns <- names(sums)[match(terms, distinct)]
  rlang::set_names(found[c("group_id", columns)], c("group_id", names(terms)))
}

#' @param pairs (named list) Two expressions each: for the controls and for the cases.
#' @return (list) Flat, with `_0` and `_1` after the names.
#' @noRd
by_class_names <- function(pairs) {
  rlang::set_names(do.call(c, unname(pairs)), paste0(rep(names(pairs), each = 2), "_", 0:1))
}

#' The product and the squared distance of every two markers' influences
#'
#' A distance derived from the products would lose its digits when two markers nearly coincide.
#'
#' @param part (string) The prefix of the influence columns.
#' @param markers (integer)
#' @param multiplier (symbol or number) Of each term.
#' @noRd
product_terms <- function(part, markers, multiplier) {
  pairs <- marker_pairs(length(markers))
  terms <- list()
  for (pair in which(pairs$row <= pairs$column)) {
    first <- as.name(paste0(part, "_", pairs$row[pair]))
    second <- as.name(paste0(part, "_", pairs$column[pair]))
    name <- paste(part, pairs$name[pair], sep = "_")
    terms[[paste0("product_", name)]] <- rlang::expr(!!multiplier * !!first * !!second)
    if (!identical(first, second)) {
      gap <- call("(", call("-", first, second))
      terms[[paste0("distance_", name)]] <- rlang::expr(!!multiplier * !!gap * !!gap)
    }
  }
  terms
}

#' The cells of a square matrix, each with a `name` that its mirror image shares
#'
#' @param size (integer)
#' @noRd
marker_pairs <- function(size) {
  pairs <- expand.grid(row = seq_len(size), column = seq_len(size))
  pairs$name <- paste0(pmin(pairs$row, pairs$column), "_", pmax(pairs$row, pairs$column))
  pairs
}
