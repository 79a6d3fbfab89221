//! The MCP handler: identity, resources, the prompt and its completion, subscriptions and tasks.

use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    handler::server::{tool::ToolRouter, wrapper::Parameters},
    model::*,
    prompt, prompt_handler, prompt_router,
    schemars::{self, JsonSchema},
    service::{RequestContext, SubscriptionContext},
    task_manager::TaskManager,
    tool_handler,
};
use serde::Deserialize;
use tokio::sync::watch;

use crate::{root::Root, session::Session};

pub const ABOUT_URI: &str = "workspace://about";
const GREETING_PREFIX: &str = "workspace://greeting/";
const TEXT_PLAIN: &str = "text/plain";
const FOCUSES: [&str; 4] = ["bugs", "security", "speed", "style"];

#[derive(Clone)]
pub struct Workspace {
    pub root: Root,
    pub dates_enabled: watch::Sender<bool>,
    /// One for each subscription that is accepted and not yet listened to.
    waiting_receivers: Arc<Mutex<Vec<watch::Receiver<bool>>>>,
    pub session: Arc<Session>,
    pub tasks: TaskManager,
    tools_at_start: ToolRouter<Self>,
    all_tools: ToolRouter<Self>,
}

#[derive(Deserialize, JsonSchema)]
struct ReviewArgs {
    path: String,
    focus: Option<String>,
}

#[prompt_router]
impl Workspace {
    pub fn new(root: Root) -> Self {
        let all_tools = Self::basic_tools()
            + Self::ask_tools()
            + Self::date_tools()
            + Self::file_tools()
            + Self::search_tools()
            + Self::bash_tools();
        Self {
            root,
            dates_enabled: watch::Sender::new(false),
            waiting_receivers: Arc::default(),
            session: Arc::default(),
            tasks: TaskManager::new(),
            tools_at_start: all_tools.clone().with_disabled("weekday"),
            all_tools,
        }
    }

    pub fn for_new_session(&self) -> Self {
        Self {
            waiting_receivers: Arc::default(),
            session: Arc::default(),
            ..self.clone()
        }
    }

    fn has_dates(&self) -> bool {
        *self.dates_enabled.borrow()
    }

    fn tools(&self) -> &ToolRouter<Self> {
        if self.has_dates() {
            &self.all_tools
        } else {
            &self.tools_at_start
        }
    }

    #[prompt(description = "Asks for a review of a file.")]
    async fn review_file(&self, Parameters(args): Parameters<ReviewArgs>) -> Vec<PromptMessage> {
        let focus = args.focus.as_deref().unwrap_or("bugs");
        let text = format!("Review {} for {focus}.", args.path);
        vec![PromptMessage::new_text(Role::User, text)]
    }
}

#[tool_handler(router = self.tools())]
#[prompt_handler]
impl ServerHandler for Workspace {
    #[expect(deprecated, reason = "2026-07-28 deprecates logging")]
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_completions()
            .enable_logging()
            .enable_prompts()
            .enable_resources()
            .enable_resources_subscribe()
            .enable_tools()
            .enable_tool_list_changed()
            .enable_tasks()
            .build();
        ServerConfig::new(capabilities).with_server_info(Implementation::new("workspace", "1.0.0"))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let about = Resource::new(ABOUT_URI, "about")
            .with_description("What this server is.")
            .with_mime_type(TEXT_PLAIN);
        Ok(ListResourcesResult::with_all_items(vec![about]))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let greeting = ResourceTemplate::new(format!("{GREETING_PREFIX}{{name}}"), "greeting")
            .with_description("Greets someone by name.")
            .with_mime_type(TEXT_PLAIN);
        Ok(ListResourceTemplatesResult::with_all_items(vec![greeting]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let uri = request.uri;
        let text = resource_text(&uri, self.has_dates()).ok_or_else(|| {
            ErrorData::resource_not_found(
                "Resource not found",
                Some(serde_json::json!({ "uri": uri })),
            )
        })?;
        let contents = ResourceContents::text(text, uri).with_mime_type(TEXT_PLAIN);
        Ok(ReadResourceResult::new(vec![contents]).into())
    }

    async fn complete(
        &self,
        request: CompleteRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CompleteResult, ErrorData> {
        let argument = request.argument;
        let prompt = request.r#ref.as_prompt_name();
        if let Some(unknown) = prompt.filter(|name| *name != "review_file") {
            let message = format!("Unknown prompt: {unknown}");
            return Err(ErrorData::invalid_params(message, None));
        }
        if prompt.is_none() || argument.name != "focus" {
            let mut nothing = CompleteResult::default();
            nothing.completion.has_more = Some(false);
            return Ok(nothing);
        }
        let values = FOCUSES
            .into_iter()
            .filter(|focus| focus.starts_with(&argument.value))
            .map(String::from)
            .collect();
        CompletionInfo::with_all_values(values)
            .map(CompleteResult::new)
            .map_err(|problem| ErrorData::internal_error(problem, None))
    }

    #[expect(deprecated, reason = "2026-07-28 deprecates logging")]
    async fn set_level(
        &self,
        request: SetLevelRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.session.set_level(request.level);
        Ok(())
    }

    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.session.set_subscribed(&request.uri, true);
        Ok(())
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.session.set_subscribed(&request.uri, false);
        Ok(())
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        // The SDK acknowledges before it calls `listen`, and a quick client acts in between.
        let receiver = self.dates_enabled.subscribe();
        self.waiting_receivers.lock().ok()?.push(receiver);
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let waiting = self
            .waiting_receivers
            .lock()
            .ok()
            .and_then(|mut all| all.pop());
        let mut calls = waiting.ok_or(ErrorData::internal_error(
            "No subscription was accepted",
            None,
        ))?;
        let announce = async {
            while calls.changed().await.is_ok() {
                // The sink refuses what the client did not ask for.
                let _ = context.sink().notify_tool_list_changed().await;
                let _ = context.sink().notify_resource_updated(ABOUT_URI).await;
            }
        };
        context
            .request_context()
            .ct
            .run_until_cancelled(announce)
            .await;
        Ok(())
    }

    async fn get_task(
        &self,
        request: GetTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        self.tasks
            .get_task(&request.task_id)
            .map(GetTaskResult::new)
    }

    async fn update_task(
        &self,
        request: UpdateTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.tasks
            .update_task(&request.task_id, request.input_responses)
    }

    async fn cancel_task(
        &self,
        request: CancelTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.tasks.cancel_task(&request.task_id)
    }
}

pub fn is_stateless(context: &RequestContext<RoleServer>) -> bool {
    context
        .protocol_version()
        .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str())
}

fn resource_text(uri: &str, has_dates: bool) -> Option<String> {
    if uri == ABOUT_URI {
        let ending = if has_dates { ", with dates." } else { "." };
        return Some(format!("A small workspace server{ending}"));
    }
    // The SDK does not match templates. A `{name}` is one path segment.
    let name = uri
        .strip_prefix(GREETING_PREFIX)
        .filter(|name| !name.is_empty() && !name.contains(['/', '?', '#']))?;
    Some(format!(
        "Hello, {}!",
        percent_decode_str(name).decode_utf8_lossy()
    ))
}
