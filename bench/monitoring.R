# The job of vignette("monitoring") beside dplyr with yardstick: from a Parquet file to a table of
# measures for two models, by day and segment. An argument, if given, is the number of events, and
# then nothing is written.
common <- new.env()
sys.source("bench/common.R", common)
given <- as.numeric(commandArgs(trailingOnly = TRUE))
n <- c(given, 1e7)[1L]

data <- common$binormal(n, prevalence = 0.02)
events <- data.frame(
  day = as.Date("2025-03-01") + sort(sample(0:29, n, replace = TRUE)),
  segment = sample(c("app", "phone", "shop", "web"), n, replace = TRUE),
  fraud = data$y,
  champion = data$x,
  challenger = data$z
)
connection <- DBI::dbConnect(duckdb::duckdb(config = list(threads = "2")))
file <- DBI::dbQuoteString(connection, tempfile(fileext = ".parquet"))
duckdb::duckdb_register(connection, "events", events)
invisible(DBI::dbExecute(connection, paste("COPY events TO", file)))
scored <- dplyr::tbl(connection, dplyr::sql(paste("SELECT * FROM", file)))

#' The estimates, each with its standard error and interval
#' @param table (data frame or lazy table) The events.
ours <- function(table) {
  wanted <- c("gini", "ks", "average.precision")
  by <- c("day", "segment")
  rustroc::auc_table(table, fraud ~ champion + challenger, by = by, measure = wanted)$estimate
}

#' The estimates alone. yardstick has no Kolmogorov-Smirnov distance, so it is read from the curve.
#' @inheritParams ours
theirs <- function(table) {
  measures <- function(rows, ...) {
    truth <- factor(rows$fraud, 1:0)
    vapply(
      rows[c("champion", "challenger")],
      function(score) {
        curve <- yardstick::roc_curve(data.frame(truth, score), "truth", "score")
        c(
          2 * yardstick::roc_auc_vec(truth, score) - 1,
          max(abs(curve$sensitivity + curve$specificity - 1)),
          yardstick::average_precision_vec(truth, score)
        )
      },
      numeric(3L)
    )
  }
  grouped <- dplyr::group_by(dplyr::collect(table), dplyr::pick("day", "segment"))
  unlist(dplyr::group_map(grouped, measures))
}

#' @inheritParams ours
#' @param source (string) Where they are.
compare <- function(table, source) {
  found <- new.env()
  # The first call of each loads code, which is not its work.
  lapply(list(ours, theirs), \(work) work(utils::head(table, 1e4)))
  peer <- common$run_once(\() found$peer <- theirs(table))
  own <- common$run_once(\() found$own <- ours(table))
  stopifnot(isTRUE(all.equal(found$own, found$peer)))
  seconds <- common$seconds(\() ours(table))
  data.frame(
    `Events in` = source,
    `rustroc, s` = signif(seconds, 2L),
    `dplyr with yardstick, s` = signif(peer$seconds, 3L),
    `Times faster` = round(peer$seconds / seconds),
    `Reading alone, s` = round(common$seconds(\() dplyr::collect(table), budget = 1), 2L),
    `rustroc, MB` = round(own$bytes / 1e6),
    `dplyr with yardstick, MB` = round(peer$bytes / 1e6),
    check.names = FALSE
  )
}

results <- rbind(compare(scored, "Parquet"), compare(events, "A data frame"))
DBI::dbDisconnect(connection)
if (length(given) > 0L) {
  print(results)
} else {
  common$write_report(
    "monitoring",
    "Monitoring two models",
    paste(
      "Gini, Kolmogorov-Smirnov and average precision of two models on ten million events, for 30",
      "days in 4 segments. Both sides give the same estimates; rustroc adds errors and intervals.",
      "Memory is what the call adds to the process's peak. Both times include the reading,",
      "which is `dplyr::collect()`. The target is 50 times."
    ),
    results,
    common$describe_machine(c("dplyr", "yardstick", "duckdb"))
  )
}
