# What earlier versions offered keeps working, and what they saved still opens.

test_that("the exported functions and their methods keep their arguments", {
  namespace <- asNamespace("rustroc")
  methods <- getNamespaceInfo(namespace, "S3methods")
  is_own <- methods[, 1] %in%
    c(getNamespaceExports(namespace), "autoplot", "plot", "print", "confint")
  exports <- getNamespaceExports(namespace)
  functions <- c(
    lapply(stats::setNames(nm = exports), getExportedValue, ns = namespace),
    stats::setNames(
      mget(unlist(methods[is_own, 3]), namespace),
      paste(methods[is_own, 1], methods[is_own, 2], sep = ": ")
    )
  )
  signatures <- vapply(
    functions,
    function(fun) {
      defaults <- vapply(formals(fun), deparse1, "")
      toString(paste0(names(defaults), ifelse(nzchar(defaults), " = ", ""), defaults))
    },
    ""
  )
  expect_snapshot_output(writeLines(sort(
    paste0(names(signatures), "(", signatures, ")"),
    method = "radix"
  )))
})

for (file in dir(test_path("fixtures"), "^results-.*rds$", full.names = TRUE)) {
  test_that(paste(basename(file), "prints and works"), {
    saved <- readRDS(file)
    old <- saved$results
    expect_equal(lapply(old, \(result) utils::capture.output(print(result))), saved$printed)

    flowers <- iris[51:150, ]
    y <- flowers$Petal.Length > 4.9
    area <- count_pairs(y, flowers$Sepal.Length)
    covariance <- delong_covariance(y, flowers[1:2])
    reversed <- up(rev(y), rev(flowers$Sepal.Width), id = 150:51)
    expect_close(c(var(old$roc), cov(old$roc, reversed)), covariance[1, ])
    expect_close(c(auc(old$collected), var(old$collected)), c(area, covariance[1]))
    expect_close(auc(old$designed), count_pairs(y, flowers$Sepal.Length, rep(1:10, 10)))
    expect_close(vcov(old$comparison), covariance)
    expect_close(roc.test(old$test$roc1, old$test$roc2)$p.value, tidy(old$comparison)$p.value)
    expect_close(ci.auc(old$multiclass)[2], old$multiclass$auc)
    expect_close(auc(old$multivariate), old$multivariate$auc)
    expect_close(glance(old$average)$auc, mean(c(area, count_pairs(y, flowers$Sepal.Width))))
    expect_equal(coords(old$auc), coords(up(y, flowers$Sepal.Length, partial.auc = c(1, 0.8))))
    expect_equal(
      suppressWarnings(with(old$roc, fun.sesp(6, controls, cases, "<")))$se,
      mean(flowers$Sepal.Length[y] >= 6)
    )
    expect_length(ci.auc(old$smoothed, boot.n = 3), 3)
    withr::local_pdf(NULL)
    drawn <- c(
      "precision",
      "average",
      "smoothed",
      "roc",
      "ci.se",
      "ci.sp",
      "ci.thresholds",
      "ci.coords"
    )
    for (result in old[drawn]) {
      expect_silent(plot(result))
    }
  })
}
