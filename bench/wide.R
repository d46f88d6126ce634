# Screening a sparse matrix of 100,000 cells beside wilcox.test() on each gene. An argument, if
# given, is the number of genes, and then nothing is written.
common <- new.env()
sys.source("bench/common.R", common)
given <- as.numeric(commandArgs(trailingOnly = TRUE))
genes <- as.integer(c(given, 20000)[1L])
cells <- 100000L
stored <- cells %/% 20L
loadNamespace("Matrix") |> invisible()

set.seed(1)
y <- stats::rbinom(cells, 1L, 0.3)
donor <- sample(20L, cells, replace = TRUE)
# Counts are scaled by each cell's depth, as in single-cell data, so few of them tie.
depth <- stats::rlnorm(cells, sdlog = 0.3)
rows <- integer(genes * stored)
values <- numeric(genes * stored)
for (gene in seq_len(genes)) {
  own <- sort.int(sample.int(cells, stored, useHash = TRUE), method = "radix")
  at <- (gene - 1L) * stored + seq_len(stored)
  rows[at] <- own - 1L
  values[at] <- log1p((1 + stats::rpois(stored, 1)) / depth[own])
}
x <- methods::new("dgCMatrix", i = rows, p = 0:genes * stored, x = values, Dim = c(cells, genes))
rm(rows, values)

# wilcox.test() takes the same time on every gene, so a sample stands for all.
sampled <- seq_len(min(genes, 50L))
expanded <- as.matrix(x[, sampled])
found <- new.env()
peer <- common$run_once(function() {
  found$wins <- apply(expanded, 2L, \(gene) {
    stats::wilcox.test(gene[y == 1], gene[y == 0])$statistic
  })
})
peer_seconds <- peer$seconds * genes / length(sampled)
rm(expanded)

#' @param work (string) What is timed.
#' @param ... (any) For `auc_table()`.
time_screen <- function(work, ...) {
  own <- common$run_once(\() found$table <- rustroc::auc_table(x, y ~ ., null.auc = 0.5, ...))
  stopifnot(isTRUE(all.equal(found$table$estimate[sampled] * sum(y) * sum(1 - y), found$wins)))
  peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
  data.frame(
    Work = work,
    Seconds = signif(own$seconds, 2L),
    `Times faster` = round(peer_seconds / own$seconds),
    `Added, MB` = round(own$bytes / 1e6),
    `Process's peak, MB` = round(1024 * as.numeric(gsub("\\D", "", peak)) / 1e6),
    check.names = FALSE
  )
}

results <- rbind(
  time_screen("Genes in columns"),
  time_screen("The same, with 20 donors as clusters", cluster = donor)
)
x <- Matrix::t(x)
results <- rbind(results, time_screen("Genes in rows", markers.in = "rows"))
if (length(given) > 0L) {
  print(results)
} else {
  common$write_report(
    "wide",
    "Screening a sparse matrix",
    paste0(
      "Areas, intervals and adjusted p-values of 20,000 genes in 100,000 cells, 5% filled. ",
      "`wilcox.test()` would take ",
      round(peer_seconds),
      " s, going by its time on 50 genes that were already expanded. The process's peak includes ",
      "the matrix, of 1,200 MB. The targets are 50 times and 4 GB."
    ),
    results,
    common$describe_machine("Matrix")
  )
}
