ignore_level_warnings()

study <- random_study(1)
repeated <- study[rep(seq_len(nrow(study)), study$k), ]

results_of <- function(data, ...) {
  first <- up(data, "y", "a", ...)
  second <- up(data, "y", "b", ...)
  withr::with_seed(
    1,
    list(
      coords(first, ret = "all"),
      coords(first, "best"),
      coords(first, 0.3),
      as.numeric(auc(first, partial.auc = c(1, 0.7))),
      as.numeric(ci.auc(first, method = "hybrid")),
      cov(first, second),
      roc.test(first, second)$p.value,
      as.numeric(smooth(first)$auc),
      roc.test(first, second, method = "bootstrap", boot.n = 20)$p.value,
      as.numeric(ci.se(first, 0.8, boot.n = 20)),
      as.numeric(ci.auc(smooth(first), boot.n = 5)),
      as.numeric(ci.thresholds(first, thresholds = 0, boot.n = 20)$sensitivity)
    )
  )
}

test_that("counts equal repeated rows, alone and with weights and clusters", {
  expect_equal(results_of(study, counts = k), results_of(repeated))
  expect_equal(results_of(study, counts = k, weights = w), results_of(repeated, weights = w))
  expect_equal(
    results_of(study, counts = k, weights = w, cluster = site),
    results_of(repeated, weights = w, cluster = site)
  )
  expect_equal(
    compare_auc(study, y ~ a + b + c, counts = "k", weights = "w", cluster = "site")[1:5],
    compare_auc(repeated, y ~ a + b + c, weights = "w", cluster = "site")[1:5]
  )
  only_rows <- function(data, ...) {
    curves <- up(y ~ a + b, data, ...)
    withr::with_seed(
      1,
      c(
        roc.test(curves$a, curves$b, method = "venkatraman", boot.n = 20)$p.value,
        cov(curves$a, curves$b, method = "obuchowski"),
        smooth(curves$a, "density")$auc,
        power.roc.test(curves$a)$power
      )
    )
  }
  expect_equal(only_rows(study, counts = k), only_rows(repeated))
})

# Otherwise the equalities in this file would hold for a function that ignores the design.
test_that("a design changes each result that depends on it", {
  plain <- results_of(study)
  is_changed <- function(results) !mapply(\(x, y) isTRUE(all.equal(x, y)), results, plain)
  expect_equal(which(!is_changed(results_of(study, counts = k))), integer())
  expect_equal(which(!is_changed(results_of(study, weights = w))), integer())
  # Clusters leave the estimates alone: the points, the partial area and the smoothed area.
  expect_equal(which(!is_changed(results_of(study, cluster = site))), c(1:4, 8))
})

test_that("the scale of weights changes nothing, and trivial designs are no design", {
  expect_equal(results_of(study, weights = w * 1e300), results_of(study, weights = w * 1e-300))
  expect_equal(results_of(study, weights = rep(7, 60)), results_of(study))
  expect_equal(results_of(study, cluster = 60:1), results_of(study))
  expect_equal(
    results_of(study, weights = replace(w, 1:9, 0)),
    results_of(study[-(1:9), ], weights = w)
  )
})

test_that("weighted areas and variances agree with brute force and with survival", {
  skip_without("survival")
  fits <- lapply(study[c("a", "b")], \(x) {
    survival::concordance(study$y ~ x, weights = study$w, influence = 1)
  })
  influence <- sapply(fits, `[[`, "dfbeta")
  expect_close(
    auc_score(study$y, study$a, weights = study$w),
    count_pairs(study$y, study$a, study$w)
  )
  expect_close(up(study, y, a, weights = w)$auc, fits$a$concordance)
  expect_close(
    vcov(compare_auc(study, y ~ a + b, weights = "w")),
    cluster_covariance(study$y, influence, 1:60)
  )
  clustered <- cluster_covariance(study$y, influence, study$site)
  curves <- up(y ~ a + b, study, weights = w, cluster = site)
  expect_close(c(var(curves$a), cov(curves$a, curves$b)), clustered[1, ])
  expect_close(
    auc_table(study, y ~ a + b, weights = "w", cluster = "site")$std.error^2,
    diag(clustered)
  )
})

