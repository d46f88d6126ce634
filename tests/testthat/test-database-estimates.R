test_plans("weights and counts give the pairwise covariance of three markers", engines = "duckdb", {
  rows <- troubled_rows()
  rows$same <- rows$b * 3
  request <- database_request(c("a", "b", "same"), by = "g", counts = "n", weights = "w")
  # Squares of these weights would overflow.
  table <- upload(connection, transform(rows, w = w * 1e200))
  found <- expect_estimates_by_pairs(table, rows, request)
  expect_identical(found$area[2, ], found$area[3, ])
  expect_identical(unique(stats::na.omit(found$difference[6, ])), 0)
})

test_plans("auc_table() takes a table's groups and a formula's arithmetic", engines = "sqlite", {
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

test_plans(
  "integers too large for a double stay distinct",
  engines = "duckdb",
  plans = c("collect", "sql"),
  {
    table <- upload(connection, data.frame(y = c(0, 0, 1, 0, 1, 1), a = 1:6)) |>
      dplyr::mutate(a = dbplyr::sql("4611686018427387904 + a"))
    expect_warning(curve <- roc(table, y, a, quiet = TRUE), class = "rustroc_recoded")
    expect_equal(as.numeric(curve$auc), 8 / 9)
    expect_equal(curve$sensitivities, c(3, 3, 3, 2, 2, 1, 0) / 3)
  }
)

test_that("ranges share out skewed scores, and change no result", {
  connection <- local_engine("duckdb")
  local_plan("sql")
  # DuckDB is given the statements that a cluster gets.
  as_cluster <- dialects
  as_cluster$duckdb_connection[c("is_distributed", "random")] <- list(TRUE, "random()")
  local_mocked_bindings(dialects = as_cluster)
  rows <- troubled_rows()
  request <- database_request(c("a", "b"), by = "g", weights = "w", reversed = c(FALSE, TRUE))
  expect_estimates_by_pairs(upload(connection, rows), rows, request)
  expect_equal(coords(up(upload(connection, rows), y, a)), coords(up(rows, y, a)))

  skewed <- data.frame(y = 0:1, score = c(Inf, exp(seq(-600, 600, length.out = 9999))))
  table <- upload(connection, skewed)
  study <- study_of_request(new_request(table, y ~ score), list(choice = "strict"), FALSE)
  cuts <- sample_cut_points(study$table$sql, "score_1")[[1]]
  range <- dbplyr::sql(range_of_score(cuts, study$table$sql$dialect))
  found <- dplyr::collect(dplyr::mutate(table, range = !!range))
  expect_equal(found$range, findInterval(found$score, cuts) + 1)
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
  for (plan in plans_of("sqlite")) {
    local_plan(plan)
    expect_identical(auc_table(table, y ~ a)$n.cases + 0, 100)
  }
  expect_identical(.Random.seed, before)
})

test_plans(
  "a score given as the outcome is not collected",
  engines = "duckdb",
  plans = c("stream", "sql"),
  {
    table <- upload(connection, data.frame(y = 0:1, a = 1:2000))
    expect_error(auc_table(table, a ~ y), class = "rustroc_swapped")
  }
)
