"""The tools that ask the client. The SDK's resolvers bridge the two ways to ask, but choose the key themselves."""

from typing import TypeVar

from mcp.server.mcpserver import Context
from mcp.shared.message import ServerMessageMetadata
from mcp_types import (
    CreateMessageRequest,
    CreateMessageRequestParams,
    CreateMessageResultWithTools,
    ElicitRequest,
    ElicitRequestFormParams,
    ElicitResult,
    InputRequest,
    InputRequiredResult,
    ListRootsRequest,
    ListRootsResult,
    SamplingMessage,
    TextContent,
)

from .workspace import Refusal, Workspace, is_stateless

Answer = TypeVar("Answer", ElicitResult, CreateMessageResultWithTools, ListRootsResult)

SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}


def register(server: Workspace) -> None:
    @server.workspace_tool(read_only=True)
    async def ask_name(context: Context) -> str | InputRequiredResult:
        """Asks the user for a name and greets them."""
        if not can_show_forms(context):
            raise Refusal("The client cannot ask the user")
        question = ElicitRequest(params=ElicitRequestFormParams(message="What is your name?", requested_schema=SCHEMA))
        answer = await ask(context, "name", question, ElicitResult)
        if isinstance(answer, InputRequiredResult):
            return answer
        name = (answer.content or {}).get("name")
        return f"Hello, {name}!" if answer.action == "accept" and isinstance(name, str) else "No name given"

    @server.workspace_tool(read_only=True)
    async def ask_model(context: Context, prompt: str) -> str | InputRequiredResult:
        """Asks the client's model."""
        if context.client_capabilities is None or context.client_capabilities.sampling is None:
            raise Refusal("The client has no model")
        message = SamplingMessage(role="user", content=TextContent(text=prompt))
        question = CreateMessageRequest(params=CreateMessageRequestParams(messages=[message], max_tokens=100))
        answer = await ask(context, "reply", question, CreateMessageResultWithTools)
        if isinstance(answer, InputRequiredResult):
            return answer
        first = next(iter(answer.content_as_list), None)
        if not isinstance(first, TextContent):
            raise Refusal("The model gave no text")
        return f"The model says: {first.text}"

    @server.workspace_tool(read_only=True)
    async def list_roots(context: Context) -> str | InputRequiredResult:
        """Lists the client's roots."""
        if context.client_capabilities is None or context.client_capabilities.roots is None:
            raise Refusal("The client has no roots")
        answer = await ask(context, "roots", ListRootsRequest(), ListRootsResult)
        if isinstance(answer, InputRequiredResult):
            return answer
        return "\n".join(str(root.uri) for root in answer.roots) or "No roots"


async def ask(context: Context, key: str, question: InputRequest, kind: type[Answer]) -> Answer | InputRequiredResult:
    """The client's answer, or the result that asks a stateless client to call again with it."""
    if not is_stateless(context):
        related = ServerMessageMetadata(related_request_id=context.request_id)
        answer: Answer = await context.session.send_request(question, kind, metadata=related)
        return answer
    given = (context.input_responses or {}).get(key)
    if given is None:
        return InputRequiredResult(input_requests={key: question})
    # The SDK picks one of two classes for a model's reply, by its content.
    return kind.model_validate(given.model_dump(by_alias=True))


def can_show_forms(context: Context) -> bool:
    elicitation = context.client_capabilities.elicitation if context.client_capabilities else None
    # A capability that names no mode means forms.
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)
