alternatives <- c("two.sided", "less", "greater")

rank_tests <- function(...) auc_table(..., test = "mann.whitney")

p_of_tails <- function(less, greater, alternative) {
  switch(alternative, less = less, greater = greater, pmin(1, 2 * pmin(less, greater)))
}

# Every way to choose the cases.
enumerated <- function(score, y, alternative = "two.sided") {
  ranks <- rank(score[!is.na(score)])
  y <- y[!is.na(score)]
  sums <- colSums(utils::combn(ranks, sum(y)))
  p_of_tails(mean(sums <= sum(ranks[y == 1])), mean(sums >= sum(ranks[y == 1])), alternative)
}

# The chance that the cases' ranks add up to each of `sums` or more. The scores are 0, 1, 2 and so
# on, in ties of these `sizes`. `ways` counts the draws above zero by their doubled ranks and size.
upper_tails <- function(sums, sizes, cases) {
  above <- sum(sizes[-1])
  ways <- matrix(0, 2 * cases * above + 1, cases + 1)
  ways[1, 1] <- 1
  for (rank in rep(2 * cumsum(sizes[-1]) - sizes[-1] + 1, sizes[-1])) {
    ways[-(1:rank), -1] <- ways[-(1:rank), -1] + ways[1:(nrow(ways) - rank), -(cases + 1)]
  }
  taken <- col(ways) - 1
  chance <- ways * choose(sizes[1], cases - taken) / choose(sum(sizes), cases)
  total <- (row(ways) - 1) / 2 + taken * sizes[1] + (cases - taken) * (sizes[1] + 1) / 2
  vapply(sums, \(sum) sum(chance[total >= sum]), 0)
}

# Markers with these ties, whose cases score ever higher, with our p-values over the exact ones.
ratios_to_exact <- function(sizes, cases) {
  score <- rep(seq_along(sizes) - 1, sizes)
  markers <- vapply(seq(0, 16, length.out = 60), FUN.VALUE = score, function(tilt) {
    chosen <- sample(length(score), cases, prob = exp(tilt * rank(score) / length(score)))
    c(score[chosen], score[-chosen])
  })
  rows <- data.frame(y = seq_along(score) <= cases, markers)
  found <- rank_tests(rows, y ~ ., alternative = "greater")
  testthat::expect_output(print(found), "saddlepoint")
  testthat::expect_lt(min(found$p.value), 5e-6)
  found$p.value / upper_tails(found$statistic + cases * (cases + 1) / 2, sizes, cases)
}

test_that("without ties it is wilcox.test(exact = TRUE)", {
  withr::local_seed(1)
  for (sizes in list(c(1, 1), c(2, 2), c(7, 4), c(20, 20), c(3, 200), c(51, 30))) {
    y <- rep(1:0, sizes)
    markers <- outer(y, c(-9, -1, 0, 0, 0.3, 2)) + rnorm(6 * length(y))
    for (alternative in alternatives) {
      found <- suppressWarnings(rank_tests(markers, y ~ ., alternative = alternative))
      peer <- apply(markers, 2, \(x) {
        unlist(wilcox.test(x[y == 1], x[y == 0], alternative, exact = TRUE)[c(1, 3)])
      })
      expect_equal(found$statistic, peer[1, ])
      expect_equal(found$p.value / peer[2, ], rep(1, 6))
      expect_equal(found$p.adjusted, p.adjust(peer[2, ]))
    }
  }
  expect_output(print(found), "exact Mann-Whitney, against equal distributions (gr", fixed = TRUE)
})

test_that("with ties and missing scores it is the enumeration, in either direction", {
  withr::local_seed(2)
  for (cases in c(3, 6, 9)) {
    y <- rep(1:0, c(cases, 12 - cases))
    markers <- cbind(
      replicate(8, rpois(12, 0.3 + y)),
      replicate(8, round(rnorm(12))),
      replicate(4, replace(rbinom(12, 3, 0.5), sample(12, 1), NA)),
      0,
      c(Inf, Inf, 1:9, -Inf)
    )
    for (alternative in alternatives) {
      for (sign in c(1, -1)) {
        direction <- if (sign > 0) "<" else ">"
        found <- rank_tests(markers, y ~ ., alternative = alternative, direction = direction)
        expect_equal(found$p.value, apply(sign * markers, 2, enumerated, y, alternative))
        expect_equal(found$statistic, found$estimate * found$n.cases * found$n.controls)
      }
    }
  }
})

test_that("two sides double the smaller tail, even if it holds the mean", {
  score <- c(0, 0, 0, 1, 1, 1, 2, 2, 3)
  markers <- apply(utils::combn(9, 3), 2, \(cases) c(score[cases], score[-cases]))
  y <- rep(1:0, c(3, 6))
  expect_equal(rank_tests(markers, y ~ .)$p.value, apply(markers, 2, enumerated, y))
})

