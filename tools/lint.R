# Lints all R code in the folder given. Called by tools/test.
setwd(commandArgs(trailingOnly = TRUE))

# lintr can only tell an undefined name from one in another file if the package is loaded.
pkgload::load_all(quiet = TRUE)
lints <- lintr::lint_dir()
print(lints)
quit(status = as.integer(length(lints) > 0))
