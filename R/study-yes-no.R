# Markers that say yes or no.

# A marker with more distinct words than this is no yes or no, however it is spelt.
most_words <- 20L

# Words that all mean yes or no become 1 and 0. Any other marker stays as it is. `outcome` is from
# `read_outcome()`.
as_yes_no <- function(x, outcome, name) {
  is_text <- function(x) is.character(x) || (is.factor(x) && !is.ordered(x))
  words <- if (is_text(x)) setdiff(as.character(x), c(NA, ""))
  if (length(words) == 0L || length(words) > most_words) {
    return(x)
  }
  is_yes <- c(FALSE, TRUE)[match(words, if (is_text(outcome$response)) outcome$levels)]
  if (anyNA(is_yes)) {
    is_yes <- class_meanings(words)
  }
  if (anyNA(is_yes) && all(c(FALSE, TRUE) %in% is_yes)) {
    abort(
      "score",
      "'{name}' says yes or no, but also {quoted(words[is.na(is_yes)])}.",
      "Recode those results as positive or negative. Or set them to NA, which leaves them out and
       so flatters the test."
    )
  }
  if (anyNA(is_yes)) x else as.integer(is_yes)[match(x, words)]
}

is_yes_no <- function(score) all(score == 0 | score == 1, na.rm = TRUE)

# The names of the markers that say yes or no, and are cut at yes alone.
yes_no_markers <- function(study, thresholds) {
  is_at_yes <- apply(thresholds == 1, 1L, all) & !study$reversed
  study$markers[Filter(function(at) is_yes_no(study$rows$scores[[at]]), which(is_at_yes))]
}
