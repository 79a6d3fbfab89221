"""The `ask_name` tool. The SDK's resolvers bridge the two ways to elicit, but choose the key themselves."""

from mcp.server.mcpserver import Context
from mcp_types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult
from mcp_types.version import is_version_at_least

from .workspace import Refusal, Workspace

INPUT_KEY = "name"
MESSAGE = "What is your name?"
SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}


def register(server: Workspace) -> None:
    @server.workspace_tool(read_only=True)
    async def ask_name(context: Context) -> str | InputRequiredResult:
        """Asks the user for a name and greets them."""
        if not can_show_forms(context):
            raise Refusal("The client cannot ask the user")
        if not is_version_at_least(context.protocol_version or "", "2026-07-28"):
            return greeting(await context.session.elicit_form(MESSAGE, SCHEMA, context.request_id))
        answer = (context.input_responses or {}).get(INPUT_KEY)
        if isinstance(answer, ElicitResult):
            return greeting(answer)
        question = ElicitRequest(params=ElicitRequestFormParams(message=MESSAGE, requested_schema=SCHEMA))
        return InputRequiredResult(input_requests={INPUT_KEY: question})


def can_show_forms(context: Context) -> bool:
    elicitation = context.client_capabilities.elicitation if context.client_capabilities else None
    # A capability that names no mode means forms.
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


def greeting(answer: ElicitResult) -> str:
    name = (answer.content or {}).get("name")
    return f"Hello, {name}!" if answer.action == "accept" and isinstance(name, str) else "No name given"
