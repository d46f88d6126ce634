# Nothing may abort R. Each test runs in a child process, which callr reports if it dies.

skip_if(Sys.info()[["sysname"]] != "Linux" || !nzchar(Sys.which("prlimit")))

# Runs `test` in a new process, where it can call the two functions below.
with_memory_tools <- function(test, ...) {
  tools <- quote({
    # A field of /proc/self/status, in bytes.
    memory_used <- function(field = "VmSize") {
      invisible(gc())
      1024 * as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE)))
    }
    # A process at its limit cannot start another, so one shell is kept to change the limit.
    shell <- pipe("sh", "w")
    set_limit <- function(bytes) {
      wanted <- if (is.finite(bytes)) sprintf("%.0f", bytes) else "unlimited"
      writeLines(sprintf("prlimit --pid %d --as=%s:", Sys.getpid(), wanted), shell)
      flush(shell)
      is_set <- function() {
        any(grepl(paste("address space +", wanted), readLines("/proc/self/limits")))
      }
      while (!is_set()) {
        Sys.sleep(0.002)
      }
    }
    # The class of what `call` gives with only `spare` bytes of address space left.
    outcome_within <- function(spare, call) {
      limit <- memory_used() + spare
      on.exit(set_limit(Inf))
      tryCatch(
        {
          set_limit(limit)
          eval(call, globalenv())
          "value"
        },
        error = function(error) class(error)[1]
      )
    }
  })
  run <- function(tools, test, ...) {
    suppressMessages(library(rustroc))
    eval(tools, globalenv())
    test(...)
  }
  environment(test) <- globalenv()
  # glibc would keep freed buffers for reuse, and those escape the limit. OpenBLAS ends the process
  # if it cannot get a buffer, which with one thread it only needs once.
  withr::local_envvar(MALLOC_MMAP_THRESHOLD_ = "65536", OPENBLAS_NUM_THREADS = "1")
  in_new_process(run, tools, test, ...)
}

test_that("every export ends in a value or an error when memory runs short", {
  skip_unless_slow()
  # Or the arena that a thread leaves behind would serve 64 MB more.
  withr::local_envvar(MALLOC_ARENA_MAX = "1")
  outcomes <- with_memory_tools(function() {
    local(envir = globalenv(), {
      set.seed(1)
      n <- 2e5
      d <- data.frame(y = rep(0:1, n / 2), a = runif(n), b = runif(n), w = runif(n))
      d[c("cluster", "group", "class")] <- lapply(c(n / 4, 2000, 5), sample.int, n, TRUE)
      up <- function(...) roc(..., direction = "<", quiet = TRUE)
      first <- up(d$y, d$a)
      second <- up(d$y, d$b)
      sampled <- up(d$y, d$a, weights = d$w, cluster = d$cluster)
      # Every point of this curve is a best one.
      tied <- up(d$y, rep(seq_len(n / 2), each = 2))
      several <- multiclass.roc(d$class, d$a, direction = "<", quiet = TRUE)
    })
    calls <- alist(
      auc_score(d$y, seq_len(n)),
      auc_table(d, y ~ a + b, by = "group"),
      compare_auc(d, y ~ a + b, weights = "w", cluster = "cluster"),
      up(d$y, d$a),
      roc_(d, "y", "a", direction = "<", quiet = TRUE),
      auc(first, partial.auc = c(1, 0.5)),
      are.paired(first, second),
      var(sampled),
      cov(first, second),
      coords(tied, "best"),
      coords(sampled, c(0.2, 0.7)),
      ci(first),
      ci.auc(sampled, method = "bootstrap", boot.n = 2),
      ci.auc(smooth(first), boot.n = 2),
      ci.se(first, boot.n = 2),
      ci.sp(first, boot.n = 2),
      ci.coords(tied, "best", best.policy = "random", boot.n = 2),
      ci.thresholds(first, thresholds = d$a[1:5e4], boot.n = 2),
      roc.test(first, second),
      roc.test(first, second, method = "venkatraman", boot.n = 1),
      power.roc.test(first, second),
      choose_threshold(sampled, boot.n = 2),
      precision_recall(first),
      average_precision(sampled),
      average_precision_ci(first, boot.n = 2),
      average_roc(list(first, second)),
      multiclass.roc(d$class, d$a, direction = "<", quiet = TRUE),
      ci.auc(several)
    )
    names(calls) <- vapply(calls, deparse1, "")
    # The run without a limit comes first, so that it loads whatever the calls need.
    sapply(c(1e10, 1e6, 6e6, 2e7), \(spare) vapply(calls, outcome_within, "", spare = spare))
  })
  expect_equal(names(which(outcomes[, 1] != "value")), character())
  expect_true("rustroc_memory" %in% outcomes)
  # The others are R's own failures to allocate.
  expect_in(outcomes, c("value", "rustroc_memory", "simpleError"))
})

test_that("a thread that has no room to start leaves its work to the caller", {
  # CRAN allows two threads.
  skip_on_cran()
  outcomes <- with_memory_tools(function() {
    options(rustroc.threads = 8)
    local(envir = globalenv(), {
      y <- rep(0:1, 1e5)
      x <- as.numeric(seq_along(y)) + 0
      auc_score(y[1:9], x[1:9])
    })
    # Either side of a thread's stack of 2 MB, then enough for the work but not for threads.
    spare <- c(0, 2^21 + 4096 * c(0:8, 32), 2^22, 4e7)
    call <- quote(stopifnot(auc_score(y, x) == (1e5 + 1) / 2e5))
    vapply(spare, outcome_within, "", call)
  })
  expect_in(outcomes, c("value", "rustroc_memory", "simpleError"))
  expect_equal(outcomes[length(outcomes)], "value")
})

test_that("early interrupts leak nothing", {
  skip_unless_slow()
  found <- with_memory_tools(function() {
    y <- rep(0:1, 2e5)
    interrupt <- function(round) {
      # New scores each time, so that a leaked reference to an argument shows too.
      x <- runif(4e5)
      tryCatch(
        {
          # R looks for an interrupt every so many steps. This varies where it finds it.
          for (step in seq_len(7 * round)) {
            identity(step)
          }
          tools::pskill(Sys.getpid(), tools::SIGINT)
          roc(y, x, levels = 0:1, direction = "<", quiet = TRUE)
          Sys.sleep(5)
          FALSE
        },
        interrupt = function(condition) TRUE
      )
    }
    for (round in 1:5) {
      roc(y, runif(4e5), levels = 0:1, direction = "<", quiet = TRUE)
    }
    before <- memory_used("VmRSS")
    stopped <- vapply(1:200, interrupt, NA)
    list(stopped = stopped, growth = memory_used("VmRSS") - before)
  })
  expect_true(all(found$stopped))
  expect_lt(found$growth, 4e7)
})
