ignore_level_warnings()

test_that("both packages' objects print, plot and mix in either load order", {
  skip_without("pROC")
  session <- function(order, data) {
    said <- utils::capture.output(
      type = "message",
      for (package in order) {
        library(package, character.only = TRUE, warn.conflicts = FALSE)
      }
    )
    ours <- rustroc::roc(data$y, data$a, quiet = TRUE)
    theirs <- pROC::roc(data$y, data$b, quiet = TRUE)
    weighted <- rustroc::roc(data$y, data$a, weights = data$b, quiet = TRUE)
    grDevices::pdf(NULL)
    shown <- utils::capture.output(
      for (curve in list(ours, theirs)) {
        print(plot(curve))
        lines(curve)
        plot(rustroc::ci.se(curve, boot.n = 2))
      }
    )
    is_refused <- function(code) inherits(tryCatch(code, error = identity), "rustroc_design")
    list(
      said = said,
      shown = grep("^Area", shown, value = TRUE),
      print_home = environmentName(environment(utils::getS3method("print", "roc"))),
      p = c(rustroc::roc.test(theirs, ours)$p.value, pROC::roc.test(ours, theirs)$p.value),
      best = rustroc::coords(theirs, 4.5)$sensitivity,
      smoothed = class(rustroc::ci.auc(pROC::smooth(theirs), boot.n = 5)),
      difference = as.numeric(suppressWarnings(ours$auc - theirs$auc)),
      difference_warns = tryCatch(is.null(ours$auc - theirs$auc), warning = \(w) TRUE),
      refused = c(
        is_refused(pROC::ci.auc(weighted)),
        is_refused(pROC::var(weighted)),
        is_refused(pROC::roc.test(weighted, theirs))
      )
    )
  }
  for (order in list(c("pROC", "rustroc"), c("rustroc", "pROC"))) {
    seen <- in_new_process(session, order, ten)
    expect_equal(seen$shown, c("Area under the curve: 0.84", "Area under the curve: 0.8"))
    expect_equal(seen$print_home, "pROC")
    expect_equal(round(seen$p, 5), c(0.79285, 0.79285))
    expect_equal(c(seen$best, seen$difference), c(0.8, 0.04))
    # Before 4.3, R cannot choose between two packages' methods for an operator.
    expect_equal(seen$difference_warns, getRversion() < "4.3")
    expect_true("ci.auc" %in% seen$smoothed)
    expect_equal(seen$refused, rep(TRUE, 3))
    expect_equal(any(grepl("rustroc", seen$said)), order[2] == "pROC")
  }
})

test_that("as_pROC() leaves pROC's exact classes, and expands counts", {
  curve <- as_pROC(smooth(up(ten$y, ten$a, id = 1:10, ci = TRUE)))
  expect_identical(class(curve), "smooth.roc")
  expect_identical(class(attr(curve, "roc")$ci), c("ci.auc", "ci", "numeric"))
  expect_identical(class(attr(attr(curve, "roc")$auc, "roc")), "roc")
  expect_equal(as_pROC(up(ten$y, ten$a, counts = rep(2, 10)))$cases, rep(ten$a[6:10], each = 2))
})
