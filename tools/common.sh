# shellcheck shell=bash
# Sourced by the scripts beside it. Restarts the script under with-env, moves to the top of the
# checkout, and makes a scratch folder: R builds happen there, and leave the checkout clean.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
[ -n "${RUSTROC_ENV_READY:-}" ] || exec "$root/tools/with-env" "$root/tools/${0##*/}" "$@"
cd "$root"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Cargo goes by file times, so two checkouts must not share a target folder.
build_id=$(echo "$root $(R RHOME)" | cksum | cut -d ' ' -f 1)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/rustroc/target/$build_id}

# Copies the checkout, without anything built, to the folder given.
copy_sources() {
  mkdir -p "$1"
  tar -c -f - --exclude ./.git --exclude ./docs --exclude ./output --exclude target \
    --exclude '*.Rcheck' --exclude '*.o' --exclude '*.so' --exclude '*.tar.*' . |
    tar -x -f - -C "$1"
}

require_pandoc() {
  Rscript -e 'if (!rmarkdown::pandoc_available()) stop("Please install pandoc.", call. = FALSE)'
}
