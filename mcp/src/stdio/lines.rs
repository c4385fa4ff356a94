//! A transport of one message a line, which answers the lines that it cannot read.
//!
//! The protocol library passes over such a line, and its sender then waits for ever.

use std::{fmt, io};

use rmcp::model::RequestId;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{
    AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH, JsonRpcMessageCodec, JsonRpcMessageCodecError,
};
use rmcp::transport::io::{StdioReader, StdioWriter};
use rmcp::{ErrorData, RoleServer};
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader, Empty};
use tokio::task::JoinHandle;
use tokio_util::codec::Decoder;

type Incoming = RxJsonRpcMessage<RoleServer>;
type Outgoing = TxJsonRpcMessage<RoleServer>;

/// The most that one read adds to a line, which bounds what an endless line can take.
const STEP_BYTES: u64 = 1 << 20;

/// Standard input and output as a transport. Its state outlives a `receive` that is cancelled.
pub(super) struct Lines {
    input: BufReader<StdioReader>,
    /// What has come of the current line.
    line: Vec<u8>,
    output: AsyncRwTransport<RoleServer, Empty, StdioWriter>,
    /// The reply to the last bad line. The next line is not read until it has gone out.
    refusal: Option<JoinHandle<io::Result<()>>>,
}

impl Lines {
    pub fn new((input, output): (StdioReader, StdioWriter)) -> Self {
        let output = AsyncRwTransport::new(tokio::io::empty(), output);
        Self { input: BufReader::new(input), line: Vec::new(), output, refusal: None }
    }

    /// The next line with its end, or `None` once the input ends. Of a line that is too long,
    /// only enough is kept to show that it is.
    async fn next_line(&mut self) -> Option<Vec<u8>> {
        while !self.line.ends_with(b"\n") {
            self.line.truncate(DEFAULT_MAX_LINE_LENGTH);
            let mut step = (&mut self.input).take(STEP_BYTES);
            step.read_until(b'\n', &mut self.line).await.ok().filter(|&read| read > 0)?;
        }
        Some(std::mem::take(&mut self.line))
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(&mut self, item: Outgoing) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(item)
    }

    async fn receive(&mut self) -> Option<Incoming> {
        loop {
            if let Some(refusal) = &mut self.refusal {
                let sent = refusal.await;
                self.refusal = None;
                sent.ok()?.ok()?;
            }
            let line = self.next_line().await?;
            match message_in(&line) {
                Ok(Some(message)) => return Some(message),
                Ok(None) => {}
                Err(fault) => {
                    let reply = Outgoing::error(fault, id_in(&line));
                    self.refusal = Some(tokio::spawn(self.output.send(reply)));
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}

/// The message on a line. A blank line has none, nor has a notification of another protocol.
fn message_in(line: &[u8]) -> Result<Option<Incoming>, ErrorData> {
    if line.len() > DEFAULT_MAX_LINE_LENGTH {
        let most = DEFAULT_MAX_LINE_LENGTH >> 20;
        let message = format!("the message is over {most} MiB; send less in one call");
        return Err(ErrorData::invalid_request(message, None));
    }
    if line.trim_ascii().is_empty() {
        return Ok(None);
    }
    JsonRpcMessageCodec::new().decode(&mut line.into()).map_err(|fault| match fault {
        JsonRpcMessageCodecError::Serde(cause) if !cause.is_data() => {
            let remedy = "send one message a line, in UTF-8, with no character cut in half";
            ErrorData::parse_error(format!("the line is not JSON: {cause}; {remedy}"), None)
        }
        _ => ErrorData::invalid_request("the line is not a JSON-RPC 2.0 message", None),
    })
}

/// The id of a faulty request, if it can be read before the fault is reached.
fn id_in(line: &[u8]) -> Option<RequestId> {
    struct Finder<'a>(&'a mut Option<RequestId>);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
            while let Some(key) = fields.next_key::<String>()? {
                match key.as_str() {
                    "id" => *self.0 = fields.next_value()?,
                    _ => _ = fields.next_value::<IgnoredAny>()?,
                }
            }
            Ok(())
        }
    }

    let mut id = None;
    _ = serde_json::Deserializer::from_slice(line).deserialize_map(Finder(&mut id));
    id
}
