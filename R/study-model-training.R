# Whether models are scored on their training data, and what follows from that.

describe_fit <- function(model, name, scores, is_training) {
  terms <- terms_of(model)
  scored <- sum(vctrs::vec_detect_complete(scores$score))
  is_out_of_bag <- isTRUE(attr(scores, "is_out_of_bag"))
  list(
    name = name,
    class = class(model)[1L],
    terms = if (!is.null(terms)) {
      vapply(strsplit(labels(terms), ":", TRUE), function(parts) toString(sort(parts)), "")
    },
    scored = scored,
    trained = if (is_training) scored * !is_out_of_bag else count_trained(model, scores),
    is_out_of_bag = is_out_of_bag
  )
}

# How many rows of new data are those of the training data. Unrelated tables can share the names of
# their rows, but not every outcome and score too. It is `NA` for a model that cannot tell.
count_trained <- function(model, scores) {
  training <- try_or_null(model_scores(model, NULL))
  if (is.null(training) && inherits(model, c("glm", "lrm", "coxph"))) {
    # A fit that did not store its outcome still has its scores.
    training <- scores_of_fit(model, NULL)
    training$outcome <- scores$outcome <- 0
  }
  at <- match_keys(row_keys(scores$row), row_keys(as.character(training$row)))
  both <- which(!is.na(at) & stats::complete.cases(scores$score))
  is_forest <- isTRUE(attr(training, "is_out_of_bag"))
  if (is.null(training) || is_forest && length(both) %in% seq_len(nrow(training) - 1L)) {
    return(NA_integer_)
  }
  if (is_forest) {
    # A forest scores its own rows otherwise than out of bag, so all their outcomes must tell.
    training$score <- scores$score <- 0
  }
  is_same <- length(both) > 0L &&
    are_same_scores(vctrs::vec_slice(scores, both), vctrs::vec_slice(training, at[both]))
  if (is_same) length(both) else 0L
}

# The lines of a print that say where models were scored.
describe_fits <- function(fits, design = NULL) {
  trained <- trained_fits(fits)
  partly <- if (any(vapply(trained, function(fit) fit$trained < fit$scored, NA))) "partly "
  bagged <- Filter(function(fit) isTRUE(fit$is_out_of_bag), fits)
  unsure <- Filter(function(fit) is.na(fit$trained), fits)
  named <- function(some) toString(vapply(some, `[[`, "", "name"))
  who <- function(some, more = NULL) {
    if (length(some) < length(fits)) paste0(" (", named(some), more, ")")
  }
  perhaps <- if (length(unsure) > 0L) paste(", and perhaps", named(unsure))
  where <- paste0("Measured ", partly, "on the training data", who(trained, perhaps))
  c(
    caveat = if (length(trained) > 0L) paste0(where, ", which flatters a model."),
    if (length(bagged) > 0L) paste0("Measured on out-of-bag scores", who(bagged), "."),
    if (length(design) > 0L) paste0("From the fit: ", toString(design), ".")
  )
}

trained_fits <- function(fits) Filter(function(fit) isTRUE(fit$trained > 0), compact(fits))

# On the training data the larger model nearly always has the higher area, and the difference is not
# normally distributed (Demler, Pencina and D'Agostino 2012).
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
           training data. DeLong's test is not valid there, nor are our other tests.",
          "Use the likelihood-ratio test, anova(smaller, larger, test = \"LRT\"), or compare them on
           other rows with 'newdata'."
        ))
      }
    }
  }
}
