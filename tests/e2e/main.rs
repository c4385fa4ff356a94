//! End-to-end tests: the real binary, real files and a real index. One binary saves link time.

// A failed `unwrap` in a helper is a failed test, as it is in a test itself.
#![allow(clippy::unwrap_used)]

mod activity;
mod asking;
mod bad_input;
mod bridge;
mod brief;
mod casts;
mod check;
mod command_line;
mod common;
mod context;
mod diagnose;
mod formats;
mod homes;
mod layout;
mod long_builds;
mod long_paths;
mod manual;
mod markup;
mod models;
mod protocol;
mod readers;
mod real_books;
mod reliability;
mod report;
mod resolve;
mod schemas;
mod search;
mod setup;
mod starting;
mod stored;
mod story;
mod team;
#[cfg(unix)]
mod terminal;
mod wiki;
