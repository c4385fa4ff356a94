# What the steps share. Each `need_` function installs or builds a thing unless it is there.

# Tools and data stay outside the repository, and are kept from one run to the next.
CI_CACHE=${INKDEX_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/inkdex-ci}
mkdir -p "$CI_CACHE"

# The benchmark's workspace shares the dependencies that are built already. Nothing is built twice,
# so incremental state would only cost time.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target} CARGO_INCREMENTAL=0

# Removed when the step ends, as its background jobs are stopped.
SCRATCH=$(mktemp -d)
clean_up() {
    kill $(jobs -p) 2>/dev/null || true
    rm -rf "$SCRATCH"
}
trap clean_up EXIT
export INKDEX_CACHE_DIR=$SCRATCH/cache INKDEX_CONFIG_DIR=$SCRATCH/config INKDEX_MODEL_DIR=$SCRATCH/models

# Sets INKDEX to the program, installed as a user would. A caller that has set it keeps its own.
need_binary() {
    if [[ -z ${INKDEX:-} ]]; then
        INKDEX=$SCRATCH/installed/bin/inkdex
        PATH=$PATH:${INKDEX%/*} cargo install --locked --path . --root "$SCRATCH/installed"
    fi
    export INKDEX
}

# Runs `cargo test` on a build that counts the lines that it runs, in SCRATCH.
counted_tests() {
    RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/instrumented LLVM_PROFILE_FILE=$SCRATCH/%c%m.profraw \
        cargo test --workspace --locked "$@"
}

# Sets INKDEX_DATA to a folder of unpacked corpora. Ends the step if there are no archives.
need_data() {
    [[ -z ${INKDEX_DATA:-} ]] || return 0
    local archives=${INKDEX_ARCHIVES:-../shared/data} archive
    if ! compgen -G "$archives/*.tar.xz" >/dev/null; then
        echo "Skipped: no corpora in $archives (set INKDEX_ARCHIVES or INKDEX_DATA)."
        exit 0
    fi
    INKDEX_DATA=$CI_CACHE/data-$(cat "$archives"/*.tar.xz | cksum | cut -d' ' -f1)
    if [[ ! -d $INKDEX_DATA ]]; then
        mkdir -p "$INKDEX_DATA.partial"
        for archive in "$archives"/*.tar.xz; do
            tar -xJf "$archive" -C "$INKDEX_DATA.partial"
        done
        mv "$INKDEX_DATA.partial" "$INKDEX_DATA"
    fi
    export INKDEX_DATA
}

# Puts a conda-forge package, given as NAME=VERSION, on the PATH.
install_program() {
    local prefix=$CI_CACHE/${1/=/-}
    PATH=$prefix/bin:$PATH
    [[ ! -e $prefix/installed ]] || return 0
    command -v micromamba >/dev/null || { echo "Install $1, or micromamba to fetch it." >&2; exit 1; }
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$1"
    touch "$prefix/installed"
}

# Installs Debian packages, given after the name of a program, unless that program is there.
need_packages() {
    command -v "$1" >/dev/null && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}" >/dev/null
}

# Puts a program on the PATH, at the version given unless there is one already.
need_program() {
    command -v "$1" >/dev/null || install_program "$1=$2"
}

# Puts the LLVM tools that match rustc on the PATH: rustup's llvm-tools, if they are there.
need_llvm() {
    local tools
    tools=$(dirname "$(rustc --print target-libdir)")/bin
    if [[ -x $tools/llvm-cov ]]; then
        PATH=$tools:$PATH
    else
        install_program "llvm-tools=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')"
    fi
}

# Sets PYTHON to an interpreter that has the packages of .ci/requirements.txt.
need_python() {
    PYTHON=$CI_CACHE/python/bin/python
    if ! cmp -s .ci/requirements.txt "$CI_CACHE/python/installed.txt"; then
        python3 -m venv --clear "$CI_CACHE/python"
        "$PYTHON" -m pip install --quiet --disable-pip-version-check --requirement .ci/requirements.txt
        cp .ci/requirements.txt "$CI_CACHE/python/installed.txt"
    fi
}

# Puts Node 22 or later, and the programs of .ci/package.json, on the PATH.
need_node() {
    PATH=$CI_CACHE/npm/node_modules/.bin:$PATH
    export NODE_PATH=$CI_CACHE/npm/node_modules
    node -e 'process.exit(+(parseInt(process.versions.node) < 22))' 2>/dev/null ||
        install_program nodejs=24
    if ! cmp -s .ci/package.json "$CI_CACHE/npm/installed.json"; then
        mkdir -p "$CI_CACHE/npm"
        cp .ci/package.json "$CI_CACHE/npm/"
        npm install --prefix "$CI_CACHE/npm" --no-audit --no-fund --ignore-scripts --loglevel error
        cp .ci/package.json "$CI_CACHE/npm/installed.json"
    fi
}

# Fails unless a JavaScript expression holds for the JSON on standard input, which it sees as `it`.
expect_json() {
    node -e '
        const it = JSON.parse(require("fs").readFileSync(0, "utf8"));
        if (!eval(process.argv[1])) throw new Error(`not so: ${process.argv[1]}\n${JSON.stringify(it)}`);
    ' "$1"
}

# Starts `inkdex ARGUMENTS...` in the background, and sets URL once it listens and LOG to its log.
start_server() {
    LOG=$(mktemp -p "$SCRATCH")
    "$INKDEX" "$@" </dev/null 2>"$LOG" &
    for _ in {1..100}; do
        URL=$(sed -n 's/.*listening on //p' "$LOG")
        [[ -z $URL ]] || return 0
        sleep 0.1
    done
    cat "$LOG" >&2
    return 1
}

# Sets CHROMIUM to the browser.
need_chromium() {
    if ! command -v chromium >/dev/null; then
        apt-get update -qq
        apt-get install -y -qq chromium >/dev/null
    fi
    CHROMIUM=$(command -v chromium)
    export CHROMIUM
}
