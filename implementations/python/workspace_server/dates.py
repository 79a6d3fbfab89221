"""`enable_dates`, the tool that it adds and the resource that it changes."""

import datetime
import re
from contextlib import suppress
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from . import notify
from .workspace import Refusal, Workspace

ABOUT_URI = "workspace://about"
ENABLED = "Dates are enabled"


def register(server: Workspace) -> None:
    enabled = False

    @server.resource(ABOUT_URI, mime_type="text/plain")
    def about() -> str:
        """What this server is."""
        return "A small workspace server, with dates." if enabled else "A small workspace server."

    @server.workspace_tool(read_only=False)
    async def enable_dates(context: Context) -> str:
        """Adds the weekday tool."""
        nonlocal enabled
        if not enabled:
            server.workspace_tool(read_only=True)(weekday)
        enabled = True
        await notify.tools_changed(context)
        await notify.resource_updated(context, ABOUT_URI)
        await notify.log_info(context, ENABLED)
        return ENABLED


def weekday(date: Annotated[str, Field(json_schema_extra={"format": "date"})]) -> str:
    """Names the day of the week of a date."""
    # fromisoformat also takes 20240229 and 2024-W09-4.
    if re.fullmatch(r"\d{4}-\d\d-\d\d", date):
        with suppress(ValueError):
            return datetime.date.fromisoformat(date).strftime("%A")
    raise Refusal(f"Not a date: {date}")
