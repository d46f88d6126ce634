# Censored outcomes: speed beside riskRegression and survival, memory, and a large sample's error.
#
# `bench/run censored PART...` runs only some of "speed", "memory" and "error", and writes no file.

common <- new.env()
sys.source("bench/common.R", common)
library(rustroc, warn.conflicts = FALSE)
library(survival)

horizons <- c(0.25, 0.5, 1)
formula <- Surv(time, status) ~ a + b

#' Two markers of an exponential time, a third of which are censored
#' @param n (number) Rows.
followed <- function(n) {
  a <- stats::rnorm(n)
  b <- a + stats::rnorm(n)
  event <- stats::rexp(n, exp(a))
  censoring <- stats::rexp(n, 0.5)
  d <- data.frame(time = pmin(event, censoring), status = as.numeric(event <= censoring), a, b)
  d$centre <- seq_len(n) %% 20L
  d$entry <- d$time * (seq_len(n) %% 10L) / 20
  # Every third event competes. Harrell's concordance treats those as never having the event.
  d$state <- factor(d$status * (1 + (seq_len(n) %% 3L == 0L)), 0:2)
  d$never <- ifelse(d$state == "2", max(d$time) + 1, d$time)
  d
}

within <- Surv(time, status) ~ a + b + strata(centre)
late <- Surv(entry, time, status) ~ a + b
harrell <- \(d, formula) compare_auc(d, formula, measure = "harrell")$estimates$estimate
peer_harrell <- \(d, formula) stats::coef(concordance(formula, d, reverse = TRUE))

#' @param d (data frame) From `followed()`.
#' @param formula (formula) The outcome, and what censoring depends on.
#' @param ... (any) Other arguments of `Score()`.
peer_areas <- function(d, formula = Surv(time, status) ~ 1, ...) {
  markers <- list(a = d$a, b = d$b)
  scored <- riskRegression::Score(
    markers,
    formula,
    d,
    times = horizons,
    metrics = "auc",
    null.model = FALSE,
    ...
  )
  areas <- scored$AUC$score
  areas$AUC[order(areas$times, areas$model)]
}

# Each gives the estimates, the markers varying fastest, after computing their errors and contrast.
ours <- list(
  auc = \(d) compare_auc(d, formula, times = horizons)$estimates$estimate,
  harrell = \(d) compare_auc(d, formula, measure = "harrell")$estimates$estimate,
  uno = \(d) compare_auc(d, formula, times = 1, measure = "uno")$estimates$estimate,
  cox = \(d) compare_auc(d, formula, times = horizons, censoring = ~ a + b)$estimates$estimate,
  integrated = function(d) {
    compare_auc(d, formula, times = horizons, measure = "integrated.auc")$estimates$estimate
  },
  entry.auc = \(d) compare_auc(d, late, times = horizons)$estimates$estimate,
  strata = \(d) harrell(d, within),
  entry = \(d) harrell(d, late),
  competing = \(d) harrell(d, Surv(time, state) ~ a + b)
)
peers <- list(
  auc = peer_areas,
  harrell = \(d) stats::coef(concordance(formula, d, reverse = TRUE)),
  uno = \(d) stats::coef(concordance(formula, d, reverse = TRUE, timewt = "n/G2", ymax = 1)),
  cox = \(d) peer_areas(d, Surv(time, status) ~ a + b, cens.model = "cox"),
  integrated = \(d) rowMeans(matrix(peer_areas(d), 2L)),
  # Score() takes no times of entry, so it does the easier work without them.
  entry.auc = peer_areas,
  strata = \(d) peer_harrell(d, within),
  entry = \(d) peer_harrell(d, late),
  competing = \(d) peer_harrell(d, Surv(never, state == "1") ~ a + b)
)
labels <- c(
  auc = "Area at three horizons",
  harrell = "Harrell's C",
  uno = "Uno's C to one horizon",
  cox = "Areas with a Cox model of censoring",
  integrated = "Integrated area",
  entry.auc = "Areas with delayed entry (the peer: without)",
  strata = "Harrell's C in 20 strata",
  entry = "Harrell's C with delayed entry",
  competing = "Harrell's C with competing risks"
)

