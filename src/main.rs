//! The `inkdex` command. Exit status: 0 done, 1 failed, 2 wrong call.

mod allocator;
mod bridge;
mod cast;
mod check;
mod context;
mod doctor;
mod environment;
mod evidence;
mod explore;
mod failure;
mod index;
mod layout;
mod model;
mod output;
mod people;
mod progress;
mod report;
mod serve;
mod setup;
mod team;
mod token;
mod vaults;
mod wiki;
mod work;

use std::process::ExitCode;

use clap::builder::RangedU64ValueParser;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use inkdex_library::query::{Quote, Search};
use inkdex_library::story::AnyOperation;

use crate::failure::Failure;

#[derive(Parser)]
#[command(version, about, after_help = example("search ~/novels \"who stole the tide ledger\""))]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Index a file or folder, reading only what has changed
    #[command(after_help = example("index ~/novels"))]
    Index(index::Arguments),
    /// Show each book with its chapters in order, and what every other file is for
    #[command(after_help = example("layout ~/novels/saltmarsh"))]
    Layout(layout::Arguments),
    /// Rank passages for words or a question; "a phrase" must match and -word excludes
    #[command(after_help = example("search ~/novels \"who stole the tide ledger\""))]
    Search(explore::Arguments),
    /// Find every place where a text occurs, in reading order
    #[command(after_help = example("quote ~/novels \"the sea keeps its own accounts\""))]
    Quote(explore::Arguments),
    /// List a book's people, most mentioned first
    #[command(after_help = example("cast ~/novels/saltmarsh"))]
    Cast(cast::Arguments),
    /// Cite what a book says of a person's looks, age, role, kin, possessions and fate
    #[command(after_help = example("profile ~/novels/saltmarsh Nora"))]
    Profile(people::ProfileArguments),
    /// List a book's quotations with their speakers
    #[command(after_help = example("dialogue ~/novels/saltmarsh Tobias"))]
    Dialogue(people::DialogueArguments),
    /// Gather what a question or the next chapter needs, within a budget of tokens
    #[command(
        after_help = example("context ~/novels/saltmarsh --task continue_chapter --budget 4000")
    )]
    Context(context::Arguments),
    /// Check a draft, a chapter or a whole book for slips of continuity; exits with 1 on findings
    #[command(after_help = example("check ~/novels/saltmarsh --chapter 8"))]
    Check(check::Arguments),
    /// Write one HTML page about a novel or a vault
    #[command(after_help = example("report ~/novels/saltmarsh -o saltmarsh.html"))]
    Report(report::Arguments),
    /// Print the configuration that connects an MCP client, or add it to the client's settings
    #[command(after_help = example("setup claude-code ~/novels --wiki ~/wiki --write"))]
    Setup(setup::Arguments),
    /// Serve the tools over MCP
    #[command(after_help = example("serve ~/novels"))]
    Serve(serve::Arguments),
    /// Manage the optional models, which let a search find what a question means
    #[command(subcommand, after_help = example("model add intfloat/e5-small-v2"))]
    Model(model::Command),
    /// Manage the tokens of the HTTP server
    #[command(subcommand, after_help = example("token add reviewer --read-only"))]
    Token(token::Command),
    /// Let a writing app in the browser upload its project and call the tools on it
    #[command(
        after_help = example("bridge --root ~/bridge --host-origin http://localhost:5173")
    )]
    Bridge(bridge::Arguments),
    /// Start, check and mend a Markdown wiki
    #[command(subcommand, after_help = example("wiki lint ~/wiki"))]
    Wiki(wiki::Command),
    /// Check a work's folder, index and evidence, and say what to do about any fault
    #[command(after_help = example("doctor ~/novels"))]
    Doctor(doctor::Arguments),
    /// Print the script that completes these commands in a shell
    #[command(after_help = example("completions bash > ~/.inkdex.bash"))]
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let Arguments { command } = Arguments::parse();
    if !matches!(command, Command::Index(_)) {
        allocator::use_small_pages();
    }
    let outcome = match command {
        Command::Index(arguments) => index::run(&arguments),
        Command::Layout(arguments) => layout::run(arguments),
        Command::Search(arguments) => explore::run(&AnyOperation::of(&Search {}), arguments),
        Command::Quote(arguments) => explore::run(&AnyOperation::of(&Quote {}), arguments),
        Command::Doctor(arguments) => doctor::run(arguments),
        Command::Cast(arguments) => cast::run(arguments),
        Command::Profile(arguments) => people::profile(arguments),
        Command::Dialogue(arguments) => people::dialogue(arguments),
        Command::Context(arguments) => context::run(arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Report(arguments) => report::run(arguments),
        Command::Setup(arguments) => setup::run(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Model(command) => model::run(command),
        Command::Token(command) => token::run(command),
        Command::Bridge(arguments) => bridge::run(arguments),
        Command::Wiki(command) => wiki::run(command),
        Command::Completions { shell } => completions(shell),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn completions(shell: Shell) -> Result<(), Failure> {
    Ok(output::print(|script| {
        clap_complete::generate(shell, &mut Arguments::command(), "inkdex", script);
        Ok(())
    })?)
}

fn example(arguments: &str) -> String {
    format!("Example:\n  inkdex {arguments}")
}

fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}
