# Whether models are scored on their training data, and what follows from that.

describe_fit <- function(model, name, scores, is_training) {
  terms <- try_or_null(stats::terms(model))
  scored <- sum(!is.na(scores$score))
  list(
    name = name,
    class = class(model)[1L],
    outcome = if (length(terms) == 3L) label_of(terms[[2L]]) else "the outcome",
    terms = if (!is.null(terms)) {
      vapply(strsplit(labels(terms), ":", TRUE), function(parts) toString(sort(parts)), "")
    },
    scored = scored,
    trained = if (is_training) scored else count_trained(model, scores)
  )
}

# How many rows of new data are those of the training data. Unrelated tables can share the names of
# their rows, but not every outcome and score too.
count_trained <- function(model, scores) {
  training <- try_or_null(model_scores(model, NULL))
  if (is.null(training) && inherits(model, names(known_fits))) {
    # A fit that did not store its outcome still has its scores.
    training <- scores_of_fit(model, NULL)
    training$outcome <- scores$outcome <- 0
  }
  at <- match_keys(row_keys(scores$row), row_keys(as.character(training$row)))
  both <- which(!is.na(at) & !is.na(scores$score))
  is_same <- length(both) > 0L &&
    are_same_scores(vctrs::vec_slice(scores, both), vctrs::vec_slice(training, at[both]))
  if (is_same) length(both) else 0L
}

# The lines of a print that say where models were scored.
describe_fits <- function(fits, design = NULL) {
  trained <- trained_fits(fits)
  partly <- if (any(vapply(trained, function(fit) fit$trained < fit$scored, NA))) "partly "
  names <- toString(vapply(trained, `[[`, "", "name"))
  who <- if (length(trained) < length(fits)) paste0(" (", names, ")")
  where <- paste0("Measured ", partly, "on the training data", who, ", which flatters a model.")
  from_fit <- paste0("From the fit: ", toString(design), ".")
  c(if (length(trained) > 0L) where, if (length(design) > 0L) from_fit)
}

trained_fits <- function(fits) Filter(function(fit) fit$trained > 0, compact(fits))

warn_nested <- function(fits) {
  fits <- Filter(function(fit) !is.null(fit$terms), trained_fits(fits))
  for (small in fits) {
    for (large in fits) {
      is_nested <- small$class == large$class &&
        length(small$terms) < length(large$terms) &&
        all(small$terms %in% large$terms)
      if (is_nested) {
        return(warn(
          "nested_models",
          "{quoted(small$name)} is nested in {quoted(large$name)}, and both are scored on their
           training data. DeLong's test is not valid there, nor are the others of a difference in
           area.",
          "Use the likelihood-ratio test, anova(smaller, larger, test = \"LRT\"), or compare them on
           other rows with 'newdata'."
        ))
      }
    }
  }
}
