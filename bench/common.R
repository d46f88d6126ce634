# Timing, data and reports for the scripts beside this one.

#' The mean time of a function, in seconds. Slow ones run fewer times.
#'
#' Runs follow each other, so the mean includes the garbage collection that they cause.
#' @param work (function) Takes no arguments.
#' @param budget (number) Seconds after which no further run starts.
#' @param clock (function) Gives the time in seconds.
seconds <- function(work, budget = 2, clock = \() as.numeric(Sys.time())) {
  times <- numeric()
  gc()
  while (length(times) < 50L && sum(times) < budget) {
    start <- clock()
    work()
    times <- c(times, clock() - start)
  }
  mean(times)
}

#' The time of one run, and the bytes that it adds to the process's peak. Needs Linux.
#' @param work (function) Takes no arguments.
run_once <- function(work) {
  bytes <- function(field) {
    1024 * as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
  }
  gc()
  # This resets the peak.
  cat("5", file = "/proc/self/clear_refs")
  before <- bytes("VmRSS")
  seconds <- system.time(work(), gcFirst = FALSE)[["elapsed"]]
  list(seconds = seconds, bytes = bytes("VmHWM") - before)
}

#' An outcome with 30% cases, and two correlated binormal scores
#' @param n (number) Rows.
#' @param prevalence (number) The share of cases.
binormal <- function(n, prevalence = 0.3) {
  set.seed(1)
  y <- stats::rbinom(n, 1L, prevalence)
  x <- stats::rnorm(n) + y
  list(y = y, x = x, z = x + stats::rnorm(n) + 0.4 * y)
}

#' @param packages (character) The R packages whose versions matter.
describe_machine <- function(packages) {
  processor <- if (file.exists("/proc/cpuinfo")) {
    sub(".*: ", "", grep("model name", readLines("/proc/cpuinfo"), value = TRUE)[1L])
  }
  versions <- vapply(packages, \(package) format(utils::packageVersion(package)), "")
  paste0(
    toString(c(processor, paste(parallel::detectCores(), "cores"), Sys.info()[["sysname"]])),
    "; R ",
    getRversion(),
    ", ",
    toString(paste(packages, versions)),
    "."
  )
}

#' Write a page of tables to bench/results
#' @param name (string) The script's name.
#' @param title (string) The page's title.
#' @param ... (character or data frame) Paragraphs and tables.
#' @param command (string) What runs the script.
write_report <- function(name, title, ..., command = paste("bench/run", name)) {
  parts <- lapply(list(...), \(part) {
    c(if (is.data.frame(part)) knitr::kable(part, row.names = FALSE) else part, "")
  })
  made_by <- paste0("Written by `", command, "`; [the method](../README.md).")
  lines <- c(paste("#", title), "", made_by, "", unlist(parts))
  writeLines(lines[-length(lines)], file.path("bench", "results", paste0(name, ".md")))
  writeLines(lines)
}
