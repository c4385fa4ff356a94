//! Downloads a model's files. This is the only code of Inkdex that opens a connection.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use crate::ModelError;

const HUGGING_FACE: &str = "https://huggingface.co";
const PATIENCE: Duration = Duration::from_secs(120);

/// Told a file's name, how many of its bytes have come, and how many it has if that is known.
pub type DownloadProgress<'a> = &'a dyn Fn(&str, u64, Option<u64>);

/// One model on the hub.
pub(crate) struct Repository {
    agent: Agent,
    address: String,
}

impl Repository {
    /// The model of this name at `HF_ENDPOINT`, or else at Hugging Face; `None` if it is no name.
    pub fn named(name: &str) -> Option<Self> {
        let is_part = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        name.split_once('/').filter(|(owner, model)| is_part(owner) && is_part(model))?;
        let endpoint = std::env::var("HF_ENDPOINT").ok().filter(|it| !it.trim().is_empty());
        let endpoint = endpoint.as_deref().unwrap_or(HUGGING_FACE).trim().trim_end_matches('/');
        #[allow(deprecated, reason = "the other provider is a far larger C library to build")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .https_only(endpoint.starts_with("https:"))
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE))
            .user_agent(concat!("inkdex/", env!("CARGO_PKG_VERSION")));
        Some(Self {
            agent: config.build().into(),
            address: format!("{endpoint}/{name}/resolve/main"),
        })
    }

    /// Copies a file into `folder`. That the model lacks it is an error only if it `is_needed`.
    pub fn download(
        &self,
        file: &str,
        is_needed: bool,
        folder: &Path,
        progress: DownloadProgress,
    ) -> Result<(), ModelError> {
        let (url, path) = (format!("{}/{file}", self.address), folder.join(file));
        let failed = |reason: String| ModelError::Download { url: url.clone(), reason };
        let body = match self.agent.get(&url).call() {
            Ok(response) => response.into_body(),
            Err(ureq::Error::StatusCode(404)) if !is_needed => return Ok(()),
            Err(ureq::Error::StatusCode(status @ (401 | 403 | 404))) => {
                return Err(failed(format!("there is no such public file (status {status})")));
            }
            Err(error) => return Err(failed(error.to_string())),
        };
        let created = fs::create_dir_all(path.parent().unwrap_or(folder));
        let mut copy = created.and_then(|()| File::create(&path)).map_err(ModelError::at(&path))?;
        let (length, mut done) = (body.content_length(), 0);
        let (mut reader, mut buffer) = (body.into_reader(), vec![0; 1 << 18]);
        loop {
            let count = reader.read(&mut buffer).map_err(|error| failed(error.to_string()))?;
            if count == 0 {
                return Ok(());
            }
            copy.write_all(&buffer[..count]).map_err(ModelError::at(&path))?;
            done += count as u64;
            progress(file, done, length);
        }
    }
}
