# The examples are read from the installed pROC's help pages, because its licence is not ours.

# The expressions of each page. `all` adds those that R CMD check leaves out, which take minutes.
peer_examples <- function(all = FALSE) {
  file <- withr::local_tempfile()
  lapply(tools::Rd_db("pROC"), function(page) {
    unlink(file)
    tools::Rd2ex(page, file, commentDontrun = !all)
    if (file.exists(file)) as.list(parse(file, keep.source = FALSE))
  })
}

# What each expression prints under one package, in a process that never loads the other.
print_under <- function(package, pages) {
  suppressPackageStartupMessages(library(package, character.only = TRUE))
  grDevices::pdf(NULL)
  show <- function(code, env) {
    set.seed(1)
    tryCatch(
      utils::capture.output({
        result <- suppressMessages(suppressWarnings(withVisible(eval(code, env))))
        if (result$visible) print(result$value)
      }),
      error = function(error) paste(package, "failed:", conditionMessage(error))
    )
  }
  printed <- lapply(pages, function(page) {
    env <- new.env(parent = globalenv())
    env$data <- function(name) {
      name <- as.character(substitute(name))
      utils::data(list = name, package = c("pROC", "datasets"), envir = env)
      invisible()
    }
    # Where our default is another, these arguments ask for pROC's.
    if (package == "rustroc") {
      env$ci.coords <- function(...) ci.coords(..., boot.stratified = TRUE)
      env$power.roc.test <- function(...) power.roc.test(..., symmetric = FALSE)
    }
    lapply(page, show, env)
  })
  stopifnot(package == "pROC" || !isNamespaceLoaded("pROC"))
  # Only rustroc says which rows it left out.
  lapply(
    unlist(printed, recursive = FALSE),
    grep,
    pattern = "^Rows used",
    value = TRUE,
    invert = TRUE
  )
}

# Differences that are meant, each with a row in the migration vignette: a pattern for the
# expression, and the number of expressions that it must account for.
meant_differences <- c(
  "^ci.auc\\(.*partial.auc =" = 1,
  "^ci.se\\(smooth.*density" = 1,
  "^multiclass.roc\\(.*~.*[+]" = 1,
  "^power.roc.test\\(.*obuchowski" = 3,
  "^roc.test\\(.*alternative =" = 1
)

test_that("the examples in pROC's help pages print the same", {
  skip_on_cran()
  skip_without("pROC", "1.19")
  skip_without("dplyr")
  skip_without("ggplot2")
  pages <- peer_examples()
  code <- unlist(pages, recursive = FALSE)
  expect_gt(length(code), 200)
  ours <- in_new_process(print_under, "rustroc", pages, timeout = 600)
  theirs <- in_new_process(print_under, "pROC", pages, timeout = 600)
  text <- vapply(code, deparse1, "")
  differing <- which(!mapply(identical, ours, theirs))
  for (pattern in names(meant_differences)) {
    is_meant <- grepl(pattern, text[differing])
    expect_equal(sum(is_meant), meant_differences[[pattern]], label = pattern)
    differing <- differing[!is_meant]
  }
  for (index in differing) {
    expect_identical(ours[[index]], theirs[[index]], label = text[[index]])
  }
})
