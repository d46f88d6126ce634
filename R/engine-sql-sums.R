# Sums of products of influences, taken inside the engine. The influence of a subject on an area
# is its placement less the area, over the total mass of its class.

# The one statement that estimates a set of markers. Its result has for each `group_id` the
# `used_rows`; each marker's `area` and `drift`; the `subjects`, `independent` and `squares` of each
# class; the number of `clusters`, if any; and the sums of `product_terms()`.
estimates_statement <- function(sql, scores, reversed, name) {
  markers <- seq_along(scores)
  masses <- sprintf("NULLIF(SUM(%s), 0)", split_by_class(sql$mass))
  own <- if (name == "auc") {
    area_terms(sql, scores, reversed, masses)
  } else {
    ratio_terms(sql, scores, sql_ratios(sql)[[name]])
  }
  values <- named_by_marker("area", own$values)
  totals <- c("group_id", named_by_class("total", masses), values, own$totals)
  terms <- c(
    paste0("p.", sql$columns),
    names(values),
    portion = paste(sql$weight, "/", if_case("total_1", "total_0")),
    named_by_marker("influence", own$influences)
  )
  joined <- "rustroc_placed p JOIN rustroc_totals t ON p.group_id = t.group_id"
  steps <- c(
    own$steps,
    rustroc_totals = sql_select(totals, "rustroc_placed", by = "group_id"),
    rustroc_terms = sql_select(terms, joined)
  )
  sums <- if ("cluster_id" %in% sql$columns) sum_by_cluster else sum_by_subject
  sums(steps, sql, markers)
}

# The `steps` that end in `rustroc_placed`, and each marker's `values` and `influences` from there.
area_terms <- function(sql, scores, reversed, masses) {
  markers <- seq_along(scores)
  wins <- sprintf("SUM(CASE WHEN is_case = 1 THEN %s * below_%d END)", sql$mass, markers)
  placement <- sprintf(if_case("below_%d / total_0", "1 - below_%1$d / total_1"), markers)
  place <- if (isTRUE(sql$dialect$is_distributed)) place_by_joins else place_by_windows
  list(
    steps = c(used_steps(sql, scores), place(sql, scores)),
    values = sprintf("%s / (%s * %s)", wins, masses[1L], masses[2L]),
    influences = sprintf("%s(%s - area_%d)", ifelse(reversed, "-", ""), placement, markers)
  )
}

# The measures of risks that are one sum `over` the rows by another, `under`. A term that is NULL is
# infinite. PostgreSQL refuses the logarithm of 0, and a square that is too small for a double.
# SQLite may have no logarithm.
sql_ratios <- function(sql) {
  risk <- "CASE WHEN {r} > 1e-100 THEN {r} ELSE 0 END"
  loss <- sprintf("-LN(NULLIF(%s, 0))", if_case("{r}", "1 - {r}"))
  compact(list(
    brier = c(over = sprintf("(is_case - %s) * (is_case - %1$s)", risk), under = "1"),
    log.loss = if (sql$dialect$name != "sqlite") c(over = loss, under = "1"),
    oe.ratio = c(over = "is_case", under = risk)
  ))
}

# As `area_terms()`, with further `totals`. A value of -1 stands for an infinite one.
ratio_terms <- function(sql, scores, ratio) {
  markers <- seq_along(scores)
  of_markers <- function(part) {
    named_by_marker(part, stringi::stri_replace_all_fixed(ratio[[part]], "{r}", scores))
  }
  placed <- sql_select(c(sql$columns, of_markers("over"), of_markers("under")), "rustroc_used")
  total <- function(part) sprintf("SUM(%s * %s_%d)", sql$mass, part, markers)
  is_finite <- sprintf("COUNT(over_%d) = COUNT(*) AND %s > 0", markers, total("under"))
  ratios <- paste(total("over"), "/", total("under"))
  pulls <- sprintf("(over_%d - area_%1$d * under_%1$d) / divisor_%1$d", markers)
  pulls <- paste(pulls, "*", if_case("total_1", "total_0"))
  list(
    steps = c(used_steps(sql, scores, scales_by_class = FALSE), rustroc_placed = placed),
    values = sprintf("CASE WHEN %s THEN %s ELSE -1 END", is_finite, ratios),
    totals = named_by_marker("divisor", total("under")),
    influences = sprintf("CASE WHEN area_%d < 0 THEN 0 ELSE %s END", markers, pulls)
  )
}

sum_by_subject <- function(steps, sql, markers) {
  share <- paste(sql$count, "* portion")
  squares <- split_by_class(paste(share, "* portion"))
  terms <- c(
    used_rows = "1",
    named_by_class("subjects", split_by_class(sql$count)),
    named_by_class("independent", split_by_class(sql$count)),
    named_by_class("squares", squares),
    named_by_marker("drift", paste0(share, " * influence_", markers)),
    product_terms("controls", paste0("influence_", markers), squares[1L]),
    product_terms("cases", paste0("influence_", markers), squares[2L])
  )
  sql_with(steps, sum_by_group(terms, "rustroc_terms", markers))
}

sum_by_cluster <- function(steps, sql, markers) {
  share <- paste(sql$count, "* portion")
  parts <- lapply(c(controls = "controls_", cases = "cases_"), paste0, markers)
  influences <- vapply(paste0(share, " * influence_", markers), split_by_class, character(2L))
  of_cluster <- c(
    cluster_rows = "1",
    named_by_class("members", split_by_class(sql$count)),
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
    named_by_marker("drift", parts$both),
    unlist(unname(Map(product_terms, names(parts), parts, "1")))
  )
  sql_with(steps, sum_by_group(terms, "rustroc_clusters", markers))
}

# A query for each group's sums, which passes on its areas.
sum_by_group <- function(terms, from, markers, within = NULL) {
  areas <- named_by_marker("area", sprintf("MAX(area_%d)", markers))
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
