name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # What a contributor runs, in the same environment.
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - run: tools/tarball

  # The bounds in DESCRIPTION. CRAN no longer has every suggested package for so old an R.
  oldest:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: tools/test-versions oldest

  # What a user has: the current R from its makers, packages from CRAN, and Rust from rustup.
  platforms:
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest}
          - {os: macos-latest}
          - {os: windows-latest, targets: x86_64-pc-windows-gnu}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: stable
          targets: ${{ matrix.targets }}
      - uses: r-lib/actions/setup-pandoc@v2
      - uses: r-lib/actions/setup-r@v2
        with:
          r-version: release
          use-public-rspm: true
      - uses: r-lib/actions/setup-r-dependencies@v2
        with:
          extra-packages: any::rcmdcheck
          needs: check
      # R CMD check objects to downloads during an install.
      - run: cargo fetch --locked --manifest-path src/rust/Cargo.toml
      - uses: r-lib/actions/check-r-package@v2
        env:
          RUSTROC_REQUIRE_SUGGESTS: true
