# The core fits binormal lines itself. Here each replicate is smoothed by smooth(), with lm().

smoothed_replicates <- function(data, read, replicates, direction) {
  rows <- split(seq_len(nrow(data)), data$y)
  replicate(replicates, {
    drawn <- data[
      unlist(lapply(rows, function(own) own[sample.int(length(own), replace = TRUE)])),
    ]
    read(smooth(
      roc(drawn$y, drawn$x, weights = drawn$w, direction = direction, quiet = TRUE),
      n = 30
    ))
  })
}

test_that("a replicate of a binormal curve is what smooth() gives on the rows drawn", {
  data <- withr::with_seed(1, data.frame(y = rep(0:1, 30), x = round(rnorm(60) + 0:1, 1)))
  limits <- function(values) unname(quantile(values, c(0.025, 0.5, 0.975)))
  for (weighted in c(FALSE, TRUE)) {
    data$w <- if (weighted) rep(1:3, 20)
    direction <- if (weighted) ">" else "<"
    curve <- smooth(
      roc(data$y, data$x, weights = data$w, direction = direction, quiet = TRUE),
      n = 30
    )
    expect_replicates <- function(interval, read) {
      expected <- withr::with_seed(2, smoothed_replicates(data, read, 9, direction))
      expect_equal(
        as.numeric(withr::with_seed(2, unlist(interval))),
        limits(expected),
        tolerance = 1e-12
      )
    }
    expect_replicates(ci.auc(curve, boot.n = 9), function(one) as.numeric(auc(one)))
    expect_replicates(
      ci.auc(auc(curve, partial.auc = c(1, 0.7)), boot.n = 9),
      function(one) as.numeric(auc(one, partial.auc = c(1, 0.7)))
    )
    expect_replicates(
      ci.se(curve, 0.8, boot.n = 9),
      function(one) coords(one, 0.8, "specificity")$sensitivity
    )
    expect_replicates(
      ci.coords(curve, 0.6, "sensitivity", ret = "ppv", boot.n = 9, boot.stratified = TRUE),
      function(one) coords(one, 0.6, "sensitivity", ret = "ppv")$ppv
    )
  }
})
