# The plan "sql": the study of a table whose rows stay in the engine. One statement surveys it.
#
# The engine's statements are made from the study's `sql` alone. It has what `prepare_terms()` and
# `row_layout()` return; an expression `is_case`, which is 1, 0 or NULL; the number of eligible rows
# as `size`; and for each group, the engine's number in `ids` and the survey's `group_counts`.

# The survey brings a row for each outcome in each group.
most_cells <- 2e7

study_of_database <- function(request, rules) {
  keys <- sprintf("key_%d", seq_along(request$by))
  sql <- prepare_terms(request, keys)
  sql <- c(sql, row_layout(request$design, sql))
  found <- with_status("Counting the rows in the database", survey_cells(sql, request))
  if (nrow(found) == 0L) {
    refuse_changing_table()
  }
  check_survey(found, request$design)
  counted <- c("given", "eligible", "complete", paste0("has_", score_columns(request)))
  cells <- list(
    outcome = found$outcome,
    keys = stats::setNames(found[keys], request$by),
    counts = do.call(cbind, lapply(found[counted], as.double))
  )
  study <- study_of_cells(cells, request, rules)
  groups <- study$rows$group %||% rep(1L, nrow(found))
  sql$ids <- as.double(found$group_id)[match(seq_len(max(groups)), groups)]
  sql$is_case <- class_expression(found, study$table$cell_class, sql$dialect)
  sql$group_counts <- rowsum(cells$counts * !is.na(study$table$cell_class), groups)
  sql$size <- study$table$census$eligible
  study$table$sql <- sql
  study
}

# The terms as a query in which scores are numbers, masses are doubles and text is exact. Returns
# the `dialect`, the query as `terms`, the names of its `keys`, and its `first` rows.
prepare_terms <- function(request, keys) {
  scores <- score_columns(request)
  masses <- c(row_count = request$design$counts, row_weight = request$design$weights)
  by <- stats::setNames(as.character(request$by), keys)
  named <- c(masses, by, cluster_id = request$design$cluster)
  numbers <- c(scores, names(masses))
  labels <- c(stats::setNames(names(request$markers), scores), named)
  labels["outcome"] <- label_of(request$outcome)
  kinds <- replace(labels, TRUE, "design")
  kinds[scores] <- "score"
  kinds[keys] <- "column"
  kinds["outcome"] <- "outcome"
  query <- new_query(select_terms(request, scores, named), names(labels))
  dialect <- query$dialect
  settle_sqlite_types(query, labels, kinds, names(labels) %in% numbers)
  check_digits(query, labels, names(labels) %in% keys)
  first <- fetch_first(query, 2 * most_outcomes)
  check_few_outcomes(first$outcome, labels[["outcome"]])
  columns <- replace(query$columns, scores, query$stored[scores])
  for (name in numbers) {
    is_number <- is.numeric(first[[name]]) || is.logical(first[[name]]) || dialect$name == "sqlite"
    if (!is_number && !grepl("int$|^decimal|^numeric", query$types[names(labels) == name])) {
      refuse_not_numbers(kinds[[name]], labels[[name]])
    }
    if (is.logical(first[[name]]) && dialect$name != "sqlite") {
      columns[[name]] <- sprintf("CAST(%s AS INTEGER)", columns[[name]])
    }
  }
  # Scores keep the engine's type, since doubles would tie the largest 64-bit integers.
  columns[names(masses)] <- sql_double(columns[names(masses)], dialect)
  is_text <- vapply(first, is.character, NA) | dialect$name == "sqlite"
  text <- setdiff(names(columns)[is_text], numbers)
  columns[text] <- sprintf(dialect$exact, columns[text])
  # A column of random numbers must not be drawn anew for each window that sorts by it.
  terms <- paste(c(sql_select(columns, query$from), dialect$fence), collapse = "\n")
  list(dialect = dialect, terms = terms, keys = keys, first = first)
}

