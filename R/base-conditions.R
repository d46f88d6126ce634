# Errors, warnings and messages. Each has the class rustroc_<kind> and names the user's call.
#
# A message is a cli template: `{x}` inserts a value, and `{?s}` makes a plural. Users' text goes in
# as a value and never as part of the template, so a label that holds % or {} stays as it is.

# The number of the frame at which the user's code entered the package.
entry_frame <- function() {
  parents <- sys.parents()
  namespace <- environment(user_call)
  frame <- outermost <- sys.nframe()
  while (frame > 0L) {
    if (identical(environment(sys.function(frame)), namespace)) {
      outermost <- frame
    }
    frame <- if (parents[frame] < frame) parents[frame] else 0L
  }
  outermost
}

user_frame <- function() sys.frame(sys.parents()[entry_frame()])

# The call that entered the package, under the name of its generic.
user_call <- function() {
  outermost <- entry_frame()
  call <- sys.call(outermost)
  attr(call, "srcref") <- NULL
  generic <- get0(".Generic", sys.frame(outermost), inherits = FALSE)
  if (!is.null(generic)) {
    call[[1L]] <- as.name(generic)
  }
  call
}

new_condition <- function(kind, type, text, call = user_call()) {
  condition <- list(message = text, call = call)
  class(condition) <- c(paste0("rustroc_", c(kind, type)), type, "condition")
  condition
}

# Fill in a template, which may run over several lines of code.
fill_template <- function(template, env = parent.frame()) {
  line <- gsub("\\s*\n\\s*", " ", template, perl = TRUE)
  if (grepl("{", line, fixed = TRUE)) as.character(cli::pluralize(line, .envir = env)) else line
}

compose_message <- function(problem, remedy, env) {
  lines <- vapply(c(problem, remedy), fill_template, "", env, USE.NAMES = FALSE)
  paste(lines, collapse = paste0("\n", cli::symbol$info, " "))
}

abort <- function(kind, problem, remedy = NULL, env = parent.frame()) {
  stop(new_condition(kind, "error", compose_message(problem, remedy, env)))
}

warn <- function(kind, problem, remedy = NULL, env = parent.frame()) {
  warning(new_condition(kind, "warning", compose_message(problem, remedy, env)))
}

inform <- function(kind, problem, remedy = NULL, env = parent.frame()) {
  message(new_condition(kind, "message", paste0(compose_message(problem, remedy, env), "\n")))
}

# Reports a guess. Filling a template or finding the call would take longer than a small curve does.
announce <- function(kind, text) {
  if (!isTRUE(getOption("rustroc.quiet"))) {
    message(new_condition(kind, "message", paste0(text, "\n"), call = NULL))
  }
}

# Users' values for a message.
quoted <- function(x, most = 5L) {
  shown <- paste0("\"", as_utf8(utils::head(x, most)), "\"", collapse = ", ")
  if (length(x) > most) paste0(shown, " and ", length(x) - most, " more") else shown
}

as_utf8 <- function(x) iconv(enc2utf8(as.character(x)), "UTF-8", "UTF-8", "byte")

format_count <- function(x) format(x, scientific = FALSE, trim = TRUE)

# A name, a string, or code as text. The code may be a quosure.
label_of <- function(code) {
  if (inherits(code, "quosure")) {
    code <- rlang::quo_squash(code)
  }
  is_name <- is.name(code) || (is.character(code) && length(code) == 1L)
  if (is_name) as.character(code) else deparse1(code, backtick = TRUE, nlines = 3L)
}

# The valid name that a wrong one may be a slip for, or `NULL` if none is close.
nearest_name <- function(name, known) {
  typed <- tolower(as_utf8(name))
  valid <- tolower(as_utf8(known))
  distances <- as.vector(utils::adist(typed, valid))
  sorted_letters <- function(words) lapply(strsplit(words, ""), sort)
  is_close <- distances <= max(nchar(typed) / 3, nchar(typed) > 1L) |
    (nchar(typed) > 2L & startsWith(valid, typed)) |
    sorted_letters(valid) %in% sorted_letters(typed)
  close <- which(is_close)
  if (length(close) > 0L) known[close[which.min(distances[close])]]
}

# Evaluates code that may give the same warning or message for every part of a study, and gives it
# once.
once_each <- function(code) {
  seen <- NULL
  muffle_repeat <- function(condition) {
    if (conditionMessage(condition) %in% seen) {
      tryInvokeRestart(if (inherits(condition, "warning")) "muffleWarning" else "muffleMessage")
    }
    seen <<- c(seen, conditionMessage(condition))
  }
  withCallingHandlers(code, warning = muffle_repeat, message = muffle_repeat)
}

try_or_null <- function(code) tryCatch(code, error = function(error) NULL)

# For input that is read twice. What there is to say of it is said only once.
silently <- function(code) suppressMessages(suppressWarnings(code))
