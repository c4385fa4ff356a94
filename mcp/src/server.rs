//! The MCP handler that every transport serves.

use std::cell::Cell;
use std::sync::Arc;

use inkdex_library::{BuildProgress, Caller, Cancellation};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ReadResourceRequestParams,
    ReadResourceResponse, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::call::{Access, Call};
use crate::tool::{Effect, Tool};
use crate::{prompts, wiki, writing};

/// Bounds the calls that run at once, each of which holds a thread and a database connection.
static TURNS: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(64);

/// The tools, as one client may use them.
#[derive(Clone)]
pub struct Server {
    pub(crate) access: Arc<Access>,
    /// In the order in which they are listed.
    tools: Arc<[Tool]>,
}

impl Server {
    /// A server of the tools that `access` allows.
    pub fn new(access: Access) -> Self {
        let tools = writing::tools().into_iter().chain(wiki::tools()).collect();
        Self { access: Arc::new(access), tools }
    }

    /// The same tools, for another client.
    pub(crate) fn with_access(&self, access: Access) -> Self {
        Self { access: Arc::new(access), tools: Arc::clone(&self.tools) }
    }

    /// The tools that this client may call, each with its position.
    fn offered(&self) -> impl Iterator<Item = (usize, &Tool)> {
        let access = &self.access;
        let is_allowed = |tool: &Tool| {
            let is_served =
                if tool.is_writing() { access.serves_writing() } else { access.serves_wiki() };
            is_served && (tool.effect == Effect::Reads || !access.read_only)
        };
        self.tools.iter().enumerate().filter(move |(_, tool)| is_allowed(tool))
    }

    /// Runs a request off the thread that serves the protocol.
    async fn blocking<T: Send + 'static>(
        &self,
        context: RequestContext<RoleServer>,
        run: impl FnOnce(&Call) -> Result<T, ErrorData> + Send + 'static,
    ) -> Result<T, ErrorData> {
        let call = Call::new(Arc::clone(&self.access), Client { context, reported: Cell::new(0) });
        // The thread holds the turn, since it runs on if the request is dropped.
        let turn = TURNS.acquire().await;
        let reply = tokio::task::spawn_blocking(move || (run(&call), turn).0).await;
        reply.map_err(|_| ErrorData::internal_error("the call panicked", None))?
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
        let mut capabilities =
            ServerCapabilities::builder().enable_prompts().enable_tools().build();
        let mut instructions = Vec::new();
        if self.access.serves_writing() {
            instructions.push(prompts::INSTRUCTIONS.to_owned());
        }
        if self.access.serves_wiki() {
            instructions.push(wiki::instructions(&self.access.vaults));
            capabilities.resources = Some(Default::default());
        }
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("inkdex", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions.join("\n"))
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
        let run = move |call: &Call| {
            Ok(tools[position].call(call, request.arguments.unwrap_or_default()))
        };
        self.blocking(context, run).await.map(Into::into)
    }

    async fn list_resources(
        &self,
        page: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let cursor = page.and_then(|page| page.cursor);
        self.blocking(context, move |call| wiki::resources::list(call, cursor.as_deref())).await
    }

    async fn list_resource_templates(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(wiki::resources::templates(
            &self.access.vaults,
        )))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.blocking(context, move |call| wiki::resources::read(call, &request.uri))
            .await
            .map(Into::into)
    }

    async fn list_prompts(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let prompts = if self.access.serves_writing() { prompts::list() } else { Vec::new() };
        Ok(ListPromptsResult::with_all_items(prompts))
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
