//! The `ask_name` tool. The SDK does not bridge the two ways to elicit, so both are here.

use rmcp::{
    ErrorData, RoleServer,
    handler::server::tool::InputResponses,
    model::{
        CallToolResponse, CallToolResult, ClientResult, ContentBlock, ElicitRequest,
        ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema, InputRequest,
        InputRequiredResult, ProtocolVersion, ServerRequest,
    },
    service::RequestContext,
    tool, tool_router,
};

use crate::server::Workspace;

const INPUT_KEY: &str = "name";

#[tool_router(router = ask_tools, vis = "pub")]
impl Workspace {
    #[tool(
        description = "Asks the user for a name and greets them.",
        annotations(read_only_hint = true)
    )]
    async fn ask_name(
        InputResponses(responses): InputResponses,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !can_show_forms(&context) {
            let refusal = ContentBlock::text("The client cannot ask the user");
            return Ok(CallToolResult::error(vec![refusal]).into());
        }
        let answer = if !is_stateless(&context) {
            ask_directly(&context).await?
        } else if let Some(response) = responses.and_then(|mut all| all.remove(INPUT_KEY)) {
            serde_json::from_value(response).map_err(|error| {
                ErrorData::invalid_params(format!("inputResponses.{INPUT_KEY}: {error}"), None)
            })?
        } else {
            let requests = [(INPUT_KEY.into(), InputRequest::Elicitation(question()))];
            return Ok(InputRequiredResult::from_input_requests(requests.into()).into());
        };
        Ok(CallToolResult::success(vec![ContentBlock::text(greeting(answer))]).into())
    }
}

fn can_show_forms(context: &RequestContext<RoleServer>) -> bool {
    context
        .client_capabilities()
        .and_then(|capabilities| capabilities.elicitation)
        .is_some_and(|elicitation| elicitation.supports_form())
}

fn is_stateless(context: &RequestContext<RoleServer>) -> bool {
    context
        .protocol_version()
        .is_some_and(|version| version.as_str() >= ProtocolVersion::V_2026_07_28.as_str())
}

fn question() -> ElicitRequest {
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: "What is your name?".into(),
        requested_schema: ElicitationSchema::builder()
            .required_string("name")
            .build_unchecked(),
    })
}

async fn ask_directly(context: &RequestContext<RoleServer>) -> Result<ElicitResult, ErrorData> {
    let reply = context
        .peer
        .send_request(ServerRequest::ElicitRequest(question()));
    let problem = match context.ct.run_until_cancelled(reply).await {
        Some(Ok(ClientResult::ElicitResult(answer))) => return Ok(answer),
        Some(Ok(_)) => "The client's reply is not an elicitation result".into(),
        Some(Err(error)) => error.to_string(),
        None => "Cancelled".into(),
    };
    Err(ErrorData::internal_error(problem, None))
}

fn greeting(answer: ElicitResult) -> String {
    match (
        answer.action,
        answer.content.unwrap_or_default()["name"].as_str(),
    ) {
        (ElicitationAction::Accept, Some(name)) => format!("Hello, {name}!"),
        _ => "No name given".into(),
    }
}
