//! Inkdex's MCP server: tools, transports and diagnostics.
//!
//! A [`Server`] is a list of tools and the [`Access`] of whoever calls them. A tool is a plain
//! function from its arguments to its result, which converts and leaves the work to the library.
//! Its schemas, the checks on its arguments and both forms of its reply follow from the two types.

mod arguments;
mod call;
mod diagnostics;
mod envelope;
mod failure;
mod outline;
mod prompts;
mod schema;
mod server;
mod shutdown;
mod stdio;
mod tool;
mod writing;

pub use call::Access;
pub use server::Server;
pub use stdio::serve_stdio;
pub use tool::Effect;
