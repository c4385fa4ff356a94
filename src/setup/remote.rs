//! A team server, as a client's entry names it.

use http::Uri;

use crate::failure::Failure;
use crate::{environment, output};

/// The options that point a client at a team server.
#[derive(clap::Args)]
#[group(id = "remote")]
pub struct Arguments {
    /// Connect to the team server at this address, in place of starting a server
    #[arg(
        long,
        value_parser = parse_url,
        conflicts_with_all = ["roots", "vaults", "read_only", "brief", "git", "shared_schema", "index_db"]
    )]
    url: Option<Uri>,
    /// The token for --url; the variable keeps it out of the shell's history [env: INKDEX_TOKEN]
    #[arg(long, requires = "url")]
    token: Option<String>,
}

/// Where a team server is, and the `Authorization` header that it wants.
pub struct Remote {
    pub url: String,
    pub authorization: Option<String>,
}

impl Arguments {
    /// The server that the options name, if they name one.
    pub fn remote(self) -> Result<Option<Remote>, Failure> {
        let Some(url) = self.url else { return Ok(None) };
        let token = self.token.or_else(|| environment::text("INKDEX_TOKEN"));
        let token = token.as_deref().map(|token| token.trim().trim_start_matches("Bearer "));
        // Clients expand `${...}` in a header, and a line end would start another.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        if token.is_some_and(|token| token.is_empty() || !token.chars().all(is_plain)) {
            return Err(Failure::wrong_call("give the token as `inkdex token add` printed it"));
        }
        let is_loopback = matches!(url.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        if token.is_none() {
            output::note("no token was given; `inkdex token add NAME` on the server makes one");
        } else if url.scheme_str() == Some("http") && !is_loopback {
            output::note("this is plain HTTP, so others on the network can read the token");
        }
        let route = if url.path() == "/" && url.query().is_none() { "mcp" } else { "" };
        let authorization = token.map(|token| format!("Bearer {token}"));
        Ok(Some(Remote { url: format!("{url}{route}"), authorization }))
    }
}

fn parse_url(text: &str) -> Result<Uri, &'static str> {
    let is_fit = |url: &Uri| {
        matches!(url.scheme_str(), Some("http" | "https"))
            && url.authority().is_some_and(|place| !place.as_str().contains('@'))
    };
    let url = text.trim().parse().ok().filter(is_fit);
    url.ok_or("give an address with no password, as in https://wiki.example.org/mcp")
}
