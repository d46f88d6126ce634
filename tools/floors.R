# Checks that references in R/ only go down the floors that the files' prefixes name.
# Usage: Rscript tools/floors.R FOLDER [--figures]
#
# The code is read, not run, so S3 dispatch and functions named in strings go unseen.

# The height of each kind of file. Files of documentation alone stand on top, where nothing can
# refer to them.
floors <- c(
  "^(data|rustroc-package)[.]R$" = 9,
  "^proc-" = 8,
  "^(verb|show)-" = 7,
  "^infer-" = 6,
  "^layer-" = 5,
  "^engine-" = 4,
  "^study-" = 3,
  "^base-" = 2,
  "^extendr-wrappers[.]R$" = 1
)

#' @param files (character) Names of files.
#' @return The height of each, or `NA` for an unknown prefix.
floor_of <- function(files) {
  vapply(files, \(file) floors[vapply(names(floors), grepl, NA, file)][1L], 0, USE.NAMES = FALSE)
}

#' @param code (language) Any code.
#' @param names (character) Names of functions.
is_call_to <- function(code, names) {
  is.call(code) && is.name(code[[1L]]) && as.character(code[[1L]]) %in% names
}

#' A piece of code and every piece inside it, as a flat list
#' @param code (language) Any code.
pieces_of <- function(code) {
  if (!is.call(code) && !is.pairlist(code)) {
    return(list(code))
  }
  # An argument that is left out, as in `x[, 1]`, cannot be passed to a function.
  parts <- as.list(code)
  parts <- parts[!vapply(parts, \(part) is.name(part) && !nzchar(part), NA)]
  c(list(code), unlist(lapply(unname(parts), pieces_of), recursive = FALSE))
}

#' @param code (language) Any code.
is_assignment <- function(code) is_call_to(code, c("<-", "=")) && !is.call(code[[2L]])

#' The code between braces in the templates of messages
#' @param pieces (list) From `pieces_of()`.
template_code <- function(pieces) {
  strings <- as.character(unlist(Filter(is.character, pieces)))
  inside <- unlist(regmatches(strings, gregexpr("[{][^{}?][^{}]*[}]", strings)))
  lapply(inside, \(text) tryCatch(str2lang(text), error = \(error) NULL))
}

#' The names that code takes from outside itself
#' @param code (language) Any code.
#' @param pieces (list) From `pieces_of()`.
references_of <- function(code, pieces) {
  wrapper <- function() NULL
  body(wrapper) <- as.call(c(as.name("{"), code, template_code(pieces)))
  globals <- suppressWarnings(codetools::findGlobals(wrapper))
  # codetools takes `study` for local in `study <- study()`, but R finds the function outside.
  calls <- Filter(\(piece) is.call(piece) && is.name(piece[[1L]]), pieces)
  called <- vapply(calls, \(call) as.character(call[[1L]]), "")
  inner <- Filter(\(call) is_assignment(call) && is_call_to(call[[3L]], "function"), calls)
  local <- c(
    vapply(inner, \(call) as.character(call[[2L]]), ""),
    unlist(lapply(Filter(is.pairlist, pieces), names))
  )
  qualified <- Filter(\(call) call[[2L]] == "rustroc", calls[called %in% c("::", ":::")])
  unique(c(globals, setdiff(called, local), vapply(qualified, \(x) as.character(x[[3L]]), "")))
}

#' Describe one top-level expression. Its name is `NA` unless it is a definition.
#' @param code (language) The expression.
#' @param file (string) The name of its file.
describe <- function(code, file) {
  value <- if (is_assignment(code)) code[[3L]] else code
  pieces <- pieces_of(value)
  leaves <- Filter(\(piece) is.name(piece) || is.character(piece), pieces)
  is_function <- is_call_to(value, "function")
  list(
    file = file,
    name = if (is_assignment(code)) as.character(code[[2L]]) else NA_character_,
    is_function = is_function,
    takes_dots = is_function && "..." %in% names(value[[2L]]),
    references = references_of(value, pieces),
    words = unique(c(vapply(leaves, as.character, ""), unlist(lapply(pieces, names))))
  )
}

#' A row for each top-level expression
#' @param paths (character) The R files.
read_code <- function(paths) {
  rows <- lapply(paths, \(path) {
    lapply(parse(path, keep.source = FALSE, encoding = "UTF-8"), describe, basename(path))
  })
  rows <- unlist(rows, recursive = FALSE)
  columns <- lapply(stats::setNames(nm = names(rows[[1L]])), \(field) lapply(rows, `[[`, field))
  is_single <- !names(columns) %in% c("references", "words")
  columns[is_single] <- lapply(columns[is_single], unlist)
  list2DF(columns)
}

#' The names that R itself calls: exports, registered methods and hooks
#' @param folder (string) The package's folder.
entry_points <- function(folder) {
  namespace <- parseNamespaceFile(basename(folder), dirname(folder))
  methods <- namespace$S3methods
  by_default <- paste(methods[, 1L], methods[, 2L], sep = ".")
  c(namespace$exports, ifelse(is.na(methods[, 3L]), by_default, methods[, 3L]), ".onLoad")
}

#' A row for each reference to another top-level definition
#' @param code (data frame) From `read_code()`.
find_links <- function(code) {
  from <- rep(seq_len(nrow(code)), lengths(code$references))
  to <- match(unlist(code$references), code$name)
  links <- data.frame(
    from_file = code$file[from],
    from = code$name[from],
    to_file = code$file[to],
    to = code$name[to]
  )
  links[!is.na(to) & from != to, ]
}

