"""The tools that work on one file."""

import re
from typing import Annotated

from mcp.server.mcpserver import Image
from pydantic import Field

from .root import Root
from .workspace import Refusal, Workspace

LineCount = Annotated[int, Field(ge=0, le=1_000_000)]

IMAGE_SIGNATURES = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF.{4}WEBP",
}


def split_lines(text: str) -> list[str]:
    """Keeps the line ends. `str.splitlines` would also split at CR, form feed and more."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def register(server: Workspace, root: Root) -> None:
    @server.workspace_tool(read_only=True)
    def read_file(path: str, offset: LineCount = 0, limit: LineCount = 0) -> str:
        """Reads a UTF-8 file, or some of its lines."""
        lines = split_lines(root.resolve(path).read_text())
        return "".join(lines[offset:][: limit or None])

    @server.workspace_tool(read_only=False)
    def write_file(path: str, content: str) -> str:
        """Writes a UTF-8 file, creating its folders."""
        data = content.encode()
        root.resolve(path).write(data)
        return f"Wrote {len(data)} bytes to {path}"

    @server.workspace_tool(read_only=False)
    def edit_file(path: str, old_text: str, new_text: str, replace_all: bool = False) -> str:
        """Replaces text in a file."""
        if not old_text:
            raise Refusal("old_text is empty")
        file = root.resolve(path)
        text = file.read_text()
        count = text.count(old_text)
        if count == 0:
            raise Refusal(f"No match in {path}")
        if count > 1 and not replace_all:
            raise Refusal(f"{count} matches in {path}")
        file.write(text.replace(old_text, new_text).encode())
        return f"Replaced {count} in {path}"

    @server.workspace_tool(read_only=True)
    def preview_image(path: str) -> tuple[Image, str]:
        """Returns an image file as image content."""
        file = root.resolve(path)
        data = file.read()
        for kind, signature in IMAGE_SIGNATURES.items():
            if re.match(signature, data, re.DOTALL):
                return Image(data=data, format=kind), f"image/{kind}, {len(data)} bytes"
        raise file.refusal("Not an image")
