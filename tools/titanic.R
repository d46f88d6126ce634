# Knits the Titanic vignette. Called by tools/titanic with a copy of the sources and a folder.
arguments <- commandArgs(trailingOnly = TRUE)
outputs <- file.path(arguments[2], c("titanic.html", "titanic.png"))
figures <- tempfile("figure-")

vignette <- file.path(arguments[1], "vignettes", "titanic.Rmd")
page <- rmarkdown::resolve_output_format(vignette)
page$knitr$opts_chunk$fig.path <- figures
results <- new.env()
report <- rmarkdown::render(vignette, page, envir = results, quiet = TRUE)
stopifnot(file.copy(c(report, paste0(figures, "both-curves-1.png")), outputs, overwrite = TRUE))

cat("\nEach table sorted by its own score, as in the article:\n")
print(results$unpaired)
cat("Paired by passenger:\n")
print(results$paired)
writeLines(paste("Wrote", outputs))
