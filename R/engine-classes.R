# Averages over many classes.

average_kernel <- function(study, measure, joint, wanted) {
  average <- list(name = "class.average", of = measure, average = measure$average)
  found <- by_marker_set(study, joint, function(set) {
    # The core takes the scores of one class after another as markers.
    set$rows$scores <- do.call(c, set$rows$class_scores)
    set$reversed <- rep(set$reversed, each = length(set$outcome$levels))
    core_kernel(set, average, TRUE, wanted)
  })
  with_two_sizes(found, measure$average)
}

# Replaces the sizes of many classes by those of two that say about as much of their average.
with_two_sizes <- function(found, average) {
  subjects <- matrix(found$subjects, ncol = length(found$clusters))
  all <- colSums(subjects)
  found$counts <- list(used = all, subjects = all, classes = colSums(subjects > 0))
  is_pooled <- average %in% c("weighted", "micro")
  for (field in class_size_fields) {
    sizes <- replace(matrix(found[[field]], nrow(subjects)), subjects == 0, NA)
    two <- apply(sizes, 2L, if (is_pooled) pooled_sizes else smallest_sizes)
    # The classes may share their clusters, so those do not add up.
    if (field != "subjects" && !all(is.na(found$clusters))) {
      two <- pmin(two, rep(apply(sizes, 2L, max, 0, na.rm = TRUE), each = 2L))
    }
    found[[field]] <- two
  }
  found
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
