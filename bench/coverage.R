# A seeded simulation of the level, coverage and power of every default test and interval of ours.
# Usage: bench/run coverage [TRIAL...]
# The results of the trials that are named replace their stored ones. Without names, all are run.
common <- new.env()
sys.source("bench/common.R", common)
grid <- new.env()
# The files after cells.R, samples.R and trials.R add their own cells and trials to those.
for (file in sort(dir("bench/coverage", full.names = TRUE), method = "radix")) {
  sys.source(file, grid)
}
options(rustroc.threads = 1)

# The highest acceptable errors, in percent, at the 5% and at the 0.1% level.
bar <- c(error = 7, far = 0.2)

#' @param verdicts (list) From `verdicts()`.
summarise <- function(verdicts) {
  percent <- function(happened) {
    if (length(happened) == 0L) NA else 100 * max(colMeans(cbind(happened), na.rm = TRUE))
  }
  data.frame(
    runs = NROW(verdicts$error),
    error = round(percent(verdicts$error), 1L),
    far = round(percent(verdicts$far), 2L),
    power = round(percent(verdicts$power)),
    warned = round(percent(verdicts$warned)),
    classic = round(percent(verdicts$classic), 1L),
    classic.unwarned = round(percent(verdicts$classic & !verdicts$classic_warned), 1L)
  )
}

#' @param results (data frame) Rows from `summarise()`.
misses_bar <- function(results) {
  results$error > bar[["error"]] | (results$far > bar[["far"]]) %in% TRUE
}

#' One cell, with a seed of its own. Chance alone takes some of so many cells over the bar, so one
#' that misses it is run afresh with five times the runs, and that result stands.
#' @param row (number) A row of the grid.
run_cell <- function(row) {
  cell <- as.list(grid$cells[row, ])
  trial <- grid$trials[[cell$procedure]]
  attempt <- function(runs) do.call(rbind, lapply(trial$run(cell, runs), summarise))
  rows <- (cell$cases * min(cell$groups, 4) + cell$controls) * cell$groups
  runs <- if (rows > 500) trial$runs / 2 else trial$runs
  # The seed does not change when another trial gains a cell.
  position <- sum(grid$cells$procedure[seq_len(row)] == cell$procedure)
  set.seed(1000 * sum(utf8ToInt(cell$procedure)) + position)
  results <- attempt(runs)
  if (any(misses_bar(results))) {
    results <- attempt(5 * runs)
  }
  data.frame(procedure = rownames(results), cell[-1L], results, row.names = NULL)
}

stored_file <- "inst/extdata/coverage.csv"
trials <- unique(grid$cells$procedure)
wanted <- commandArgs(trailingOnly = TRUE)
if (!all(wanted %in% trials)) {
  stop("The trials are ", toString(trials), call. = FALSE)
}

#' @param trial (string) One of `trials`.
run_trial <- function(trial) {
  message("Running ", trial)
  cells <- parallel::mclapply(which(grid$cells$procedure == trial), run_cell)
  for (failure in Filter(Negate(is.data.frame), cells)) {
    stop("A cell failed: ", failure, call. = FALSE)
  }
  results <- do.call(rbind, cells)
  results$miss <- ifelse(misses_bar(results), "MISS", "")
  data.frame(trial = trial, results[order(match(results$procedure, results$procedure)), ])
}

results <- do.call(rbind, lapply(if (length(wanted) > 0L) wanted else trials, run_trial))
if (length(wanted) > 0L) {
  stored <- utils::read.csv(stored_file, colClasses = c(miss = "character"))
  results <- rbind(stored[stored$trial %in% setdiff(trials, wanted), ], results)
  results <- results[order(match(results$trial, trials)), ]
}

#' @param cells (data frame) The results of one procedure.
overview <- function(cells) {
  worst <- function(values) if (all(is.na(values))) NA else max(values, na.rm = TRUE)
  data.frame(
    Procedure = cells$procedure[1L],
    Cells = nrow(cells),
    `Fewest runs` = min(cells$runs),
    Misses = sum(nzchar(cells$miss)),
    `Mean error` = round(mean(cells$error), 1L),
    `Worst error` = worst(cells$error),
    `Mean far tail` = round(mean(cells$far), 3L),
    `Worst far tail` = worst(cells$far),
    `Mean power` = round(mean(cells$power)),
    `Classic, worst` = worst(cells$classic),
    `Classic, worst unwarned` = worst(cells$classic.unwarned),
    check.names = FALSE
  )
}
by_procedure <- split(results, factor(results$procedure, unique(results$procedure)))
summary <- do.call(rbind, lapply(by_procedure, overview))
hidden <- c("trial", "miss", "classic.unwarned")
missed <- results[nzchar(results$miss), setdiff(names(results), hidden)]

options(knitr.kable.NA = "")
utils::write.csv(results, stored_file, na = "", row.names = FALSE)
common$write_report(
  "coverage",
  "Level, coverage and power",
  paste(
    "Figures are percentages. The error is how often a true value is rejected at the 5% level,",
    "or missed by the 95% interval; the far tail is the same at 0.1%. The bar is 7 and 0.2.",
    "[Every cell](../../inst/extdata/coverage.csv) is in the package."
  ),
  summary,
  "The cells that miss the bar:",
  missed
)
