# Small seeded versions of bench/coverage/with-stacks.R. Controls score as a standard normal, and
# cases `shift` higher, so the true values have closed forms.

# So few runs may exceed the bar of 7% by chance. Each column is judged on its own.
expect_level <- function(errors) {
  stopifnot(length(errors) > 0)
  expect_lte(max(colSums(cbind(errors))), qbinom(0.95, NROW(errors), 0.07))
}

expect_power <- function(rejections) expect_gt(min(colMeans(cbind(rejections))), 0.5)

excludes <- function(table, value) value < table$conf.low | value > table$conf.high

# A row for each run, from a vector that holds one run after another.
by_run <- function(x, runs) matrix(x, runs, byrow = TRUE)

each_run <- function(runs, one) do.call(rbind, lapply(seq_len(runs), function(run) one()))

# A third are cases. The markers a and b are alike, and `useless` is noise.
cohorts <- function(runs, size, shift = 1.5) {
  data <- data.frame(run = rep(seq_len(runs), each = size), y = rbinom(runs * size, 1, 1 / 3))
  shared <- rnorm(nrow(data))
  noise <- function() (shared + rnorm(nrow(data))) / sqrt(2)
  cbind(data, a = noise() + shift * data$y, b = noise() + shift * data$y, useless = noise())
}

cutoff_measures <- c("sensitivity", "specificity", "net.benefit")

# At a risk of 0.2, a false positive costs a quarter of a true one.
cutoff_values <- function(se, sp) {
  c(sensitivity = se, specificity = sp, net.benefit = se / 3 - (1 - sp) * 2 / 3 / 4)
}

# `run(verb, markers, ...)` calls a verb on the markers of some `cohorts()`.
expect_accuracy_level <- function(run, truths) {
  by_measure <- function(x, table) do.call(cbind, split(x, table$measure))
  table <- run(accuracy_table, "a", measure = cutoff_measures, risk = 0.2)
  table <- table[table$marker == "a", ]
  expect_level(by_measure(excludes(table, truths[table$measure]), table))
  expect_power(by_measure(excludes(table, truths[table$measure] - 0.3), table))
  alike <- run(compare_accuracy, c("a", "b"), measure = cutoff_measures, risk = 0.2)
  expect_level(by_measure(alike$p.value < 0.05, alike))
  expect_power(run(compare_accuracy, c("a", "useless"), measure = "sensitivity")$p.value < 0.05)
}

test_that("accuracy keeps its level and has power with imputations", {
  skip_unless_slow()
  set.seed(1)
  data <- cohorts(300, 150)
  # Within each run and class, an approximate Bayesian bootstrap replaces the missing half.
  markers <- c("a", "b", "useless")
  impute <- function(rows) {
    seen <- rows[c(TRUE, FALSE)]
    donors <- sample(sample(seen, replace = TRUE), length(rows) - length(seen), replace = TRUE)
    replace(rows, !rows %in% seen, donors)
  }
  completed <- lapply(1:5, function(number) {
    rows <- ave(seq_len(nrow(data)), data$run, data$y, FUN = impute)
    replace(data, markers, data[rows, markers])
  })
  completed <- structure(completed, class = c("mild", "list"))
  run <- function(verb, markers, ...) verb(completed, reformulate(markers, "y"), 1, by = run, ...)
  expect_accuracy_level(run, cutoff_values(pnorm(0.5), pnorm(1)))
})

test_that("accuracy keeps its level and has power with folds", {
  skip_unless_slow()
  set.seed(1)
  data <- cohorts(300, 200)
  data$fold <- seq_len(nrow(data)) %% 5
  # Each fold's model cuts halfway between the means of the classes in the other folds.
  in_others <- function(x) ave(x, data$run, FUN = sum) - ave(x, data$run, data$fold, FUN = sum)
  for (marker in c("a", "b")) {
    mean_of <- function(is_in) in_others(data[[marker]] * is_in) / in_others(is_in)
    data[[marker]] <- data[[marker]] - (mean_of(data$y) + mean_of(1 - data$y)) / 2
  }
  data$useless <- data$useless - 0.75
  run <- function(verb, markers, ...) {
    verb(data, reformulate(markers, "y"), 0, by = run, folds = fold, ...)
  }
  rates <- with(data, c(mean(a[y == 1] >= 0), mean(a[y == 0] < 0)))
  expect_accuracy_level(run, cutoff_values(rates[1], rates[2]))
})

test_that("accuracy keeps its level and has power for fitted models on new data", {
  skip_unless_slow()
  set.seed(1)
  training <- transform(cohorts(1, 100), b = a, useless = a)
  fits <- lapply(c(a = "a", b = "b", useless = "useless"), function(marker) {
    glm(reformulate(marker, "y"), binomial, training)
  })
  risk <- plogis(sum(coef(fits$a)))
  data <- cohorts(300, 100)
  run <- function(verb, markers, ...) {
    verb(fits[markers], threshold = risk, newdata = data, by = run, ...)
  }
  expect_accuracy_level(run, cutoff_values(pnorm(0.5), pnorm(1)))
})

# Six readers in two modalities, with a `shift` for each. Their skill varies by `spread`.
# Cases have an event by time 1, and a fifth of all are censored by then.
readings <- function(shift = c(1.5, 1.5), spread = 0.3, size = 120) {
  data <- expand.grid(id = seq_len(size), modality = 1:2, reader = 1:6)
  y <- rbinom(size, 1, 1 / 3)
  event <- runif(size) + 1 - y
  time <- pmin(event, rexp(size, 0.2))
  data[c("y", "time", "status")] <- list(y[data$id], time[data$id], (time == event)[data$id])
  skill <- rnorm(12, shift, spread)[data$modality + 2 * (data$reader - 1)]
  noise <- rnorm(size)[data$id] + rnorm(2 * size) + rnorm(nrow(data))
  data$a <- noise / sqrt(3) + data$y * skill
  data
}

