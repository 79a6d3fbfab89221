"""The `bash` tool."""

import asyncio
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from . import TOKEN_VARIABLE
from .root import Root
from .workspace import Refusal, Workspace


class Finished(BaseModel):
    exit_code: int
    stdout: str
    stderr: str


def register(server: Workspace, root: Root) -> None:
    @server.workspace_tool(read_only=False, structured=True)
    async def bash(
        command: str, cwd: str = ".", timeout_ms: Annotated[int, Field(ge=1, le=60_000)] = 10_000
    ) -> Finished:
        """Runs a command with bash."""
        if "\0" in command:
            raise Refusal("Invalid command")
        try:
            return await run(command, root.resolve(cwd).directory(), timeout_ms / 1000)
        except TimeoutError as error:
            raise Refusal(f"Timed out after {timeout_ms} ms") from error
        except UnicodeDecodeError as error:
            raise Refusal("Output is not UTF-8") from error
        except OSError as error:
            raise Refusal(f"Cannot run bash: {error}") from error


async def run(command: str, cwd: Path, seconds: float) -> Finished:
    env = {name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
    process = await asyncio.create_subprocess_exec(
        "bash", "-c", command, cwd=cwd, env=env, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, process_group=0
    )
    try:
        async with asyncio.timeout(seconds):
            stdout, stderr = await process.communicate()
    except (TimeoutError, asyncio.CancelledError):
        # The group may have ended already.
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        raise
    code = await process.wait()
    return Finished(exit_code=code if code >= 0 else 128 - code, stdout=stdout.decode(), stderr=stderr.decode())
