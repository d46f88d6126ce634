# What the benchmarks need, peers included. bench/run reads this file.
name: rustroc-bench
channels:
  - conda-forge
dependencies:
  - r-base=4.5
  - rust
  - r-arrow
  - r-bigstatsr
  - r-callr
  - r-cli
  - r-dbplyr
  - r-duckdb
  - r-generics
  - r-ggplot2
  - r-knitr
  - r-matrix
  - r-modelmetrics
  - r-precrec
  - r-cvauc
  - r-proc
  - r-survey
  - r-riskregression
  - r-rlang
  - r-rsqlite
  - r-stringi
  - r-survival
  - r-vctrs
  - r-yardstick
  - python<3.15 # rapidstats and scors have no wheels for later ones
  - pip
  - pip:
      - pyarrow # rapidstats needs it
      - rapidstats
      - scikit-learn
      - scors
