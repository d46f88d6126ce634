# Sources of the data are in inst/extdata/SOURCES.md.

ignore_level_warnings()

test_that("Hanley and McNeil's table gives their area and Stata's interval", {
  ratings <- published("hanley1982")
  rows <- ratings[rep(seq_len(nrow(ratings)), ratings$count), ]
  for (curve in list(up(ratings, disease, rating, counts = count), up(rows, disease, rating))) {
    expect_equal(round(c(curve$auc, sqrt(var(curve))), 4), c(0.8932, 0.0307))
    expect_equal(round(ci.auc(curve), 5)[-2], c(0.83295, 0.95339))
  }
  table <- auc_table(ratings, disease ~ rating, counts = "count", method = "delong")
  expect_equal(round(c(table$conf.low, table$conf.high), 5), c(0.83295, 0.95339))
  expect_equal(c(table$n.cases, table$n.controls), c(51, 58))
})

test_that("DeLong's data give SAS's tables", {
  ignore_level_warnings()
  result <- compare_auc(
    published("delong1988"),
    popind ~ alb + totscore + tp,
    levels = c(1, 0),
    direction = c(">", "<", ">"),
    reference = "totscore",
    method = "delong",
    test = "delong"
  )
  rounded <- function(table, columns) unname(as.matrix(round(table[columns], 4)))
  columns <- c("estimate", "std.error", "conf.low", "conf.high")
  expect_equal(
    rounded(result$estimates, columns),
    rbind(
      c(0.7366, 0.0927, 0.5549, 0.9182),
      c(0.7258, 0.1028, 0.5243, 0.9273),
      c(0.6478, 0.1000, 0.4518, 0.8439)
    )
  )
  expect_equal(
    rounded(result$contrasts, c(columns, "p.value")),
    rbind(
      c(0.0108, 0.0953, -0.1761, 0.1976, 0.9102),
      c(-0.0780, 0.1046, -0.2830, 0.1271, 0.4561)
    )
  )
  expect_equal(result$contrasts$contrast, c("alb - totscore", "tp - totscore"))
  expect_equal(rounded(result$global, 1:3), rbind(c(2.5340, 2, 0.2817)))
})
