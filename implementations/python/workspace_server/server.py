"""Puts the server together: identity, tools, resources, the prompt and its completion."""

from mcp.server.mcpserver import ResourceSecurity
from mcp.server.mcpserver.exceptions import ResourceNotFoundError
from mcp.shared.exceptions import MCPError
from mcp_types import (
    INVALID_PARAMS,
    Completion,
    CompletionArgument,
    CompletionContext,
    PromptReference,
    ResourceTemplateReference,
)

from . import ask, bash, basics, dates, files, notify, search
from .root import Root
from .workspace import Workspace

FOCUSES = ("bugs", "security", "speed", "style")


def create_server(root: Root) -> Workspace:
    server = Workspace("workspace", version="1.0.0", log_level="WARNING")
    basics.register(server)
    ask.register(server)
    dates.register(server)
    notify.register(server)
    files.register(server, root)
    search.register(server, root)
    bash.register(server, root)

    # The SDK would refuse a name that looks like a path, but this one never reaches the disk.
    @server.resource(
        "workspace://greeting/{name}", mime_type="text/plain", security=ResourceSecurity(exempt_params={"name"})
    )
    def greeting(name: str) -> str:
        """Greets someone by name."""
        if not name:
            raise ResourceNotFoundError("Unknown resource: workspace://greeting/")
        return f"Hello, {name}!"

    @server.prompt()
    def review_file(path: str, focus: str = "bugs") -> str:
        """Asks for a review of a file."""
        return f"Review {path} for {focus}."

    server.completion()(complete)  # type: ignore[no-untyped-call]
    return server


async def complete(
    ref: PromptReference | ResourceTemplateReference, argument: CompletionArgument, _: CompletionContext | None
) -> Completion:
    if isinstance(ref, PromptReference) and ref.name != "review_file":
        raise MCPError(INVALID_PARAMS, f"Unknown prompt: {ref.name}")
    if not (isinstance(ref, PromptReference) and argument.name == "focus"):
        return Completion(values=[], has_more=False)
    values = [focus for focus in FOCUSES if focus.startswith(argument.value)]
    return Completion(values=values, total=len(values), has_more=False)
