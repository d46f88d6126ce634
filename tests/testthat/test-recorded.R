# Numbers may change only on purpose. The other tests say that they are right.
recorded <- readRDS(test_path("fixtures", "recorded.rds"))

# Only what was recorded is compared, so a result may gain columns, and a refusal may be lifted.
expect_recorded <- function(found, expected, label) {
  found <- unlist(found)[names(unlist(expected))]
  expected <- unlist(expected)
  # A band's level is the root of a smooth function, which is found to about three digits.
  tolerance <- ifelse(grepl("band", names(expected)), 1e-4, 1e-8)
  is_same <- abs(found - expected) <= tolerance * pmax(1, abs(expected)) | found == expected
  is_same[is.na(is_same)] <- (is.na(found) & is.na(expected) & !is.na(names(found)))[is.na(is_same)]
  expect_equal(names(expected)[!is_same], character(), label = label)
}

test_that("every pair and triple of features gives its recorded numbers", {
  skip_unless_slow()
  expect_gt(length(recorded$cases), 750)
  for (name in names(recorded$cases)) {
    expect_recorded(recorded_case(strsplit(name, " with ")[[1]]), recorded$cases[[name]], name)
  }
})

test_that("horizons, measures, cuts and options give their recorded numbers", {
  skip_without("survey")
  data <- recorded_data()
  for (call in names(recorded$calls)) {
    expect_recorded(quiet_numbers(eval(str2lang(call), data)), recorded$calls[[call]], call)
  }
})
