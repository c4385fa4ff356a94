//! The web pages that may call a server.

use std::time::Duration;

use axum::http::{HeaderValue, Method, Uri, header};
use tower_http::cors::{AllowHeaders, CorsLayer};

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
    /// Whether it is this machine, over plain HTTP.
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
