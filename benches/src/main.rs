//! Measures the real `inkdex` program beside FTS5 and Tantivy.
//!
//! Each subcommand is a module with an `Options` and a `run`. `Lab` builds the programs and owns
//! the scratch folder, `client` speaks MCP over stdio, and `report` prints tables and targets.

mod check;
mod churn;
mod client;
mod compare;
mod corpus;
mod formats;
mod http;
mod lab;
mod layout;
mod people;
mod process;
mod quality;
mod queries;
mod questions;
mod report;
mod ripgrep;
mod scale;
mod serial;
mod story;
mod subject;
mod team;
mod timings;
mod wiki;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Call {
    /// Inkdex beside FTS5 and Tantivy: indexing, use of cores, reindexing and queries.
    Compare(compare::Options),
    /// A corpus beside one ten times its size.
    Scale(scale::Options),
    /// An index after thousands of edits beside a fresh one.
    Churn(churn::Options),
    /// Errors planted in real books, and how many `writing_check` finds.
    Check(check::Options),
    /// Each story operation beside a search, on a long novel with a large cast.
    Story(story::Options),
    /// What a cast costs in a serial of thousands of chapters.
    Serial(serial::Options),
    /// Leads, speakers and profiles in English, on labelled novels.
    People(people::Options),
    /// How good the answers are, on judged data.
    Quality(quality::Options),
    /// How often writers' questions are answered, and in how many tokens.
    Questions(questions::Options),
    /// The same books saved in each format and encoding.
    Formats(formats::Options),
    /// Labelled writing projects, and the cost of laying out a large one.
    Layout(layout::Options),
    /// A vault of many small notes, beside FTS5 and ripgrep.
    Wiki(wiki::Options),
    /// Searches a second over HTTP: one client beside many.
    Team(team::Options),
    /// Every command and tool, through each interface, on inputs of every shape.
    Timings(timings::Options),
    /// Writes a seeded corpus of any size.
    Corpus(corpus::Options),
    #[command(hide = true)]
    Launch(process::Launch),
}

fn main() -> Result<()> {
    match Call::parse() {
        Call::Compare(options) => compare::run(&options),
        Call::Scale(options) => scale::run(&options),
        Call::Churn(options) => churn::run(&options),
        Call::Check(options) => check::run(&options),
        Call::Story(options) => story::run(&options),
        Call::Serial(options) => serial::run(&options),
        Call::People(options) => people::run(&options),
        Call::Quality(options) => quality::run(&options),
        Call::Questions(options) => questions::run(&options),
        Call::Formats(options) => formats::run(&options),
        Call::Layout(options) => layout::run(&options),
        Call::Wiki(options) => wiki::run(&options),
        Call::Team(options) => team::run(&options),
        Call::Timings(options) => timings::run(&options),
        Call::Corpus(options) => corpus::run(&options),
        Call::Launch(launch) => launch.run(),
    }
}
