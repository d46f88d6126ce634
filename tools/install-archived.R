# Installs an old version of a package from CRAN's archive.
# Called by tools/test-spark with the package, the version and a library.
arguments <- stats::setNames(commandArgs(trailingOnly = TRUE), c("package", "version", "library"))

if ("@CRAN@" %in% getOption("repos")) {
  chooseCRANmirror(ind = 1, local.only = TRUE)
}
repositories <- getOption("repos")
cran <- repositories[[match("CRAN", names(repositories), nomatch = 1L)]]
file <- paste0(arguments[["package"]], "_", arguments[["version"]], ".tar.gz")
address <- file.path(contrib.url(cran, "source"), "Archive", arguments[["package"]], file)
source <- file.path(tempdir(), file)
download.file(address, source, mode = "wb")

dir.create(arguments[["library"]], showWarnings = FALSE, recursive = TRUE)
install.packages(source, lib = arguments[["library"]], repos = NULL, type = "source")

# install.packages() only warns when it fails.
if (!dir.exists(file.path(arguments[["library"]], arguments[["package"]]))) {
  stop("Could not install ", file, ". See the messages above.", call. = FALSE)
}
