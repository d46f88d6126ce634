# Time and peak memory of each export at a usual size and at ten times that. Needs Linux.
# `bench/run growth PATTERN` runs the calls that match, and leaves the results page alone.
common <- new.env()
sys.source("bench/common.R", common)
growth <- new.env()
sys.source("bench/growth-cases.R", growth)

time_limit <- 30
# Sorting and the processor's caches cost a little more than the result needs.
slack <- 2
# Smaller figures are mostly noise, so growth is counted from these.
least <- c(seconds = 0.002, megabytes = 16)

#' The time and peak memory of a call. Runs in a process of its own.
#' @param call (call) Uses the variables that `input` makes.
#' @param input (function) One of `inputs`.
#' @param size,small (number) The size to measure, and one to warm up on.
#' @param common (environment) The shared functions.
measure <- function(call, input, size, small, common) {
  library(rustroc, warn.conflicts = FALSE)
  grDevices::pdf(NULL)
  graphics::plot.new()
  work_at <- function(size) {
    set.seed(1)
    variables <- input(size)
    \() suppressMessages(suppressWarnings(eval(call, variables, globalenv())))
  }
  # Loading code takes time and memory once, whatever the size.
  work_at(small)()
  work <- work_at(size)
  first <- common$run_once(work)
  seconds <- if (first$seconds > 0.2) first$seconds else common$seconds(work, 0.1)
  c(seconds = seconds, megabytes = first$bytes / 2^20)
}

#' @param case (list) One of `cases`.
#' @param size (number) The size to measure.
#' @return As `measure()`, or why there are no figures.
measure_in_child <- function(case, size) {
  small <- max(case$usual %/% 10, 3)
  tryCatch(
    callr::r(
      measure,
      list(case$call, growth$inputs[[case$dimension]], size, small, common),
      timeout = time_limit
    ),
    callr_timeout_error = \(error) paste("over", time_limit, "s"),
    error = function(error) {
      message(deparse1(case$call), ": ", conditionMessage(error))
      "fails"
    }
  )
}

#' A row of the table
#' @param case (list) One of `cases`.
compare_sizes <- function(case) {
  usual <- measure_in_child(case, case$usual)
  large <- if (is.numeric(usual)) measure_in_child(case, 10 * case$usual) else usual
  row <- data.frame(
    Call = paste0("`", deparse1(case$call), "`"),
    From = paste(format(case$usual, big.mark = ",", scientific = FALSE), case$dimension),
    Needed = case$needed
  )
  if (is.character(large)) {
    return(cbind(row, Time = NA, Memory = NA, Seconds = "", MB = "", Excess = large))
  }
  ratios <- pmax(large, least) / pmax(usual, least)
  cbind(
    row,
    Time = round(ratios[["seconds"]], 1L),
    Memory = round(ratios[["megabytes"]], 1L),
    Seconds = sprintf("%.3f to %.3f", usual[["seconds"]], large[["seconds"]]),
    MB = sprintf("%.0f to %.0f", usual[["megabytes"]], large[["megabytes"]]),
    Excess = toString(c("time", "memory")[ratios > slack * case$needed])
  )
}

called <- unlist(lapply(growth$cases, \(case) all.names(case$call)))
unmeasured <- setdiff(getNamespaceExports("rustroc"), called)
if (length(unmeasured) > 0L) {
  stop("Please add to bench/growth-cases.R a call of ", toString(unmeasured), ".", call. = FALSE)
}

pattern <- commandArgs(trailingOnly = TRUE)
chosen <- Filter(\(case) grepl(c(pattern, "")[1L], deparse1(case$call)), growth$cases)
table <- do.call(rbind, lapply(chosen, compare_sizes))
if (length(pattern) > 0L) {
  print(knitr::kable(table))
} else {
  common$write_report(
    "growth",
    "Growth of time and memory",
    common$describe_machine("rustroc"),
    paste(
      "Time and Memory say how many times more a call takes at ten times the size, and Needed",
      "how many times more its result needs. Excess marks what grows over",
      slack,
      "times faster than that."
    ),
    table
  )
}
