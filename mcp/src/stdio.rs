//! MCP on standard input and output.

mod lines;

use std::io;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::io::stdio_pipes;

use self::lines::Lines;
use crate::Server;
use crate::shutdown::{run_to_end, stop_signal};

/// Serves until the input ends or a signal asks it to stop.
pub fn serve_stdio(server: Server) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread();
    let library = server.access.library.clone();
    run_to_end(runtime, &library, async {
        let stop = stop_signal()?;
        let session = async {
            match server.serve(Lines::new(stdio_pipes())).await {
                Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(io::Error::other(error)),
            }
        };
        tokio::select! {
            ended = session => ended,
            () = stop => Ok(()),
        }
    })
}
