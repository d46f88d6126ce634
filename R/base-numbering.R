# Labels of folds, strata, clusters and cases as numbers.

# A number from 1 upward for each distinct row of some columns, in no promised order.
number_rows <- function(columns) {
  numbers <- number_labels(columns[[1L]])
  for (column in columns[-1L]) {
    inner <- number_labels(column)
    width <- max(0L, inner)
    fits <- as.numeric(width) * max(0L, numbers) <= .Machine$integer.max
    numbers <- number_labels(
      if (fits) (numbers - 1L) * width + inner else list2DF(list(a = numbers, b = inner))
    )
  }
  numbers
}

number_labels <- function(labels) {
  codes <- if (is.factor(labels) || !is.object(labels)) unclass(labels)
  if (is.integer(codes) && length(codes) > 0L && !anyNA(codes)) {
    lowest <- min(codes)
    span <- as.numeric(max(codes)) - lowest + 1
    # Most labels are whole numbers in a short range, and counting those is faster than hashing.
    if (span <= length(codes)) {
      codes <- if (lowest == 1L) as.vector(codes) else as.vector(codes - lowest + 1L)
      is_used <- tabulate(codes, span) > 0L
      return(if (all(is_used)) codes else cumsum(is_used)[codes])
    }
  }
  as.vector(vctrs::vec_group_id(labels))
}

# For each number from `number_rows()`, the last row that has it.
example_rows <- function(numbers) {
  rows <- integer(max(numbers))
  rows[numbers] <- seq_along(numbers)
  rows
}

# The sum of `x` at each value of `index`.
sum_by <- function(x, index, count) {
  sums <- as.numeric(tabulate(index, count))
  if (is.null(x)) sums else replace(sums, sums > 0, rowsum(x, index))
}
