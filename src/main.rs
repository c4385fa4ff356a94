//! The `inkdex` command. Exit status: 0 done, 1 failed, 2 wrong call.

mod bridge;
mod doctor;
mod explore;
mod failure;
mod index;
mod output;
mod progress;
mod report;
mod serve;
mod story;
mod team;
mod token;
mod wiki;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};
use inkdex_library::query::Operation;
use inkdex_library::{Homes, Library, LibraryError, Location, Roots, Work};

use crate::failure::Failure;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Index a file or folder, reading only what has changed
    #[command(after_help = "Example:\n  inkdex index ~/novels")]
    Index(index::Arguments),
    /// Rank passages for words or a question; "a phrase" must match and -word excludes
    #[command(after_help = "Example:\n  inkdex search ~/novels 'who stole the tide ledger'")]
    Search(explore::Arguments),
    /// Find every place where a text occurs, in reading order
    #[command(after_help = "Example:\n  inkdex quote ~/novels 'the sea keeps its own accounts'")]
    Quote(explore::Arguments),
    /// List a book's people, most mentioned first
    #[command(after_help = "Example:\n  inkdex cast ~/novels/saltmarsh")]
    Cast(story::CastArguments),
    /// Gather what a question or the next chapter needs, within a budget of tokens
    #[command(
        after_help = "Example:\n  inkdex context ~/novels/saltmarsh --task continue_chapter --budget 4000"
    )]
    Context(story::ContextArguments),
    /// Write one HTML page about a novel or a vault
    #[command(after_help = "Example:\n  inkdex report ~/novels/saltmarsh -o saltmarsh.html")]
    Report(report::Arguments),
    /// Serve the tools over MCP
    #[command(after_help = "Example:\n  inkdex serve ~/novels")]
    Serve(serve::Arguments),
    /// Manage the tokens of the HTTP server
    #[command(subcommand, after_help = "Example:\n  inkdex token add reviewer --read-only")]
    Token(token::Command),
    /// Let a writing app in the browser upload its project and call the tools on it
    #[command(
        after_help = "Example:\n  inkdex bridge --root ~/bridge --host-origin http://localhost:5173"
    )]
    Bridge(bridge::Arguments),
    /// Start, check and mend a Markdown wiki
    #[command(subcommand, after_help = "Example:\n  inkdex wiki lint ~/wiki")]
    Wiki(wiki::Command),
    /// Check a work's folder, index and evidence, and say what to do about any fault
    #[command(after_help = "Example:\n  inkdex doctor ~/novels")]
    Doctor(doctor::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Index(arguments) => index::run(&arguments),
        Command::Search(arguments) => explore::run(Operation::Search, arguments),
        Command::Quote(arguments) => explore::run(Operation::Quote, arguments),
        Command::Doctor(arguments) => doctor::run(arguments),
        Command::Cast(arguments) => story::cast(arguments),
        Command::Context(arguments) => story::context(arguments),
        Command::Report(arguments) => report::run(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Token(command) => token::run(command),
        Command::Bridge(arguments) => bridge::run(arguments),
        Command::Wiki(command) => wiki::run(command),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// The work at a path from the command line.
fn open_work(path: &Path) -> Result<Arc<Work>, LibraryError> {
    Library::new(Roots::default(), Homes::from_environment()).open(Location::of(path)?)
}
