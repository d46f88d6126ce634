# A seeded simulation of the coverage of intervals and the type I error of tests.
common <- new.env()
sys.source("bench/common.R", common)
set.seed(2026)
runs <- 10000

# Each shape draws scores for an outcome, with a known true area.
binormal <- function(sd) {
  function(y, area) {
    stats::rnorm(length(y), y * stats::qnorm(area) * sqrt(1 + sd^2), ifelse(y == 1, sd, 1))
  }
}
shapes <- list(
  `binormal, SD 1` = binormal(1),
  `binormal, SD 2` = binormal(2),
  exponential = function(y, area) stats::rexp(length(y), ifelse(y == 1, (1 - area) / area, 1)),
  # The other cases look like controls.
  `some cases stand out` = function(y, area) {
    stats::runif(length(y)) + y * (stats::runif(length(y)) < 2 * area - 1)
  },
  `two values` = function(y, area) {
    as.numeric(stats::runif(length(y)) < ifelse(y == 1, area, 1 - area))
  }
)

#' @param table (data frame) Intervals.
#' @param truth (number) The true value.
coverage <- function(table, truth) {
  round(100 * mean(table$conf.low <= truth & truth <= table$conf.high), 1L)
}

#' @param y (numeric) The outcome of one run.
stack_runs <- function(y) data.frame(y = rep(y, runs), run = rep(seq_len(runs), each = length(y)))

settings <- expand.grid(AUC = c(0.8, 0.95), Cases = c(20, 15), Scores = names(shapes))[3:1]
settings$Controls <- ifelse(settings$Cases == 20, 20, 100)
methods <- c("delong", "logit", "score", "hybrid")
covered <- t(vapply(
  seq_len(nrow(settings)),
  function(row) {
    setting <- settings[row, ]
    data <- stack_runs(rep(1:0, c(setting$Cases, setting$Controls)))
    data$x <- shapes[[setting$Scores]](data$y, setting$AUC)
    vapply(
      methods,
      function(method) {
        coverage(
          suppressWarnings(rustroc::auc_table(data, y ~ x, "run", method = method)),
          setting$AUC
        )
      },
      0
    )
  },
  numeric(4L)
))

#' Three correlated markers with a true area of 0.8, and their errors under a design
#' @param name (string) The design's name.
#' @param clusters,size (number) The clusters in one run, and the rows in each.
#' @param is_weighted (flag) Whether subjects whom the first marker gets right are oversampled.
#' @param is_declared (flag) Whether rustroc is told of the design.
errors <- function(name, clusters, size = 1, is_weighted = FALSE, is_declared = TRUE) {
  data <- stack_runs(rep_len(c(1, 0, 0), clusters * size))
  data$cluster <- rep(seq_len(nrow(data) / size), each = size)
  # Effects that differ between a cluster's cases and controls are the ones that bear on an area.
  cell <- 2 * data$cluster - data$y
  shared <- stats::rnorm(nrow(data))
  for (marker in c("a", "b", "c")) {
    noise <- shared + stats::rnorm(nrow(data)) + stats::rnorm(max(cell))[cell]
    data[[marker]] <- noise / sqrt(3) + data$y * stats::qnorm(0.8) * sqrt(2)
  }
  if (is_weighted) {
    data$weight <- ifelse(data$y == (data$a > 0.6), 1, 3)
    data <- data[stats::runif(nrow(data)) < 1 / data$weight, ]
  }
  result <- suppressWarnings(rustroc::compare_auc(
    data,
    y ~ a + b + c,
    "run",
    weights = if (is_weighted && is_declared) "weight",
    cluster = if (size > 1 && is_declared) "cluster"
  ))
  rejected <- function(p) round(100 * mean(p < 0.05), 1L)
  data.frame(
    Design = name,
    `Coverage of an area` = coverage(result$estimates[result$estimates$marker == "a", ], 0.8),
    `Paired test` = rejected(result$contrasts$p.value[result$contrasts$contrast == "a - b"]),
    `Global test` = rejected(result$global$p.value),
    check.names = FALSE
  )
}
designs <- rbind(
  errors("60 subjects", 60),
  errors("300 subjects", 300),
  errors("Weighted sample from 300 subjects", 300, is_weighted = TRUE),
  errors("The same, weights left out", 300, is_weighted = TRUE, is_declared = FALSE),
  errors("20 clusters of 6", 20, 6),
  errors("100 clusters of 6", 100, 6),
  errors("The same, clusters left out", 100, 6, is_declared = FALSE),
  errors("Weighted, 100 clusters of 6", 100, 6, is_weighted = TRUE)
)

common$write_report(
  "coverage",
  "Coverage and type I error",
  sprintf(
    "Figures are percentages of %d runs, with a standard error near %.1f.",
    runs,
    100 * sqrt(0.05 * 0.95 / runs)
  ),
  "Coverage of 95% intervals of one area, by method:",
  cbind(settings[c("Scores", "Cases", "Controls", "AUC")], covered),
  "Three equally good markers: coverage of the hybrid interval, and rejections at the 5% level.",
  designs
)
