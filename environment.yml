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
  - r-cli
  - r-generics
  - r-rlang
  - r-vctrs
  # Suggests
  - r-bit64
  - r-callr
  - r-caret
  - r-dbi
  - r-dbplyr
  - r-dplyr
  - r-duckdb
  - r-ggplot2
  - r-haven
  - r-knitr
  - r-ks # for logcondens, which tools/fetch-logcondens takes from Debian
  - r-mass
  - r-neuralnet
  - r-proc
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
  - r-codetools
  - r-jsonlite
  - r-lintr
  - r-pkgdown
  - r-roxygen2
  - air
  - shellcheck
