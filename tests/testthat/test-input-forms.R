ignore_level_warnings()

# What is unambiguous is accepted, and what is ambiguous gets a remedy that works.
y <- ten$y
a <- ten$a
b <- ten$b
d <- data.frame(ten, g = rep(1:2, 5))

test_that("spellings of one class are merged, with a message", {
  typed <- list(
    list(c("Good", "good ", "GOOD"), c("Poor", "POOR", " poor")),
    list(c("No", "No\u00a0"), c("Yes", "yes", "\ufeffYes")),
    list(c("N\u00e9gatif", "Ne\u0301gatif", "NEGATIF"), c("Positif", "positif")),
    list(c("0", "0.0", " 0"), c("1", "1.00", "+1", "01")),
    list(c("No", "N", "no"), c("Yes", "Y")),
    list(c("FALSE", "false"), c("TRUE", "True"))
  )
  for (classes in typed) {
    d$y <- c(rep_len(classes[[1]], 5), rep_len(classes[[2]], 5))
    levels <- c(classes[[1]][1], classes[[2]][1])
    areas <- alist(
      up(d, y, a)$auc,
      up(factor(d$y), a)$auc,
      up(y ~ a, d, levels = levels)$auc,
      auc_score(factor(d$y), a),
      auc_table(d, y ~ a, levels = levels)$estimate,
      multiclass.roc(d$y, a, direction = "<")$auc
    )
    for (call in areas) {
      expect_message(area <- eval(call), class = "rustroc_variants")
      expect_close(area, 0.84)
    }
  }
  expect_message(up(c("Good", "good ", "Poor")[c(1, 2, 3)], 1:3), "\"good \" as \"Good\"")
})

test_that("labels that only letter case tells apart stay apart", {
  expect_close(expect_silent(up(factor(c("a", "A")[y + 1], c("a", "A")), a))$auc, 0.84)
  expect_close(expect_silent(auc_score(c("a", "A")[y + 1], a, levels = c("a", "A"))), 0.84)
  genotype <- c(c("aa", "AA")[y + 1], "Aa")
  expect_close(expect_silent(up(genotype, c(a, 1), levels = c("aa", "AA")))$auc, 0.84)
  expect_length(multiclass.roc(genotype, c(a, 1), direction = "<")$levels, 3)
  expect_error(suppressMessages(up(c("Yes", "Yes ")[y + 1], a)), class = "rustroc_one_class")
})

test_that("outcomes in other wrappings give the area", {
  expect_close(auc_table(d, I(y > 0) ~ a)$estimate, 0.84)
  expect_close(auc_score(as.character(y), a), 0.84)
  expect_close(auc_score(c("false", "true")[y + 1], a), 0.84)
  expect_warning(area <- auc_score(0 * y, a, levels = 0:1), class = "rustroc_one_class")
  expect_identical(area, NA_real_)
  skip_without("haven")
  labelled <- haven::labelled(y + 1, c(well = 1, ill = 2))
  expect_close(up(labelled, a, levels = c("well", "ill"))$auc, 0.84)
  expect_close(auc_score(labelled, a, levels = c("ill", "well")), 0.16)
})

test_that("scores in other shapes give the area", {
  for (area in list(\(...) up(...)$auc, auc_score)) {
    expect_close(area(y, matrix(a, 1)), 0.84)
    expect_close(area(matrix(y, 1), matrix(a, 1)), 0.84)
    expect_close(area(array(y, c(1, 2, 5)), array(a, c(1, 2, 5))), 0.84)
    expect_error(area(matrix(y, 2), matrix(a, 5)), class = "rustroc_shape")
  }
  expect_close(up(matrix(y, 2), matrix(a, 2))$auc, 0.84)
  layered <- array(c(-a, a), c(10, 2, 1), list(NULL, c("0", "1"), "s0"))
  expect_close(multiclass.roc(y, layered)$auc, 0.84)
})

test_that("numbers stored as text are read, with a message", {
  text <- c("1", " 2.0", "3e0", "+5", "08", "4 ", "6.", "7", "9", "1E1", "", "NA")
  expect_message(area <- auc_score(c(y, 0, 1), text), class = "rustroc_converted")
  expect_close(area, 0.84)
  expect_close(suppressMessages(auc_score(y, paste0("\u2212", a))), 0.16)
  expect_error(auc_score(y, paste0("900719925474099", 30 + a)), "integer64")
})

test_that("the remedy for a text score gives the right area", {
  remedy <- function(x) {
    message <- conditionMessage(expect_error(auc_score(y, x), class = "rustroc_score"))
    eval(str2lang(sub("\\.( If.*)?$", "", sub(".*as in ", "", message))))
  }
  grade <- findInterval(a, c(4, 8)) + 1
  graded <- remedy(c("low", "medium", "high")[grade])
  expect_close(suppressWarnings(auc_score(y, graded)), count_pairs(y, grade))
  expect_close(auc_score(y, remedy(factor(replace(a, 1:2, c("<0.5", "< 1"))))), 0.84)
  expect_close(auc_score(y, remedy(replace(a, c(1, 2, 10), c("BLQ", "<1", "> 100")))), 0.84)
})

