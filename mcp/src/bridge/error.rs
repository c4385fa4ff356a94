//! The bridge's failures, each with its HTTP status and code.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::PROTOCOL_VERSION;

#[derive(Debug, thiserror::Error)]
pub(super) enum BridgeError {
    #[error("the Host must be 127.0.0.1, localhost or [::1], with the bridge's port")]
    HostDenied,
    #[error("this Origin is not allowed; start the bridge with --host-origin")]
    OriginDenied,
    #[error("the token is missing, expired or another origin's; pair again")]
    TokenExpired,
    #[error("the body must be {{\"pairingCode\": CODE}}")]
    PairingMalformed,
    #[error("the pairing code is wrong; the bridge has printed the current one")]
    PairingWrong,
    #[error("the pairing code has expired; the bridge has printed a new one")]
    PairingExpired,
    #[error("too many wrong codes; try again in a minute")]
    PairingLimited,
    #[error("{0}")]
    PluginDisabled(String),
    #[error("a project id is 1 to 128 of A-Z a-z 0-9 . _ : - and the same in route and snapshot")]
    ProjectId,
    #[error("the body must be {{\"protocolVersion\": 1, \"arguments\": {{...}}}}")]
    ToolRequest,
    #[error("the snapshot is not valid: {0}")]
    Snapshot(String),
    #[error("the project is in use: {0}")]
    Busy(String),
    #[error("the body is over its limit of {0} bytes")]
    TooLarge(usize),
    #[error("the snapshot was not activated, and the project is as it was: {0}")]
    Activation(String),
    #[error("the project has no usable snapshot; upload one")]
    Degraded,
    #[error("the bridge met an unexpected fault: {0}")]
    Internal(String),
}

impl IntoResponse for BridgeError {
    fn into_response(self) -> Response {
        let (status, code) = match self {
            Self::HostDenied => (StatusCode::FORBIDDEN, "BRIDGE_HOST_DENIED"),
            Self::OriginDenied => (StatusCode::FORBIDDEN, "BRIDGE_ORIGIN_DENIED"),
            Self::TokenExpired => (StatusCode::UNAUTHORIZED, "BRIDGE_TOKEN_EXPIRED"),
            Self::PairingMalformed => (StatusCode::BAD_REQUEST, "BRIDGE_PAIRING_CODE_INVALID"),
            Self::PairingWrong => (StatusCode::UNAUTHORIZED, "BRIDGE_PAIRING_CODE_INVALID"),
            Self::PairingExpired => (StatusCode::UNAUTHORIZED, "BRIDGE_PAIRING_CODE_EXPIRED"),
            Self::PairingLimited => (StatusCode::TOO_MANY_REQUESTS, "BRIDGE_PAIRING_LIMITED"),
            Self::PluginDisabled(_) => (StatusCode::FORBIDDEN, "BRIDGE_PLUGIN_DISABLED"),
            Self::ProjectId => (StatusCode::BAD_REQUEST, "BRIDGE_PROJECT_ID_INVALID"),
            Self::ToolRequest => (StatusCode::BAD_REQUEST, "BRIDGE_TOOL_REQUEST_INVALID"),
            Self::Snapshot(_) => (StatusCode::BAD_REQUEST, "BRIDGE_SNAPSHOT_INVALID"),
            Self::Busy(_) => (StatusCode::CONFLICT, "DERIVED_DATA_BUSY"),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, "BRIDGE_REQUEST_TOO_LARGE"),
            Self::Activation(_) => {
                (StatusCode::INTERNAL_SERVER_ERROR, "BRIDGE_SNAPSHOT_ACTIVATION_FAILED")
            }
            Self::Degraded => (StatusCode::INTERNAL_SERVER_ERROR, "BRIDGE_BINDING_DEGRADED"),
            Self::Internal(_) => (StatusCode::INTERNAL_SERVER_ERROR, "BRIDGE_SNAPSHOT_INVALID"),
        };
        let error = json!({ "code": code, "message": self.to_string() });
        let body = json!({ "protocolVersion": PROTOCOL_VERSION, "ok": false, "error": error });
        (status, Json(body)).into_response()
    }
}

/// The message of a system error names no path, so it is safe to send.
impl From<std::io::Error> for BridgeError {
    fn from(error: std::io::Error) -> Self {
        Self::Internal(error.to_string())
    }
}

/// Only the code is sent: the message may name a path.
impl From<inkdex_library::LibraryError> for BridgeError {
    fn from(error: inkdex_library::LibraryError) -> Self {
        Self::Internal(format!("{}. {}", error.code(), error.remedy()))
    }
}
