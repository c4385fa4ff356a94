//! The host bridge, protocol v1: a browser writing app uploads its project to a loopback port and
//! calls the writing tools on that copy.

mod error;
mod layout;
mod pairing;
mod plugins;
mod projects;
mod routes;
mod snapshot;
mod swap;

use std::fs::{File, TryLockError};
use std::io::{self, IsTerminal, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use inkdex_library::{Location, create_private_folder};
use parking_lot::Mutex;

use self::pairing::Pairing;
use self::plugins::Plugins;
use self::projects::Projects;
use crate::http::{self, Limits, Origin};
use crate::shutdown::{run_to_end, stop_signal};

const PROTOCOL_VERSION: u32 = 1;

/// How the bridge is started.
pub struct BridgeOptions {
    /// Holds the uploaded projects and their indexes.
    pub root: PathBuf,
    /// The port on loopback.
    pub port: u16,
    /// The web pages that may call it.
    pub origins: Vec<Origin>,
    /// Manifests of plugins besides the built-in one.
    pub plugins: Vec<PathBuf>,
}

/// Why the bridge did not start.
#[derive(Debug, thiserror::Error)]
pub enum BridgeStartError {
    /// Another bridge has the folder.
    #[error("another bridge is running on this root; stop it, or give another --root")]
    AlreadyRunning,
    /// A plugin's manifest has this fault.
    #[error("{0}")]
    Plugin(String),
    /// Its folder or its port could not be used.
    #[error(transparent)]
    Io(#[from] io::Error),
}

struct Shared {
    port: u16,
    origins: Vec<Origin>,
    pairing: Mutex<Pairing>,
    plugins: Plugins,
    projects: Projects,
    uploads: Arc<tokio::sync::Mutex<()>>,
}

/// Serves until a signal asks it to stop, or the program that started it closes its input.
pub fn serve_bridge(options: BridgeOptions) -> Result<(), BridgeStartError> {
    let own = options.root.join(".bridge");
    create_private_folder(&own).map_err(|error| {
        io::Error::new(error.kind(), format!("{}: {error}", options.root.display()))
    })?;
    let root = Location::folder(&options.root).map_err(io::Error::other)?.root;
    // The system frees the lock of a process that has died.
    let lock = File::create(own.join("instance.lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => BridgeStartError::AlreadyRunning,
        TryLockError::Error(error) => error.into(),
    })?;
    let plugins = Plugins::load(&options.plugins, own.join("plugin-state.json"));
    let listener = http::listen(SocketAddr::from((Ipv4Addr::LOCALHOST, options.port)))?;
    let address = listener.local_addr()?;
    let bridge = Arc::new(Shared {
        port: address.port(),
        origins: options.origins,
        pairing: Mutex::new(Pairing::new(Instant::now())?),
        plugins: plugins.map_err(BridgeStartError::Plugin)?,
        projects: Projects::open(&root)?,
        uploads: Arc::default(),
    });
    let library = bridge.projects.library().clone();
    Ok(run_to_end(tokio::runtime::Builder::new_multi_thread(), &library, async {
        let signal = stop_signal()?;
        _ = writeln!(io::stderr(), "Inkdex's bridge is listening on http://{address}");
        bridge.pairing.lock().announce("startup");
        let stop = async {
            tokio::select! {
                () = signal => {}
                _ = end_of_input(), if has_input() => {}
            }
        };
        http::serve(listener, routes::router(bridge), Limits::default(), stop).await
    })?)
}

async fn end_of_input() -> io::Result<u64> {
    tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await
}

/// A service has the null device for its input, which ends at once, and a background job is
/// stopped if it reads its terminal. Neither says anything about when to stop.
fn has_input() -> bool {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        use std::os::unix::fs::FileTypeExt;
        let metadata =
            io::stdin().as_fd().try_clone_to_owned().and_then(|input| File::from(input).metadata());
        if metadata.is_ok_and(|metadata| metadata.file_type().is_char_device()) {
            return false;
        }
    }
    #[cfg(windows)]
    if winapi_util::file::typ(io::stdin()).is_ok_and(|kind| kind.is_char()) {
        return false;
    }
    !io::stdin().is_terminal()
}
