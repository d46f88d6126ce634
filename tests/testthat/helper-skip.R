# tools/test sets this variable, so that a missing package cannot hide a test.
skip_without <- function(package) {
  if (!nzchar(system.file(package = package)) && Sys.getenv("RUSTROC_REQUIRE_SUGGESTS") == "true") {
    stop("The tests need the package ", package, ".")
  }
  skip_if(!nzchar(system.file(package = package)), paste(package, "is not installed"))
}

# Runs a function in a new R process that finds the same packages.
in_new_process <- function(fun, ..., timeout = 120) {
  skip_without("callr")
  callr::r(fun, list(...), timeout = timeout)
}
