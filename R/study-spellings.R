# One class that was typed in several ways.

# Labels without what typing varies: spaces, the form of a whole number, letter case and accents.
spelling_keys <- function(text, keep_letters = FALSE) {
  keys <- without_spaces(text)
  if (keep_letters) {
    keys <- stringi::stri_trans_nfd(keys)
  } else {
    keys <- stringi::stri_trans_nfd(stringi::stri_trans_nfkc_casefold(keys))
    keys <- stringi::stri_replace_all_charclass(keys, "[\\u0300-\\u036f]", "")
  }
  is_number <- grepl("^[-+]?[0-9]{1,15}([.][0-9]*)?([eE][-+]?[0-9]+)?$", keys)
  numbers <- as.numeric(replace(keys, !is_number, NA))
  is_whole <- is_number & numbers == round(numbers)
  replace(keys, is_whole, sprintf("%.0f", numbers[is_whole] + 0))
}

# The spelling under which each value counts.
standard_spellings <- remember_last(function(values, levels) {
  if (is.double(values)) {
    return(without_rounding_errors(values))
  }
  if (!is.character(values) || all(values %in% levels)) {
    return(values)
  }
  classes <- as.character(levels)
  all_keys <- without_initials(spelling_keys(c(values, classes)))
  keys <- all_keys[seq_along(values)]
  if (!is.null(levels)) {
    class_keys <- all_keys[-seq_along(values)]
    # A value that is as near to one class as to another belongs to neither.
    class_keys[vctrs::vec_duplicate_detect(class_keys)] <- NA
    class <- ifelse(values %in% classes, NA, match(keys, class_keys))
    return(ifelse(is.na(class), values, classes[class]))
  }
  if (all(keys == keys[1L])) {
    # Letter case is all that tells "a" from "A", or the genotypes "AA", "Aa" and "aa".
    keys <- spelling_keys(values, keep_letters = TRUE)
  }
  shortest_first <- order(nchar(as_utf8(values)))
  values[shortest_first][match(keys, keys[shortest_first])]
})

# Among nothing but yes and no, or true and false, an initial stands for the word.
without_initials <- function(keys) {
  for (words in list(c(y = "yes", n = "no"), c(t = "true", f = "false"))) {
    if (all(keys %in% c(words, names(words)))) {
      return(unname(words[substr(keys, 1L, 1L)]))
    }
  }
  keys
}

# Numbers that print alike are one class, as they are for `factor()`.
without_rounding_errors <- function(values) {
  is_fraction <- values != round(values)
  if (!any(is_fraction)) {
    return(values)
  }
  rounded <- signif(values, 15L)
  is_whole <- rounded == round(rounded)
  ifelse(is_fraction, ifelse(is_whole, rounded, values[match(rounded, rounded)]), values)
}

# The outcome with one spelling for each class, and a message that says what was merged.
respell <- function(response, values, spellings, name) {
  respelt <- spellings[match(response, values)]
  names(respelt) <- names(response)
  if (!is.character(values)) {
    return(respelt)
  }
  variants <- split(values[values != spellings], spellings[values != spellings])
  merges <- paste(vapply(variants, quoted, ""), "as", vapply(names(variants), quoted, ""))
  merges <- paste(utils::head(merges, 5L), collapse = "; ")
  inform(
    "variants",
    "'{name}' has spellings that differ only in case, spacing, accents, abbreviation or the form of
     a number. They were merged, reading {merges}.",
    "If they are different classes, recode them, or leave out the rows of those that you do not
     want. multiclass.roc() keeps apart all that 'levels' lists."
  )
  classes <- unique(spellings)
  # Sorting may have put "POOR" before "good". An order that the user chose is kept.
  if (!is.unsorted(as_utf8(values))) {
    classes <- classes[order(spelling_keys(classes))]
  }
  factor(respelt, classes)
}

# Codes may differ in letter case alone, so such labels are never merged. But a cluster that was
# split by a slip of typing makes standard errors too small, and no result would show it.
warn_like_labels <- function(labels, name) {
  keys <- stringi::stri_trans_nfkc_casefold(without_spaces(labels))
  repeated <- anyDuplicated(keys)
  if (repeated > 0L) {
    warn(
      "variants",
      "'{name}' has labels that differ only in spaces, letter case or Unicode form, such as
       {quoted(labels[keys == keys[repeated]])}. They are kept apart.",
      "If they mean the same, spell them alike, as with tolower(trimws()). Otherwise the standard
       errors may be wrong."
    )
  }
}
