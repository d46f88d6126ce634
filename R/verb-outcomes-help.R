#' Which class is the case
#'
#' The first of these rules that applies decides, and a printed table says which one did. The scores
#' themselves never decide.
#'
#' 1. **`levels`** lists the control and then the case. With names, as in
#'    `levels = c(case = 1, control = 0)`, its order does not matter.
#' 2. **The labels** decide if one of them is in the table below, in any letter case. The value
#'    labels of a labelled column count too.
#' 3. **A marker that is named for a class** makes that class the case, as in `truth ~ Class1`.
#' 4. **The second level** of a factor is the case. Other text, and other numbers, are an error.
#'
#' | | Case | Control |
#' |---|---|---|
#' | Words | `r listed_words(case_words)` | `r listed_words(control_words)` |
#' | Only beside each other | 1, 1, Y, T, P, + | 0, -1, N, F, N, - |
#' | Denials | "not healthy" | "no event", "non-responder", "relapse-free" |
#'
#' A marker is named for a class if it has the label as its name, alone or after `.pred_`, `pred_`,
#' `prob_`, `proba_` or `p_`. A number needs `.pred_`, and one small letter needs some prefix.
#' Unless you set `levels`, a marker that is named for the control is read as falling in the cases.
#'
#' Spellings of one class are merged, with a message, if they differ only in letter case, spaces,
#' accents or the way a whole number is written. `"a"` and `"A"` alone stay two classes.
#'
#' @section Curves:
#' [roc()] always gives the area that pROC gives. If it guesses the direction, the labels or the
#' names of `levels` choose the case, which puts sensitivity and specificity the right way round. If
#' you set `direction`, the second class is the case, with a warning if its label says otherwise.
#' The marker's name plays no part.
#'
#' @section Censored outcomes:
#' In `Surv(time, status)`, the labels "0", "censored", "alive", "living", "survived", "ongoing",
#' "none", "no event", "event-free" and "lost" mean censored, wherever they stand. So does the
#' control of two labels. Otherwise a factor's first level does, unless it names an event, such as
#' "death".
#'
#' @examples
#' # "positive" is the case, although it is the first level.
#' result <- factor(titanic_scores$survived, 1:0, c("positive", "negative"))
#' auc_table(cbind(titanic_scores, result), result ~ logistic)
#' @name rustroc-outcomes
NULL

listed_words <- function(words) gsub("|", ", ", toString(words), fixed = TRUE)
