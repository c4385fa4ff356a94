//! `inkdex setup`: the entry by which an MCP client starts the server, or calls a team's.

mod client;
mod entry;
mod file;
mod launch;
mod remote;

use std::io::Write;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;

use self::client::Client;
use self::entry::{Entry, Server};
use self::file::SettingsFile;
use crate::failure::Failure;
use crate::output::{PLACE, note, print, printable};
use crate::serve::Offer;

#[derive(clap::Args)]
#[command(mut_arg("roots", |roots| roots.help(
    "The folders that the writing tools may read [default: WRITING_MCP_ROOTS, or else, with no \
     vault, this folder]"
)))]
pub struct Arguments {
    /// The program that is to use Inkdex
    client: Client,
    /// Add it to the client's settings, keep all else there, and leave a backup
    #[arg(long)]
    write: bool,
    /// The settings file, such as a project's [default: the client's own for this user]
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// What the client calls the server
    #[arg(long, default_value = "inkdex", value_parser = NonEmptyStringValueParser::new())]
    name: String,
    #[command(flatten)]
    offer: Offer,
    #[command(flatten)]
    remote: remote::Arguments,
}

pub fn run(
    Arguments { client, write, file, name, offer, remote }: Arguments,
) -> Result<(), Failure> {
    let server = match remote.remote()? {
        Some(remote) => Server::Remote(remote, client.remote_keys()?),
        None => local(&offer, write)?,
    };
    let mut entry = Entry { shape: client.shape(), name, server };
    let path = file.map_or_else(|| client.settings_file(), Ok)?;
    let refused = |cause| {
        Failure::failed(format!(
            "{} is left as it is: {cause}\nMend it, or paste in what this command prints without \
             --write.",
            path.display()
        ))
    };
    if !write {
        let alone = entry.merged_into(b"").map_err(refused)?;
        print(|out| out.write_all(alone.as_bytes()))?;
        note(&format!("this belongs in {}; --write puts it there", path.display()));
        return Ok(());
    }

    let settings = SettingsFile::read(&path)?;
    // Whatever reads the replies of an entry that is there may count on their being full.
    if !offer.brief && entry.is_full_in(settings.bytes()) {
        entry.leave_out_brief();
    }
    let merged = entry.merged_into(settings.bytes()).map_err(refused)?;
    let shown = |path: &PathBuf| format!("{PLACE}{}{PLACE:#}", printable(&path.to_string_lossy()));
    if settings.bytes() == merged.as_bytes() {
        return Ok(print(|out| writeln!(out, "{} has this entry already.", shown(&path)))?);
    }
    let backup = settings.replace(&merged, entry.has_token())?;
    Ok(print(|out| {
        let (verb, what) = match &entry.server {
            Server::Local { args, .. } => ("run", format!("inkdex {}", args.join(" "))),
            Server::Remote(remote, _) => ("call", remote.url.clone()),
        };
        writeln!(out, "Wrote {}. Restart the client, and it will {verb}:", shown(&path))?;
        writeln!(out, "  {}", printable(&what))?;
        backup.iter().try_for_each(|backup| writeln!(out, "The old file is {}.", shown(backup)))
    })?)
}

/// The server that the client is to start.
fn local(offer: &Offer, write: bool) -> Result<Server, Failure> {
    let roots = launch::roots(offer)?;
    if roots.is_empty() && offer.vaults().is_empty() {
        let advice = "name the folders that it may read, after the client; all of your home \
                      folder is not offered unasked";
        if write {
            return Err(Failure::wrong_call(advice));
        }
        note(advice);
    }
    let (command, args) = (launch::program()?, launch::arguments(&roots, offer)?);
    Ok(Server::Local { command, args, variable: launch::variable()? })
}
