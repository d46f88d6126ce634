# How the time of compare_auc() in SQL grows with the rows, on a local cluster of two executors.
#
#   tools/test-spark scaling [ROWS...]
library(rustroc, warn.conflicts = FALSE)
source("bench/common.R")

sizes <- as.numeric(commandArgs(trailingOnly = TRUE))
if (length(sizes) < 2L) {
  sizes <- c(2.5e5, 1e6, 4e6)
}
cores <- 2
options(rustroc.plan = "sql")

settings <- list(
  sparklyr.connect.enablehivesupport = FALSE,
  sparklyr.connect.timeout = 180,
  spark.sql.catalogImplementation = "in-memory",
  spark.sql.warehouse.dir = tempfile(),
  spark.ui.enabled = "false",
  spark.driver.host = "127.0.0.1",
  spark.driver.bindAddress = "127.0.0.1",
  spark.sql.shuffle.partitions = 8
)
config <- utils::modifyList(sparklyr::spark_config(), settings)
# sparklyr warns that it cannot find the user interface, which is off.
spark <- suppressWarnings(
  sparklyr::spark_connect(sprintf("local-cluster[%d,1,2048]", cores), config = config)
)

# Two models with 30% cases, whose scores are nearly all distinct.
time_rows <- function(size) {
  rows <- "SELECT y, 0.5 * y + shared + rand(3) AS new, 0.49 * y + shared + rand(4) AS old
    FROM (SELECT CAST(rand(1) < 0.3 AS INT) AS y, rand(2) AS shared FROM range(0, %.0f, 1, 8))"
  folder <- paste0("file://", tempfile())
  sparklyr::spark_write_parquet(dplyr::tbl(spark, dplyr::sql(sprintf(rows, size))), folder)
  table <- sparklyr::spark_read_parquet(spark, "scores", folder, memory = FALSE)
  time <- system.time(found <- compare_auc(table, y ~ new + old))
  stopifnot(found$estimates$n.cases + found$estimates$n.controls == size)
  time[["elapsed"]]
}

# The first run compiles Spark's own code.
invisible(time_rows(min(sizes)))
times <- vapply(sizes, time_rows, 0)
version <- format(sparklyr::spark_version(spark))
sparklyr::spark_disconnect(spark)

line <- stats::coef(stats::lm(times ~ sizes))
core_hours <- line[["sizes"]] * cores * 1e10 / 3600
write_report(
  "database-spark",
  "Growth on Spark",
  paste0(describe_machine(c("rustroc", "sparklyr")), " Spark ", version, "."),
  data.frame(Rows = format(sizes, big.mark = ",", scientific = FALSE), Seconds = round(times, 1)),
  sprintf(
    "A straight line gives %.0f seconds, and %.1f more for each million rows. Extended on paper, 10
billion rows take %.0f core-hours: %.0f minutes on 400 cores, before any cost of a network.",
    line[[1L]],
    line[["sizes"]] * 1e6,
    core_hours,
    core_hours * 60 / 400
  ),
  command = "tools/test-spark scaling"
)
