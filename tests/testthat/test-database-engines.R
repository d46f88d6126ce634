# What every engine must get right, under each of its plans.

test_plans("estimates each marker on its own rows", {
  rows <- troubled_rows()
  request <- database_request(c("a", "b"), by = "g", joint = FALSE, reversed = c(FALSE, TRUE))
  expect_estimates_by_pairs(upload(connection, rows), rows, request)
})

test_plans("honours counts, weights and clusters together", {
  rows <- troubled_rows()
  rows$w[7] <- 0
  request <- database_request(
    c("a", "b"),
    by = "g",
    counts = "n",
    weights = "w",
    cluster = "site",
    reversed = c(FALSE, TRUE)
  )
  found <- expect_estimates_by_pairs(upload(connection, rows), rows, request)
  exact <- match(c("constant", "separated"), found$groups$g)
  expect_identical(found$area[1, exact], c(0.5, 1))
  expect_identical(found$covariance[1, exact], c(0, 0))
})

test_plans("equals memory with floats, NaN, huge counts and awkward text", engines = sql_engines, {
  labels <- c("it's \\ \"fine\"", "%s; -- {ill}")
  rows <- withr::with_seed(
    2,
    data.frame(
      y = rep(0:1, 100),
      single = rnorm(200),
      double = c(NaN, Inf, rnorm(198)),
      n = 1:200
    )
  )
  # The user's names are also the ones that the queries use.
  table <- upload(connection, rows) |>
    dplyr::transmute(
      score_1 = .data$y,
      outcome = dbplyr::sql("CAST(single AS FLOAT)"),
      `it's 2` = .data$double,
      group_id = dbplyr::sql("CAST(n AS BIGINT) * 10000000000")
    ) |>
    dplyr::inner_join(upload(connection, data.frame(score_1 = 0:1, label = labels)), "score_1") |>
    dplyr::transmute(score_1 = .data$label, .data$outcome, .data$`it's 2`, .data$group_id)
  compare <- function(data) {
    compare_auc(data, score_1 ~ outcome + `it's 2`, counts = "group_id", levels = labels)
  }
  collected <- dplyr::collect(table)
  found <- compare(table)
  expected <- compare(collected)
  expect_gt(prod(expected$estimates[1, c("n.cases", "n.controls")]), 2^63)
  expect_equal(found$estimates, expected$estimates, tolerance = 1e-10)
  # The variances are too small for a tolerance to be taken as relative.
  expect_equal(vcov(found) / vcov(expected), vcov(expected) / vcov(expected), tolerance = 1e-10)
  expect_equal(found$contrasts$statistic, expected$contrasts$statistic, tolerance = 1e-10)
})

test_plans("thins a curve to exact points", plans = c("stream", "sql"), {
  rows <- withr::with_seed(3, data.frame(y = rep(0:1, 1000), a = rnorm(2000) - 0:1))
  rows$a[1:403] <- c(Inf, -Inf, NA, numeric(400))
  full <- roc(rows, y, a, quiet = TRUE)
  thinned <- roc(upload(connection, rows), y, a, quiet = TRUE, thin = 40)
  points <- match(
    paste(thinned$specificities, thinned$sensitivities),
    paste(full$specificities, full$sensitivities)
  )
  expect_identical(thinned$thresholds, full$thresholds[points])
  expect_lte(length(points), 46)
  travelled <- full$specificities - full$sensitivities
  expect_lte(max(vapply(travelled, function(x) min(abs(x - travelled[points])), 0)), 2 / 40)
  expect_identical(thinned$direction, ">")
  expect_equal(as.numeric(auc(thinned)), as.numeric(auc(full)), tolerance = 1e-10)
  expect_equal(var(thinned), var(full), tolerance = 1e-10)
  expect_error(auc(thinned, partial.auc = c(1, 0.8)), class = "rustroc_needs_rows")
  expect_error(coords(thinned, "best"), class = "rustroc_needs_rows")
})

test_plans("leaves nothing behind after an error", {
  table <- upload(connection, data.frame(y = 0:2, a = 1:3, g = "one"))
  expect_error(auc_table(table, y ~ a, by = "g"), "\"2\"", class = "rustroc_outcome")
  expect_identical(nrow(dplyr::collect(table)), 3L)
})

if ("spark" %in% database_engines) {
  test_that("no Spark task reads most of the rows, however skewed the scores", {
    connection <- local_engine("spark")
    local_plan("sql")
    size <- 1e5
    table <- sparklyr::sdf_len(connection, size, repartition = 4) |>
      dplyr::transmute(
        y = as.integer(.data$id %% 3L == 0L),
        skewed = exp(.data$id / 200 + .data$y * 50),
        binary = as.integer(.data$id %% 6L < 2L)
      )
    found <- compare_auc(table, y ~ skewed + binary)
    expected <- compare_auc(dplyr::collect(table), y ~ skewed + binary)
    expect_equal(found$contrasts, expected$contrasts, tolerance = 1e-10)

    files <- list.files(spark_cluster()$events, recursive = TRUE, full.names = TRUE)
    events <- unlist(lapply(files, readLines, warn = FALSE))
    shuffled <- regmatches(events, regexpr("\"Total Records Read\":[0-9]+", events))
    most <- max(as.numeric(sub(".*:", "", shuffled)))
    expect_gt(most, size / 20)
    expect_lt(most, size / 2)
  })
}

test_plans("a marker that lost rows is compared as in memory", {
  rows <- troubled_rows()
  compare <- function(data) compare_auc(data, y ~ a + b, counts = "n", cluster = "site")
  found <- compare(upload(connection, rows))
  expect_equal(
    found[c("estimates", "contrasts")],
    compare(rows)[c("estimates", "contrasts")],
    tolerance = 1e-10
  )
  expect_identical(row_counts(found), row_counts(compare(rows)))
})

if ("postgres" %in% database_engines) {
  test_plans("a login that may only read is enough", engines = "postgres", {
    # Two groups, each with enough cases for weights.
    rows <- troubled_rows()[1:300, ]
    rows$g[151:300] <- NA
    DBI::dbWriteTable(connection, "shared_scores", rows, overwrite = TRUE)
    DBI::dbExecute(connection, "GRANT SELECT ON shared_scores TO reader")
    reader <- withr::local_db_connection(connect_to_postgres("reader"))
    expect_error(DBI::dbExecute(reader, "CREATE TEMPORARY TABLE t (x integer)"), "read-only")
    table <- dplyr::tbl(reader, "shared_scores")
    estimate <- function(data) auc_table(data, y ~ a + b, by = "g", weights = "w")
    expect_equal(estimate(table), estimate(rows), tolerance = 1e-10)
    expect_equal(var(up(table, y, a, thin = 20)), var(up(rows, y, a)), tolerance = 1e-10)
    expect_nothing_left(reader)
  })
}
