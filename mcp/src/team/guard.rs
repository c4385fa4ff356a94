//! Who may ask the team server anything, and what they are told if not.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use inkdex_library::Code;
use serde_json::json;

use super::log::RefusalCode;
use super::{LogLine, Team};
use crate::failure::Failure;
use crate::http::{bearer, header_text, is_loopback_name};
use crate::{Access, Server};

pub(super) enum Refusal {
    Host,
    Origin,
    Token,
    Expired,
    /// A request came through a proxy to a server that checks no token.
    Proxied,
    TokensUnreadable,
    Busy,
    Body(StatusCode),
    NoSuchRoute,
    NoSuchVault,
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, code, message, recovery) = match self {
            Self::Host => (
                StatusCode::FORBIDDEN,
                Code::HostDenied,
                "the server does not go by this Host",
                "Start it with --allow-host NAME.",
            ),
            Self::Origin => (
                StatusCode::FORBIDDEN,
                Code::OriginDenied,
                "pages of this Origin may not call the server",
                "Start it with --allow-origin ORIGIN.",
            ),
            Self::Token => (
                StatusCode::UNAUTHORIZED,
                Code::TokenInvalid,
                "the bearer token is missing, wrong or revoked",
                "Send `Authorization: Bearer TOKEN`; `inkdex token add` makes one.",
            ),
            Self::Expired => (
                StatusCode::UNAUTHORIZED,
                Code::TokenExpired,
                "the bearer token has expired",
                "Ask for a new one; `inkdex token add` makes it, under the same name if wanted.",
            ),
            Self::Proxied => (
                StatusCode::FORBIDDEN,
                Code::ProxyDenied,
                "a server without tokens does not answer through a proxy",
                "Start it without --no-auth.",
            ),
            Self::TokensUnreadable => (
                StatusCode::INTERNAL_SERVER_ERROR,
                Code::TokensUnreadable,
                "the server cannot read its tokens",
                "`inkdex token list` on the server says why.",
            ),
            Self::Busy => (
                StatusCode::SERVICE_UNAVAILABLE,
                Code::ServerBusy,
                "too many calls are in flight",
                "Try again in a moment.",
            ),
            Self::Body(status) => (
                status,
                Code::BodyRefused,
                "the body is too large, too slow or cut short",
                "Send at most 4 MiB, within a minute.",
            ),
            Self::NoSuchVault => (
                StatusCode::NOT_FOUND,
                Code::VaultNotFound,
                "the token reaches no such vault",
                "Use /activity/NAME, with a name given to --wiki.",
            ),
            Self::NoSuchRoute => {
                (StatusCode::NOT_FOUND, Code::NotFound, "there is no such route", "MCP is at /mcp.")
            }
        };
        let body = Json(json!({ "error": Failure::new(code, message, recovery) }));
        let mut response = (status, body).into_response();
        response.extensions_mut().insert(RefusalCode(code));
        let headers = response.headers_mut();
        match self {
            Self::Token | Self::Expired => {
                headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
            }
            Self::Busy => headers.insert(header::RETRY_AFTER, 1.into()),
            _ => None,
        };
        response
    }
}

/// Keeps web pages out: a rebound DNS name shows in Host, and any other page in Origin.
pub(super) async fn check_addresses(
    State(team): State<Arc<Team>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let headers = request.headers();
    let authority = header_text(headers, header::HOST).unwrap_or_default();
    let host = authority.parse::<Authority>().map(|parsed| parsed.host().to_ascii_lowercase());
    let host = host.ok().filter(|host| team.goes_by(host)).ok_or(Refusal::Host)?;
    // Some clients send the server's own origin, under which there is no page.
    let is_allowed = |origin: &str| {
        is_loopback_name(&host) && origin.strip_prefix("http://") == Some(authority)
            || team.options.origins.iter().any(|allowed| allowed.as_str() == origin)
    };
    if !header_text(headers, header::ORIGIN).is_none_or(is_allowed) {
        return Err(Refusal::Origin);
    }
    Ok(next.run(request).await)
}

impl Team {
    fn goes_by(&self, host: &str) -> bool {
        let own = self.address.ip();
        // An address cannot be rebound, and a server on all interfaces may have any.
        let is_own_address = |ip: IpAddr| ip == own || own.is_unspecified();
        is_loopback_name(host)
            || host.trim_matches(['[', ']']).parse().is_ok_and(is_own_address)
            || self.options.hosts.iter().any(|name| name.eq_ignore_ascii_case(host))
    }

    /// The server as the request's token may use it.
    pub(super) fn server_for(
        &self,
        headers: &HeaderMap,
        log_line: Option<Arc<LogLine>>,
    ) -> Result<Server, Refusal> {
        let mut access = Access { remote: true, log_line, ..Access::clone(&self.server.access) };
        let Some(tokens) = &self.options.tokens else {
            let forwarding = ["forwarded", "via", "x-forwarded-for", "x-real-ip"];
            if forwarding.into_iter().any(|name| headers.contains_key(name)) {
                return Err(Refusal::Proxied);
            }
            return Ok(self.server.with_access(access));
        };
        let grant = tokens.grant_of(bearer(headers).ok_or(Refusal::Token)?);
        let grant = grant.map_err(|_| Refusal::TokensUnreadable)?.ok_or(Refusal::Token)?;
        if let Some(line) = &access.log_line {
            line.fields.lock().token = Some(grant.name.clone());
        }
        if grant.has_expired() {
            return Err(Refusal::Expired);
        }
        access.read_only |= grant.read_only;
        if let Some(reach) = &grant.only {
            access.library = access.library.with_roots(access.library.roots().within(&reach.roots));
            access.vaults = access.vaults.only(&reach.vaults);
        }
        access.author = Some(grant.name.clone());
        Ok(self.server.with_access(access))
    }
}
