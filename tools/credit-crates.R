# Prints the authors and licences of the crates in `cargo metadata`. Called by tools/tarball.
crates <- jsonlite::read_json(commandArgs(trailingOnly = TRUE))$packages

credit <- function(crate) {
  if (is.null(crate$license)) {
    stop("The crate ", crate$name, " declares no licence.", call. = FALSE)
  }
  authors <- sub(" *<.*>", "", unlist(crate$authors))
  if (length(authors) == 0) {
    authors <- paste("The", crate$name, "authors")
  }
  c(
    "",
    paste(crate$name, crate$version),
    strwrap(paste("Authors:", toString(authors)), 100, indent = 2, exdent = 4),
    paste("  Licence:", crate$license),
    sprintf("  Source: %s", unlist(crate$repository))
  )
}

# The workspace's own crates have no source.
vendored <- Filter(function(crate) !is.null(crate$source), crates)
writeLines(c(
  "rustroc is written by The rustroc authors. Its source package also holds these Rust crates,",
  "in src/rust/vendor.tar.xz, each under its own licence.",
  unlist(lapply(vendored, credit))
))
