# rustroc against its peers. Each pair must give the same answer before it is timed.
common <- new.env()
sys.source("bench/common.R", common)
log <- new.env()

#' @param work,size,peer (string, number, string) What was compared.
#' @param ours,theirs (number) Seconds.
#' @param target (number) The ratio that rustroc sets out to reach, if any.
record <- function(work, size, peer, ours, theirs, target = NA) {
  row <- data.frame(
    work,
    size,
    peer,
    ours = 1000 * ours,
    theirs = 1000 * theirs,
    ratio = theirs / ours,
    target
  )
  message(paste(work, size, peer, signif(row$ratio, 3L), collapse = "\n"))
  log$rows <- rbind(log$rows, row)
}

#' @inheritParams record
#' @param ours,theirs (function) Each returns numbers.
#' @param tolerance (number) How far they may differ.
race <- function(work, size, peer, ours, theirs, target = NA, tolerance = 1e-9) {
  seeded <- function(fun) {
    set.seed(1)
    as.numeric(fun())
  }
  gc()
  first <- system.time(answer <- seeded(theirs))[["elapsed"]]
  stopifnot(isTRUE(all.equal(seeded(ours), answer, tolerance = tolerance)))
  # For a slow peer, the run that gave the answer serves as its time.
  record(
    work,
    size,
    peer,
    common$seconds(ours),
    if (first > 2) first else common$seconds(theirs),
    target
  )
}

#' @param task (function) Takes a package's namespace.
#' @param ... (any) Passed to `race()`.
race_proc <- function(task, ...) {
  race(..., peer = "pROC", ours = \() task(asNamespace("rustroc")), theirs = \() {
    task(asNamespace("pROC"))
  })
}

#' @param n (number) Rows.
race_areas <- function(n) {
  data <- common$binormal(n)
  y <- data$y
  shapes <- list(
    continuous = data$x,
    `piled near 0` = stats::plogis(3 * data$x - 8),
    `4 decimals` = round(data$x, 4L),
    `100 values` = ceiling(100 * stats::pnorm(data$x))
  )
  for (shape in names(shapes)) {
    x <- shapes[[shape]]
    target <- if (shape %in% c("continuous", "piled near 0")) 10 else 4
    race(
      paste("auc_score(),", shape),
      n,
      "bigstatsr",
      \() rustroc::auc_score(y, x),
      \() bigstatsr::AUC(x, y),
      target
    )
  }
  x <- data$x
  ours <- function() rustroc::auc_score(y, x)
  truth <- factor(y, 1:0)
  others <- list(
    ModelMetrics = \() ModelMetrics::auc(y, x),
    precrec = \() precrec::evalmod(scores = x, labels = y, mode = "aucroc")$uaucs$aucs,
    yardstick = \() yardstick::roc_auc_vec(truth, x)
  )
  for (peer in names(others)) {
    race("auc_score(), continuous", n, peer, ours, others[[peer]])
  }

  file <- tempfile()
  on.exit(unlink(file))
  writeBin(c(y, x), file)
  python <- utils::read.table(text = system2("python", c("bench/peers.py", file), stdout = TRUE))
  stopifnot(abs(python[[2L]] - ours()) < 1e-9)
  log$python <- toString(paste(python[[1L]], python[[4L]]))
  record(
    "auc_score(), continuous",
    n,
    python[[1L]],
    common$seconds(ours),
    python[[3L]],
    c(8, 8, NA)
  )
}

#' @param n (number) Rows.
race_curves <- function(n) {
  data <- common$binormal(n)
  curve <- function(package, score) package$roc(data$y, data[[score]], quiet = TRUE)
  race_proc(\(package) curve(package, "x")$auc, work = "roc()", size = n, target = 50)
  paired <- function(package) package$roc.test(curve(package, "x"), curve(package, "z"))$statistic
  race_proc(
    paired,
    work = "Two curves and the paired test",
    size = n,
    target = 50,
    tolerance = 1e-7
  )
}

