# tools/test sets these variables, so that a missing or old package cannot hide a test.
skip_without <- function(package, version = NULL) {
  is_there <- nzchar(system.file(package = package)) &&
    (is.null(version) || utils::packageVersion(package) >= version)
  is_required <- Sys.getenv("RUSTROC_REQUIRE_SUGGESTS") == "true" &&
    package != Sys.getenv("RUSTROC_MAY_SKIP")
  wanted <- if (is.null(version)) package else paste(package, version, "or later")
  if (!is_there && is_required) {
    stop("The tests need the package ", wanted, ".")
  }
  skip_if(!is_there, paste(wanted, "is not installed"))
}

# Simulations and long sweeps, which `tools/test --all` runs.
skip_unless_slow <- function() {
  skip_if_not(Sys.getenv("RUSTROC_SLOW_TESTS") == "true", "RUSTROC_SLOW_TESTS is not true")
}

# Runs a function in a new R process that finds the same packages.
in_new_process <- function(fun, ..., timeout = 120) {
  skip_without("callr")
  callr::r(fun, list(...), timeout = timeout)
}
