# vcov() of tables. A covariance is right or it is NA: one that was not computed is never 0.
study <- transform(random_study(1, 80), arm = rep(c("p", "q"), 40), region = rep(1:2, each = 40))
both <- areas_of("a", "b")

# The known covariances are right, and those that `is_known` marks are known.
expect_right_or_na <- function(table, expected, is_known = diag(nrow(table)) == 1) {
  found <- vcov(table)
  expect_false(anyNA(found[is_known]))
  expect_close(found[!is.na(found)], expected[!is.na(found)], 1e-6)
}

# The covariance of results that are independent of each other.
side_by_side <- function(first, second) diag(1:0) %x% first + diag(0:1) %x% second

test_that("markers covary, in either direction and under weights and clusters", {
  found <- auc_table(study, y ~ a + b + c)
  expect_close(vcov(found), delong_covariance(study$y, study[c("a", "b", "c")]))
  expect_equal(dimnames(vcov(found)), list(c("a", "b", "c"), c("a", "b", "c")))
  expect_close(
    vcov(auc_table(study, y ~ a + b, direction = c("<", ">"))),
    delong_covariance(study$y, list(study$a, -study$b))
  )
  expect_result(
    auc_table(study, y ~ a + b, cluster = site),
    two_class_result(study, both, study$site)
  )
  expect_close(
    vcov(auc_table(study, y ~ a + b, weights = w, cluster = site)),
    cluster_covariance(study$y, numerical_influence(study, both, study$w), study$site),
    1e-6
  )
  repeated <- study[rep(1:80, study$k), ]
  expect_close(
    vcov(auc_table(study, y ~ a + b, counts = k)),
    delong_covariance(repeated$y, repeated[c("a", "b")])
  )
})

measure_names <- c("gini", "ks", "auc", "average.precision")
measures_of <- function(marker) {
  area <- areas_of(marker)
  all_statistics(\(rows, w) 2 * area(rows, w) - 1, distance_of(marker), area, precision_of(marker))
}

test_that("measures covary, each on its own scale", {
  rows <- transform(study, a = a + b / 1000)
  statistic <- all_statistics(measures_of("a"), measures_of("b"))
  expect_result(
    auc_table(rows, y ~ a + b, measure = measure_names),
    two_class_result(rows, statistic)
  )

  each <- lapply(split(rows, rows$arm), two_class_result, statistic)
  found <- auc_table(rows, y ~ a + b, by = arm, measure = measure_names)
  expect_close(vcov(found), side_by_side(each$p$covariance, each$q$covariance), 1e-6)

  is_area <- rep(measure_names %in% c("gini", "auc"), 2)
  expect_right_or_na(
    auc_table(rows, y ~ a + b, folds = arm, measure = measure_names),
    nadeau_bengio(each)$covariance,
    outer(is_area, is_area, `&`)
  )
})

test_that("horizons covary within a group, and groups are independent", {
  set.seed(2)
  cohort <- transform(followed(80), arm = study$arm)
  each <- lapply(split(cohort, cohort$arm), function(rows) {
    part_of(censored_result(rows, c("a", "b"), c(0.3, 0.8)), c(1, 3, 2, 4))$covariance
  })
  found <- auc_table(cohort, Surv(time, status) ~ a + b, by = arm, times = c(0.8, 0.3))
  expect_close(vcov(found), side_by_side(each$p, each$q))
})

test_that("groups that share clusters or a survey covary", {
  found <- auc_table(study, y ~ a + b, by = arm, cluster = site)
  expect_result(found, shared_cluster_result(study, both, "arm"))
  found <- three_measures(study, y ~ a, by = arm, cluster = site)
  shares <- shared_cluster_result(study, shares_of("a", 0.5), "arm")
  expect_result(found, delta_result(shares, accuracy_of))

  skip_without("survey")
  ignore_level_warnings()
  design <- survey::svydesign(~site, strata = ~region, weights = ~w, data = study, nest = TRUE)
  expected <- survey_result(design, each_group_of(both, "arm"))
  expect_result(auc_table(design, y ~ a + b, by = arm), expected)
  shares <- survey_result(design, each_group_of(shares_of("a", 0.5), "arm"))
  expect_result(three_measures(design, y ~ a, by = arm), delta_result(shares, accuracy_of))

  replicated <- survey::as.svrepdesign(design, "JKn")
  areas <- survey::withReplicates(replicated, \(w, rows) each_group_of(both, "arm")(rows, w))
  expect_close(vcov(auc_table(replicated, y ~ a + b, by = arm)), vcov(areas))
})

test_that("markers on different rows have no known covariance", {
  holes <- transform(study, a = replace(a, 1:10, NA))
  variances <- c(delong_covariance(study$y[-1:-10], list(study$a[-1:-10])), NA, NA)
  expected <- c(variances, delong_covariance(study$y, study["b"]))
  expect_close(vcov(auc_table(holes, y ~ a + b)), expected)

  is_apart <- (1 - diag(2)) %x% matrix(1, 2, 2) == 1
  expect_equal(vcov(auc_table(holes, y ~ a + b, by = arm))[is_apart], rep(0, 8))
  linked <- vcov(auc_table(holes, y ~ a + b, by = arm, cluster = site))
  expect_equal(unname(is.na(linked)), diag(4) == 0)
})

