# Sums of products of influences, taken inside the engine. The influence of a subject on an area
# is its placement less the area, over the total mass of its class.

# The one statement that estimates a set of markers. Returns its result has for each `group_id` the
# `used_rows`; each marker's `area` and `drift`; the `subjects`, `independent` and `squares` of each
# class; the number of `clusters`, if any; and the sums of `product_terms()`.
estimates_statement <- function(study, scores, reversed) {
  layout <- row_layout(study)
  markers <- seq_along(scores)
  masses <- sprintf("NULLIF(SUM(%s), 0)", split_by_class(layout$mass))
  wins <- sprintf("SUM(CASE WHEN is_case = 1 THEN %s * below_%d END)", layout$mass, markers)
  totals <- c(
    "group_id",
    named_by_class("total", masses),
    stats::setNames(
      sprintf("%s / (%s * %s)", wins, masses[1L], masses[2L]),
      paste0("area_", markers)
    )
  )
  placement <- "CASE WHEN is_case = 1 THEN below_%d / total_0 ELSE 1 - below_%1$d / total_1 END"
  signs <- ifelse(reversed, "-", "")
  influences <- sprintf("%s(%s - area_%d)", signs, sprintf(placement, markers), markers)
  terms <- c(
    paste0("p.", layout$columns),
    paste0("area_", markers),
    portion = paste(layout$weight, "/ CASE WHEN is_case = 1 THEN total_1 ELSE total_0 END"),
    stats::setNames(influences, paste0("influence_", markers))
  )
  steps <- c(
    used_steps(study, scores),
    placement_steps(study, scores),
    rustroc_totals = sql_select(totals, "rustroc_placed", by = "group_id"),
    rustroc_terms = sql_select(
      terms,
      "rustroc_placed p JOIN rustroc_totals t ON p.group_id = t.group_id"
    )
  )
  sums <- if (is.null(study$table$design$cluster)) sum_by_subject else sum_by_cluster
  sums(steps, layout, markers)
}

sum_by_subject <- function(steps, layout, markers) {
  share <- paste(layout$count, "* portion")
  squares <- split_by_class(paste(share, "* portion"))
  terms <- c(
    used_rows = "1",
    named_by_class("subjects", split_by_class(layout$count)),
    named_by_class("independent", split_by_class(layout$count)),
    named_by_class("squares", squares),
    stats::setNames(paste0(share, " * influence_", markers), paste0("drift_", markers)),
    product_terms("controls", paste0("influence_", markers), squares[1L]),
    product_terms("cases", paste0("influence_", markers), squares[2L])
  )
  sql_with(steps, sum_by_group(terms, "rustroc_terms", markers))
}

sum_by_cluster <- function(steps, layout, markers) {
  share <- paste(layout$count, "* portion")
  parts <- lapply(c(controls = "controls_", cases = "cases_"), paste0, markers)
  influences <- vapply(paste0(share, " * influence_", markers), split_by_class, character(2L))
  of_cluster <- c(
    cluster_rows = "1",
    named_by_class("members", split_by_class(layout$count)),
    named_by_class("portion", split_by_class(share)),
    stats::setNames(c(t(influences)), unlist(parts))
  )
  steps["rustroc_clusters"] <- sum_by_group(of_cluster, "rustroc_terms", markers, "cluster_id")
  parts$both <- sprintf("(%s + %s)", parts$controls, parts$cases)
  terms <- c(
    used_rows = "cluster_rows",
    clusters = "1",
    named_by_class("subjects", paste0("members_", 0:1)),
    named_by_class("independent", sprintf("CASE WHEN members_%d > 0 THEN 1 ELSE 0 END", 0:1)),
    named_by_class("squares", sprintf("portion_%d * portion_%1$d", 0:1)),
    stats::setNames(parts$both, paste0("drift_", markers)),
    unlist(unname(Map(product_terms, names(parts), parts, "1")))
  )
  sql_with(steps, sum_by_group(terms, "rustroc_clusters", markers))
}

# A query for each group's sums, which passes on its areas.
sum_by_group <- function(terms, from, markers, within = NULL) {
  areas <- stats::setNames(sprintf("MAX(area_%d)", markers), paste0("area_", markers))
  sums <- stats::setNames(sprintf("SUM(%s)", terms), names(terms))
  sql_select(c("group_id", areas, sums), from, by = c("group_id", within))
}

# The product and the squared distance of every two markers' terms. A distance derived from the
# products would lose its digits when two markers nearly coincide.
product_terms <- function(part, terms, factor) {
  pairs <- marker_pairs(length(terms))
  pairs <- pairs[pairs$row <= pairs$column, ]
  first <- terms[pairs$row]
  second <- terms[pairs$column]
  named <- function(kind, text) stats::setNames(text, paste(kind, part, pairs$name, sep = "_"))
  distances <- named("distance", sprintf("%s * (%s - %s) * (%2$s - %3$s)", factor, first, second))
  c(named("product", paste(factor, first, second, sep = " * ")), distances[first != second])
}
