# Everything that builds, tests and documents rustroc. tools/with-env reads this file.
name: rustroc
channels:
  - conda-forge
dependencies:
  - r-base=4.5
  - rust
  - pandoc
  - qpdf
  # Imports
  - r-generics
  - r-rlang
  # Suggests
  - r-bit64
  - r-callr
  - r-caret
  - r-dbi
  - r-dbplyr<2.6 # sparklyr 1.9 fails with later ones
  - r-dplyr
  - r-duckdb
  - r-ggplot2
  - r-haven
  - r-knitr
  - r-mass
  - r-neuralnet
  - r-proc=1.19
  - r-readr
  - r-rmarkdown
  - r-rsqlite
  - r-sparklyr
  - r-survival
  - r-testthat
  - r-tibble
  - r-titanic
  - r-vdiffr
  - r-withr
  - r-yardstick
  # Development
  - r-jsonlite
  - r-lintr
  - r-pkgdown
  - r-roxygen2
  - shellcheck