race_bootstraps <- function() {
  data <- common$binormal(1e4)
  first <- rustroc::as_pROC(rustroc::roc(data$y, data$x, quiet = TRUE))
  second <- rustroc::as_pROC(rustroc::roc(data$y, data$z, quiet = TRUE))
  race_proc(
    \(package) package$ci.auc(first, method = "bootstrap"),
    work = "Bootstrap ci.auc()",
    size = 1e4,
    target = 150
  )
  test <- function(package) package$roc.test(first, second, method = "bootstrap")$statistic
  race_proc(test, work = "Bootstrap roc.test()", size = 1e4, target = 150)
  race_proc(\(package) package$ci.se(first), work = "ci.se()", size = 1e4, target = 100)
}

race_small <- function() {
  data <- common$binormal(200)
  loop <- function(package) replicate(1000L, package$roc(data$y, data$x, quiet = TRUE)$auc)
  race_proc(loop, work = "roc(), 1,000 times", size = 200, target = 5)
  y <- common$binormal(500)$y
  markers <- matrix(stats::rnorm(500 * 2e4), 500L)
  each <- function() vapply(seq_len(2e4), \(column) bigstatsr::AUC(markers[, column], y), 0)
  race(
    "auc_score(), 20,000 markers",
    500,
    "bigstatsr",
    \() rustroc::auc_score(y, markers),
    each,
    10
  )
}

race_tables <- function() {
  data <- data.frame(common$binormal(1e6), group = rep(1:1e4, each = 100L))
  data$truth <- factor(data$y, 1:0)
  race(
    "auc_table(), 10,000 groups",
    1e6,
    "yardstick",
    \() rustroc::auc_table(data, y ~ x, by = "group")$estimate,
    \() yardstick::roc_auc(dplyr::group_by(data, dplyr::pick("group")), "truth", "x")$.estimate,
    50
  )
  markers <- data.frame(y = data$y, replicate(10L, data$x + stats::rnorm(1e6)))
  pairwise <- function() {
    curves <- lapply(markers[-1L], \(x) pROC::roc(markers$y, x, quiet = TRUE))
    utils::combn(curves, 2L, \(pair) pROC::roc.test(pair[[1L]], pair[[2L]])$statistic)
  }
  ours <- function() rustroc::compare_auc(markers, y ~ .)$contrasts$statistic
  race("compare_auc(), 10 markers", 1e6, "pROC", ours, pairwise, 100, tolerance = 1e-7)
}

for (n in c(1e6, 1e7)) {
  race_areas(n)
}
race_small()
race_bootstraps()
race_tables()
for (n in c(1e6, 1e7)) {
  race_curves(n)
}

rows <- log$rows
size <- format(rows$size, big.mark = ",", scientific = FALSE, trim = TRUE)
rounded <- function(x) formatC(signif(x, 3L), format = "fg", digits = 3L, big.mark = ",")
common$write_report(
  "speed",
  "Speed",
  paste0(
    common$describe_machine(c("pROC", "bigstatsr", "ModelMetrics", "precrec", "yardstick")),
    " Python: ",
    log$python,
    "."
  ),
  "![Each ratio in the table below](speed.png)",
  data.frame(
    Work = rows$work,
    Rows = size,
    Peer = rows$peer,
    `rustroc, ms` = rounded(rows$ours),
    `Peer, ms` = rounded(rows$theirs),
    Ratio = rounded(rows$ratio),
    Target = ifelse(
      is.na(rows$target),
      "",
      paste0(rows$target, ifelse(rows$ratio < rows$target, " (missed)", ""))
    ),
    check.names = FALSE
  )
)

labels <- paste0(rows$work, ", ", size, " rows: ", rows$peer)
grDevices::png("bench/results/speed.png", 1100, 1000, res = 110)
graphics::par(mar = c(4, 0, 1, 1))
graphics::dotchart(
  rev(rows$ratio),
  rev(labels),
  log = "x",
  xlim = range(1, rows$ratio),
  pch = 19,
  pt.cex = 1.1,
  cex = 0.8,
  xlab = "Times faster than the peer (a bar marks the target)"
)
graphics::points(rev(rows$target), seq_along(labels), pch = "|", col = "#D55E00")
invisible(grDevices::dev.off())
