# The one door to the Rust core.

usual_job <- list(threads = 2)

# Call an entry point, and raise its failure as a condition.
core <- function(entry, ..., progress = NULL) {
  threads <- getOption("rustroc.threads")
  job <- usual_job
  if (!is.null(threads) || !missing(progress)) {
    job$threads <- check_count(threads %||% job$threads, "rustroc.threads", most = 1024)
    job$progress <- progress
  }
  result <- entry(..., job = job)
  if (is.object(result)) {
    raise_failure(result)
  }
  result
}

raise_failure <- function(failure) {
  detail <- failure$detail
  switch(
    failure$cause,
    interrupted = if (inherits(detail, "error")) stop(detail) else rlang::interrupt(),
    # R tried to leave by a jump, which had to wait until the core had cleaned up.
    jump = .External(rustroc_resume_jump, detail),
    memory = abort("memory", "There is not enough memory for this computation."),
    disk = abort_disk(),
    rows = refuse_rows(),
    tied_best = abort_tied_best(),
    invalid = abort_damaged(detail),
    abort("internal", "The Rust core failed, which is a bug in rustroc: {detail}")
  )
}

abort_disk <- function() {
  abort(
    "disk",
    "The streamed rows could not be kept in {tempdir()}, perhaps because its disk is full.",
    "Start R with TMPDIR on a larger disk, or compute in a database with
     options(rustroc.plan = \"sql\")."
  )
}

refuse_rows <- function() {
  abort("limit", "At most {max_rows} rows fit in memory.", "Use 'counts', or a lazy table.")
}

abort_damaged <- function(part) {
  abort(
    "damaged",
    "The curve's {part} cannot be right, so the curve was edited or damaged.",
    "Build it again with roc()."
  )
}

abort_tied_best <- function() {
  abort(
    "tied_best",
    "Several points tie for the best in one of the replicates, so it has no single answer.",
    "Set best.policy = \"random\" to pick one, or \"omit\" to leave such replicates out."
  )
}

# Call an entry point that draws random numbers, and leave R's generator where the draws end.
core_random <- function(entry, ..., progress = NULL, shared = FALSE) {
  seed <- current_seed()
  # The core has a faster copy of R's default generator. The first number of a seed encodes the
  # kinds: Mersenne-Twister is 3, and rejection sampling is 10000.
  use_copy <- !shared &&
    is.integer(seed) &&
    length(seed) == 626L &&
    isTRUE(seed[1L] %% 100L == 3L && seed[1L] %/% 10000L == 1L) &&
    seed[2L] %in% 1:624
  result <- core(entry, ..., seed = if (use_copy) seed, progress = progress)
  if (use_copy) {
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

set_seed <- function(seed) {
  assign(".Random.seed", seed, envir = globalenv()) # nolint: object_name_linter.
}

# Run work that reports its progress. A bar appears once it has taken two seconds.
with_progress <- function(work, label = "Resampling") {
  if (!isTRUE(getOption("rustroc.progress", interactive()))) {
    return(work(NULL))
  }
  frame <- environment()
  bar <- NULL
  work(function(share) {
    # The core first reports after a tenth of a second, so quick work never makes a bar.
    bar <<- bar %||% cli::cli_progress_bar(label, total = 1000, .envir = frame)
    cli::cli_progress_update(set = floor(999 * share), id = bar)
  })
}
