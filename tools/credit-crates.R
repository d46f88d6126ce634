# Prints the authors and licences of the crates in `cargo metadata`. Called by tools/document.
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
    paste("  Authors:", toString(authors)),
    paste("  Licence:", crate$license),
    sprintf("  Source: %s", unlist(crate$repository))
  )
}

# The workspace's own crates have no source.
vendored <- Filter(function(crate) !is.null(crate$source), crates)
credits <- c(
  "rustroc is written by The rustroc authors. It is built with these Rust crates, each under",
  "its own licence. A released source package holds them in src/rust/vendor.tar.xz.",
  unlist(lapply(vendored, credit))
)
# Some names are not ASCII, and the file must not depend on the locale.
writeLines(enc2utf8(credits), useBytes = TRUE)
