//! `inkdex bridge`.

use std::path::PathBuf;

use inkdex_mcp::{BridgeOptions, BridgeStartError, Origin, serve_bridge};

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds uploaded projects and their indexes
    #[arg(long, value_name = "DIR")]
    root: PathBuf,
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, default_value_t = 48931)]
    port: u16,
    /// The origin of a writing app that may connect, such as http://localhost:5173; may repeat
    #[arg(long = "host-origin", value_name = "ORIGIN", value_parser = loopback_origin)]
    origins: Vec<Origin>,
    /// The manifest of a plugin besides Storyforge; may repeat
    #[arg(long = "plugin", value_name = "FILE")]
    plugins: Vec<PathBuf>,
}

fn loopback_origin(text: &str) -> Result<Origin, &'static str> {
    let origin = Some(text.parse()?).filter(Origin::is_plain_loopback);
    origin.ok_or("it must start with http://localhost, http://127.0.0.1 or http://[::1]")
}

pub fn run(Arguments { root, port, origins, plugins }: Arguments) -> Result<(), Failure> {
    serve_bridge(BridgeOptions { root, port, origins, plugins }).map_err(|error| {
        let status = match error {
            BridgeStartError::AlreadyRunning => 3,
            BridgeStartError::Plugin(_) => 2,
            BridgeStartError::Io(_) => 1,
        };
        Failure::Other { status, message: error.to_string() }
    })
}
