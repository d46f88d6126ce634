# Records the numbers that tests/testthat/test-recorded.R holds the package to. Run it from the top
# of the checkout, and only when a change is meant to alter results. NEWS.md must then say so.
library(testthat)
library(rustroc, warn.conflicts = FALSE)
helpers <- new.env(parent = asNamespace("rustroc"))
invisible(source_test_helpers("tests/testthat", helpers))
helpers$teardown_env <- globalenv

recorded <- with(helpers, {
  data <- recorded_data()
  record_call <- function(call) quiet_numbers(eval(str2lang(call), data))
  list(
    cases = compact(lapply(c(feature_sets(1), feature_sets(2), feature_sets(3)), recorded_case)),
    calls = compact(sapply(recorded_calls, record_call, simplify = FALSE))
  )
})
rounded <- rapply(recorded, signif, "numeric", how = "replace", digits = 11)
saveRDS(rounded, "tests/testthat/fixtures/recorded.rds", compress = "xz")
