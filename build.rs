//! On Linux, links the C++ library of the encoding detector statically where that is possible.
//! Loading it as a shared library takes a good part of a short command's time.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const ARCHIVE: &str = "libstdc++.a";

fn main() {
    println!("cargo::rerun-if-env-changed=CXX");
    let is_native_linux = env::var("HOST") == env::var("TARGET")
        && env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"));
    if is_native_linux && let Some(folder) = folder_with_archive_alone() {
        // The linker looks here first, and takes an archive if it finds no shared library.
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
}

fn folder_with_archive_alone() -> Option<PathBuf> {
    let compiler = env::var_os("CXX").unwrap_or("c++".into());
    let found = Command::new(compiler).arg(format!("-print-file-name={ARCHIVE}")).output().ok()?;
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    fs::copy(String::from_utf8(found.stdout).ok()?.trim(), folder.join(ARCHIVE)).ok()?;
    Some(folder)
}
