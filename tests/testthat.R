library(testthat)
library(rustroc)

test_check("rustroc")
