//! `inkdex serve --http`.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use inkdex_library::{Homes, LibraryError, expand_home};
use inkdex_mcp::{Grant, Origin, RequestLog, Server, TeamOptions, TeamServer, Tokens};
use serde_json::json;

use crate::failure::Failure;
use crate::{between, environment};

const DEFAULT_PORT: u16 = 8787;
const FIRST_TOKEN: &str = "owner";

#[derive(clap::Args)]
#[group(id = "team")]
#[command(next_help_heading = "HTTP")]
pub struct Arguments {
    /// Serve HTTP at a port on loopback, or at HOST or HOST:PORT [env: WIKI_TRANSPORT=http, with
    /// WIKI_HOST and WIKI_PORT; the default port is 8787]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    http: Option<SocketAddr>,
    /// Ask for no token; on loopback only, and never behind a proxy
    #[arg(long, conflicts_with = "hosts")]
    no_auth: bool,
    /// A name by which clients or a proxy reach the server; may repeat
    #[arg(long = "allow-host", value_name = "NAME", value_parser = parse_host)]
    hosts: Vec<String>,
    /// The origin of a web page that may call the server; may repeat
    #[arg(long = "allow-origin", value_name = "ORIGIN")]
    origins: Vec<Origin>,
    /// The most calls in flight
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = between(1, 500))]
    max_calls: usize,
    /// Log each request, without its content, to this file; `-` is standard error
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl Arguments {
    /// Where to listen, or `None` to serve standard input and output.
    pub fn address(&self) -> Result<Option<SocketAddr>, Failure> {
        let Some(address) = self.http.map_or_else(address_from_environment, |at| Ok(Some(at)))?
        else {
            let has_names = !self.hosts.is_empty() || !self.origins.is_empty();
            if self.no_auth || has_names || self.log.is_some() {
                return Err(Failure::wrong_call("the HTTP options need --http ADDR"));
            }
            return Ok(None);
        };
        if self.no_auth && !address.ip().is_loopback() {
            return Err(Failure::wrong_call("--no-auth is accepted on loopback only"));
        }
        Ok(Some(address))
    }
}

pub fn run(server: Server, address: SocketAddr, arguments: Arguments) -> Result<(), Failure> {
    let Arguments { no_auth, hosts, origins, max_calls, log, .. } = arguments;
    let log = log.map(open_log).transpose()?;
    let tokens = (!no_auth).then(|| Tokens::in_home(&Homes::from_environment())).transpose()?;
    let options =
        TeamOptions { tokens: tokens.clone(), hosts, origins, most_calls: max_calls, log };
    // The port comes first: a token made for a server that then fails to start would be lost.
    let team = TeamServer::bind(server, address, options)?;
    let greeting = greeting(team.address(), tokens.as_ref())?;
    Ok(team.run(|| _ = io::stderr().write_all(greeting.as_bytes()))?)
}

fn open_log(path: PathBuf) -> Result<RequestLog, LibraryError> {
    let is_dash = path.as_os_str() == "-";
    let log =
        if is_dash { RequestLog::StandardError } else { RequestLog::File(expand_home(&path)) };
    log.append(b"").map_err(LibraryError::at(path)).map(|()| log)
}

fn greeting(address: SocketAddr, tokens: Option<&Tokens>) -> Result<String, Failure> {
    let mut text = String::new();
    match tokens {
        Some(tokens) if !tokens.were_ever_made() => {
            let token = tokens.add(Grant {
                name: FIRST_TOKEN.into(),
                read_only: false,
                only: None,
                expires: None,
            })?;
            let mut reachable = address;
            if address.ip().is_unspecified() {
                reachable.set_ip(Ipv4Addr::LOCALHOST.into());
            }
            let client = json!({ "mcpServers": { "inkdex": {
                "type": "http",
                "url": format!("http://{reachable}/mcp"),
                "headers": { "Authorization": format!("Bearer {token}") },
            }}});
            text = format!(
                "This client configuration holds a new token, named {FIRST_TOKEN}. It is shown only \
                 this once.\n{client:#}\n"
            );
        }
        Some(tokens) if tokens.list()?.iter().all(|token| token.grant.has_expired()) => {
            text +=
                "Every token is revoked or has expired. Make one with `inkdex token add NAME`.\n";
        }
        _ => {}
    }
    if !address.ip().is_loopback() {
        text +=
            "This is plain HTTP: put a TLS proxy in front of it on any network that others use.\n";
    }
    Ok(text + &format!("Inkdex is listening on http://{address}/mcp\n"))
}

fn address_from_environment() -> Result<Option<SocketAddr>, Failure> {
    match environment::text("WIKI_TRANSPORT").map(|name| name.to_lowercase()).as_deref() {
        Some("stdio") | None => Ok(None),
        Some("http" | "streamable-http") => {
            let host = environment::text("WIKI_HOST").unwrap_or_default();
            let port =
                environment::text("WIKI_PORT").map_or(Ok(DEFAULT_PORT), |port| parse_port(&port));
            let address = port.and_then(|port| resolve(&host, port).map(Some));
            address.map_err(|cause| Failure::wrong_call(format!("WIKI_HOST or WIKI_PORT: {cause}")))
        }
        Some(_) => Err(Failure::wrong_call("WIKI_TRANSPORT must be stdio or http")),
    }
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let is_ip = text.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    match text.rsplit_once(':') {
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) => resolve("", parse_port(text)?),
        Some((host, port)) if !is_ip => resolve(host, parse_port(port)?),
        _ => resolve(text, DEFAULT_PORT),
    }
}

fn parse_port(text: &str) -> Result<u16, String> {
    text.parse().map_err(|_| format!("{text:?} is not a port from 0 to 65535"))
}

/// No host means loopback.
fn resolve(host: &str, port: u16) -> Result<SocketAddr, String> {
    if matches!(host, "" | "localhost") {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = (host.trim_matches(['[', ']']), port).to_socket_addrs();
    found
        .ok()
        .and_then(|mut found| found.next())
        .ok_or_else(|| format!("{host:?} is not an address"))
}

fn parse_host(text: &str) -> Result<String, &'static str> {
    let is_name = !text.is_empty() && !text.contains([':', '/', '*']);
    let is_ip = text.starts_with('[') && text.ends_with(']');
    (is_name || is_ip).then(|| text.to_owned()).ok_or("give the name alone, as in wiki.example.org")
}
