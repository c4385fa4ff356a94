//! `inkdex token`.

use std::io::{self, Write};
use std::path::PathBuf;

use inkdex_library::{Homes, Roots};
use inkdex_mcp::{Grant, Reach, Token, Tokens};
use jiff::civil::Date;
use jiff::{Span, Timestamp, ZonedDateTime};

use crate::example;
use crate::failure::Failure;
use crate::output::{print, printable};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a token and print it, this once
    #[command(after_help = example("token add reviewer --read-only"))]
    Add {
        /// Who holds it; the author of the notes that they write
        name: String,
        /// Refuse the tools that change files
        #[arg(long)]
        read_only: bool,
        /// Reach this folder, and only the folders and vaults named; may repeat
        #[arg(long = "root", value_name = "DIR")]
        roots: Vec<PathBuf>,
        /// Reach this vault, and only the folders and vaults named; may repeat
        #[arg(long = "vault", value_name = "NAME")]
        vaults: Vec<String>,
        /// Stop working after a time such as 90d or 12h, or at the start of a day such as 2040-06-01
        #[arg(long, value_name = "WHEN", value_parser = parse_expiry)]
        expires: Option<Timestamp>,
    },
    /// Show each token's name and reach
    #[command(after_help = example("token list"))]
    List,
    /// End a token, at once on running servers too
    #[command(after_help = example("token revoke reviewer"))]
    Revoke {
        /// The token's name
        name: String,
    },
}

pub fn run(command: Command) -> Result<(), Failure> {
    let tokens = Tokens::in_home(&Homes::from_environment())?;
    match command {
        Command::Add { name, read_only, roots, vaults, expires } => {
            let is_limited = !roots.is_empty() || !vaults.is_empty();
            let roots = Roots::new(roots)?.folders().map(PathBuf::from).collect();
            let only = is_limited.then_some(Reach { roots, vaults });
            let token = tokens.add(Grant { name, read_only, only, expires })?;
            print(|text| writeln!(text, "{token}"))?;
        }
        Command::List => {
            let listed = tokens.list()?;
            print(|text| listed.iter().try_for_each(|token| describe(text, token)))?;
        }
        Command::Revoke { name } => tokens.revoke(&name)?,
    }
    Ok(())
}

fn describe(text: &mut Vec<u8>, Token { grant, created, .. }: &Token) -> io::Result<()> {
    let reach = grant.only.as_ref().map_or("everything".to_owned(), |Reach { roots, vaults }| {
        let roots = roots.iter().map(|root| format!("root {}", root.display()));
        roots
            .chain(vaults.iter().map(|vault| format!("vault {vault}")))
            .collect::<Vec<_>>()
            .join(", ")
    });
    let mode = if grant.read_only { "read-only" } else { "read-write" };
    let verb = if grant.has_expired() { "expired" } else { "expires" };
    let end = grant.expires.map(|end| format!("\t{verb} {end:.0}")).unwrap_or_default();
    let line = format!("{}\t{mode}\t{created:.10}\t{reach}{end}", grant.name);
    writeln!(text, "{}", printable(&line))
}

fn parse_expiry(text: &str) -> Result<Timestamp, &'static str> {
    let now = ZonedDateTime::now();
    let after = |span: Span| now.checked_add(span);
    let on = |day: Date| day.to_zoned_datetime(now.time_zone().clone());
    let zoned = || text.parse().and_then(after).or_else(|_| text.parse().and_then(on));
    match text.parse().or_else(|_| zoned().map(|end| end.timestamp())) {
        Ok(end) if end > now.timestamp() => Ok(end),
        Ok(_) => Err("that time has passed"),
        Err(_) => Err("give a time such as 90d or 12h, or a day such as 2040-06-01"),
    }
}
