# The wording of what users most often meet: what was found, why it matters, and what to type.
y <- ten$y
a <- ten$a
b <- ten$b
d <- data.frame(ten, g = rep(1:2, 5))
r <- up(y, a)

test_that("messages about the data", {
  expect_snapshot(error = TRUE, {
    up(y, a[-1])
    up(0 * y, a)
    up(y, a, levels = 1)
    up(y, a, levels = c(2, 1))
    up(y, NULL)
    up(a, y)
    up(d, y, glucose)
    up(y, c("low", "high")[y + 1])
    up(y, replace(a, 1, "<0.5"))
    up(y, replace(a, 1, "0,5"))
    up(y, a, id = rep(1:5, 2))
    auc_score(c("low", "high")[y + 1], a)
    auc_score(y + 1, a)
    auc_table(d, y ~ a | g)
    auc_table(d, y ~ a * b)
    multiclass.roc(y, cbind(a, b))
    multiclass.roc(y, cbind(`0` = a, `1` = b), direction = "auto")
  })
  expect_snapshot({
    curve <- roc(y, a)
    curve <- up(replace(y, 10, 2), a)
    curve <- up(c("control", "case")[y + 1], a)
    curve <- up(replace(c("No", "Yes")[y + 1], 10, "yes "), a)
    curve <- up(y, ordered(letters[a]))
    curve <- up(y, a, precent = TRUE, boot.n = 10, algorithm = 3)
  })
})

test_that("messages about methods", {
  withr::local_seed(1)
  partial <- up(y, a, partial.auc = c(1, 0.5))
  expect_snapshot(error = TRUE, {
    auc(r, partial.auc = 0.8)
    ci.auc(partial, method = "delong")
    ci.auc(roc(density.controls = 4:1, density.cases = 1:4))
    ci.thresholds(smooth(r))
    ci.coords(r, "all")
    ci.coords(up(rep(0:1, 6), 1:12), "best")
    coords(r, 90, input = "specificity")
    coords(r, 0.5, input = "ppv")
    coords(r, ret = c("all", "ppv"))
    smooth(up(y, 1:10))
    roc.test(r, up(rev(y), b), paired = TRUE)
    roc.test(r, up(y, b), method = "venkatraman", alternative = "less")
    roc.test(r, up(y, b), method = "specificity")
    roc.test(y ~ a, d, quiet = TRUE)
    smooth(up(y, a, weights = b), "density")
  })
  expect_snapshot({
    area <- auc(up(y, -a), partial.auc = c(1, 0.5), partial.auc.correct = TRUE)
    variance <- var(up(y, 1:10))
    covariance <- cov(r, up(y[-1], b[-1]))
    covariance <- cov(r, partial, boot.n = 5)
    points <- coords(r, 3, transpose = TRUE)
  })
})

test_that("messages about samples that are too small for a method", {
  withr::local_seed(1)
  expect_snapshot({
    limits <- ci.auc(r)
    test <- roc.test(r, up(y, b))
    comparison <- compare_auc(d, y ~ a + b, test = "delong")
    limits <- ci.coords(r, 3, ret = c("sensitivity", "ppv"), boot.n = 20)
  })
})
