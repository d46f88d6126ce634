y <- ten$y
a <- ten$a

trapezoid <- function(curve) {
  heights <- curve$sensitivities
  sum(diff(curve$specificities) * (heights[-1] + heights[-length(heights)]) / 2)
}

test_that("renamed levels change no number", {
  curve <- up(y, a)
  curve$levels <- c("well", "ill")
  expect_close(auc(curve), 0.84)
  expect_close(var(curve), delong_covariance(y, list(a)))
  expect_output(print(curve), "5 cases \\(.* ill\\)")
})

test_that("areas and coordinates follow the stored rates", {
  turned <- up(y, a)
  turned$direction <- ">"
  follow <- function(code) {
    expect_warning(value <- code, class = "rustroc_edited")
    value
  }
  expect_close(follow(auc(turned)), 0.84)
  expect_close(follow(auc(turned, partial.auc = c(1, 0))), 0.84)
  expect_close(follow(coords(turned, 6.5))[-1], c(0.8, 0.6))

  bent <- up(y, a)
  bent$sensitivities <- bent$sensitivities^2
  expect_close(auc(bent), trapezoid(bent))
  expect_close(auc(bent, partial.auc = c(1, 0)), trapezoid(bent))
  expect_close(coords(bent, c(6.2, 6.5, 7, 7.2))$sensitivity, c(0.6, 0.6, 0.6, 0.4)^2)
  expect_close(coords(bent, "best")$threshold, 3.5)
  rescaled <- up(y, a)
  rescaled$thresholds <- rescaled$thresholds / 18
  expect_error(coords(rescaled, 0.3), class = "rustroc_damaged")
  bent$auc <- auc(bent)
  expect_error(ci.auc(bent), class = "rustroc_damaged")
})

test_that("a curve of rates alone has an area", {
  rates <- list(sensitivities = c(1, 0.8, 0), specificities = c(0, 0.7, 1))
  for (fields in list(rates, lapply(rates, rev))) {
    curve <- structure(c(fields, percent = FALSE), class = "roc")
    expect_close(auc(curve), 0.75)
    expect_error(var(curve), class = "rustroc_unsupported")
  }
})

test_that("a damaged curve gives its true numbers, or one of our own errors", {
  uses <- list(
    auc = auc,
    var = var,
    partial = \(x) auc(x, partial.auc = c(1, 0.5)),
    best = \(x) coords(x, "best", ret = c("sp", "se", "ppv")),
    threshold = \(x) coords(x, 3, ret = c("sp", "se", "tp")),
    rate = \(x) coords(x, 0.5, "sp", ret = "se"),
    ci.se = \(x) ci.se(x, boot.n = 2),
    ci.coords = \(x) ci.coords(x, 3, boot.n = 2),
    test = \(x) roc.test(x, other)$estimate,
    precision = average_precision,
    choice = \(x) choose_threshold(x)[c("sensitivity", "specificity", "tp")]
  )
  edits <- list(NULL, numeric(), NA, "text", 1:3, c(NaN, Inf, -1), rep(NA_real_, 10), list(1))
  attempt <- function(use, curve) {
    set.seed(1)
    tryCatch(
      as.numeric(unlist(suppressWarnings(suppressMessages(use(curve))))),
      rustroc_internal = conditionMessage,
      rustroc_error = \(error) "refused",
      error = conditionMessage
    )
  }
  wrong <- character()
  for (design in list(list(), list(weights = ten$b, cluster = rep(1:5, 2)))) {
    good <- do.call(up, c(list(y, a), design))
    other <- do.call(up, c(list(y, ten$b), design))
    truths <- lapply(uses, attempt, good)
    expect_true(all(vapply(truths, is.numeric, NA)))
    for (path in c(as.list(names(good)), lapply(names(design), \(name) c("design", name)))) {
      # Taking the design away makes another curve, and so does a whole new set of values.
      for (edit in c(
        edits[!("design" %in% path & lengths(edits) == 0)],
        list(rep(-5L, 10))[!"cluster" %in% path]
      )) {
        bad <- unclass(good)
        bad[[path]] <- edit
        class(bad) <- class(good)
        found <- lapply(uses, attempt, bad)
        is_right <- mapply(
          \(x, truth) identical(x, "refused") || isTRUE(all.equal(x, truth)),
          found,
          truths
        )
        wrong <- c(
          wrong,
          sprintf(
            "%s <- %s: %s",
            toString(path),
            deparse1(edit),
            paste(names(uses), found)[!is_right]
          )
        )
      }
    }
  }
  expect(length(wrong) == 0, head(wrong, 25))
})
