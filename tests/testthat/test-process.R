test_that("a panic in the core becomes an R error", {
  # Scores are split by class only for unweighted rows. These weights pass for none, by their sum.
  design <- list(weights = c(0.5, 0.5, 1.5, 1.5))
  study <- new_study(known_outcome(c(0, 0, 1, 1), 0:1), list(1:4), design = design)
  expect_error(core(rs_curve, study, FALSE, 1, 1:4), class = "rustroc_internal")
  expect_close(up(ten$y, ten$a)$auc, 0.84)
})

test_that("requests past a limit are refused", {
  curve <- up(ten$y, ten$a)
  for (boot.n in c(1e9, 1e18, Inf)) {
    expect_error(ci.auc(curve, method = "bootstrap", boot.n = boot.n), class = "rustroc_limit")
    expect_error(ci.thresholds(curve, boot.n = boot.n), class = "rustroc_limit")
    expect_error(roc.test(curve, curve, method = "v", boot.n = boot.n), class = "rustroc_limit")
  }
  for (boot.n in list(0, -1, 2.5, NA, "9", 1:2)) {
    expect_error(ci.se(curve, boot.n = boot.n), "'boot.n'")
  }
  expect_error(smooth(curve, n = 1e12), "'n'")
  # A sequence this long takes no memory until it is read.
  expect_error(auc_score(1:3e9, 1:3e9), class = "rustroc_limit")
})

test_that("running out of memory is an R error", {
  skip_if(Sys.info()[["sysname"]] != "Linux" || !nzchar(Sys.which("prlimit")))
  outcomes <- in_new_process(function() {
    library(rustroc)
    y <- rep(0:1, 1e7)
    x <- runif(2e7)
    small <- roc(y[1:50], x[1:50], direction = "<", quiet = TRUE)
    invisible(gc())
    used <- as.numeric(gsub(
      "\\D",
      "",
      grep("VmSize", readLines("/proc/self/status"), value = TRUE)
    ))
    system2("prlimit", c("--pid", Sys.getpid(), sprintf("--as=%.0f", 1024 * used + 1e8)))
    calls <- alist(auc_score(y, x), roc(y, x, quiet = TRUE), var(small, method = "b", boot.n = 2e8))
    classes <- vapply(calls, \(call) class(tryCatch(eval(call), error = identity))[1], "")
    c(classes, auc_score(0:1, 1:2))
  })
  expect_equal(outcomes, c(rep("rustroc_memory", 3), "1"))
})

test_that("Ctrl-C and time limits end work that would take hours", {
  skip_on_os("windows")
  outcomes <- in_new_process(timeout = 60, function() {
    library(rustroc)
    options(rustroc.progress = TRUE)
    curve <- roc(rep(0:1, 5e4), runif(1e5), direction = "<", quiet = TRUE)
    endless <- function() ci.auc(curve, method = "bootstrap", boot.n = 1e7)
    system(paste("(sleep 3; kill -INT", Sys.getpid(), ")"), wait = FALSE)
    bar <- utils::capture.output(
      stopped <- tryCatch(endless(), interrupt = \(i) "interrupt"),
      type = "message"
    )
    setTimeLimit(elapsed = 0.3, transient = TRUE)
    limited <- tryCatch(endless(), error = conditionMessage)
    setTimeLimit()
    list(stopped, limited, bar, auc_score(0:1, 1:2))
  })
  expect_equal(outcomes[c(1, 4)], list("interrupt", 1))
  expect_match(outcomes[[2]], "time limit")
  expect_match(outcomes[[3]], "0%", all = FALSE)
})

test_that("forked and socket workers work after the parent has used threads", {
  skip_on_os("windows")
  areas <- in_new_process(function() {
    area <- function(i) as.numeric(rustroc::roc(rep(0:1, 1e5), 1:2e5, quiet = TRUE)$auc)
    cluster <- parallel::makePSOCKcluster(1, master = "127.0.0.1")
    on.exit(parallel::stopCluster(cluster))
    unlist(c(
      area(),
      parallel::mclapply(1:2, area, mc.cores = 2),
      parallel::parLapply(cluster, 1, area)
    ))
  })
  expect_close(areas, rep((1e5 + 1) / 2e5, 4))
})
