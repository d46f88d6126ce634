d <- small_study()

test_that("cluster() in a formula names the clusters", {
  skip_without("survival")
  rats <- survival::rats
  found <- auc_table(rats, Surv(time, status) ~ rx + cluster(litter), measure = "harrell")
  # An old survival looks for this function where the formula was written.
  cluster <- survival::cluster
  peer <- survival::concordance(
    survival::Surv(time, status) ~ rx + cluster(litter),
    rats,
    reverse = TRUE
  )
  rm(cluster)
  expect_close(found$estimate, peer$concordance)
  expect_equal(found$std.error, sqrt(peer$var), tolerance = 0.02)
  d$site <- d$id %/% 5
  expected <- auc_table(d, y ~ a + b, cluster = site)
  expect_equal(auc_table(d[c("y", "a", "b", "site")], y ~ . + survival::cluster(site)), expected)
  expect_equal(auc_table(d, y ~ a + b + cluster(id %/% 5))$std.error, expected$std.error)
  expect_close(var(up(y ~ a + cluster(site), d)), expected$std.error[1]^2)
  expect_error(auc_table(d, y ~ a + cluster(site), cluster = k), "given twice")
  expect_error(auc_table(d, y ~ a + frailty(k)), "is no marker")
  skip_without("Matrix")
  sparse <- Matrix::Matrix(as.matrix(d[c("a", "b")]), sparse = TRUE)
  expect_close(auc_table(sparse, d$y ~ . + cluster(d$site))$std.error, expected$std.error)
})

test_that("minus is not taken for a difference", {
  expect_error(auc_table(d, y ~ a - b), "I\\(a - b\\)", class = "rustroc_formula")
  expect_error(up(y ~ a - b, d), "I\\(a - b\\)", class = "rustroc_formula")
  expect_equal(auc_table(d[c("y", "a", "b")], y ~ . - b)$marker, "a")
})

test_that("vectors beside a matrix keep their own values", {
  markers <- as.matrix(d[c("a", "b")])
  y <- d$y
  u <- list(n = d$k, y = d$fold)
  v <- list(n = d$w, a = d$k)
  found <- auc_table(markers, y ~ ., counts = u$n, weights = v$n)
  expect_close(found$estimate, auc_table(d, y ~ a + b, counts = k, weights = w)$estimate)
  expect_close(
    auc_table(markers, y ~ ., by = u$y)$estimate,
    auc_table(d, y ~ a + b, by = fold)$estimate
  )
  expect_close(
    auc_table(markers, y ~ ., by = v$a)$estimate,
    auc_table(d, y ~ a + b, by = k)$estimate
  )
})

test_that("a formula finds its variables in an enclosing with()", {
  formula <- ill ~ m
  data <- data.frame(ill = d$y, m = d$a)
  area_of <- function(given) roc(given, quiet = TRUE)$auc
  area <- pair_area(d$y, d$a)
  expect_close(with(data, (function(g) roc(g, quiet = TRUE))(formula))$auc, area)
  expect_close(with(data, area_of(formula)), area)
  expect_close(with(data, lapply(list(formula), roc, quiet = TRUE))[[1]]$auc, area)
})

test_that("an outcome that names its subjects in another order is refused", {
  markers <- as.matrix(d[c("a", "b")], rownames.force = TRUE)
  y <- rev(stats::setNames(d$y, rownames(markers)))
  expect_error(auc_table(markers, y ~ .), "different orders")
  expect_error(auc_score(y, markers), "different orders")
  expect_close(auc_score(rev(y), markers)[["a"]], pair_area(d$y, d$a))
})