read_by <- function(verb, data, ...) verb(data, ..., by = "modality", reader = "reader", id = "id")

test_that("accuracy keeps its level and has power with readers", {
  skip_unless_slow()
  set.seed(1)
  truths <- cutoff_values(pnorm(0.5 / sqrt(1 + 0.3^2)), pnorm(1))
  table <- each_run(100, function() {
    found <- read_by(accuracy_table, readings(), y ~ a, 1, measure = cutoff_measures, risk = 0.2)
    as.data.frame(found)[found$marker == "a" & found$modality == 1, ]
  })
  expect_level(by_run(excludes(table, truths[table$measure]), 100))
  expect_power(by_run(excludes(table, truths[table$measure] - 0.3), 100))
  rejects <- function(shift) {
    read_by(compare_accuracy, readings(shift), y ~ a, 1, measure = "sensitivity")$p.value < 0.05
  }
  expect_level(replicate(60, rejects(c(1.5, 1.5))))
  expect_power(replicate(10, rejects(c(1.5, 0))))
})

# The arguments in `...` ask compare_auc() for the measures that have these `truths`.
expect_readers_level <- function(truths, wrong, ...) {
  compare <- function(shift) read_by(compare_auc, readings(shift), ..., measure = names(truths))
  found <- replicate(100, compare(c(1.5, 1.5)), simplify = FALSE)
  outside <- function(one, values) excludes(one$estimates[one$estimates$modality == 1, ], values)
  expect_level(do.call(rbind, lapply(found, outside, truths)))
  expect_power(do.call(rbind, lapply(found, outside, wrong)))
  expect_level(do.call(rbind, lapply(found, function(one) one$contrasts$p.value < 0.05)))
  expect_power(each_run(15, function() compare(c(1.5, 0.2))$contrasts$p.value < 0.05))
}

test_that("KS, average precision and a partial area keep their level and have power with readers", {
  skip_unless_slow()
  set.seed(1)
  skills <- qnorm(ppoints(100), 1.5, 0.3)
  tpr <- ppoints(1000)
  fpr <- pnorm(outer(qnorm(tpr), skills, `-`))
  truths <- c(
    ks = mean(2 * pnorm(skills / 2) - 1),
    average.precision = mean(tpr / (tpr + 2 * fpr)),
    partial.auc = mean(pmax(0.2 - fpr, 0))
  )
  expect_readers_level(truths, truths / 3, y ~ a, partial.auc = c(1, 0.8))
})

test_that("an area at a horizon keeps its level and has power with readers", {
  skip_unless_slow()
  set.seed(1)
  truth <- c(auc = pnorm(1.5 / sqrt(2 + 0.3^2)))
  expect_readers_level(truth, truth - 0.2, Surv(time, status) ~ a, times = 1)
})

test_that("an adjusted area keeps its level and has power with folds", {
  skip_unless_slow()
  set.seed(1)
  data <- cohorts(300, 150)
  data$fold <- seq_len(nrow(data)) %% 5
  data$age <- rnorm(nrow(data), data$y)
  data[c("a", "b", "useless")] <- data[c("a", "b", "useless")] + data$age
  found <- compare_auc(
    data,
    y ~ a + b + useless,
    by = run,
    folds = fold,
    refit = FALSE,
    adjust = ~age,
    reference = "a"
  )
  first <- found$estimates[found$estimates$marker == "a", ]
  expect_level(excludes(first, pnorm(1.5 / sqrt(2))))
  expect_power(excludes(first, 0.65))
  rejections <- split(found$contrasts$p.value < 0.05, found$contrasts$contrast)
  expect_level(rejections$`b - a`)
  expect_power(rejections$`useless - a`)
})

# Two groups in each of 12 sites. A site has an effect on each class, and one on each group's class.
sites <- function(shift) {
  data <- expand.grid(row = 1:12, group = 1:2, site = 1:12)
  data$y <- rbinom(nrow(data), 1, 1 / 3)
  cell <- 2 * data$site - data$y
  noise <- 0.6 * (rnorm(24)[cell] + rnorm(48)[cell + 24 * (data$group - 1)])
  data$a <- noise + sqrt(0.28) * rnorm(nrow(data)) + data$y * shift[data$group]
  data
}

# `run(verb, data, ...)` calls a verb on some `sites()`.
expect_groups_level <- function(run) {
  areas <- function(shift) run(compare_auc, sites(shift))$contrasts$p.value < 0.05
  expect_level(replicate(120, areas(c(1.5, 1.5))))
  expect_power(replicate(20, areas(c(1.5, 0))))
  rates <- function(shift) {
    run(compare_accuracy, sites(shift), threshold = 1, measure = "sensitivity")$p.value < 0.05
  }
  expect_level(replicate(50, rates(c(1.5, 1.5))))
  expect_power(replicate(10, rates(c(2, 0))))
}

test_that("groups that share clusters are compared at their level, and with power", {
  set.seed(1)
  expect_groups_level(function(verb, data, ...) verb(data, y ~ a, ..., by = group, cluster = site))
})

test_that("groups of one survey are compared at their level, and with power", {
  skip_without("survey")
  set.seed(1)
  frame <- transform(sites(c(0, 0)), stratum = (site + 2) %/% 3, weight = 1 + row %% 3)
  design <- survey::svydesign(~site, strata = ~stratum, weights = ~weight, data = frame)
  expect_groups_level(function(verb, data, ...) {
    design$variables <- data
    verb(design, y ~ a, ..., by = group)
  })
})