test_that("data may be given to any function as it is to roc()", {
  f <- ill ~ marker
  expect_close(with(data.frame(ill = y, marker = a), auc(f, quiet = TRUE)), 0.84)
  expect_close(auc(d, y, a, quiet = TRUE), 0.84)
  expect_close(auc(d, y ~ b, quiet = TRUE), 0.8)
  expect_close(ci.auc(d, "y", "a", quiet = TRUE)[2], 0.84)
  expect_close(auc(d["y"], d["a"], quiet = TRUE), 0.84)
  expect_close(auc(response = d["y"], predictor = a, quiet = TRUE), 0.84)
  expect_equal(auc_table(d, y ~ a, by = c(g), weights = b), auc_table(d, y ~ a, "g", weights = "b"))
})

test_that("areas make a numeric column", {
  skip_without("dplyr")
  expected <- vapply(split(d, d$g), \(part) count_pairs(part$y, part$a), 0, USE.NAMES = FALSE)
  area <- function(y, a) auc(y, a, direction = "<", quiet = TRUE)
  expect_equal(dplyr::summarise(d, area = area(y, a), .by = g)$area, expected)
  rows <- lapply(split(d, d$g), \(part) dplyr::tibble(area = area(part$y, part$a)))
  expect_equal(dplyr::bind_rows(unname(rows), dplyr::tibble(area = 0.5))$area, c(expected, 0.5))
})

test_that("a list of curves gives a result for each", {
  curves <- up(y ~ a + b, d)
  expect_equal(lapply(auc(curves), as.numeric), list(a = 0.84, b = 0.8))
  expect_close(
    ci.auc(curves, conf.level = 0.5)$b[3],
    0.8 + qnorm(0.75) * sqrt(delong_covariance(y, list(b)))
  )
  expect_equal(coords(curves, 6.5)$b$sensitivity, 0.6)
  expect_equal(tidy(curves)$marker, rep(c("a", "b"), each = 11))
  expect_equal(glance(curves)$estimate, c(0.84, 0.8))
  expect_equal(precision_recall(curves)$b$precision[1:4], c(1, 1, 1, 0.75))
  expect_equal(row_counts(curves)[1:2], data.frame(marker = c("a", "b"), given = 10))
  expect_length(vctrs::vec_c(curves, list(curves$a)), 3)
  expect_named(average_precision(curves), c("a", "b"))
  withr::local_pdf(NULL)
  expect_silent(plot(precision_recall(curves)))
  skip_without("vdiffr")
  vdiffr::expect_doppelganger("list", \() plot(curves, print.auc = TRUE))
})

test_that("each marker of a formula may have its own direction", {
  for (direction in list(c("<", ">"), c(b = ">", a = "<"))) {
    curves <- roc(y ~ a + b, d, direction = direction, quiet = TRUE)
    expect_close(c(curves$a$auc, curves$b$auc), c(0.84, 0.2))
  }
  expect_error(roc(y ~ a + b, d, direction = c(b = ">")), class = "rustroc_argument")
})

test_that("a curve fits an S4 slot of pROC's class", {
  area <- in_new_process(function() {
    library(rustroc)
    methods::setOldClass("roc")
    holder <- methods::setClass("holder", methods::representation(curve = "roc"))
    report <- methods::setClass("report", methods::representation(x = "data.frame", y = "list"))
    formula <- survived ~ logistic + neural_net
    report(x = auc_table(titanic_scores, formula), y = roc(formula, titanic_scores, quiet = TRUE))
    holder(curve = roc(c(0, 1, 0, 1), 1:4, weights = rep(1, 4), quiet = TRUE))
    as.numeric(auc(holder(curve = roc(c(0, 1, 0, 1), 1:4, quiet = TRUE))@curve))
  })
  expect_equal(area, 0.75)
})

test_that("weights of very different sizes keep every digit", {
  heavy <- up(c(0, y), c(-10, a), weights = c(1e16, rep(1, 10)))
  precisions <- c(1, 1, 3 / 4, 4 / 5, 5 / 7)
  expect_close(average_precision(heavy), mean(precisions))
  expect_close(unique(precision_recall(heavy)$precision)[1:4], c(1, 2 / 3, 3 / 4, 4 / 5))
  expect_close(coords(heavy, 5.5, ret = "ppv"), 4 / 5)
  variance <- delong_covariance(y, list(a))
  expect_close(var(up(y, a, weights = c(1, 1e-160)[y + 1])), variance)
  both <- data.frame(y, x = c(a, b), g = rep(1:2, each = 10), w = rep(c(1, 1e-170), each = 10))
  table <- auc_table(both, y ~ x, by = g, weights = w)
  expect_close(c(table$estimate, table$std.error[1]^2), c(0.84, 0.8, variance))
  expect_error(auc_score(y, a, weights = c(1e300, 1e-300)[y + 1]), class = "rustroc_limit")
})

test_that("wide tables are read, and work that cannot fit is refused", {
  wide <- list2DF(c(list(y = y), stats::setNames(rep(list(a, b), 15000), paste0("m", 1:30000))))
  expect_equal(auc_table(wide, y ~ .)$estimate, rep(c(0.84, 0.8), 15000))
  expect_equal(nrow(auc_table(wide, reformulate(names(wide)[2:3001], "y"))), 3000)
  expect_error(compare_auc(wide, y ~ .), "300", class = "rustroc_limit")
  expect_error(multiclass.roc(rep(1:1e4, 2), 1:2e4), "1000", class = "rustroc_limit")
})
