test_that("weights and counts give the pairwise covariance of three markers", {
  connection <- local_engine("duckdb")
  rows <- troubled_rows()
  rows$same <- rows$b * 3
  request <- database_request(c("a", "b", "same"), by = "g", counts = "n", weights = "w")
  # Squares of these weights would overflow.
  table <- upload(connection, transform(rows, w = w * 1e200))
  found <- expect_estimates_by_pairs(table, rows, request)
  expect_identical(found$area[2, ], found$area[3, ])
  expect_identical(unique(stats::na.omit(found$difference[6, ])), 0)
})

test_that("auc_table() takes a table's groups and a formula's arithmetic", {
  connection <- local_engine("sqlite")
  rows <- troubled_rows()[1:360, ]
  rows$h <- c(10, 9, NA, 9)
  table <- dplyr::group_by(upload(connection, rows), .data$g)
  scale <- 2
  formula <- y == 1 ~ I(scale * a - b)
  expect_equal(
    auc_table(table, formula, by = "h", cluster = "site"),
    auc_table(dplyr::group_by(rows, .data$g), formula, by = "h", cluster = "site"),
    # SQLite has no logical type, so the print calls the cases 1 and not TRUE.
    ignore_attr = "about",
    tolerance = 1e-10
  )
})

test_that("integers too large for a double stay distinct", {
  connection <- local_engine("duckdb")
  table <- upload(connection, data.frame(y = c(0, 0, 1, 0, 1, 1), a = 1:6)) |>
    dplyr::mutate(a = dbplyr::sql("4611686018427387904 + a"))
  expect_warning(curve <- roc(table, y, a, quiet = TRUE), class = "rustroc_recoded")
  expect_equal(as.numeric(curve$auc), 8 / 9)
  expect_equal(curve$sensitivities, c(3, 3, 3, 2, 2, 1, 0) / 3)
})

test_that("ranges share out skewed scores", {
  connection <- local_engine("duckdb")
  table <- upload(connection, data.frame(value = c(Inf, exp(seq(-600, 600, length.out = 1e4)))))
  cuts <- sample_cut_points(table, "value")[[1]]
  found <- dplyr::collect(dplyr::mutate(table, range = !!range_of_score(cuts)))
  expect_equal(found$range, findInterval(found$value, cuts) + 1)
  expect_lt(max(tabulate(found$range)), 1500)
})

test_that("a read-only database and R's random numbers are left alone", {
  skip_without("dbplyr")
  skip_without("RSQLite")
  file <- withr::local_tempfile()
  writer <- DBI::dbConnect(RSQLite::SQLite(), file)
  DBI::dbWriteTable(writer, "scores", troubled_rows()[1:300, ])
  DBI::dbDisconnect(writer)
  reader <- withr::local_db_connection(
    DBI::dbConnect(RSQLite::SQLite(), file, flags = RSQLite::SQLITE_RO)
  )
  table <- dplyr::tbl(reader, "scores")
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(auc_table(table, y ~ a)$n.cases + 0, 100)
  expect_identical(.Random.seed, before)
})

test_that("a table that changes between queries is refused", {
  connection <- local_engine("duckdb")
  table <- upload(connection, troubled_rows()) |> dplyr::mutate(noise = dbplyr::sql("random()"))
  expect_error(compare_auc(table, y ~ a + noise), "compute", class = "rustroc_database")
  expect_no_temporary_tables(connection)
})

for (engine in c("duckdb", "sqlite")) {
  test_that(paste(engine, "tables with bad columns are refused"), {
    connection <- local_engine(engine)
    table <- upload(
      connection,
      data.frame(
        y = 0:1,
        a = 1:2,
        text = c("1", "x"),
        negative = c(1, -1),
        infinite = c(1, Inf),
        absent = c(1, NaN),
        fraction = c(1, 1.5)
      )
    )
    expect_error(auc_table(table, y ~ text), "'text'", class = "rustroc_score")
    expect_error(auc_table(table, y ~ txet), "\"text\"", class = "rustroc_column")
    expect_error(auc_table(table, text ~ a), class = "rustroc_levels")
    for (column in c("text", "negative", "infinite", "absent")) {
      expect_error(auc_table(table, y ~ a, weights = column), column, class = "rustroc_design")
    }
    expect_error(auc_table(table, y ~ a, counts = "fraction"), "whole", class = "rustroc_design")
    expect_error(auc_table(table, y ~ a, cluster = "absent"), "missing", class = "rustroc_design")
  })
}

test_that("stray text in a numeric SQLite column is not read as zero", {
  connection <- local_engine("sqlite")
  DBI::dbWriteTable(connection, "scores", data.frame(y = 0:1, a = c(0.1, 0.2)))
  DBI::dbExecute(connection, "INSERT INTO scores VALUES (1, 'NA')")
  expect_error(auc_table(dplyr::tbl(connection, "scores"), y ~ a), class = "rustroc_score")
})

test_that("a score given as the outcome is not collected", {
  connection <- local_engine("duckdb")
  table <- upload(connection, data.frame(y = 0:1, a = 1:2000))
  expect_error(auc_table(table, a ~ y), class = "rustroc_swapped")
})