test_that("a marker of two values gets Fisher's test, however many subjects there are", {
  for (n in list(c(9, 3, 40, 9000), c(400, 300, 5e4, 5e4), c(30, 5, 1e12, 1e12))) {
    cells <- data.frame(y = c(1, 0, 1, 0), x = c(1, 1, 0, 0), n)
    found <- rank_tests(cells, y ~ x, counts = n, alternative = "greater")
    fisher <- phyper(n[1] - 1, n[1] + n[3], n[2] + n[4], n[1] + n[2], lower.tail = FALSE)
    expect_equal(found$p.value / fisher, 1)
  }
})

test_that("the approximation stays near the exact far tail", {
  withr::local_seed(3)
  expect_close(ratios_to_exact(c(600, rep(1, 150)), 12), rep(1, 60), 0.01)
  expect_close(ratios_to_exact(c(2, rep(1, 98)), 30), rep(1, 60), 0.04)
  # Ties of nearly one size may only make it cautious.
  ratios <- ratios_to_exact(c(20, 21, rep(20, 10)), 15)
  expect_gt(min(ratios), 0.95)
  expect_lt(median(ratios), 1.3)
})

test_that("every kind of data, groups and counts give the tests of their rows", {
  skip_if_not_installed("Matrix")
  withr::local_seed(4)
  rows <- data.frame(y = 0:1, site = rep(c("b", "a"), each = 8), n = c(1, 2, 0, 1, 1, 1, 2, 2))
  rows[c("u", "v")] <- list(rpois(16, 1 + rows$y), replace(rpois(16, 1) - 1, 5, NA))
  subjects <- rows[rep(1:16, rows$n), ]
  expected <- lapply(split(subjects, subjects$site), \(one) {
    c(enumerated(one$u, one$y), enumerated(one$v, one$y))
  })
  expected <- unlist(expected, use.names = FALSE)
  expect_equal(rank_tests(subjects, y ~ u + v, by = site)$p.value, expected)
  expect_equal(rank_tests(rows, y ~ u + v, by = site, counts = n)$p.value, expected)
  dense <- as.matrix(rows[c("u", "v")])
  for (markers in list(dense, Matrix::Matrix(dense, sparse = TRUE))) {
    found <- rank_tests(markers, rows$y ~ ., by = rows$site, counts = rows$n)
    expect_equal(found$p.value, expected)
  }
  both <- rank_tests(subjects, y ~ u + v, by = site, measure = c("gini", "auc"))
  expect_equal(both$p.adjusted, rep(p.adjust(expected), each = 2))

  skip_if_not_installed("dbplyr")
  skip_if_not_installed("RSQLite")
  connection <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  lazy <- dplyr::copy_to(connection, subjects)
  expect_equal(rank_tests(lazy, y ~ u + v, by = site)$p.value, expected)
  withr::local_options(rustroc.plan = "stream")
  expect_error(rank_tests(lazy, y ~ u), "lazy table.*Mann-Whitney", class = "rustroc_unsupported")
})

test_that("each class is tested against the rest, and a group without cases has no test", {
  withr::local_seed(5)
  rows <- data.frame(y = c("A", "B", "C"), A = rpois(12, 2), B = rnorm(12), C = rpois(12, 1))
  expected <- vapply(c("A", "B", "C"), \(class) enumerated(rows[[class]], rows$y == class), 0)
  expect_equal(rank_tests(rows, y ~ cbind(A, B, C))$p.value, unname(expected))

  rows <- data.frame(y = c(0, 0, 1, 1, 0, 0), x = 1:6, site = c(1, 1, 1, 1, 2, 2))
  expect_warning(found <- rank_tests(rows, y ~ x, by = site))
  expect_identical(found$statistic, c(4, NA))
  expect_equal(found$p.adjusted, c(1 / 3, NA))
})

test_that("what the test cannot honour is refused by name", {
  refused <- c("weights", "cluster", "strata", "survey", "censored", "competing", "average")
  for (name in c(refused, "adjust", "reader", "folds", "imputed", "ks", "harrell", "partial.auc")) {
    case <- support_case(with_needed(name))
    expect_error(run_case(case, rank_tests), "Mann-Whitney", class = "rustroc_unsupported")
  }
  rows <- data.frame(y = 0:1, x = 1:20)
  expect_equal(rank_tests(rows, y ~ x, null.auc = 0.5), rank_tests(rows, y ~ x))
  expect_error(rank_tests(rows, y ~ x, null.auc = 0.7), "0.5", class = "rustroc_argument")
  expect_error(auc_table(rows, y ~ x, test = "t"), class = "rustroc_argument")
})

test_that("it keeps its level in sparse counts, and has its power at p < 5e-6", {
  skip_unless_slow()
  skip_if_not_installed("Matrix")
  withr::local_seed(6)
  y <- rep(1:0, c(6, 194))
  counts <- Matrix::Matrix(rpois(200 * 10000, 0.05), 200, sparse = TRUE)
  p <- rank_tests(counts, y ~ ., alternative = "greater")$p.value
  expect_lte(mean(p < 0.05), 0.05)
  expect_lte(mean(p < 0.001), 0.002)

  y <- rep(1:0, each = 20)
  markers <- matrix(rnorm(40 * 2000) + y * qnorm(0.92) * sqrt(2), 40)
  expect_gt(mean(rank_tests(markers, y ~ .)$p.value < 5e-6), 0.72)
})
