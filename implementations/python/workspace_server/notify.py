"""Notifications in both eras. `MCPServer` has no public way to take a handshake client's level or subscriptions."""

from functools import partial
from typing import Any

from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions
from mcp.server.mcpserver import Context
from mcp.server.session import ServerSession
from mcp_types import EmptyResult, SetLevelRequestParams, SubscribeRequestParams, UnsubscribeRequestParams

from .workspace import Workspace, is_stateless


def register(server: Workspace) -> None:
    inner = server._lowlevel_server
    inner.add_request_handler("logging/setLevel", SetLevelRequestParams, set_level)
    inner.add_request_handler("resources/subscribe", SubscribeRequestParams, subscribe)
    inner.add_request_handler("resources/unsubscribe", UnsubscribeRequestParams, unsubscribe)
    declare = partial(inner.create_initialization_options, NotificationOptions(tools_changed=True))
    inner.create_initialization_options = declare  # type: ignore[method-assign]


def state_of(session: ServerSession) -> dict[str, Any]:
    return session._connection.state


def subscriptions_of(session: ServerSession) -> set[str]:
    uris: set[str] = state_of(session).setdefault("subscriptions", set())
    return uris


async def set_level(context: ServerRequestContext[Any], params: SetLevelRequestParams) -> EmptyResult:
    state_of(context.session)["level"] = params.level
    return EmptyResult()


async def subscribe(context: ServerRequestContext[Any], params: SubscribeRequestParams) -> EmptyResult:
    subscriptions_of(context.session).add(params.uri)
    return EmptyResult()


async def unsubscribe(context: ServerRequestContext[Any], params: UnsubscribeRequestParams) -> EmptyResult:
    subscriptions_of(context.session).discard(params.uri)
    return EmptyResult()


async def tools_changed(context: Context) -> None:
    await context.notify_tools_changed()
    if not is_stateless(context):
        await context.session.send_tool_list_changed()


async def resource_updated(context: Context, uri: str) -> None:
    await context.notify_resource_updated(uri)
    if uri in subscriptions_of(context.session):
        await context.session.send_resource_updated(uri)


async def log_info(context: Context, message: str) -> None:
    # The SDK keeps to the level of a stateless request only.
    if state_of(context.session).get("level", "info") in ("debug", "info"):
        await context.session.send_log_message("info", message, related_request_id=context.request_id)
