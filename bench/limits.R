# Awkward inputs, peak memory and scaling. Memory is read from /proc, so this needs Linux.
common <- new.env()
sys.source("bench/common.R", common)

n <- 1e7
data <- common$binormal(n)
rising <- order(data$x)
inputs <- list(
  continuous = data,
  sorted = lapply(data, `[`, rising),
  reversed = lapply(data, `[`, rev(rising)),
  constant = list(y = data$y, x = rep(1, n)),
  `one outlier` = list(y = data$y, x = replace(1000 + data$x, 7L, 1e300)),
  `0.01% cases` = common$binormal(n, 1e-4),
  `period 2` = list(y = data$y, x = data$x + 1e6 * (seq_len(n) %% 2)),
  `period 1,024` = list(y = data$y, x = data$x * (seq_len(n) %% 1024 != 1)),
  sawtooth = list(y = data$y, x = as.numeric(seq_len(n) %% 4096)),
  `half zeros` = list(y = data$y, x = pmax(data$x, 0))
)
times <- vapply(
  inputs,
  function(input) {
    stopifnot(abs(rustroc::auc_score(input$y, input$x) - bigstatsr::AUC(input$x, input$y)) < 1e-9)
    c(
      common$seconds(\() rustroc::auc_score(input$y, input$x)),
      common$seconds(\() rustroc::roc(input$y, input$x, direction = "<", quiet = TRUE))
    )
  },
  numeric(2L)
)
rm(inputs, data)

#' Bytes a row that some work adds to a new process's peak, and its time
#' @param n (number) Rows.
#' @param package (string) The package to use.
#' @param is_test (flag) Two curves and their test, or else the area alone.
#' @param common (environment) The shared functions.
measure <- function(n, package, is_test, common) {
  data <- common$binormal(n)
  package <- asNamespace(package)
  curve <- function(x) package$roc(data$y, x, quiet = TRUE)
  work <- if (is_test) {
    \() package$roc.test(curve(data$x), curve(data$z))
  } else {
    \() package$auc_score(data$y, data$x)
  }
  c(common$run_once(work)$bytes / n, if (is_test) NA else common$seconds(work, 5))
}
runs <- data.frame(
  n = c(1e7, 1e8, 1e6, 1e6),
  package = c("rustroc", "rustroc", "rustroc", "pROC"),
  is_test = c(FALSE, FALSE, TRUE, TRUE)
)
measured <- vapply(
  1:4,
  \(row) callr::r(measure, c(runs[row, ], list(common = common))),
  numeric(2L)
)

common$write_report(
  "limits",
  "Awkward inputs, memory and scaling",
  common$describe_machine("pROC"),
  "Time on ten million rows, relative to continuous scores. The target is at most 3.",
  data.frame(
    Input = colnames(times),
    `auc_score()` = round(times[1L, ] / times[1L, 1L], 2L),
    `roc()` = round(times[2L, ] / times[2L, 1L], 2L),
    check.names = FALSE
  ),
  "Peak memory beyond the inputs. The targets are 16 bytes a row for the area, and half of pROC's.",
  data.frame(
    Work = ifelse(runs$is_test, "Two curves and the paired test", "auc_score()"),
    Package = runs$package,
    Rows = format(runs$n, big.mark = ",", scientific = FALSE),
    `Bytes a row` = round(measured[1L, ], 1L),
    check.names = FALSE
  ),
  sprintf(
    "`auc_score()` takes %.2f s on 100 million rows, %.1f times its time on 10 million.",
    measured[2L, 2L],
    measured[2L, 2L] / measured[2L, 1L]
  )
)
