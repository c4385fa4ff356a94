//! The team server: the same tools, over MCP's streamable HTTP.
//!
//! It keeps no sessions. Each request is checked for its Host, its Origin and its token, and is
//! then served with that token's access and nothing left over from any other.

mod activity;
mod guard;
mod log;
mod tokens;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::{any, get};
use axum::{Json, Router, middleware};
use futures::StreamExt;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tower_http::cors::AllowHeaders;

use self::guard::Refusal;
pub(crate) use self::log::LogLine;
pub use self::log::RequestLog;
pub use self::tokens::{Grant, Reach, Token, TokenError, Tokens};
use crate::Server;
use crate::http::{self, Limits, Origin};
use crate::shutdown::{run_to_end, stop_signal};

const MOST_BODY_BYTES: usize = 4 << 20;

/// How the team server is started.
pub struct TeamOptions {
    /// `None` serves anyone who can connect, which only a loopback address may do.
    pub tokens: Option<Tokens>,
    /// The names by which clients reach the server, besides those of loopback.
    pub hosts: Vec<String>,
    /// The web pages that may call it.
    pub origins: Vec<Origin>,
    /// Calls in flight; any more are told to come back.
    pub most_calls: usize,
    /// Where each request is logged, if anywhere.
    pub log: Option<RequestLog>,
}

/// A server that has its port, and has yet to answer on it.
pub struct TeamServer {
    listener: TcpListener,
    team: Team,
}

struct Team {
    server: Server,
    options: TeamOptions,
    address: SocketAddr,
    calls: Arc<Semaphore>,
    /// Counted apart, so that idle subscribers cannot keep calls out.
    feeds: Arc<Semaphore>,
    transport: StreamableHttpServerConfig,
}

impl TeamServer {
    /// Takes the port.
    pub fn bind(server: Server, address: SocketAddr, options: TeamOptions) -> io::Result<Self> {
        if options.tokens.is_none() && !address.ip().is_loopback() {
            let message = "a server without tokens may listen on loopback only";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let listener = http::listen(address)?;
        // The guard checks Host and Origin, for every route alike.
        let transport = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(MOST_BODY_BYTES);
        let [calls, feeds] = [options.most_calls; 2].map(|most| Arc::new(Semaphore::new(most)));
        let address = listener.local_addr()?;
        Ok(Self { listener, team: Team { server, options, address, calls, feeds, transport } })
    }

    /// The address that it has taken.
    pub fn address(&self) -> SocketAddr {
        self.team.address
    }

    /// Serves until a signal asks it to stop. `ready` runs once signals are caught.
    pub fn run(self, ready: impl FnOnce()) -> io::Result<()> {
        let team = Arc::new(self.team);
        let library = team.server.access.library.clone();
        // Room is left beside all calls and feeds, to tell other clients to come back.
        let mut limits = Limits::default();
        limits.connections += 2 * team.options.most_calls;
        let router = Router::new()
            .route("/health", get(Json(json!({ "status": "ok" }))))
            .route("/mcp", any(mcp))
            .route("/activity", get(activity::subscribe))
            .route("/activity/{vault}", get(activity::subscribe))
            .fallback(async || Refusal::NoSuchRoute)
            .layer(http::cors(&team.options.origins, AllowHeaders::mirror_request()))
            .layer(middleware::from_fn_with_state(Arc::clone(&team), guard::check_addresses))
            .layer(middleware::from_fn_with_state(team.options.log.clone(), log::record))
            .with_state(team);
        run_to_end(tokio::runtime::Builder::new_multi_thread(), &library, async {
            let stop = stop_signal()?;
            ready();
            http::serve(self.listener, router, limits, stop).await
        })
    }
}

async fn mcp(State(team): State<Arc<Team>>, request: Request) -> Result<Response, Refusal> {
    let server = team.server_for(request.headers(), request.extensions().get().cloned())?;
    let permit = Arc::clone(&team.calls).try_acquire_owned().map_err(|_| Refusal::Busy)?;
    let (head, body) = request.into_parts();
    let body =
        http::read_body(&head.headers, body, MOST_BODY_BYTES).await.map_err(Refusal::Body)?;
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(NeverSessionManager::default()),
        team.transport.clone(),
    );
    let response = service.handle(Request::from_parts(head, Body::from(body))).await;
    Ok(holding(permit, response.map(Body::new)))
}

/// A reply that streams is still in flight, so it keeps its permit until it ends.
fn holding(permit: OwnedSemaphorePermit, response: Response) -> Response {
    if axum::body::HttpBody::size_hint(response.body()).exact().is_some() {
        return response;
    }
    response.map(|body| {
        Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _held = &permit;
        }))
    })
}
