//! The HTTP plumbing that the team server and the host bridge share.

mod connections;
mod origin;

use std::time::Duration;

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use futures::StreamExt;

pub(crate) use self::connections::{Limits, listen, serve};
pub use self::origin::Origin;
pub(crate) use self::origin::{cors, is_loopback_name};

const BODY_TIME: Duration = Duration::from_secs(60);
/// How far past its limit a body is still read, and dropped. A client that is cut off while it
/// sends sees a broken connection in place of the refusal.
const DRAINED_BYTES: usize = 16 << 20;

/// A header's text; one that is not text is empty, so that it matches nothing.
pub(crate) fn header_text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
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
