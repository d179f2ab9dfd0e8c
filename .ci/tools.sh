# shellcheck shell=bash
# What both scripts of checks share. It is sourced from the project's root.
export CARGO_TARGET_DIR="$PWD/target"
# The checks use the programs that the tests build. A release build would take a quarter of the time again.
export GRIDWORKS_BIN="$CARGO_TARGET_DIR/debug"
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=0 CARGO_PROFILE_DEV_CODEGEN_UNITS=1
tools="$CARGO_TARGET_DIR/ci"
mkdir -p "$tools"
PATH="$PATH:$tools/python/bin:$PWD/.ci/node_modules/.bin"

step() {
    printf '\n== %s s: %s\n' "$SECONDS" "$*"
    "$@"
}

# Each argument is a program, and after a colon its packages if they have other names.
install_packages() {
    local missing=() admin=() pair
    for pair in "$@"; do
        hash "${pair%:*}" || read -ra missing <<< "${missing[*]} ${pair#*:}"
    done
    if ((${#missing[@]})); then
        [[ $EUID == 0 ]] || admin=(sudo)
        "${admin[@]}" apt-get update
        "${admin[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
    fi
}

install_python() {
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --requirement "$1"
}
