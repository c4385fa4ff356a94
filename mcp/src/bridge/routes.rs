//! The endpoints of protocol v1, and the checks on each request: Host, Origin, then token.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use parking_lot::MutexGuard;
use rmcp::model::JsonObject;
use serde::Deserialize;
use serde_json::{Value, json};

use super::error::BridgeError;
use super::pairing::{Holder, Pairing, TOKEN_LIFE};
use super::plugins::{BUILT_IN, Permission, PluginState};
use super::projects::ProjectKey;
use super::snapshot::{self, Snapshot, is_id};
use super::{PROTOCOL_VERSION, Shared};
use crate::http::{self, bearer, header_text, is_loopback_name};
use crate::shutdown::Running;

const HEALTH: &str = "/v1/health";
/// For every body but a snapshot.
const MOST_BODY_BYTES: usize = 64 << 10;

type Reply = Result<Response, BridgeError>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PairRequest {
    pairing_code: String,
    plugin_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ToolRequest {
    protocol_version: u32,
    arguments: JsonObject,
}

pub(super) fn router(bridge: Arc<Shared>) -> Router {
    Router::new()
        .route(HEALTH, get(health))
        .route("/v1/pair", post(pair))
        .route("/v1/unpair", post(unpair))
        .route("/v1/projects/{id}/{action}", any(project))
        .method_not_allowed_fallback(unknown)
        .fallback(unknown)
        .layer(http::cors(&bridge.origins, [header::AUTHORIZATION, header::CONTENT_TYPE]))
        .layer(middleware::from_fn_with_state(Arc::clone(&bridge), check_addresses))
        .with_state(bridge)
}

/// The peer needs no check: the bridge listens on 127.0.0.1 alone.
async fn check_addresses(State(bridge): State<Arc<Shared>>, request: Request, next: Next) -> Reply {
    let host = header_text(request.headers(), header::HOST).and_then(|host| host.rsplit_once(':'));
    if !host.is_some_and(|(name, port)| is_loopback_name(name) && port == bridge.port.to_string()) {
        return Err(BridgeError::HostDenied);
    }
    let is_allowed = match header_text(request.headers(), header::ORIGIN) {
        Some(origin) => bridge.origins.iter().any(|allowed| allowed.as_str() == origin),
        None => request.uri().path() == HEALTH,
    };
    if !is_allowed {
        return Err(BridgeError::OriginDenied);
    }
    let is_preflight = request.method() == Method::OPTIONS;
    let mut response = next.run(request).await;
    if is_preflight {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    Ok(response)
}

async fn health(State(bridge): State<Arc<Shared>>) -> Reply {
    success(json!({ "processState": "ready", "requiresPairing": !bridge.pairing().is_paired() }))
}

async fn pair(State(bridge): State<Arc<Shared>>, request: Request) -> Reply {
    let origin = origin(request.headers()).to_owned();
    let body = read_body(request, MOST_BODY_BYTES, BridgeError::PairingMalformed).await?;
    let PairRequest { pairing_code, plugin_id } = serde_json::from_slice(&body)
        .ok()
        .filter(|request: &PairRequest| (1..=128).contains(&request.pairing_code.chars().count()))
        .ok_or(BridgeError::PairingMalformed)?;
    let plugin = plugin_id.unwrap_or_else(|| BUILT_IN.into());
    bridge.plugins.check_may_pair(&plugin)?;
    let token = bridge.pairing().pair(&pairing_code, Holder { origin, plugin }, Instant::now())?;
    success(json!({ "token": token, "tokenExpiresInSeconds": TOKEN_LIFE.as_secs() }))
}

async fn unpair(State(bridge): State<Arc<Shared>>, headers: HeaderMap) -> Reply {
    bridge.holder(&headers)?;
    let revoked = bridge.pairing().unpair(bearer(&headers).unwrap_or_default(), Instant::now())?;
    success(json!({ "revoked": revoked }))
}

async fn unknown(State(bridge): State<Arc<Shared>>, headers: HeaderMap) -> Reply {
    bridge.holder(&headers).map(|_| not_found())
}

async fn project(
    State(bridge): State<Arc<Shared>>,
    route: Result<Path<(String, String)>, PathRejection>,
    request: Request,
) -> Reply {
    let holder = bridge.holder(request.headers())?;
    let route = route.ok().filter(|Path((id, _))| is_id(id));
    let Path((id, action)) = route.ok_or(BridgeError::ProjectId)?;
    let key = ProjectKey::new(&holder, &id);
    match (request.method().as_str(), action.as_str()) {
        ("GET", "status") => blocking(move || bridge.projects.status(&key, &id)).await,
        ("DELETE", "derived-data") => {
            bridge.plugins.permit(&holder.plugin, Permission::DeleteDerived)?;
            blocking(move || bridge.projects.delete(&key)).await
        }
        ("POST", "snapshot") => {
            bridge.plugins.permit(&holder.plugin, Permission::ExportSnapshot)?;
            // One upload at a time, which bounds the memory that they take.
            let turn = Arc::clone(&bridge.uploads).lock_owned().await;
            let cut_short = BridgeError::Snapshot("its body was cut short".into());
            let body = read_body(request, snapshot::MOST_BODY_BYTES, cut_short).await?;
            blocking(move || {
                let _turn = turn;
                let snapshot = Snapshot::parse(&body)?;
                drop(body);
                bridge.check_sender(&snapshot, &holder, &id)?;
                bridge.projects.activate(&key, &snapshot)
            })
            .await
        }
        ("POST", tool) if bridge.projects.has_tool(tool) => {
            bridge.plugins.permit(&holder.plugin, Permission::InvokeTools)?;
            let body = read_body(request, MOST_BODY_BYTES, BridgeError::ToolRequest).await?;
            let request = serde_json::from_slice(&body)
                .ok()
                .filter(|request: &ToolRequest| request.protocol_version == PROTOCOL_VERSION)
                .ok_or(BridgeError::ToolRequest)?;
            blocking(move || bridge.projects.call(&key, &action, request.arguments)).await
        }
        _ => Ok(not_found()),
    }
}

impl Shared {
    /// The pairing state, without the tokens that have ended.
    fn pairing(&self) -> MutexGuard<'_, Pairing> {
        let mut pairing = self.pairing.lock();
        pairing.sweep(|plugin| self.plugins.state(plugin) == PluginState::Revoked, Instant::now());
        pairing
    }

    fn holder(&self, headers: &HeaderMap) -> Result<Holder, BridgeError> {
        bearer(headers)
            .and_then(|token| self.pairing().holder(token, origin(headers), Instant::now()))
            .ok_or(BridgeError::TokenExpired)
    }

    fn check_sender(
        &self,
        snapshot: &Snapshot,
        holder: &Holder,
        id: &str,
    ) -> Result<(), BridgeError> {
        let invalid = |cause| Err(BridgeError::Snapshot(cause));
        if snapshot.host_project_id != id {
            return Err(BridgeError::ProjectId);
        }
        if snapshot.plugin_id != holder.plugin {
            return invalid(format!("pluginId must be {}", holder.plugin));
        }
        let exported =
            &self.plugins.permit(&holder.plugin, Permission::ExportSnapshot)?.export_categories;
        match snapshot.documents.iter().find(|document| !exported.contains(&document.category)) {
            Some(document) => invalid(format!(
                "{}: the plugin does not export its category",
                document.relative_path
            )),
            None => Ok(()),
        }
    }
}

fn origin(headers: &HeaderMap) -> &str {
    header_text(headers, header::ORIGIN).unwrap_or_default()
}

async fn read_body(
    request: Request,
    limit: usize,
    broken: BridgeError,
) -> Result<Vec<u8>, BridgeError> {
    let (head, body) = request.into_parts();
    http::read_body(&head.headers, body, limit).await.map_err(|status| match status {
        StatusCode::PAYLOAD_TOO_LARGE => BridgeError::TooLarge(limit),
        _ => broken,
    })
}

async fn blocking(work: impl FnOnce() -> Result<Value, BridgeError> + Send + 'static) -> Reply {
    let running = Running::start();
    let done = tokio::task::spawn_blocking(move || (work(), running).0).await;
    success(done.map_err(|_| BridgeError::Internal("a request panicked".into()))??)
}

fn success(data: Value) -> Reply {
    let mut body = json!({ "protocolVersion": PROTOCOL_VERSION, "ok": true });
    body["data"] = data;
    Ok(Json(body).into_response())
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, Json(json!({ "error": "not_found" }))).into_response()
}
