# Which class a model's score is for, and which rows, weights and clusters it is judged on.
rows <- withr::with_seed(1, {
  y <- rbinom(240, 1, 0.4)
  a <- rnorm(240) + y
  event <- rexp(240, exp(a))
  lost <- rexp(240, 0.5)
  data.frame(
    y = y,
    a = a,
    b = rnorm(240) + y / 2,
    t = pmin(event, lost),
    s = as.integer(event < lost),
    k = sample(3, 240, TRUE),
    id = rep(1:80, each = 3)
  )
})
train <- rows[1:120, ]
test <- data.frame(rows[121:240, ], row.names = NULL)
area <- count_pairs(test$y, test$a)
coded <- function(data, labels, order = 1:2) {
  replace(data, "y", list(factor(labels[data$y + 1], labels[order])))
}
numbers <- \(table) unlist(table[c("estimate", "std.error")])
harrell <- \(...) numbers(auc_table(..., measure = "harrell"))

test_that("the score is that of the case, however the two tables code the outcome", {
  codings <- list(
    identity,
    \(data) transform(data, y = y == 1),
    \(data) coded(data, c("0", "1"), 2:1),
    \(data) coded(data, c("no", "yes")),
    \(data) coded(data, c("no", "yes"), 2:1),
    \(data) coded(data, c("control", "case"), 2:1)
  )
  others <- list(\(data) transform(data, y = c("N", "Y")[y + 1]), \(data) {
    within(data, y <- 2 * y - 1)
  })
  risk <- unname(predict(glm(y ~ a, binomial, train), test, type = "response"))
  for (in_training in codings) {
    fit <- glm(y ~ a, binomial, in_training(train))
    expect_close(auc_table(fit)$estimate, count_pairs(train$y, train$a))
    for (in_test in c(codings, others)) {
      expect_close(auc_table(fit, newdata = in_test(test))$estimate, area)
      expect_equal(roc(fit, in_test(test))$cases, risk[test$y == 1], ignore_attr = TRUE)
    }
  }
})

test_that("an outcome that is computed from a factor keeps the order of levels that was fitted", {
  for (formula in list(as.numeric(y) - 1 ~ a, factor(y, labels = c("x", "z")) ~ a)) {
    fit <- glm(formula, binomial, coded(train, c("u", "v")))
    expect_close(auc_table(fit, newdata = coded(test, c("u", "v"), 2:1))$estimate, area)
  }
})

test_that("the score follows 'levels', and the better model wins", {
  labels <- c("good", "bad")
  fits <- list(
    good = glm(y ~ a, binomial, coded(train, labels, 2:1)),
    bad = glm(y ~ b, binomial, coded(train, labels))
  )
  held <- coded(test, labels)
  for (levels in list(NULL, labels, rev(labels), c(case = "bad", control = "good"))) {
    found <- auc_table(fits, newdata = held, levels = levels)
    expect_close(found$estimate, c(area, count_pairs(test$y, test$b)))
    expect_equal(found$marker, names(fits))
    expect_close(auc(roc(fits$good, held, levels = levels)), area)
    expect_close(auc_table(fits, levels = levels)$estimate[2], count_pairs(train$y, train$b))
  }
  expect_equal(
    compare_auc(fits, newdata = held, levels = labels)$contrasts$p.value,
    compare_auc(test, y ~ a + b)$contrasts$p.value
  )
  risk <- predict(fits$bad, held, type = "response")
  expect_equal(
    roc(fits$bad, held, levels = rev(labels))$cases,
    1 - risk[!test$y],
    ignore_attr = TRUE
  )
  expect_error(auc_table(fits, direction = ">"), "always that of the case")
  expect_error(roc(fits$bad, direction = ">"), "always that of the case")
  expect_lt(auc(roc(fits$bad, transform(held, b = -b), direction = "auto")), 0.5)
})

