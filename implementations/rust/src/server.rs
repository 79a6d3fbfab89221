//! The MCP handler: identity, resources, the prompt and its completion.

use percent_encoding::percent_decode_str;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    handler::server::{tool::ToolRouter, wrapper::Parameters},
    model::*,
    prompt, prompt_handler, prompt_router,
    schemars::{self, JsonSchema},
    service::RequestContext,
    tool_handler,
};
use serde::Deserialize;

use crate::root::Root;

const ABOUT_URI: &str = "workspace://about";
const GREETING_PREFIX: &str = "workspace://greeting/";
const TEXT_PLAIN: &str = "text/plain";
const FOCUSES: [&str; 4] = ["bugs", "security", "speed", "style"];

#[derive(Clone)]
pub struct Workspace {
    pub root: Root,
    tools: ToolRouter<Self>,
}

#[derive(Deserialize, JsonSchema)]
struct ReviewArgs {
    path: String,
    focus: Option<String>,
}

#[prompt_router]
impl Workspace {
    pub fn new(root: Root) -> Self {
        let tools = Self::basic_tools()
            + Self::ask_tools()
            + Self::file_tools()
            + Self::search_tools()
            + Self::bash_tools();
        Self { root, tools }
    }

    #[prompt(description = "Asks for a review of a file.")]
    async fn review_file(&self, Parameters(args): Parameters<ReviewArgs>) -> Vec<PromptMessage> {
        let focus = args.focus.as_deref().unwrap_or("bugs");
        let text = format!("Review {} for {focus}.", args.path);
        vec![PromptMessage::new_text(Role::User, text)]
    }
}

#[tool_handler(router = self.tools)]
#[prompt_handler]
impl ServerHandler for Workspace {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_completions()
            .enable_prompts()
            .enable_resources()
            .enable_tools()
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
        let text = resource_text(&uri).ok_or_else(|| {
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
}

fn resource_text(uri: &str) -> Option<String> {
    if uri == ABOUT_URI {
        return Some("A small workspace server.".into());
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
