# A seeded simulation of the level, width and power of every default test and interval of ours.
# Usage: bench/run coverage [TRIAL...]
# Each trial replaces its stored results as it finishes. Without names, all are run.
common <- new.env()
sys.source("bench/common.R", common)
grid <- new.env()
# The files after cells.R, samples.R and trials.R add their own cells and trials to those.
for (file in sort(dir("bench/coverage", full.names = TRUE), method = "radix")) {
  sys.source(file, grid)
}
options(rustroc.threads = 1)

#' @param verdicts (list) From `verdicts()`.
summarise <- function(verdicts) {
  percent <- function(happened) {
    if (length(happened) == 0L) NA else 100 * max(colMeans(cbind(happened), na.rm = TRUE))
  }
  data.frame(
    runs = NROW(verdicts$error),
    error = round(percent(verdicts$error), 1L),
    far = round(percent(verdicts$far), 2L),
    width = round(relative_width(verdicts$estimate, verdicts$width), 2L),
    power = round(percent(verdicts$power)),
    warned = round(percent(verdicts$warned)),
    classic = round(percent(verdicts$classic), 1L),
    classic.unwarned = round(percent(verdicts$classic & !verdicts$classic_warned), 1L)
  )
}

#' The mean width, over that of an interval from the estimates' true standard deviation
#' @param estimate,width (numeric or matrix) As for `verdicts()`.
relative_width <- function(estimate, width) {
  if (length(width) == 0L) {
    return(NA)
  }
  finite <- function(values) cbind(replace(values, !is.finite(values), NA))
  ideal <- 2 * stats::qnorm(0.975) * apply(finite(estimate), 2L, stats::sd, na.rm = TRUE)
  ratios <- finite(colMeans(finite(width), na.rm = TRUE) / ideal)
  if (all(is.na(ratios))) NA else max(ratios, na.rm = TRUE)
}

#' The widest that a cell's intervals may be. Small samples have no such bar.
#' @param cell (list) A row of the grid.
most_width <- function(cell) {
  is_large <- min(cell$cases, cell$controls) >= 100 && (cell$clusters == 0 || cell$clusters >= 30)
  if (is_large) stats::approx(c(0, 0.9, 0.97), c(1.15, 1.15, 1.3), cell$area)$y else NA
}

#' Which sides of the bar are missed. The far tail binds only the trials of screening.
#' @param results (data frame) Rows of the stored file.
#' @return A logical matrix, with a column for each side.
missed_sides <- function(results) {
  sides <- cbind(
    error = results$error > 7,
    far = results$far > 0.2 & startsWith(results$trial, "screen"),
    width = results$width > results$most.width,
    power = results$power < results$least.power
  )
  sides & !is.na(sides)
}

#' One cell, with a seed of its own. Chance alone takes some of so many cells over the bar for
#' errors, so one that misses it is run afresh with five times the runs, and that result stands.
#' @param row (number) A row of the grid.
run_cell <- function(row) {
  cell <- as.list(grid$cells[row, ])
  trial <- grid$trials[[cell$procedure]]
  attempt <- function(runs) {
    found <- do.call(rbind, lapply(trial$run(cell, runs), summarise))
    stopifnot(cell$power.of %in% c("", rownames(found)))
    is_bound <- cell$power.of == "" | cell$power.of == rownames(found)
    data.frame(
      trial = cell$procedure,
      procedure = rownames(found),
      cell[setdiff(names(cell), c("procedure", "least.power", "power.of"))],
      found,
      most.width = ifelse(is.na(found$width), NA, round(most_width(cell), 2L)),
      least.power = ifelse(is_bound, cell$least.power, NA),
      row.names = NULL
    )
  }
  rows <- (cell$cases * min(cell$groups, 4) + cell$controls) * cell$groups
  runs <- if (rows > 500) trial$runs / 2 else trial$runs
  # The seed does not change when another trial gains a cell.
  position <- sum(grid$cells$procedure[seq_len(row)] == cell$procedure)
  set.seed(1000 * sum(utf8ToInt(cell$procedure)) + position)
  results <- attempt(runs)
  if (any(missed_sides(results)[, c("error", "far")]) && cell$limit != "no method holds") {
    results <- attempt(5 * runs)
  }
  results$miss <- apply(missed_sides(results), 1L, \(sides) toString(names(which(sides))))
  results
}

stored_file <- "inst/extdata/coverage.csv"
trials <- unique(grid$cells$procedure)
wanted <- commandArgs(trailingOnly = TRUE)
if (!all(wanted %in% trials)) {
  stop("The trials are ", toString(trials), call. = FALSE)
}

read_stored <- function() utils::read.csv(stored_file, colClasses = c(miss = "character"))

#' Replace a trial's stored results. The others' are given any columns that they lack.
#' @param results (data frame) Those of one trial.
store <- function(results) {
  stored <- read_stored()
  stored[setdiff(names(results), names(stored))] <- NA
  others <- stored[stored$trial %in% setdiff(trials, results$trial), names(results)]
  all <- rbind(others, results)
  utils::write.csv(all[order(match(all$trial, trials)), ], stored_file, na = "", row.names = FALSE)
}

for (trial in if (length(wanted) > 0L) wanted else trials) {
  message("Running ", trial)
  cells <- parallel::mclapply(which(grid$cells$procedure == trial), run_cell)
  for (failure in Filter(Negate(is.data.frame), cells)) {
    stop("A cell failed: ", failure, call. = FALSE)
  }
  results <- do.call(rbind, cells)
  store(results[order(match(results$procedure, results$procedure)), ])
}
results <- read_stored()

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
    `Worst far tail` = worst(cells$far),
    `Worst width` = worst(cells$width[!is.na(cells$most.width)]),
    `Mean power` = round(mean(cells$power)),
    `Classic, worst` = worst(cells$classic),
    `Classic, worst unwarned` = worst(cells$classic.unwarned),
    check.names = FALSE
  )
}
by_procedure <- split(results, factor(results$procedure, unique(results$procedure)))
summary <- do.call(rbind, lapply(by_procedure, overview))
hidden <- c("trial", "null", "warned", "classic", "classic.unwarned")
missed <- results[nzchar(results$miss), setdiff(names(results), hidden)]

options(knitr.kable.NA = "")
common$write_report(
  "coverage",
  "Level, coverage and power",
  paste(
    "The error is the percentage of runs in which a true value is rejected at the 5% level, or",
    "missed by the 95% interval; the far tail is the same at 0.1%. The width is relative to an",
    "interval from the estimate's true spread, and the worst is that among large samples.",
    "[Every cell](../../inst/extdata/coverage.csv) is in the package."
  ),
  summary,
  "The cells that miss the bar:",
  missed
)
