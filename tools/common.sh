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

fail() {
  echo "$1" >&2
  exit 1
}

require_conda() {
  conda=$(command -v micromamba || command -v "${CONDA_EXE:-conda}") ||
    fail "Please install micromamba or conda."
}

# Arguments: a folder, conda's name for a platform, and packages. The list is written last, so an
# install that failed is tried again.
provide() {
  local prefix=$1 platform=$2
  shift 2
  [ "$(cat "$prefix/wanted" 2> /dev/null)" != "$*" ] || return 0
  echo "Setting up $prefix" >&2
  rm -rf "$prefix"
  CONDA_SUBDIR=$platform CONDA_OVERRIDE_GLIBC=2.28 "$conda" create --yes --quiet \
    --override-channels --channel conda-forge --prefix "$prefix" "$@" >&2 &&
    echo "$*" > "$prefix/wanted"
}

# Runs the function stage_NAME for each name given. One that fails does not stop the others.
run_stages() {
  local stage status failed=""
  for stage; do
    printf '\n== %s\n' "$stage"
    # Within `if` or `||`, the shell would not stop a stage at its first error.
    set +e
    (set -e; "stage_$stage")
    status=$?
    set -e
    [ $status -eq 0 ] || failed="$failed $stage"
  done

  [ -z "$failed" ] || fail $'\n'"Failed:$failed"
  printf '\nPassed: %s\n' "$*"
}
