//! The HTTP plumbing that the team server and the host bridge share.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::serve::ListenerExt;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures::{FutureExt, StreamExt};
use tower_http::cors::{AllowHeaders, CorsLayer};

const BODY_TIME: Duration = Duration::from_secs(60);
/// How far past its limit a body is still read, and dropped. A client that is cut off while it
/// sends sees a broken connection in place of the refusal.
const DRAINED_BYTES: usize = 16 << 20;
/// How long open connections get to finish once the server is asked to stop.
const LINGER: Duration = Duration::from_millis(1500);

/// A web origin as a browser sends it: a scheme, a host and maybe a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin(String);

impl std::str::FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_lowercase();
        let uri = text.parse::<Uri>().ok();
        let parts =
            uri.as_ref().and_then(|uri| Some((uri.scheme_str()?, uri.host()?, uri.port_u16())));
        let (scheme, host, port) = parts.unwrap_or_default();
        let bare = format!("{scheme}://{host}");
        let whole = port.map_or_else(|| bare.clone(), |port| format!("{bare}:{port}"));
        if whole != text || host.contains('*') {
            return Err("give a scheme, a host and maybe a port, as in http://localhost:5173");
        }
        let is_implied = matches!((scheme, port), ("http", Some(80)) | ("https", Some(443)));
        Ok(Self(if is_implied { bare } else { whole }))
    }
}

impl Origin {
    pub fn is_plain_loopback(&self) -> bool {
        self.0.parse::<Uri>().is_ok_and(|uri| {
            uri.scheme_str() == Some("http") && uri.host().is_some_and(is_loopback_name)
        })
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

pub(crate) fn is_loopback_name(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "[::1]")
}

/// Lets pages from `origins` read replies.
pub(crate) fn cors(origins: &[Origin], headers: impl Into<AllowHeaders>) -> CorsLayer {
    let origins = origins.iter().filter_map(|origin| HeaderValue::from_str(&origin.0).ok());
    CorsLayer::new()
        .allow_origin(origins.collect::<Vec<_>>())
        .allow_methods([Method::GET, Method::POST, Method::DELETE, Method::OPTIONS])
        .allow_headers(headers)
        .allow_private_network(true)
        .max_age(Duration::from_secs(600))
        .vary([header::ORIGIN])
}

/// A header's text; one that is not text is empty, so that it matches nothing.
pub(crate) fn header_text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// `BYTES` bytes from the system's generator, in base64url.
pub(crate) fn secret<const BYTES: usize>() -> io::Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

/// A whole body of at most `limit` bytes, or the status that refuses it.
pub(crate) async fn read_body(
    headers: &HeaderMap,
    body: Body,
    limit: usize,
) -> Result<Vec<u8>, StatusCode> {
    let patience = if headers.contains_key(header::EXPECT) { limit } else { limit + DRAINED_BYTES };
    let declared = header_text(headers, header::CONTENT_LENGTH).and_then(|text| text.parse().ok());
    if declared.is_some_and(|length: u64| length > patience as u64) {
        return Err(StatusCode::PAYLOAD_TOO_LARGE);
    }
    let reading = async {
        let (mut chunks, mut bytes, mut received) = (body.into_data_stream(), Vec::new(), 0);
        while received <= patience
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk.map_err(|_| StatusCode::BAD_REQUEST)?;
            received += chunk.len();
            if received <= limit {
                bytes.extend_from_slice(&chunk);
            }
        }
        if received > limit { Err(StatusCode::PAYLOAD_TOO_LARGE) } else { Ok(bytes) }
    };
    tokio::time::timeout(BODY_TIME, reading).await.unwrap_or(Err(StatusCode::REQUEST_TIMEOUT))
}

pub(crate) fn listen(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    std::net::TcpListener::bind(address).map_err(|error| {
        io::Error::new(
            error.kind(),
            format!("cannot listen on {address}: {error}; try another port"),
        )
    })
}

/// Serves until `stop`, and then a moment more for the requests that are under way.
pub(crate) async fn serve(
    listener: std::net::TcpListener,
    router: Router,
    stop: impl Future<Output = ()> + Send + 'static,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| {
        // Without it a reply in two writes waits for the client's delayed acknowledgement.
        _ = stream.set_nodelay(true);
    });
    let stop = stop.shared();
    tokio::select! {
        ended = axum::serve(listener, router).with_graceful_shutdown(stop.clone()) => ended,
        () = stop.then(|()| tokio::time::sleep(LINGER)) => Ok(()),
    }
}
