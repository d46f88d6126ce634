# autoplot() of a plain list, which other packages also have a method for.

skip_without("ggplot2")

test_that("our lists and ggfortify's are both drawn, in either order of loading", {
  skip_without("ggfortify")
  for (order in list(c("rustroc", "ggfortify"), c("ggfortify", "rustroc"))) {
    found <- in_new_process(
      function(order) {
        lapply(order, loadNamespace)
        curve <- rustroc::roc(c(0, 1, 0, 1), 1:4, quiet = TRUE)
        list(
          ours = levels(ggplot2::autoplot(list(a = curve, b = curve))$data$name),
          theirs = class(ggplot2::autoplot(list(stats::ts(1:5), stats::ts(5:1))))[1]
        )
      },
      order
    )
    expect_equal(found, list(ours = c("a", "b"), theirs = "ggmultiplot"))
  }
})

test_that("any method that was there first keeps its lists, and can pass them on", {
  found <- in_new_process(function() {
    method <- function(object, ...) if (length(object) == 1) list(...) else NextMethod()
    registerS3method("autoplot", "list", method, asNamespace("ggplot2"))
    loadNamespace("rustroc")
    # Loading again must not lose it.
    unloadNamespace("rustroc")
    loadNamespace("rustroc")
    list(ggplot2::autoplot(list(1), size = 2), try(ggplot2::autoplot(list(1, 2)), silent = TRUE))
  })
  expect_equal(found[[1]], list(size = 2))
  expect_match(found[[2]], "not supported")
})
