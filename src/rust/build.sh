#!/bin/sh
# Builds the Rust library and copies it to src/. Both Makevars files call this from src/.
# Arguments: the cargo and rustc programs, then the target triple. Naming the target overrides any
# default in the user's settings for cargo, so we know in which folder the library will be.
set -eu
cargo=$1
export RUSTC="$2"
triple=$3

# A target folder that the user chose is kept for the next build. Ours would trip R CMD check.
target=${CARGO_TARGET_DIR:-$PWD/rust/target}
trap 'rm -rf rust/target vendor .cargo' EXIT

offline=
if [ -f rust/vendor.tar.xz ]; then
  tar xf rust/vendor.tar.xz
  mkdir -p .cargo
  cp rust/vendor-config.toml .cargo/config.toml
  export CARGO_HOME="$PWD/.cargo"
  offline=--offline
fi

"$cargo" --version
"$RUSTC" --version
"$cargo" build --lib --release --locked --jobs "${CARGO_BUILD_JOBS:-2}" $offline \
  --manifest-path rust/Cargo.toml --target-dir "$target" --target "$triple"
cp "$target/$triple/release/librustroc.a" .
