//! The MCP handler that every transport serves.

use std::cell::Cell;
use std::sync::Arc;

use inkdex_library::{BuildProgress, Caller, Cancellation};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::call::{Access, Call};
use crate::tool::{Effect, Tool};
use crate::{prompts, writing};

/// Bounds the calls that run at once, each of which holds a thread and a database connection.
static TURNS: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(64);

#[derive(Clone)]
pub struct Server {
    pub(crate) access: Arc<Access>,
    /// In the order in which they are listed.
    tools: Arc<[Tool]>,
}

impl Server {
    pub fn new(access: Access) -> Self {
        Self { access: Arc::new(access), tools: writing::tools().into() }
    }

    /// The same tools, for another client.
    pub(crate) fn with_access(&self, access: Access) -> Self {
        Self { access: Arc::new(access), tools: Arc::clone(&self.tools) }
    }

    /// The tools that this client may call, each with its position.
    fn offered(&self) -> impl Iterator<Item = (usize, &Tool)> {
        let is_allowed = |tool: &Tool| tool.effect == Effect::Reads || !self.access.read_only;
        self.tools.iter().enumerate().filter(move |(_, tool)| is_allowed(tool))
    }

    fn position(&self, name: &str) -> Result<usize, ErrorData> {
        let found = self.offered().find(|(_, tool)| tool.name == name);
        found.map(|(position, _)| position).ok_or_else(|| {
            let names: Vec<_> = self.offered().map(|(_, tool)| tool.name).collect();
            let access = if self.access.read_only { "read-only access" } else { "the server" };
            let message = format!("{access} offers no tool {name:.80}, only: {}", names.join(", "));
            ErrorData::invalid_params(message, None)
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("inkdex", env!("CARGO_PKG_VERSION")))
            .with_instructions(prompts::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.offered().map(|(_, tool)| tool.definition()).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tools, position) = (Arc::clone(&self.tools), self.position(&request.name)?);
        let call = Call::new(Arc::clone(&self.access), Client { context, reported: Cell::new(0) });
        let run = move || tools[position].call(&call, request.arguments.unwrap_or_default());
        let _turn = TURNS.acquire().await;
        let reply = tokio::task::spawn_blocking(run).await;
        reply.map(Into::into).map_err(|_| ErrorData::internal_error("the tool panicked", None))
    }

    async fn list_prompts(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _context: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        prompts::get(&request.name, &request.arguments.unwrap_or_default()).map(Into::into)
    }
}

/// The client of one request, as a blocked tool sees it.
struct Client {
    context: RequestContext<RoleServer>,
    /// The protocol wants progress to rise with each notification.
    reported: Cell<u64>,
}

impl Caller for Client {
    fn cancellation(&self) -> Cancellation {
        let token = self.context.ct.clone();
        Box::new(move || token.is_cancelled())
    }

    fn report(&self, progress: BuildProgress) {
        let Some(token) = self.context.meta.get_progress_token() else { return };
        if progress.bytes_done <= self.reported.get() {
            return;
        }
        self.reported.set(progress.bytes_done);
        let notification = ProgressNotificationParam::new(token, progress.bytes_done as f64)
            .with_total(progress.bytes_total as f64)
            .with_message(format!("Indexing: {progress}"));
        // A client that has gone hears nothing more, which is no reason to stop.
        _ = tokio::runtime::Handle::current()
            .block_on(self.context.peer.notify_progress(notification));
    }
}