#' The sets of files in which each leads to all the others
#' @param links (data frame) From `find_links()`.
find_circles <- function(links) {
  files <- sort(unique(c(links$from_file, links$to_file)))
  reaches <- table(factor(links$from_file, files), factor(links$to_file, files)) > 0
  for (through in files) {
    reaches <- reaches | outer(reaches[, through], reaches[through, ], `&`)
  }
  circles <- unique(lapply(files, \(file) files[reaches[file, ] & reaches[, file]]))
  circles[lengths(circles) > 1L]
}

#' @param files (character) The files of a circle.
#' @param links (data frame) From `find_links()`.
describe_circle <- function(files, links) {
  inside <- links$from_file %in% files & links$to_file %in% files
  links <- links[inside & links$from_file != links$to_file, ]
  steps <- split(links$to, paste(links$from_file, "uses", links$to_file))
  lines <- paste0("  ", names(steps), ": ", vapply(steps, \(names) toString(unique(names)), ""))
  paste(c(paste0(toString(files), " form a circle:"), lines), collapse = "\n")
}

#' Whether each expression has one of some words as a name, a part of a name or a whole string
#' @param code (data frame) From `read_code()`.
#' @param words (character) The words.
mentions <- function(code, words) {
  pattern <- paste0("^([[:alnum:]._]*[._])?(", paste(words, collapse = "|"), ")([._]\\w+)*$")
  vapply(code$words, \(found) any(grepl(pattern, found)), NA)
}

#' A sentence for each broken rule
#' @param files (character) The names of the R files.
#' @param code,links (data frame) From `read_code()` and `find_links()`.
#' @param entries (character) From `entry_points()`.
find_faults <- function(files, code, links, entries) {
  upward <- links[which(floor_of(links$to_file) > floor_of(links$from_file)), ]
  engine <- links[startsWith(links$from_file, "infer-") & startsWith(links$to_file, "engine-"), ]
  code <- code[!is.na(code$name), ]
  homes <- split(code$file, code$name)
  twice <- vapply(homes[lengths(homes) > 1L], toString, "")
  is_entry <- code$name %in% entries
  is_inner <- grepl("^(infer|engine|study)-", code$file)
  is_verb <- grepl("^(verb|show)-", code$file)
  blame <- function(is_faulty, fault) sprintf("%s: %s %s.", code$file, code$name, fault)[is_faulty]
  c(
    sprintf("%s has no known prefix.", files[is.na(floor_of(files))]),
    sprintf(
      "%s: %s refers to %s in %s, a higher floor.",
      upward$from_file,
      ifelse(is.na(upward$from), "top-level code", upward$from),
      upward$to,
      upward$to_file
    ),
    sprintf("%s refers to %s, but inference calls no engine.", engine$from_file, engine$to),
    vapply(find_circles(links), describe_circle, "", links),
    sprintf("%s is defined more than once, in %s.", names(twice), twice),
    blame(!is_entry & !code$name %in% links$to, "is never used"),
    blame(is_inner & code$takes_dots, "takes `...`, which must be split on a higher floor"),
    blame(is_inner & mentions(code, "percent"), "mentions percent, which belongs in proc-"),
    blame(is_verb & code$takes_dots & !is_entry, "takes `...`, but is no export or method")
  )
}

#' @param paths (character) The R files.
#' @param code,links (data frame) From `read_code()` and `find_links()`.
print_figures <- function(paths, code, links) {
  lines <- vapply(paths, \(path) length(readLines(path)), 0L)
  count <- function(is_counted, files) {
    c(all = sum(is_counted), `outside proc-` = sum(is_counted[!startsWith(files, "proc-")]))
  }
  scale_words <- c("percent", "unit", "scale")
  functions <- function(is_counted) count(code$is_function & is_counted, code$file)
  print(rbind(
    Files = count(rep(1L, length(paths)), basename(paths)),
    Lines = count(lines, basename(paths)),
    Functions = functions(TRUE),
    `  that mention percent` = functions(mentions(code, "percent")),
    `  that mention percent, unit or scale` = functions(mentions(code, scale_words)),
    `  that take ...` = functions(code$takes_dots)
  ))
  cat("Files in the largest circle:", max(0L, lengths(find_circles(links))), "\n")
}

arguments <- commandArgs(trailingOnly = TRUE)
folder <- setdiff(arguments, "--figures")
if (length(folder) != 1L || !dir.exists(file.path(folder, "R"))) {
  stop("Usage: Rscript tools/floors.R FOLDER [--figures]", call. = FALSE)
}
paths <- dir(file.path(folder, "R"), "[.][Rr]$", full.names = TRUE)
code <- read_code(paths)
links <- find_links(code)
# A help page may call a function, as inline R code or in `@eval`.
inline <- grep("^#' .*`r \\w+\\(", unlist(lapply(paths, readLines)), value = TRUE)
evaluated <- grep("^#' @eval ", unlist(lapply(paths, readLines)), value = TRUE)
documenting <- c(sub(".*`r (\\w+)\\(.*", "\\1", inline), unlist(strsplit(evaluated, "\\W+")))
entries <- c(entry_points(normalizePath(folder)), documenting)
faults <- find_faults(basename(paths), code, links, entries)
writeLines(faults)
if ("--figures" %in% arguments) {
  print_figures(paths, code, links)
}
quit(status = as.integer(length(faults) > 0L))
