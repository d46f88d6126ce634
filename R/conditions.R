# Conditions have the class rustroc_<kind> and name the user's call. Their pieces are pasted, never
# formatted, so a label that holds % or {} stays as it is.

#' The frames of this package's functions that led here, innermost first
#' @noRd
package_frames <- function() {
  parents <- sys.parents()
  namespace <- environment(package_frames)
  frames <- integer()
  frame <- parents[sys.nframe()]
  while (frame > 0L) {
    if (identical(environment(sys.function(frame)), namespace)) {
      frames <- c(frames, frame)
    }
    frame <- if (parents[frame] < frame) parents[frame] else 0L
  }
  frames
}

#' The call that entered the package, under the name of its generic
#' @noRd
user_call <- function() {
  frame <- min(package_frames())
  call <- sys.call(frame)
  attr(call, "srcref") <- NULL
  generic <- get0(".Generic", sys.frame(frame), inherits = FALSE)
  if (!is.null(generic)) {
    call[[1L]] <- as.name(generic)
  }
  call
}

#' @param kind,type (string) The cause, and "error", "warning" or "message".
#' @param ... (atomic) Pieces of the message.
#' @noRd
new_condition <- function(kind, type, ...) {
  structure(
    list(message = paste0(...), call = user_call()),
    class = c(paste0("rustroc_", c(kind, type)), type, "condition")
  )
}

#' @param kind (string) The cause.
#' @param ... (atomic) Pieces of the message.
#' @noRd
abort <- function(kind, ...) stop(new_condition(kind, "error", ...))

#' @inheritParams abort
#' @noRd
warn <- function(kind, ...) warning(new_condition(kind, "warning", ...))

#' @inheritParams abort
#' @noRd
inform <- function(kind, ...) message(new_condition(kind, "message", ..., "\n"))

#' Users' values for a message
#' @param x (vector) The values.
#' @param most (number) How many to show.
#' @noRd
quoted <- function(x, most = 5L) {
  shown <- paste0("\"", as.character(utils::head(x, most)), "\"", collapse = ", ")
  if (length(x) > most) paste0(shown, " and ", length(x) - most, " more") else shown
}

#' @param x (numeric) Whole numbers, to be written without an exponent.
#' @noRd
format_count <- function(x) format(x, scientific = FALSE, trim = TRUE)