test_that("classes that cannot be matched are refused", {
  fit <- glm(y ~ a, binomial, train)
  neutral <- coded(test, c("u", "v"), 2:1)
  expect_error(auc_table(fit, newdata = neutral), "Set levels", class = "rustroc_levels")
  expect_error(roc(fit, transform(test, y = y + 1)), "Set levels")
  expect_close(auc_table(fit, newdata = neutral, levels = c("u", "v"))$estimate, area)
  expect_close(auc(roc(fit, transform(test, y = y + 1), levels = 1:2)), area)
  expect_error(auc_table(fit, newdata = transform(test, y = k)), "the model knows")
  expect_error(auc_table(glm(y ~ a, binomial, neutral), newdata = test), "the model knows")
  worded <- glm(y ~ a, binomial, coded(train, c("no", "yes")))
  expect_error(auc_table(worded, newdata = coded(test, c("maybe", "yes"))), "the model knows")
})

test_that("the outcome and the predictors come from 'newdata' alone", {
  expect_close(auc_table(glm(train$y ~ a, binomial, train), newdata = test)$estimate, area)
  outside <- train$b
  for (formula in list(train[, "y"] ~ a, y ~ train$a, y ~ a + outside, y ~ I(a * outside))) {
    expect_error(roc(glm(formula, binomial, train), test), class = "rustroc_column")
  }
  expect_error(roc(glm(y ~ a, binomial, train, offset = outside), test), "from other rows")
  knots <- c(-1, 1)
  fit <- glm(y ~ findInterval(a, knots) + I(b - mean(train$b)), binomial, train)
  expect_close(auc(roc(fit, test)), count_pairs(test$y, predict(fit, test)))

  skip_without("survival")
  cox <- survival::coxph(survival::Surv(train$t, train$s) ~ a, train, cluster = train$id)
  expect_equal(harrell(cox, newdata = test), harrell(test, Surv(t, s) ~ a, cluster = id))
  cox <- survival::coxph(survival::Surv(t, train[, "s"]) ~ a, train)
  expect_error(harrell(cox, newdata = test), "from other rows")
})

test_that("a net is scored by its output for the case, on the outcome of 'newdata'", {
  skip_without("neuralnet")
  net_of <- function(formula, data) {
    withr::with_seed(1, neuralnet::neuralnet(formula, data, threshold = 0.1, linear.output = FALSE))
  }
  net <- net_of(infert$case ~ spontaneous, infert)
  expected <- count_pairs(infert$case, infert$spontaneous)
  expect_close(auc_table(net, newdata = infert[248:1, ])$estimate, expected)
  net <- net_of(y ~ a, train)
  expect_close(auc(roc(net, coded(test, c("no", "yes"), 2:1))), area)
  net <- net_of(y ~ a, coded(train, c("control", "case"), 2:1))
  outputs <- predict(net, test)
  for_cases <- outputs[, which.max(cor(outputs, test$y))]
  expect_equal(roc(net, test)$cases, for_cases[test$y == 1], ignore_attr = TRUE)
})

test_that("data that changed after the fit are not read", {
  data <- coded(train, c("no", "yes"), 2:1)
  lean <- glm(y ~ a, binomial, data, model = FALSE, weights = k)
  grouped <- glm(cbind(k, s) ~ a, binomial, data, model = FALSE)
  bare <- glm(s ~ a, binomial, data, model = FALSE, y = FALSE)
  expected <- numbers(auc_table(update(grouped, model = TRUE)))
  data <- data.frame(data[order(data$b), ], row.names = NULL)
  expect_equal(numbers(auc_table(lean)), numbers(auc_table(train, y ~ a, counts = k)))
  expect_equal(roc(lean)$levels, c("no", "yes"))
  expect_equal(numbers(auc_table(grouped)), expected)
  expect_error(auc_table(bare), "did not store its outcome")

  skip_without("survival")
  data <- train
  cox <- survival::coxph(survival::Surv(t, s) ~ a, data, cluster = id)
  whole <- update(cox, model = TRUE)
  expected <- harrell(train, Surv(t, s) ~ a, cluster = id)
  expect_equal(harrell(cox), expected)
  data <- train[order(train$b), ]
  expect_equal(harrell(cox), expected)
  row.names(data) <- NULL
  expect_error(harrell(cox), "did not store its clusters")
  expect_equal(harrell(whole), expected)
  expect_error(harrell(update(cox, y = FALSE)), "did not store its outcome")
})

