# Installs the packages that are missing. Called by tools/with-env with DESCRIPTION and a library.
arguments <- commandArgs(trailingOnly = TRUE)

declared <- function(field) {
  entries <- strsplit(read.dcf(arguments[1], field), ",")[[1]]
  trimws(sub("\\(.*", "", entries))
}

absent <- function(packages) {
  packages[!nzchar(vapply(packages, function(name) system.file(package = name), ""))]
}

extras <- scan(text = Sys.getenv("RUSTROC_PACKAGES"), what = "", quiet = TRUE)
if (length(extras) == 0) {
  development <- c("codetools", "jsonlite", "lintr", "pkgbuild", "pkgload", "roxygen2")
  extras <- c(declared("Suggests"), development)
}
needed <- absent(c(declared("Imports"), extras))

if (length(needed) > 0) {
  if ("@CRAN@" %in% getOption("repos")) {
    chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  install.packages(needed, lib = arguments[2], Ncpus = getOption("Ncpus", 2))
}

# install.packages() only warns when it fails.
if (length(absent(needed)) > 0) {
  stop("Could not install ", toString(absent(needed)), ". See the messages above.", call. = FALSE)
}
