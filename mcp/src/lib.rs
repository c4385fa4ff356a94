//! Inkdex's MCP server: tools, transports and diagnostics.
//!
//! A [`Server`] is a list of tools and the [`Access`] of whoever calls them. A tool is a plain
//! function from its arguments to its result, which converts and leaves the work to the library.
//! Its schemas, the checks on its arguments and both forms of its reply follow from the two types.

#![warn(missing_docs)]

mod arguments;
mod bridge;
mod brief;
mod call;
mod diagnostics;
mod envelope;
mod failure;
mod http;
mod labels;
mod outline;
mod prompts;
mod schema;
mod secret;
mod server;
mod shutdown;
mod stdio;
mod team;
mod tool;
mod wiki;
mod writing;

pub use bridge::{BridgeOptions, BridgeStartError, serve_bridge};
pub use brief::Detail;
pub use call::Access;
pub use http::Origin;
pub use server::Server;
pub use stdio::serve_stdio;
pub use team::{Grant, Reach, RequestLog, TeamOptions, TeamServer, Token, TokenError, Tokens};
pub use tool::Effect;

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