# How the rows are written in SQL: a row's `count`, `weight` and `mass`; the tests that it is
# `eligible`; the `columns` that every step passes on; and the `partition` into groups, if any.
row_layout <- function(design, sql) {
  count <- if (!is.null(design$counts)) "row_count"
  weight <- if (!is.null(design$weights)) "row_weight"
  one <- sql_numbers(1, sql$dialect)
  list(
    count = count %||% one,
    weight = weight %||% one,
    mass = paste(c(count, weight) %||% one, collapse = " * "),
    eligible = sprintf("%s > 0", c(count, weight)),
    columns = c("group_id", "is_case", count, weight, if (!is.null(design$cluster)) "cluster_id"),
    partition = if (length(sql$keys) > 0L) "group_id"
  )
}

survey_cells <- function(sql, request) {
  dialect <- sql$dialect
  scores <- score_columns(request)
  eligible <- sql_all(sql$eligible)
  has_score <- sql_is_number(scores, dialect)
  counts <- c(
    given = "COUNT(*)",
    eligible = sql_count(eligible),
    complete = sql_count(sql_all(c(eligible, has_score))),
    stats::setNames(sql_count(paste(eligible, "AND", has_score)), paste0("has_", scores))
  )
  rank <- paste("DENSE_RANK()", sql_over(NULL, sql$keys, NULL))
  columns <- c(
    stats::setNames(nm = c(sql$keys, "outcome")),
    label = sprintf("CAST(outcome AS %s)", dialect$text),
    group_id = if (length(sql$keys) > 0L) rank else "1",
    counts,
    design_survey(sql, request$design)
  )
  statement <- sql_select(columns, sql_nested(sql$terms), by = c(sql$keys, "outcome"))
  most <- if (length(sql$keys) > 0L) most_cells else most_outcomes
  found <- fetch_rows(query_of_text(statement, names(columns), dialect), most + 1)
  if (nrow(found) > most_cells) {
    abort("limit", "The table has more than {format_count(most_cells / 2)} groups.")
  }
  found
}

# Sums that show whether counts, weights and clusters are valid.
design_survey <- function(sql, design) {
  is_mass <- function(column) sprintf("%s >= 0 AND %1$s + 0 < %s", column, sql$dialect$infinity)
  label <- sql$first$cluster_id
  rules <- c(
    counts = paste(is_mass("row_count"), "AND row_count = ROUND(row_count)"),
    weights = is_mass("row_weight"),
    cluster = if (is.double(label) && !is.object(label)) {
      sql_is_number("cluster_id", sql$dialect)
    } else if (is.character(label) || is.factor(label)) {
      sprintf("TRIM(CAST(cluster_id AS %s)) <> ''", sql$dialect$text)
    } else {
      "cluster_id IS NOT NULL"
    }
  )[names(design)]
  c(
    stats::setNames(sql_count(rules), sprintf("valid_%s", names(design))),
    subjects = if (!is.null(design$counts)) "SUM(row_count)",
    heaviest = if (!is.null(design$weights)) "MAX(row_weight)",
    lightest = if (!is.null(design$weights)) "MIN(NULLIF(row_weight, 0))"
  )
}

check_survey <- function(found, design) {
  faults <- lapply(stats::setNames(nm = names(design)), function(name) {
    sum(as.double(found$given) - as.double(found[[paste0("valid_", name)]]))
  })
  refuse_design_faults(faults, design)
  check_total_count(sum(found$subjects))
  if (any(found$heaviest > 0)) {
    check_weight_range(min(found$lightest, na.rm = TRUE), max(found$heaviest))
    # Within a class, the squares of the weights' ratios must not vanish.
    widest <- which.max(found$heaviest / found$lightest)
    check_weight_range(found$lightest[widest], found$heaviest[widest], most = 1e100)
  }
}

# An expression that is 1 for a case, 0 for a control and NULL for any other row.
class_expression <- function(found, classes, dialect) {
  outcome <- found$outcome
  is_number <- is.numeric(outcome) && !is.object(outcome)
  type <- if (is_number) dialect$double else dialect$text
  is_of <- function(class) {
    cells <- which(classes == class)
    if (length(cells) == 0L) {
      return("1 = 0")
    }
    write <- if (is_number) sql_numbers else sql_strings
    values <- write(unique((if (is_number) outcome else found$label)[cells]), dialect)
    sprintf("CAST(outcome AS %s) IN (%s)", type, paste(values, collapse = ", "))
  }
  sprintf("CASE WHEN %s THEN 0 WHEN %s THEN 1 END", is_of(1L), is_of(2L))
}
