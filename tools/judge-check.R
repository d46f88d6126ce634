# Fails on any error, warning or note in an R CMD check log that the package could mend.
# R CMD check itself fails on errors only.
log <- commandArgs(trailingOnly = TRUE)
findings <- tools::check_packages_in_dir_details(logs = log)
findings <- findings[findings$Status %in% c("NOTE", "WARNING", "ERROR", "FAILURE"), ]

# Notes about the machine, each matched in full so that it cannot hide another.
excused <- c(
  "Packages? suggested but not available for checking:[^:]*",
  "Maintainer: [^\n]*(\\s+New submission)?"
)
pattern <- paste0("^(", paste(excused, collapse = "|"), ")$")
ours <- findings[findings$Status != "NOTE" | !grepl(pattern, trimws(findings$Output)), ]

writeLines(sprintf("%s: checking %s\n%s\n", ours$Status, ours$Check, ours$Output))
quit(status = as.integer(nrow(ours) > 0))
