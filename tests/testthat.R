# CRAN allows two threads. Arrow, data.table and OpenMP read these when they are loaded, and
# OpenBLAS does in the processes that the tests start.
Sys.setenv(OMP_NUM_THREADS = 2, OMP_THREAD_LIMIT = 2, ARROW_IO_THREADS = 2)

library(testthat)
library(rustroc)

test_check("rustroc")
