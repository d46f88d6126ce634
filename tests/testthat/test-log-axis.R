# A logarithmic axis of false positive rates.

set.seed(1)
outcome <- rep(0:1, c(5e4, 1e4))
score <- stats::rnorm(6e4) + 2 * outcome
# The highest scores weigh least, so that their place in the order says little of their rate.
weight <- 1 / (1 + exp(2 * score))
long <- up(outcome, score, weights = weight)
falling <- order(-score)
whole <- sapply(0:1, function(class) cumsum((weight * (outcome == class))[falling]))
whole <- sweep(whole, 2, whole[6e4, ], "/")

# One segment from the origin to (0.1, 0.6), and one on to (1, 1).
tied <- up(rep(c(0, 0, 1, 1), c(9, 1, 4, 6)), rep(c(1, 2, 1, 2), c(9, 1, 4, 6)))
tied_height <- function(rate) ifelse(rate < 0.1, 6 * rate, 0.6 + (rate - 0.1) * 4 / 9)

# The furthest that the full curve lies from a line, as a share of the square's side.
greatest_gap <- function(x, y, from) {
  shown <- whole[whole[, 1] >= from, ]
  shown <- shown[unique(round(nrow(shown)^seq(0, 1, length.out = 400))), ]
  on_square <- function(x, y) cbind(log(x) / log(from), y)
  max(apply(on_square(shown[, 1], shown[, 2]), 1, distance_to, on_square(x, y)))
}

# The last line of a base plot, in the plot's own coordinates.
last_line <- function(draw) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  draw()
  calls <- lapply(grDevices::recordPlot()[[1]], function(item) as.list(item[[2]]))
  lines <- Filter(function(call) identical(call[[1]]$name, "C_plotXY"), calls)
  lines[[length(lines)]][[2]][c("x", "y")]
}

test_that("thinning keeps what shows on the axis", {
  line <- last_line(function() plot(long, log = "x"))
  expect_lt(length(line$x), 8100)
  expect_lt(greatest_gap(line$x, line$y, 1e-6), 1e-3)
  # Thinning for a plain axis does lose these points.
  plain <- last_line(function() plot(long))
  expect_gt(greatest_gap(pmax(1 - plain$x, 1e-9), plain$y, 1e-6), 1e-3)

  skip_without("ggplot2")
  line <- ggplot2::autoplot(long, log = "x")$data
  expect_lt(nrow(line), 8100)
  expect_lt(greatest_gap(line$x, line$y, 1e-6), 1e-3)
  line <- ggroc(long, log = "x", log.from = 1e-4)$data
  expect_equal(min(line$`1-specificity`), 1e-4)
  expect_lt(greatest_gap(line$`1-specificity`, line$sensitivity, 1e-4), 1e-3)
})

test_that("a segment of tied scores stays straight in the rates", {
  check <- function(x, y) {
    expect_close(y[x >= 1e-3], tied_height(x[x >= 1e-3]))
    expect_lt(max(abs(diff(log10(x)))), 0.011)
    expect_lte(min(x), 1e-3)
  }
  do.call(check, last_line(function() plot(tied, log = "x", log.from = 1e-3)))
  skip_without("ggplot2")
  line <- ggplot2::autoplot(tied, log = "x", log.from = 1e-3)$data
  check(line$x, line$y)
})

test_that("what is added follows the axis of the current plot", {
  added <- function(...) {
    last_line(function() {
      plot(long, log = "x")
      plot(long, ...)
      lines(tied)
    })
  }
  on_log <- added(log = "x", log.from = 0.01)
  expect_close(on_log$y[on_log$x > 0.01], tied_height(on_log$x[on_log$x > 0.01]))
  in_specificity <- list(x = c(0, 0.9, 1), y = c(1, 0.6, 0))
  expect_equal(added(), in_specificity)
  # With xlim, the call keeps the meaning that it has in pROC.
  expect_equal(added(log = "x", xlim = c(1, 0.01)), in_specificity)
  expect_message(rising <- added(log = "x", xlim = c(0.01, 1)), "log.from = 0.01")
  expect_equal(rising, in_specificity)
  expect_equal(
    last_line(function() plot(tied, log = "x", print.thres = 1.5)),
    list(x = 0.1, y = 0.6)
  )
})

test_that("the axis starts at the lowest rate of any curve, in either unit", {
  skip_without("ggplot2")
  curve <- function(controls, ...) up(rep(0:1, c(controls, 2)), c(seq_len(controls), 3.5, 1e4), ...)
  start <- function(...) ggplot2::autoplot(..., log = "x")$coordinates$limits$x
  expect_close(start(list(curve(20), curve(500))), c(0.002, 1))
  expect_close(start(curve(500, percent = TRUE)), c(0.2, 100))
  expect_close(start(precision_recall(tied)), c(0.1, 1))
  withr::local_pdf(NULL)
  plot(roc(y ~ a + b, ten, quiet = TRUE), log = "x", xaxs = "i", log.from = 0.01)
  expect_close(par("usr")[1:2], c(-2, 0))
})

test_that("what the axis cannot show is reported", {
  withr::local_pdf(NULL)
  expect_warning(plot(tied, log = "x", print.thres = Inf), class = "rustroc_hidden_mark")
  expect_error(plot(tied, log.from = 0.01), "log.from")
  skip_without("ggplot2")
  expect_warning(ggplot2::autoplot(tied, log = "x", threshold = Inf), class = "rustroc_hidden_mark")
  expect_error(ggplot2::autoplot(tied, log = "y"), "'log'")
  expect_error(ggplot2::autoplot(tied, log = "x", log.from = 0), "'log.from'")
  expect_error(ggplot2::autoplot(tied, log.from = 0.01), "log = \"x\"")
})

test_that("a curve that was thinned in a database warns of its few points", {
  skip_without("RSQLite")
  skip_without("dbplyr")
  rows <- dbplyr::memdb_frame(y = rep(0:1, 50), a = 1:100)
  thinned <- roc(rows, y, a, thin = 10, quiet = TRUE)
  withr::local_pdf(NULL)
  expect_warning(plot(thinned, log = "x"), class = "rustroc_thinned")
})
