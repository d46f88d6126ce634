# Fails on any error, warning or note in an R CMD check log that the package could mend.
# R CMD check itself fails on errors only.
log <- commandArgs(trailingOnly = TRUE)
findings <- tools::check_packages_in_dir_details(logs = log)
findings <- findings[findings$Status %in% c("NOTE", "WARNING", "ERROR", "FAILURE"), ]

# Findings about the machine, each matched in full so that it cannot hide another.
excused <- c(
  "NOTE: Packages? suggested but not available for checking:[^:]*",
  "NOTE: Maintainer: [^\n]*(\\s+New submission)?",
  # conda-forge lacks that script. shellcheck holds configure and cleanup to POSIX instead.
  "WARNING: A complete check needs the 'checkbashisms' script.\\s+See section [^.]*manual."
)
said <- sprintf("%s: %s", findings$Status, trimws(findings$Output))
ours <- !grepl(paste0("^(", paste(excused, collapse = "|"), ")$"), said)

writeLines(sprintf("%s: checking %s", ifelse(ours, "To mend", "Excused"), findings$Check))
quit(status = as.integer(any(ours)))
