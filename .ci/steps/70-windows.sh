# The Windows program is built with MinGW, and passes the tests of .ci/wine/tests under Wine.
target=x86_64-pc-windows-gnu
mingw=x86_64-w64-mingw32
export WINEPREFIX=$SCRATCH/wine WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='bcryptprimitives=n;mscoree,mshtml,winemenubuilder.exe='
unset DISPLAY WAYLAND_DISPLAY

start_wine() {
    need_packages wine wine wine64
    timeout 120 wineboot --init </dev/null >"$SCRATCH/wineboot.log" 2>&1 ||
        { cat "$SCRATCH/wineboot.log"; return 1; }
    local system=$WINEPREFIX/drive_c/windows/system32 library
    $mingw-gcc-posix -shared .ci/wine/bcryptprimitives.c -lntdll -o "$system/bcryptprimitives.dll"
    for library in libstdc++-6 libgcc_s_seh-1 libwinpthread-1; do
        $mingw-strip "$($mingw-gcc-posix -print-file-name=$library.dll)" -o "$system/$library.dll"
    done
}

# Sets `sysroot` to a standard library for Windows, built from its source so as to need no rustup.
need_standard_library() {
    local version source lib object
    version=$(rustc -V | cut -d' ' -f2)
    sysroot=$CI_CACHE/windows-$version
    [[ ! -e $sysroot/installed ]] || return 0
    install_program "rust-src=$version"
    source=$CI_CACHE/rust-src-$version/lib/rustlib/src/rust/library
    lib=$sysroot/lib/rustlib/$target/lib
    RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zforce-unstable-if-unmarked --cap-lints=allow' \
        cargo build --quiet --locked --manifest-path "$source/sysroot/Cargo.toml" --target $target \
        --target-dir "$SCRATCH/std" --config profile.dev.debug=false --config profile.dev.debug-assertions=false
    rm -rf "$sysroot"
    mkdir -p "$lib"
    cp "$SCRATCH/std/$target"/debug/deps/*.{rlib,rmeta} "$lib"
    for object in rsbegin rsend; do
        RUSTC_BOOTSTRAP=1 rustc --target $target --sysroot "$sysroot" --emit obj \
            "$source/rtstartup/$object.rs" -o "$lib/$object.o"
    done
    touch "$sysroot/installed"
}

need_packages $mingw-g++-posix g++-mingw-w64-x86-64-posix
# This ends the programs of this step's own Wine folder, and no others.
trap 'wineserver --kill 2>/dev/null || true; clean_up' EXIT
start_wine &
starting=$!
need_standard_library

export CC_x86_64_pc_windows_gnu=$mingw-gcc-posix CXX_x86_64_pc_windows_gnu=$mingw-g++-posix
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=$mingw-gcc-posix
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER='timeout --kill-after 10 600 wine'
# Wine maps a program whose sections start at whole pages, and copies any other at each start.
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="--sysroot=$sysroot -Cstrip=symbols -Clink-arg=-Wl,--file-alignment=4096"
e2e=(cargo test --workspace --locked --target $target --test e2e)
"${e2e[@]}" --no-run
wait $starting

# Much of a test's time is spent waiting for Wine's server, so more of them run than there are cores.
mapfile -t chosen < <(grep -v -e '^#' -e '^$' .ci/wine/tests)
"${e2e[@]}" -- --test-threads 4 "${chosen[@]}" </dev/null