#' @param rows (number) The size of the sample.
#' @param measure (string) One of the names of `ours`.
time_pair <- function(rows, measure) {
  set.seed(1)
  d <- followed(rows)
  found <- new.env()
  peer <- common$seconds(\() found$peer <- suppressWarnings(peers[[measure]](d)))
  # survival takes times that are within about 1e-8 of each other as tied.
  stopifnot(measure == "entry.auc" || max(abs(ours[[measure]](d) - found$peer)) < 1e-6)
  own <- common$seconds(\() ours[[measure]](d), budget = 1)
  target <- if (measure == "auc") 50 else 20
  data.frame(
    Work = labels[[measure]],
    Rows = format(rows, big.mark = ",", scientific = FALSE),
    Peer = if (measure %in% c("auc", "cox", "integrated", "entry.auc")) {
      "`Score()`"
    } else {
      "`concordance()`"
    },
    `Peer (s)` = signif(peer, 3),
    `rustroc (s)` = signif(own, 3),
    `Times faster` = round(peer / own),
    Target = paste0(target, if (peer / own < target) " (missed)"),
    check.names = FALSE
  )
}

#' One call in a process of its own, whose peak includes R and the data
#' @inheritParams time_pair
measure_memory <- function(rows, measure) {
  work <- function(rows, measure, followed, horizons) {
    common <- new.env()
    sys.source("bench/common.R", common)
    d <- followed(rows)
    formula <- Surv(time, status) ~ a + b
    call <- common$run_once(\() {
      rustroc::compare_auc(d, formula, times = horizons, measure = measure)
    })
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    c(call, peak = 1024 * as.numeric(gsub("\\D", "", peak)))
  }
  used <- callr::r(work, list(rows, measure, followed, horizons))
  data.frame(
    Measure = measure,
    Rows = format(rows, big.mark = ",", scientific = FALSE),
    Seconds = signif(used$seconds, 2),
    `Bytes a row, added by the call` = round(used$bytes / rows),
    `Peak of the process (GB)` = round(used$peak / 1e9, 2),
    check.names = FALSE
  )
}

#' The mean standard error beside the spread of the estimates
#' @param samples (number) How many to simulate.
#' @inheritParams time_pair
check_error <- function(samples = 200, rows = 3e5) {
  set.seed(2)
  one <- function(d, measure) {
    found <- compare_auc(d, formula, times = 0.5, measure = measure)
    columns <- c("estimate", "std.error")
    as.matrix(rbind(found$estimates[1L, columns], found$contrasts[columns]))
  }
  both <- \(d) rbind(one(d, "auc"), one(d, "uno"))
  found <- sapply(seq_len(samples), \(sample) both(followed(rows)), simplify = "array")
  spread <- apply(found[, "estimate", ], 1L, stats::sd)
  error <- rowMeans(found[, "std.error", ])
  data.frame(
    Estimate = c("Area", "Difference of areas", "Uno's C", "Difference of Uno's C"),
    `Mean standard error` = format(error, digits = 3),
    Spread = format(spread, digits = 3),
    Ratio = round(error / spread, 3),
    Agrees = ifelse(abs(log(error / spread)) < 3 / sqrt(2 * samples), "yes", "NO"),
    check.names = FALSE
  )
}

#' @param work (function) Takes a size and a measure, and gives a row.
#' @param rows (numeric) Sizes.
#' @param measures (character) Names of measures.
over_grid <- function(work, rows, measures) {
  grid <- expand.grid(rows = rows, measure = measures, stringsAsFactors = FALSE)
  do.call(rbind, Map(work, grid$rows, grid$measure))
}

parts <- list(
  speed = function() {
    # The first call of each loads code, which is not its work.
    lapply(c(ours, peers), \(work) work(followed(1000)))
    # With a Cox model, Score() needs memory for every pair of rows.
    large <- over_grid(time_pair, c(1e5, 1e6), setdiff(names(ours), "cox"))
    rbind(large, time_pair(5000, "cox"))
  },
  memory = \() over_grid(measure_memory, c(1e6, 1e7), c("auc", "uno")),
  error = check_error
)
chosen <- commandArgs(trailingOnly = TRUE)
if (length(chosen) > 0L) {
  print(lapply(parts[match.arg(chosen, names(parts), several.ok = TRUE)], \(part) part()))
} else {
  common$write_report(
    "censored",
    "Censored outcomes",
    common$describe_machine(c("rustroc", "riskRegression", "survival")),
    "## Speed\n\nTwo markers, with their standard errors and their difference.",
    parts$speed(),
    "## Memory\n\nTwo markers at three horizons. Ten million rows must fit in 4 GB.",
    parts$memory(),
    paste(
      "## The standard error on 300,000 rows\n\nOver 200 simulated samples, whose spread is itself",
      "uncertain by 5%. The two agree if they are within three times that."
    ),
    parts$error()
  )
}
