# Averages over many classes.

# The estimates of each model, in the form that `estimate_study()` promises.
estimate_average <- function(study, measure, joint) {
  models <- seq_along(study$class_scores)
  each <- lapply(if (joint) list(models) else models, function(set) {
    found <- estimate_rows(with_class_scores(study, set), average_request(measure), TRUE)
    lapply(found, matrix, ncol = length(found$clusters))
  })
  # Stacking the sets' columns and cutting them up again puts the sets within the groups.
  stacked <- do.call(Map, c(list(rbind), each))
  estimates <- lapply(stacked, matrix, ncol = length(each) * ncol(stacked$clusters))
  with_two_sizes(estimates, measure$average)
}

# The study whose markers are the scores of some models, one class after another.
with_class_scores <- function(study, set) {
  study$scores <- do.call(c, study$class_scores[set])
  study$reversed <- rep(study$reversed[set], each = length(study$levels))
  study
}

average_request <- function(measure) {
  list(name = "class.average", of = measure, average = measure$average)
}

# Replace the sizes of many classes by those of two that say about as much of their average. Returns
# also the numbers of `classes` that are present, and of `all_subjects`.
with_two_sizes <- function(estimates, average) {
  is_present <- estimates$subjects > 0
  estimates$classes <- t(colSums(is_present))
  estimates$all_subjects <- t(colSums(estimates$subjects))
  is_pooled <- average %in% c("weighted", "micro")
  for (field in c("subjects", "independent", "effective")) {
    sizes <- replace(estimates[[field]], !is_present, NA)
    two <- apply(sizes, 2L, if (is_pooled) pooled_sizes else smallest_sizes)
    # The classes may share their clusters, so those do not add up.
    if (field != "subjects" && !all(is.na(estimates$clusters))) {
      two <- pmin(two, rep(apply(sizes, 2L, max, 0, na.rm = TRUE), each = 2L))
    }
    estimates[[field]] <- two
  }
  estimates
}

# In a mean that counts all classes alike, the two smallest bound the variance.
smallest_sizes <- function(sizes) {
  sizes <- sort.int(sizes)
  c(sizes, 0, 0)[1:2] * max(length(sizes) / 2, 1)
}

# A mean that counts all subjects alike rests on both halves of them, unless one class has more.
pooled_sizes <- function(sizes) {
  total <- sum(sizes, na.rm = TRUE)
  larger <- max(sizes, total / 2, na.rm = TRUE)
  c(total - larger, larger)
}
