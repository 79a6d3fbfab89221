"""The SDK's server, without the text that it adds to results."""

from collections.abc import Callable
from typing import Any, TypeVar

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import CallToolResult, GetPromptResult, InputRequiredResult, TextContent, ToolAnnotations
from mcp_types.version import is_version_at_least

Handler = TypeVar("Handler", bound=Callable[..., Any])


def is_stateless(context: Context) -> bool:
    return is_version_at_least(context.protocol_version or "", "2026-07-28")


class Refusal(ToolError):
    """Ends a call with `isError` and exactly this text."""


class Workspace(MCPServer):
    def workspace_tool(self, *, read_only: bool, structured: bool = False) -> Callable[[Handler], Handler]:
        return self.tool(annotations=ToolAnnotations(read_only_hint=read_only), structured_output=structured)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            # The SDK puts "Error executing tool NAME: " before the text.
            if isinstance(error.__cause__, Refusal):
                return CallToolResult(content=[TextContent(text=str(error.__cause__))], is_error=True)
            raise

    async def get_prompt(
        self, name: str, arguments: dict[str, Any] | None = None, context: Context[Any, Any] | None = None
    ) -> GetPromptResult | InputRequiredResult:
        result = await super().get_prompt(name, arguments, context)
        if isinstance(result, GetPromptResult):
            # The SDK copies the prompt's description into each result.
            result.description = None
        return result
