# The one door to the Rust core.

max_rows <- .Machine$integer.max

#' Call an entry point, and raise its failure as a condition
#' @param entry (function) A wrapper from extendr-wrappers.R.
#' @param ... (any) Its arguments, without `job`.
#' @param progress (function or NULL) Takes the share of the work that is done.
#' @noRd
core <- function(entry, ..., progress = NULL) {
  threads <- getOption("rustroc.threads")
  job <- list(
    threads = if (is.null(threads)) 2 else check_count(threads, "rustroc.threads", most = 1024),
    progress = progress
  )
  result <- entry(..., job = job)
  if (is.object(result)) {
    raise_failure(result)
  }
  result
}

#' @param failure (list) The `cause` and `detail` that the binding returned.
#' @noRd
raise_failure <- function(failure) {
  detail <- failure$detail
  switch(
    failure$cause,
    interrupted = if (inherits(detail, "error")) stop(detail) else rlang::interrupt(),
    jump = .External(rustroc_resume_jump, detail),
    memory = abort("memory", "There is not enough memory for this computation."),
    rows = refuse_rows(),
    tied_best = abort_tied_best(),
    invalid = abort_damaged(detail),
    abort("internal", "The Rust core failed, which is a bug in rustroc: ", detail)
  )
}

refuse_rows <- function() {
  abort("limit", "At most ", max_rows, " rows fit in memory. Use 'counts', or a lazy table.")
}

#' @param part (string) What is wrong.
#' @noRd
abort_damaged <- function(part) {
  abort("damaged", "The curve is damaged (invalid ", part, "). Build it again with roc().")
}

#' Call an entry point that draws random numbers, and leave R's generator where the draws end
#' @inheritParams core
#' @noRd
core_random <- function(entry, ..., progress = NULL) {
  seed <- current_seed()
  # The first number encodes the kinds: Mersenne-Twister is 3, and rejection sampling 10000.
  is_default <- is.integer(seed) &&
    length(seed) == 626L &&
    isTRUE(seed[1L] %% 100L == 3L && seed[1L] %/% 10000L == 1L) &&
    seed[2L] %in% 1:624
  result <- core(entry, ..., seed = if (is_default) seed, progress = progress)
  if (is_default) {
    set_seed(result$seed)
  }
  result$value
}

current_seed <- function() {
  if (!exists(".Random.seed", globalenv(), inherits = FALSE)) {
    stats::runif(1L)
  }
  get(".Random.seed", globalenv())
}

#' @param seed (integer) A state of R's generator.
#' @noRd
set_seed <- function(seed) {
  assign(".Random.seed", seed, envir = globalenv()) # nolint: object_name_linter.
}

#' Run work that reports its progress. A bar appears once it has taken two seconds.
#' @param work (function) Takes a function of the share done, or `NULL` if no bar is wanted.
#' @noRd
with_progress <- function(work) {
  if (!isTRUE(getOption("rustroc.progress", interactive()))) {
    return(work(NULL))
  }
  started <- proc.time()[["elapsed"]]
  state <- new.env()
  on.exit(if (!is.null(state$bar)) close(state$bar))
  progress <- function(share) {
    if (is.null(state$bar) && share < 1 && proc.time()[["elapsed"]] - started > 2) {
      state$bar <- utils::txtProgressBar(style = 3L, file = stderr())
    }
    if (!is.null(state$bar)) utils::setTxtProgressBar(state$bar, share)
  }
  result <- work(progress)
  progress(1)
  result
}