test_that("the bootstrap draws whole clusters", {
  mixed <- transform(study, site = ave(seq_along(y), y, FUN = \(rows) seq_along(rows) %% 6))
  members <- split(1:60, factor(mixed$site, unique(mixed$site)))
  expected <- withr::with_seed(
    1,
    replicate(30, {
      with(mixed[unlist(members[sample.int(6, replace = TRUE)]), ], count_pairs(y, a, w))
    })
  )
  curve <- up(mixed, y, a, weights = w, cluster = site)
  expect_close(
    withr::with_seed(1, var(curve, method = "bootstrap", boot.n = 30)),
    stats::var(expected)
  )
})

test_that("counts past 2^53 pairs do not overflow", {
  curve <- up(ten$y, ten$a, counts = rep(1e12, 10))
  expect_close(curve$auc, 0.84)
  expect_close(var(curve) * 1e12, delong_covariance(ten$y, ten["a"]) * 4 / 5, 1e-9)
  expect_equal(coords(curve, 5.5, ret = "tp")$tp, 4e12)
  expect_error(ci.auc(curve, method = "bootstrap"), class = "rustroc_limit")
  expect_error(up(ten$y, ten$a, counts = rep(1e15, 10)), class = "rustroc_limit")
})

test_that("bad designs are errors", {
  for (bad in c(-1, Inf, NA)) {
    weights <- replace(study$w, 4, bad)
    expect_error(up(study$y, study$a, weights = weights), "row 4", class = "rustroc_design")
    expect_error(auc_score(study$y, study$a, weights = weights), class = "rustroc_design")
    expect_error(
      auc_table(cbind(study, weights), y ~ a, weights = "weights"),
      class = "rustroc_design"
    )
  }
  expect_error(up(study, y, a, counts = w), "whole numbers")
  expect_error(up(study, y, a, cluster = replace(site, 2, NA)), "missing in row 2")
  expect_error(up(study, y, a, weights = 1:3), class = "rustroc_length")
  expect_error(roc.test(up(study, y, a, weights = w), up(study, y, b)), "same 'counts', 'weights'")
})

test_that("a method that cannot honour a design refuses", {
  for (curves in list(up(y ~ a + b, study, weights = w), up(y ~ a + b, study, cluster = site))) {
    refused <- alist(
      roc.test(curves$a, curves$b, method = "venkatraman"),
      var(curves$a, method = "obuchowski"),
      smooth(curves$a, "density"),
      power.roc.test(curves$a),
      as_pROC(curves$a)
    )
    for (call in refused) {
      expect_error(eval(call), class = "rustroc_unsupported")
    }
    expect_error(curves$a$cases, class = "rustroc_design")
    expect_error(curves$a[["predictor"]], class = "rustroc_design")
  }
  expect_output(print(curves$a), "Design: 15 clusters")
})

test_that("rows get the same number if, and only if, their labels are the same", {
  most <- .Machine$integer.max
  kinds <- list(
    c(3L, 1L, 3L, 6L, 1L, 6L),
    c(0L, -2L, 0L, 1L, 1L, 1L),
    c(most, -most, 0L, most, 0L, 0L),
    most - c(0L, 1L, 0L, 3L, 3L, 1L),
    c(1L, NA, 1L, 2L, NA, 2L),
    factor(c("b", "b", "d", "a", "d", "a"), letters[1:5]),
    c("x", "y", "y", "x", "z", "x")
  )
  for (one in kinds) {
    for (other in kinds) {
      numbers <- number_rows(list(one, other))
      expect_identical(match(numbers, numbers), match(paste(one, other), paste(one, other)))
      expect_setequal(numbers, seq_len(max(numbers)))
    }
  }
})
