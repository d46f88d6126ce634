# Classes whose names suggest that their order makes the control the case.

case_words <- c(
  "1|true|y|yes|pos(itive)?|[+]|cases?|events?|present|abnormal|diseased?|sick|ill|affected",
  "infected|died|dead|death|deceased|cancer|tumou?r|malignant|relapsed?|fraud|default|churn|bad"
)
control_words <- c(
  "0|false|n|no|none|neg(ative)?|-|controls?|ctrl|absent|normal|healthy|well|benign|alive",
  "surviv(ed|or|al)|legit(imate)?|censored|(no|non|not|without)[-_. ].+|none?vents?|.+[-_. ]free"
)

#' @param classes (character) The names of the control and the case, as their order gave them.
#' @noRd
warn_inverted <- function(classes) {
  words <- tolower(trimws(as_utf8(classes)))
  is_among <- function(word, lists) grepl(paste0("^(", paste(lists, collapse = "|"), ")$"), word)
  # "1" is the case beside "0", but the control beside "2".
  is_numbered <- grepl("^[1-9][0-9]*$", words[2L])
  is_negation <- words[2L] %in% paste0(c("no", "non", "not", "un", "a"), words[1L])
  is_case_first <- is_among(words[1L], case_words) && !is_numbered
  if (is_case_first || is_among(words[2L], control_words) || is_negation) {
    warn(
      "inverted_levels",
      "{quoted(classes[1L])} is taken as the control and {quoted(classes[2L])} as the case, because
       of their order. Their names suggest the reverse.",
      "Set levels = c({quoted(rev(classes))}) to swap them, or c({quoted(classes)}) to keep them."
    )
  }
}
