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
    attrs <- attributes(x)
    attrs$class <- grep("^rustroc_", attrs$class, value = TRUE, invert = TRUE)
    attrs <- attrs[setdiff(sort(names(attrs)), c("guessed", if (is.list(x)) "names"))]
    value <- unclass(x)
    if (is.list(x)) {
      value <- lapply(value, describe, is_inner = is_inner || is.object(x))
      value[c("fun.sesp", "smoothing.args")] <- NULL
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
    listen <- function(condition) {
      said <<- c(said, conditionMessage(condition))
      invokeRestart("muffleMessage")
    }
    set.seed(1)
    value <- tryCatch(
      withCallingHandlers(suppressWarnings(eval(call, env)), message = listen),
      error = function(error) paste(package, "failed:", conditionMessage(error))
    )
    list(
      result = describe(value),
      printed = utils::capture.output(print(value)),
      messages = grep("^Loading", said, value = TRUE, invert = TRUE),
      next_random = stats::runif(1)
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

# Numbers, fields, attributes, printed text, messages and the generator's state must all agree.
expect_as_peer <- function(calls, studies = peer_studies(), setup = peer_setup, tolerance = 1e-10) {
  skip_without("pROC")
  skip_if(utils::packageVersion("pROC") < "1.19", "pROC is older than 1.19")
  ours <- in_new_process(evaluate_under, "rustroc", setup, calls, studies)
  theirs <- in_new_process(evaluate_under, "pROC", setup, calls, studies)
  for (study in names(studies)) {
    for (index in seq_along(calls)) {
      same <- all.equal(theirs[[study]][[index]], ours[[study]][[index]], tolerance = tolerance)
      expect(
        isTRUE(same),
        c(
          paste0(deparse1(calls[[index]]), " on ", study),
          utils::head(same, 4),
          utils::head(setdiff(theirs[[study]][[index]]$printed, ours[[study]][[index]]$printed), 3),
          utils::head(setdiff(ours[[study]][[index]]$printed, theirs[[study]][[index]]$printed), 3)
        )
      )
    }
  }
}

# The call once for each combination of the values, which replace the symbols of their names.
vary <- function(call, ...) {
  call <- substitute(call)
  grid <- expand.grid(lapply(list(...), as.list))
  lapply(seq_len(nrow(grid)), \(row) do.call(substitute, list(call, lapply(grid, `[[`, row))))
}
