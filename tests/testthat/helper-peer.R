# Evaluates calls under one package, in a process that never loads the other.
evaluate_under <- function(package, setup, calls, studies) {
  suppressPackageStartupMessages(library(package, character.only = TRUE))
  grDevices::pdf(NULL)
  curve_classes <- c("roc", "smooth.roc", "multiclass.roc", "mv.multiclass.roc")
  # Curves inside other results record internal calls, so only their numbers are kept.
  describe <- function(x, is_inner = FALSE) {
    if (is_inner && inherits(x, curve_classes)) {
      return(unclass(x)[intersect(c("sensitivities", "specificities", "direction"), names(x))])
    }
    if (is.language(x) || inherits(x, "lm")) {
      return(if (is.language(x)) deparse(x) else stats::coef(x))
    }
    attrs <- attributes(if (inherits(x, "rustroc_curves")) unclass(x) else x)
    attrs$class <- grep("^rustroc_", attrs$class, value = TRUE, invert = TRUE)
    attrs <- attrs[setdiff(sort(names(attrs)), c("guessed", if (is.list(x)) "names"))]
    value <- unclass(x)
    if (is.list(x)) {
      value <- lapply(value, describe, is_inner = is_inner || length(attrs$class) > 0)
      value[c("fun.sesp", "smoothing.args", "row.counts")] <- NULL
      if (!is.null(names(value))) value <- value[order(names(value))]
    } else {
      attributes(value) <- NULL
    }
    list(
      value = value,
      attributes = lapply(attrs[lengths(attrs) > 0], \(a) {
        if (is.object(a)) describe(a, TRUE) else a
      })
    )
  }
  observe <- function(call, env) {
    said <- character()
    warnings <- character()
    error <- character()
    set.seed(1)
    value <- tryCatch(
      withCallingHandlers(
        eval(call, env),
        message = function(condition) {
          said <<- c(said, conditionMessage(condition))
          invokeRestart("muffleMessage")
        },
        warning = function(condition) {
          warnings <<- c(warnings, conditionMessage(condition))
          invokeRestart("muffleWarning")
        }
      ),
      error = function(condition) {
        error <<- conditionMessage(condition)
        NULL
      }
    )
    # pROC's bootstrap tests have no interval to compare ours with.
    if (inherits(value, "htest") && "boot.n" %in% names(value$parameter)) {
      value$conf.int <- NULL
    }
    said <- grep("^Loading", said, value = TRUE, invert = TRUE)
    # Scripts filter on these lines, so their text is part of the interface.
    is_setting <- grepl("^Setting (levels|direction)", said)
    list(
      shared = list(
        result = describe(value),
        printed = grep(
          "^Rows used",
          utils::capture.output(print(value)),
          value = TRUE,
          invert = TRUE
        ),
        settings = said[is_setting],
        says_more = !all(is_setting),
        next_random = stats::runif(1)
      ),
      warnings = warnings,
      error = error
    )
  }
  lapply(studies, function(study) {
    env <- list2env(c(study, list(d = study)), parent = globalenv())
    suppressWarnings(suppressMessages(eval(setup, env)))
    lapply(calls, observe, env)
  })
}

peer_studies <- function() {
  skip_without("MASS")
  skip_without("survival")
  pima <- MASS::Pima.te[1:150, ]
  lung <- survival::lung
  random <- random_study(1, 81)
  list(
    pima = data.frame(y = pima$type, a = pima$glu, b = pima$bmi + seq_len(150) / 1e4),
    # Missing values, and markers on which cases score lower.
    lung = data.frame(y = lung$status, a = lung$pat.karno, b = lung$meal.cal - 20 * lung$age),
    random = data.frame(y = random$y, a = random$a + 10, b = random$b + 10)
  )
}

peer_setup <- quote({
  r <- roc(y, a)
  q <- roc(y, b, direction = r$direction)
  rp <- roc(y, a, percent = TRUE)
  qp <- roc(y, b, percent = TRUE, direction = r$direction)
  other <- roc(y[-(1:9)], b[-(1:9)], direction = r$direction)
  complete <- d[stats::complete.cases(d), ]
  rc <- roc(complete$y, complete$a)
  qc <- roc(complete$y, complete$b, direction = rc$direction)
  s <- smooth(r)
  middle <- median(a, na.rm = TRUE)
})

# Valid requests about which pROC warns and we do not. The migration vignette gives the reasons.
only_peer_warns <- c(
  "roc.test(r, opposite, method = \"delong\")$p.value",
  "roc(y, cbind(a))$sensitivities",
  "multiclass.roc(with_unused_level, a)$auc"
)

# What each package does with each call on each study.
observe_both <- function(calls, studies, setup) {
  skip_without("pROC", "1.19")
  observe <- function(package) {
    unlist(in_new_process(evaluate_under, package, setup, calls, studies), recursive = FALSE)
  }
  Map(
    function(ours, theirs, call, study) {
      list(ours = ours, theirs = theirs, call = call, label = paste(deparse1(call), "on", study))
    },
    observe("rustroc"),
    observe("pROC"),
    calls,
    rep(names(studies), each = length(calls))
  )
}

# Both packages succeed, with the same numbers, fields, attributes, printed text and state of the
# generator. We word our own conditions, so only their presence counts, and we may warn more often.
expect_as_peer <- function(calls, studies = peer_studies(), setup = peer_setup, tolerance = 1e-10) {
  for (seen in observe_both(calls, studies, setup)) {
    ours <- seen$ours$shared
    theirs <- seen$theirs$shared
    same <- all.equal(theirs, ours, tolerance = tolerance)
    lacks_warning <- length(seen$theirs$warnings) > 0 && length(seen$ours$warnings) == 0
    faults <- c(
      sprintf("rustroc failed: %s", seen$ours$error),
      if (length(seen$theirs$error) > 0) "pROC failed.",
      if (length(theirs$result$value) == 0) "There is no result to compare.",
      if (lacks_warning && !deparse1(seen$call) %in% only_peer_warns) "Only pROC warned.",
      if (!isTRUE(same)) utils::head(same, 4),
      utils::head(setdiff(theirs$printed, ours$printed), 3),
      utils::head(setdiff(ours$printed, theirs$printed), 3)
    )
    expect(length(faults) == 0, c(seen$label, faults))
  }
}

# Both packages raise an error.
expect_refused_as_peer <- function(calls, studies = peer_studies()["pima"], setup = peer_setup) {
  for (seen in observe_both(calls, studies, setup)) {
    expect(length(seen$theirs$error) > 0, c(seen$label, "pROC did not fail."))
    expect(length(seen$ours$error) > 0, c(seen$label, "rustroc did not fail."))
  }
}

# The call once for each combination of the values, which replace the symbols of their names.
vary <- function(call, ...) {
  call <- substitute(call)
  grid <- expand.grid(lapply(list(...), as.list))
  lapply(seq_len(nrow(grid)), \(row) do.call(substitute, list(call, lapply(grid, `[[`, row))))
}
