"""The tools that need no workspace: `echo_text`, `add_numbers` and `count_to`."""

import asyncio
import math
from decimal import Decimal
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from .workspace import Refusal, Workspace


def register(server: Workspace) -> None:
    @server.workspace_tool(read_only=True)
    def echo_text(text: str) -> str:
        """Returns the text unchanged."""
        return text

    @server.workspace_tool(read_only=True)
    def add_numbers(a: float, b: float) -> str:
        """Adds two numbers."""
        if not math.isfinite(a + b):
            raise Refusal("Sum is out of range")
        return ecmascript_number(a + b)

    @server.workspace_tool(read_only=True)
    async def count_to(
        context: Context,
        n: Annotated[int, Field(ge=0, le=100)],
        delay_ms: Annotated[int, Field(ge=0, le=1000)] = 0,
    ) -> str:
        """Counts up, reporting progress."""
        for i in range(1, n + 1):
            await asyncio.sleep(delay_ms / 1000)
            await context.report_progress(i, n)
        return f"Counted to {n}"


def ecmascript_number(value: float) -> str:
    if value == 0:
        return "0"
    # repr finds the same shortest digits, but turns to an exponent at other sizes.
    digits = Decimal(repr(value)).normalize()
    return format(digits, "f" if 1e-6 <= abs(value) < 1e21 else "e")
