//! One call of a tool: who makes it, and how long they will wait.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use inkdex_library::{BuildProgress, Caller, Cancellation, Library, Vaults};
use serde_json::Value;

use crate::Detail;
use crate::shutdown::Running;
use crate::team::LogLine;

/// With [`Access::PATIENCE`], still less than a minute.
const QUERY_TIME_LIMIT: Duration = Duration::from_secs(30);

/// What a client may reach.
#[derive(Clone)]
pub struct Access {
    /// The works.
    pub library: Library,
    /// The vaults.
    pub vaults: Vaults,
    /// The name that writes to a vault are logged under.
    pub author: Option<String>,
    /// Leaves out the tools that change a user's files.
    pub read_only: bool,
    /// The client is on another machine, and learns nothing of where files are on this one.
    pub remote: bool,
    /// How long a call waits for indexing before it gets `INDEX_BUILDING`.
    pub patience: Duration,
    /// How much a query's reply holds, unless the call says.
    pub detail: Detail,
    /// The line of the request log that the call belongs to.
    pub log_line: Option<Arc<LogLine>>,
}

impl Access {
    /// Well inside the minute after which clients give up on a call.
    pub const PATIENCE: Duration = Duration::from_secs(20);

    /// Access to a library, with no vault and the usual settings.
    pub fn new(library: Library) -> Self {
        Self {
            library,
            vaults: Vaults::default(),
            author: None,
            read_only: false,
            remote: false,
            patience: Self::PATIENCE,
            detail: Detail::Full,
            log_line: None,
        }
    }

    /// With no roots and no vault too: the writing tools then say how to start the server.
    pub(crate) fn serves_writing(&self) -> bool {
        !self.library.roots().is_empty() || !self.serves_wiki()
    }

    pub(crate) fn serves_wiki(&self) -> bool {
        !self.vaults.names().is_empty()
    }

    /// Conceals paths in a result's notices. The rest may be a user's text, and stays verbatim.
    pub(crate) fn conceal_notices(&self, result: &mut Value) {
        for key in ["diagnostics", "notices"] {
            for notice in result.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten() {
                if let Some(Value::String(message)) = notice.get_mut("message") {
                    self.conceal(message);
                }
            }
        }
    }

    /// For a remote client, rewrites the server's own folders in a message as `.`.
    pub(crate) fn conceal(&self, message: &mut String) {
        if !self.remote {
            return;
        }
        let homes = self.library.homes();
        let mut folders: Vec<&Path> = self.library.roots().folders().collect();
        folders.extend(homes.indexes.as_deref().into_iter().chain(homes.cache.as_deref()));
        folders.extend(self.vaults.all().iter().map(|vault| vault.root()));
        folders.sort_by_key(|folder| std::cmp::Reverse(folder.as_os_str().len()));
        for folder in folders.into_iter().filter(|folder| folder.parent().is_some()) {
            *message = message.replace(&*folder.to_string_lossy(), ".");
        }
    }
}

pub(crate) struct Call {
    pub access: Arc<Access>,
    pub started: Instant,
    /// The transport's side of the call, which hears of progress and may cancel.
    client: Box<dyn Caller + Send>,
    _running: Running,
}

impl Call {
    pub fn new(access: Arc<Access>, client: impl Caller + Send + 'static) -> Self {
        Self {
            access,
            started: Instant::now(),
            client: Box::new(client),
            _running: Running::start(),
        }
    }

    pub fn library(&self) -> &Library {
        &self.access.library
    }
}

impl Caller for Call {
    fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.access.patience)
    }

    fn cancellation(&self) -> Cancellation {
        self.client.cancellation()
    }

    fn query_time_limit(&self) -> Option<Duration> {
        Some(QUERY_TIME_LIMIT)
    }

    fn report(&self, progress: BuildProgress) {
        self.client.report(progress);
    }
}
