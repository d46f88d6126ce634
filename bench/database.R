# Compares two models over Parquet files in DuckDB, with its memory limited to 4 GB.
#
#   bench/run database [ROWS...]
#
# The default is 20 and 200 million
# rows, which needs about 40 GB free in R's temporary folder.
library(rustroc, warn.conflicts = FALSE)

sizes <- as.numeric(commandArgs(trailingOnly = TRUE))
if (length(sizes) == 0) {
  sizes <- c(2e7, 2e8)
}
memory_limit <- "4GB"

# Two correlated models with 30% cases. Nearly every score is distinct, the hardest case. Each is
# a shift plus the sum of two uniforms, so its true AUC is known.
shifts <- c(new = 0.5, old = 0.49)
true_auc <- function(shift) 1 - ((2 - shift)^4 - 4 * (1 - shift)^4) / 24

write_scores <- function(connection, file, size) {
  DBI::dbExecute(
    connection,
    sprintf(
      "COPY (
       SELECT y, %f * y + shared + random() AS new, %f * y + shared + random() AS old
       FROM (SELECT CAST(random() < 0.3 AS INTEGER) AS y, random() AS shared FROM range(%.0f))
     ) TO %s (FORMAT parquet)",
      shifts[["new"]],
      shifts[["old"]],
      size,
      DBI::dbQuoteString(connection, file)
    )
  )
}

# Counts the bytes of every result that reaches R.
fetched <- new.env()
invisible(trace(
  "db_collect",
  where = asNamespace("dbplyr"),
  print = FALSE,
  exit = function() fetched$bytes <- fetched$bytes + as.numeric(object.size(returnValue()))
))

measure <- function(size) {
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  config <- list(memory_limit = memory_limit, temp_directory = file.path(folder, "spill"))
  connection <- DBI::dbConnect(duckdb::duckdb(config = config))
  on.exit(DBI::dbDisconnect(connection, shutdown = TRUE), add = TRUE, after = FALSE)
  file <- file.path(folder, "scores.parquet")
  write_scores(connection, file, size)
  query <- paste0("SELECT * FROM read_parquet(", DBI::dbQuoteString(connection, file), ")")
  scores <- dplyr::tbl(connection, dplyr::sql(query))

  fetched$bytes <- 0
  seconds <- system.time(comparison <- compare_auc(scores, y ~ new + old))[["elapsed"]]
  estimates <- comparison$estimates
  stopifnot(
    estimates$n.cases + estimates$n.controls == size,
    abs(estimates$estimate - true_auc(shifts)) < 5 * estimates$std.error
  )
  data.frame(
    rows = format(size, scientific = FALSE),
    seconds = round(seconds, 1),
    fetched_mb = signif(fetched$bytes / 1e6, 2),
    parquet_mb = round(file.size(file) / 1e6),
    auc_new = estimates$estimate[1],
    auc_old = estimates$estimate[2],
    z = comparison$contrasts$statistic,
    memory_limit = memory_limit,
    threads = DBI::dbGetQuery(connection, "SELECT current_setting('threads')")[[1]],
    duckdb = format(packageVersion("duckdb"))
  )
}

results <- do.call(rbind, lapply(sizes, measure))
print(results)
dir.create("bench/results", showWarnings = FALSE)
write.csv(results, "bench/results/database.csv", row.names = FALSE)
