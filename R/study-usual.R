# The input that needs no reading: one bare numeric score, and a bare outcome of 0 and 1 or of
# `FALSE` and `TRUE`. None of the steps of `study_of_columns()` would change or refuse it, and in a
# loop over small samples they take longer than the area does. Anything else goes through them.

# What `study_of_columns()` would, or `NULL` if the input is not of that kind.
usual_study <- function(columns, rules) {
  response <- columns$response
  scores <- columns$markers
  # The columns of a table always have a `design`, if only an empty one.
  is_bare <- is.null(columns$design) &&
    is.null(columns$follow_up) &&
    is.null(rules$levels) &&
    (is.null(rules$horizon) || is.null(unlist(rules$horizon))) &&
    length(scores) == 1L
  if (!is_bare || !are_usual(response, scores[[1L]])) {
    return(NULL)
  }
  if (is.null(rules$trust) || !rules$trust) {
    values <- core(rs_two_values, response)
    if (length(values) != 2L || min(values) != 0 || max(values) != 1) {
      return(NULL)
    }
  }
  levels <- if (rules$choice == "strict") {
    if (is.logical(response)) c(FALSE, TRUE) else c(0, 1)
  } else {
    if (is.logical(response)) c("FALSE", "TRUE") else c("0", "1")
  }
  # A field that is `NULL` in `new_study()` is left out.
  list(
    source = "rows",
    response = response,
    levels = levels,
    outcome = response,
    codes = c(0, 1),
    scores = scores,
    reversed = FALSE
  )
}

are_usual <- function(response, score) {
  rows <- length(response)
  (is.numeric(response) || is.logical(response)) &&
    is.null(attributes(response)) &&
    is.numeric(score) &&
    is.null(attributes(score)) &&
    rows == length(score) &&
    rows > 0L &&
    rows <= max_rows
}
