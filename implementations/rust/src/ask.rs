//! The tools that ask the client. The SDK does not bridge the two ways to ask, so both are here.
#![expect(deprecated, reason = "2026-07-28 deprecates sampling and roots")]

use rmcp::{
    ErrorData, RoleServer,
    handler::server::tool::InputResponses,
    handler::server::wrapper::Parameters,
    model::{
        CallToolResponse, CallToolResult, ContentBlock, CreateMessageRequest,
        CreateMessageRequestParams, CreateMessageResult, ElicitRequest, ElicitRequestParams,
        ElicitResult, ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult,
        ListRootsRequest, ListRootsResult, SamplingMessage, ServerRequest,
    },
    schemars::{self, JsonSchema},
    service::RequestContext,
    tool, tool_router,
};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    root::Refusable,
    server::{Workspace, is_stateless},
};

type Response = Result<CallToolResponse, ErrorData>;

#[derive(Deserialize, JsonSchema)]
struct PromptArgs {
    prompt: String,
}

#[tool_router(router = ask_tools, vis = "pub")]
impl Workspace {
    #[tool(
        description = "Asks the user for a name and greets them.",
        annotations(read_only_hint = true)
    )]
    async fn ask_name(responses: InputResponses, context: RequestContext<RoleServer>) -> Response {
        let elicitation = context
            .client_capabilities()
            .and_then(|all| all.elicitation);
        if !elicitation.is_some_and(|modes| modes.supports_form()) {
            return refuse("The client cannot ask the user");
        }
        let question = InputRequest::Elicitation(ElicitRequest::new(
            ElicitRequestParams::FormElicitationParams {
                meta: None,
                message: "What is your name?".into(),
                requested_schema: ElicitationSchema::builder()
                    .required_string("name")
                    .build_unchecked(),
            },
        ));
        ask(&context, responses, "name", question, greeting).await
    }

    #[tool(
        description = "Asks the client's model.",
        annotations(read_only_hint = true)
    )]
    async fn ask_model(
        Parameters(args): Parameters<PromptArgs>,
        responses: InputResponses,
        context: RequestContext<RoleServer>,
    ) -> Response {
        if context
            .client_capabilities()
            .is_none_or(|all| all.sampling.is_none())
        {
            return refuse("The client has no model");
        }
        let params =
            CreateMessageRequestParams::new(vec![SamplingMessage::user_text(args.prompt)], 100);
        let question = InputRequest::CreateMessage(CreateMessageRequest::new(params));
        ask(&context, responses, "reply", question, quotation).await
    }

    #[tool(
        description = "Lists the client's roots.",
        annotations(read_only_hint = true)
    )]
    async fn list_roots(
        responses: InputResponses,
        context: RequestContext<RoleServer>,
    ) -> Response {
        if context
            .client_capabilities()
            .is_none_or(|all| all.roots.is_none())
        {
            return refuse("The client has no roots");
        }
        let question = InputRequest::ListRoots(ListRootsRequest::default());
        ask(&context, responses, "roots", question, listing).await
    }
}

fn refuse(text: &str) -> Response {
    Ok(CallToolResult::error(vec![ContentBlock::text(text)]).into())
}

/// Puts the client's answer into words, or asks a stateless client to call again with it.
async fn ask<Answer: DeserializeOwned>(
    context: &RequestContext<RoleServer>,
    InputResponses(responses): InputResponses,
    key: &str,
    question: InputRequest,
    word: fn(Answer) -> Refusable<String>,
) -> Response {
    let answer = if !is_stateless(context) {
        ask_directly(context, question)
            .await
            .map_err(|problem| ErrorData::internal_error(problem, None))?
    } else if let Some(response) = responses.and_then(|mut all| all.remove(key)) {
        response
    } else {
        let requests = [(key.into(), question)];
        return Ok(InputRequiredResult::from_input_requests(requests.into()).into());
    };
    let answer = serde_json::from_value(answer).map_err(|error| {
        ErrorData::invalid_params(format!("The answer to {key}: {error}"), None)
    })?;
    match word(answer) {
        Ok(text) => Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into()),
        Err(text) => refuse(&text),
    }
}

async fn ask_directly(
    context: &RequestContext<RoleServer>,
    question: InputRequest,
) -> Result<serde_json::Value, String> {
    let request = match question {
        InputRequest::Elicitation(request) => ServerRequest::ElicitRequest(request),
        InputRequest::CreateMessage(request) => ServerRequest::CreateMessageRequest(request),
        InputRequest::ListRoots(request) => ServerRequest::ListRootsRequest(request),
        _ => return Err("Unknown kind of question".into()),
    };
    let reply = context
        .ct
        .run_until_cancelled(context.peer.send_request(request))
        .await;
    let answer = reply
        .ok_or("Cancelled")?
        .map_err(|error| error.to_string())?;
    serde_json::to_value(answer).map_err(|error| error.to_string())
}

fn greeting(answer: ElicitResult) -> Refusable<String> {
    let content = answer.content.unwrap_or_default();
    Ok(match (answer.action, content["name"].as_str()) {
        (ElicitationAction::Accept, Some(name)) => format!("Hello, {name}!"),
        _ => "No name given".into(),
    })
}

fn quotation(answer: CreateMessageResult) -> Refusable<String> {
    let first = answer
        .message
        .content
        .first()
        .and_then(|block| block.as_text());
    Ok(format!(
        "The model says: {}",
        first.ok_or("The model gave no text")?.text
    ))
}

fn listing(answer: ListRootsResult) -> Refusable<String> {
    if answer.roots.is_empty() {
        return Ok("No roots".into());
    }
    let uris: Vec<_> = answer.roots.into_iter().map(|root| root.uri).collect();
    Ok(uris.join("\n"))
}
