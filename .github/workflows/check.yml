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
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - run: .ci/run
      - run: tools/tarball

  # What a user has: R from its makers and Rust from rustup, back to the oldest that we support.
  platforms:
    name: ${{ matrix.os }}, R ${{ matrix.r }}, Rust ${{ matrix.rust }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, r: "4.2", rust: "1.81"}
          - {os: ubuntu-latest, r: release, rust: stable}
          - {os: macos-latest, r: release, rust: stable}
          - {os: windows-latest, r: release, rust: stable, targets: x86_64-pc-windows-gnu}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: ${{ matrix.rust }}
          targets: ${{ matrix.targets }}
      - uses: r-lib/actions/setup-pandoc@v2
      - uses: r-lib/actions/setup-r@v2
        with:
          r-version: ${{ matrix.r }}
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