test_that("the weights that trained a model do not weigh new rows", {
  weighted <- list(
    a = glm(y ~ a, binomial, train, weights = ifelse(y == 1, 18, 1)),
    b = glm(y ~ b, quasibinomial, train, weights = k / 2)
  )
  expect_equal(
    compare_auc(weighted, newdata = test)$contrasts,
    compare_auc(test, y ~ a + b)$contrasts
  )
  expect_equal(
    numbers(auc_table(weighted, newdata = test, weights = k)),
    numbers(auc_table(test, y ~ a + b, weights = k))
  )
  trials <- glm(cbind(y * k, (1 - y) * k) ~ a, binomial, train, weights = id)
  expect_equal(
    numbers(auc_table(trials, newdata = test)),
    numbers(auc_table(test, y ~ a, counts = k))
  )
  skip_without("survival")
  cox <- survival::coxph(survival::Surv(t, s) ~ a, train, weights = k)
  expect_equal(harrell(cox, newdata = test), harrell(test, Surv(t, s) ~ a))
})

test_that("an id that repeats is a cluster", {
  skip_without("survival")
  cox <- survival::coxph(survival::Surv(t, s) ~ a, train, id = id)
  expect_equal(harrell(cox), harrell(train, Surv(t, s) ~ a, cluster = id))
  expect_equal(harrell(cox, newdata = test), harrell(test, Surv(t, s) ~ a, cluster = id))
  expect_equal(harrell(update(cox, id = b)), harrell(train, Surv(t, s) ~ a))

  skip_without("geepack")
  fits <- list(
    a = glm(y ~ a, binomial, train),
    b = geepack::geeglm(y ~ b, binomial, train, id = id)
  )
  for (newdata in list(NULL, test)) {
    expected <- auc_table(newdata %||% train, y ~ a + b, cluster = id)
    expect_equal(numbers(auc_table(fits, newdata = newdata)), numbers(expected))
    expect_close(var(roc(fits$b, newdata)), expected$std.error[2]^2)
  }
})

test_that("rms fits are read as what they are", {
  skip_without("rms")
  worded <- coded(train, c("no", "yes"), 2:1)
  risk <- predict(glm(y ~ a, binomial, train), test, type = "response")
  general <- suppressWarnings(rms::Glm(y ~ a, binomial, worded))
  for (fit in list(rms::lrm(y ~ a, worded, y = TRUE), general)) {
    expect_close(auc_table(fit)$estimate, count_pairs(train$y, train$a))
    expect_equal(roc(fit, test)$cases, risk[test$y == 1], ignore_attr = TRUE, tolerance = 1e-4)
  }
  expect_error(auc_table(rms::lrm(y ~ a, train)), "y = TRUE")
  expect_output(print(auc_table(rms::lrm(y ~ a, train), newdata = train)), "on the training data")
  expect_error(auc_table(rms::lrm(k ~ a, train), newdata = test), "ordinal")
  expect_error(auc_table(rms::Glm(y ~ a + offset(b), binomial, train), newdata = test), "offset")
  robust <- rms::robcov(rms::lrm(y ~ a, train, x = TRUE, y = TRUE), train$id)
  expect_equal(numbers(auc_table(robust)), numbers(auc_table(train, y ~ a, cluster = id)))

  strat <- rms::strat
  cluster <- survival::cluster
  cox <- rms::cph(survival::Surv(t, s) ~ a + cluster(id), train, y = TRUE)
  expect_equal(harrell(cox), harrell(train, Surv(t, s) ~ a, cluster = id))
  expect_equal(harrell(cox, newdata = test), harrell(test, Surv(t, s) ~ a, cluster = id))
  expect_error(harrell(rms::cph(survival::Surv(t, s) ~ a, train)), "y = TRUE")
  stratified <- rms::cph(survival::Surv(t, s) ~ a + strat(k), train, y = TRUE)
  expect_error(harrell(stratified), "With strata")
})

