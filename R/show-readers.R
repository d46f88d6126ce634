# Each reader's areas, as a paper would show them.

# A row for each reader, and a column for each marker in each modality.
reader_matrix <- function(readers, number) {
  cells <- columns_before(readers, "reader")
  is_shown <- vapply(cells, function(column) length(unique(column)) > 1L, NA)
  names <- as.character(unique(readers$reader))
  labels <- group_labels(unique(cells)[is_shown])
  matrix(number(readers$estimate), length(names), dimnames = list(names, labels))
}