test_that("groups of the same subjects or imputations are not taken as independent", {
  stacked <- rbind(transform(study, model = "a"), transform(study, model = "b", a = b))
  stacked$subject <- 1:80
  expected <- delong_covariance(study$y, study[c("a", "b")])
  expect_right_or_na(auc_table(stacked, y ~ a, by = model, id = subject), expected)
  in_strata <- auc_table(stacked, y ~ a, by = model, id = subject, strata = region)
  expect_true(is.na(vcov(in_strata)[1, 2]))

  set.seed(3)
  completed <- lapply(1:3, \(k) transform(study, a = replace(a, 1:30, stats::rnorm(30))))
  expect_right_or_na(
    auc_table(as_imputations(completed), y ~ a + b, by = arm),
    rubin(lapply(completed, function(rows) {
      each <- lapply(split(rows, rows$arm), two_class_result, both)
      list(
        estimate = c(each$p$estimate, each$q$estimate),
        covariance = side_by_side(each$p$covariance, each$q$covariance)
      )
    }))$covariance,
    !(1 - diag(2)) %x% matrix(1, 2, 2)
  )
})

test_that("an undefined estimate has no covariance, even with another group", {
  rows <- transform(study, arm = replace(arm, which(y == 0)[1:5], "r"))
  expect_warning(found <- auc_table(rows, y ~ a, by = arm), class = "rustroc_one_class")
  expect_equal(unname(is.na(vcov(found))), outer(1:3 == 3, 1:3 == 3, `|`))
})

test_that("a long table keeps only its variances and the zeros between groups", {
  set.seed(4)
  rows <- data.frame(study[c("y", "arm")], matrix(stats::rnorm(80 * 51), 80))
  each <- lapply(split(rows, rows$arm), \(arm) delong_covariance(arm$y, arm[-1:-2]))
  is_known <- diag(102) + (1 - diag(2)) %x% matrix(1, 51, 51) == 1
  expect_right_or_na(auc_table(rows, y ~ ., by = arm), side_by_side(each$p, each$q), is_known)
})

test_that("filtered and reordered rows keep their covariances, and other rows are refused", {
  table <- auc_table(study, y ~ a + b + c, by = arm)
  each <- lapply(split(study, study$arm), \(arm) delong_covariance(arm$y, arm[c("a", "b", "c")]))
  for (kept in list(c(6, 1, 4, 3), c(2, 2, 1), 5)) {
    found <- vcov(vctrs::vec_slice(table, kept))
    expect_close(found, side_by_side(each$p, each$q)[kept, kept])
    expect_equal(rownames(found), paste(table$arm, table$marker, sep = "/")[kept])
  }
  other <- auc_table(study[-1, ], y ~ a + b + c, by = arm)
  expect_error(vcov(rbind(table, other)), class = "rustroc_argument")
  table$std.error <- 2 * table$std.error
  expect_error(vcov(table), class = "rustroc_argument")
})

test_that("measures of accuracy covary by the delta method", {
  shares <- two_class_result(study, shares_of(c("a", "b"), 0.5))
  expect_result(three_measures(study, y ~ a + b), delta_result(shares, accuracy_of))
  stated <- delta_result(shares, \(estimate) accuracy_of(replace(estimate, c(3, 6), 0.1)))
  expect_result(three_measures(study, y ~ a + b, prevalence = 0.1), stated)

  found <- accuracy_table(study, y ~ a, 0.5, measure = "net.benefit", risk = 0.2)
  benefits <- function(estimate) {
    accuracy_of(c(estimate[1:3], 0, 1, estimate[3], 1, 0, 0))[3 * (1:3)]
  }
  expect_result(found, delta_result(shares, benefits))
})

test_that("differences in accuracy covary as those of each subject's results do", {
  rates <- c("sensitivity", "specificity")
  found <- compare_accuracy(study, y ~ a + b + c, 0.5, measure = rates, reference = "a")
  right <- (study[c("a", "b", "c")] >= 0.5) == study$y
  gains <- right[, c("b", "c")] - right[, "a"]
  of_class <- function(class) stats::cov(gains[study$y == class, ]) / sum(study$y == class)
  expect_close(vcov(found), of_class(1) %x% diag(1:0) + of_class(0) %x% diag(0:1))

  arms <- compare_accuracy(study, y ~ a, 0.5, measure = rates, by = arm)
  of_arms <- function(class) {
    own <- study$y == class
    sum(tapply(right[own, "a"], study$arm[own], \(hits) stats::var(hits) / length(hits)))
  }
  expect_close(vcov(arms), diag(c(of_arms(1), of_arms(0))))
})

test_that("two cut-offs of one marker are not taken as independent", {
  found <- accuracy_table(study, y ~ a, c(0, 1), measure = c("specificity", "sensitivity"))
  shares <- two_class_result(study, all_statistics(shares_of("a", 0), shares_of("a", 1)))
  expect_right_or_na(found, shares$covariance[-c(3, 6), -c(3, 6)])
  required <- suppressWarnings(accuracy_table(study, y ~ a, specificity = 0.8))
  expect_error(vcov(required), class = "rustroc_argument")
})

test_that("average precisions covary as their replicates do, in either unit", {
  rows <- random_study(5, 300)
  precisions <- function(percent) {
    set.seed(5)
    curves <- up(y ~ a + b, rows, percent = percent)
    average_precision_ci(curves$a, curves$b, boot.n = 2000)
  }
  found <- vcov(precisions(FALSE))
  result <- two_class_result(rows, all_statistics(precision_of("a"), precision_of("b")))
  expected <- delta_result(result, \(estimate) c(estimate, estimate[1] - estimate[2]))
  expect_close(1000 * found, 1000 * expected$covariance, 0.1)
  expect_close(found[3, ], found[1, ] - found[2, ])
  expect_close(vcov(precisions(TRUE)), 1e4 * found)
})

test_that("two classes with equal variances are not taken for one estimate", {
  rows <- transform(study, class = factor(y, labels = c("A", "B")), A = a, B = a)
  expected <- c(delong_covariance(study$y, study["a"])) * (2 * diag(2) - 1)
  expect_right_or_na(auc_table(rows, class ~ cbind(A, B)), expected)
})