test_that("other subclasses are read rightly, or refused", {
  fit <- glm(y ~ a, binomial, train)
  expect_error(roc(structure(fit, class = c("own_glm", class(fit)))), "has no method")
  .S3method("model_scores", "heir_glm", function(model, newdata = NULL) NextMethod())
  expect_close(auc(roc(structure(fit, class = c("heir_glm", class(fit))), test)), area)

  skip_without("mgcv")
  smooth <- mgcv::gam(y ~ s(a, k = 4), binomial, coded(train, c("no", "yes"), 2:1))
  expect_close(auc(roc(smooth)), count_pairs(train$y, -fitted(smooth)))
  expect_close(auc(roc(smooth, test)), count_pairs(test$y, -predict(smooth, test)))
  skip_without("MASS")
  expect_error(roc(suppressWarnings(MASS::glm.nb(k ~ a, train))), "does not predict two classes")
  skip_without("survey")
  design <- survey::svydesign(~id, weights = ~k, data = train)
  expect_error(roc(survey::svyglm(y ~ a, design, family = quasibinomial)), "has a design")

  skip_without("survival")
  local({
    fit_of <- \(call) eval(call, list(train = train), asNamespace("survival"))
    spline <- fit_of(quote(coxph(Surv(t, s) ~ pspline(a), train)))
    scored <- transform(test, risk = predict(spline, test))
    expect_equal(harrell(spline, newdata = test), harrell(scored, Surv(t, s) ~ risk))
    for (call in expression(
      clogit(y ~ a + strata(id), train),
      coxph(Surv(t, s) ~ a + frailty(id), train),
      coxph(Surv(t, factor(s * k)) ~ a, train, id = b)
    )) {
      expect_error(harrell(fit_of(call)), "does not rank all subjects")
    }
  })
})

test_that("roc() scores the rows that it is given, under any name", {
  fit <- glm(y ~ a, binomial, train)
  expect_close(auc(expect_silent(roc(fit, data = test))), area)
  expect_close(auc(roc(fit, new_data = test[-1, ])), count_pairs(test$y[-1], test$a[-1]))
  expect_close(auc(roc(fit, testdata = test)), area)
  expect_error(roc(fit, test, data = train), "given twice")
})

test_that("a model's name hides no column of 'newdata'", {
  fits <- list(k = glm(y ~ a, binomial, train))
  expect_equal(
    numbers(auc_table(fits, newdata = test, by = k)),
    numbers(auc_table(test, y ~ a, by = k))
  )
})

test_that("models of many classes are paired by the names of the classes", {
  skip_without("nnet")
  text <- transform(iris, Species = as.character(Species))
  turned <- transform(iris, Species = factor(Species, rev(levels(Species))))
  shuffled <- transform(text, Species = rev(Species))
  first <- nnet::multinom(Species ~ Sepal.Width, iris, trace = FALSE)
  compare <- function(data) {
    models <- list(a = first, b = nnet::multinom(Species ~ Sepal.Length, data, trace = FALSE))
    compare_auc(models, average = "macro")$contrasts$estimate
  }
  expected <- suppressWarnings(compare(iris))
  expect_equal(suppressWarnings(compare(text)), expected)
  expect_equal(suppressWarnings(compare(turned)), expected, tolerance = 1e-3)
  expect_error(suppressWarnings(compare(shuffled)), "another outcome")
})

test_that("a model that cannot recognise its training rows is not cleared of them", {
  skip_without("randomForest")
  rows <- transform(mtcars, am = factor(am))
  fits <- list(
    linear = glm(am ~ wt, binomial, rows),
    forest = randomForest::randomForest(am ~ wt, rows, ntree = 30)
  )
  expect_output(print(auc_table(fits, newdata = rows[1:25, ])), "linear, and perhaps forest")
})

test_that("new rows are never scored without the fit's offset", {
  skip_without("survival")
  skip_without("mgcv")
  skip_without("lme4")
  skip_without("nnet")
  dropping <- suppressMessages(list(
    survival::survreg(survival::Surv(t, s) ~ a + offset(b), train),
    nnet::multinom(factor(y) ~ a + offset(b), train, trace = FALSE),
    mgcv::gam(y ~ a, binomial, train, offset = b),
    lme4::glmer(y ~ a + (1 | k), train, binomial, offset = b)
  ))
  for (fit in dropping) {
    expect_error(model_scores(fit, test), "leave out its offset", class = "rustroc_unsupported")
    expect_equal(nrow(model_scores(fit)), nrow(train))
  }
  fit <- mgcv::gam(y ~ a + offset(b), binomial, train)
  link <- coef(fit)[[1]] + coef(fit)[[2]] * test$a + test$b
  expect_equal(model_scores(fit, test)$score, plogis(link))
})
