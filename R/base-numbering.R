# Labels of folds, strata, clusters and cases as numbers.

# A number from 1 upward for each distinct row of some columns, in no promised order.
number_rows <- function(columns) {
  numbers <- number_labels(columns[[1L]])
  for (column in columns[-1L]) {
    inner <- number_labels(column)
    width <- label_count(inner)
    fits <- as.numeric(width) * label_count(numbers) <= .Machine$integer.max
    numbers <- number_labels(
      if (fits) (numbers - 1L) * width + inner else list2DF(list(a = numbers, b = inner))
    )
  }
  numbers
}

number_labels <- function(labels) {
  # Most labels are whole numbers in a short range, and counting those is faster than hashing.
  is_whole <- if (is.object(labels)) is.factor(labels) else is.integer(labels)
  (if (is_whole) core(rs_number_labels, labels)) %||% as.vector(vctrs::vec_group_id(labels))
}

# For each number from `number_rows()`, the last row that has it.
example_rows <- function(numbers) core(rs_last_rows, numbers)

# The highest of those numbers. R's `max()` takes several times as long.
label_count <- function(numbers) core(rs_highest, numbers)

# Whether all rows with the same number have the same `outer` one.
lies_within <- function(numbers, outer) core(rs_lies_within, numbers, outer)

# The sum of `x` at each value of `index`.
sum_by <- function(x, index, count) {
  if (is.null(x)) tabulate(index, count) + 0 else core(rs_sums_by, x, as.integer(index), count)
}

in_batches <- function(x, size) unname(split(x, (seq_along(x) - 1L) %/% size))
