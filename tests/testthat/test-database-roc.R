expect_same_curve <- function(found, expected) {
  fields <- c("thresholds", "sensitivities", "specificities", "direction", "levels", "percent")
  expect_true(all(fields %in% names(expected)))
  expect_equal(unclass(found)[fields], unclass(expected)[fields], tolerance = 1e-10)
  expect_equal(as.numeric(found$auc), as.numeric(expected$auc), tolerance = 1e-10)
  expect_equal(var(found), var(expected), tolerance = 1e-10)
}

test_plans(
  "a table's curve is the data frame's, and refuses what needs rows",
  engines = "duckdb",
  plans = c("stream", "sql"),
  {
    rows <- troubled_rows()
    rows$y <- factor(rows$y, labels = c("well", "ill"))
    table <- upload(connection, rows)
    column <- "a"
    found <- roc(table, "y", column, percent = TRUE, ci = TRUE, quiet = TRUE)
    expected <- roc(rows, y, a, percent = TRUE, ci = TRUE, quiet = TRUE)
    expect_same_curve(found, expected)
    expect_equal(as.numeric(found$ci), as.numeric(expected$ci), tolerance = 1e-10)
    expect_equal(coords(found, "best", ret = "all"), coords(expected, "best", ret = "all"))
    partial <- function(curve) as.numeric(auc(curve, partial.auc = c(100, 80)))
    expect_equal(partial(found), partial(expected))
    expect_error(roc.test(found, found), "compare_auc", class = "rustroc_needs_rows")
    expect_error(ci.auc(found, method = "bootstrap"), class = "rustroc_needs_rows")
  }
)

test_plans("a formula, a subset and a design reach the engine", engines = "sqlite", {
  rows <- troubled_rows()
  build <- function(data) {
    roc(
      data,
      y ~ b,
      subset = g == "ties",
      counts = n,
      weights = "w",
      cluster = site,
      dir = "<",
      quiet = TRUE
    )
  }
  found <- build(upload(connection, rows))
  expected <- build(rows)
  expect_same_curve(found, expected)
  expect_equal(coords(found, ret = c("tp", "fp")), coords(expected, ret = c("tp", "fp")))
})

test_plans("thinning keeps the direction that the medians give", engines = "duckdb", {
  # The cases' median is just below the controls', although their AUC is above a half.
  rows <- data.frame(y = rep(0:1, each = 101), a = c(1:101, 50.5 + (-50:0) / 10, 200 + 1:50))
  expect_warning(
    curve <- roc(upload(connection, rows), y, a, thin = 3, quiet = TRUE),
    class = "rustroc_poor_guess"
  )
  expect_identical(curve$direction, ">")
})

test_plans("roc() stops where it cannot build a table's curve", engines = "duckdb", {
  table <- upload(connection, data.frame(y = c(0, 1, 0, 1), a = c(1, 2, 3, NA)))
  expect_error(roc(table, y, a, max.scores = 2, quiet = TRUE), "thin = ", class = "rustroc_limit")
  expect_error(roc(table, y, a, levels = c(0, 2)), "one case", class = "rustroc_one_class")
  if (plan != "collect") {
    expect_error(roc(table, y, a, id = a), "rustroc.memory", class = "rustroc_unsupported")
    expect_error(roc(table, y, a, weights = a * 2), "mutate", class = "rustroc_column")
  }
  expect_error(roc(table, y, b), class = "rustroc_column")
  expect_identical(roc(table, y, a, na.rm = FALSE, quiet = TRUE), NA)
})

test_that("every way into roc() takes a lazy table, and a thinned curve does not interpolate", {
  study <- random_study(1)
  table <- dplyr::copy_to(local_engine("sqlite"), study)
  area <- count_pairs(study$y, study$b)
  thinned <- expect_silent(up(y ~ b, table, thin = 5))
  expect_close(c(thinned$auc, roc_(table, "y", "b", quiet = TRUE)$auc), c(area, area))
  expect_close(expect_silent(auc(y ~ b, table, quiet = TRUE, max.scores = 100)), area)
  expect_error(coords(thinned, 0.9, input = "specificity"), class = "rustroc_needs_rows")
})
