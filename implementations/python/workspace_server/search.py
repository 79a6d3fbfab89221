"""The tools that walk a folder: `list_files` and `grep`."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from .files import split_lines
from .root import Place, Root
from .workspace import Refusal, Workspace


class Entry(BaseModel):
    path: str
    type: str
    size: int


class Listing(BaseModel):
    entries: list[Entry]


class Match(BaseModel):
    path: str
    line: int
    text: str


class Findings(BaseModel):
    matches: list[Match]
    truncated: bool


def register(server: Workspace, root: Root) -> None:
    @server.workspace_tool(read_only=True, structured=True)
    def list_files(path: str = ".", recursive: bool = False) -> Listing:
        """Lists a folder."""
        return Listing(entries=list_folder(root.resolve(path), recursive))

    @server.workspace_tool(read_only=True, structured=True)
    def grep(
        pattern: str,
        path: str = ".",
        ignore_case: bool = False,
        max_results: Annotated[int, Field(ge=1, le=1000)] = 100,
    ) -> Findings:
        """Finds the lines that contain a fixed string."""
        if not pattern:
            raise Refusal("pattern is empty")
        found = list(islice(search(root.resolve(path), pattern, ignore_case), max_results + 1))
        return Findings(matches=found[:max_results], truncated=len(found) > max_results)


def list_folder(folder: Place, recursive: bool) -> list[Entry]:
    with folder.refusing_system_errors():
        return sorted(walk(folder.directory(), "", recursive), key=lambda entry: entry.path)


def walk(folder: Path, prefix: str, recursive: bool) -> Iterator[Entry]:
    for child in folder.iterdir():
        path = prefix + os.fsencode(child.name).decode(errors="replace")
        if child.is_symlink():
            yield Entry(path=path, type="symlink", size=0)
        elif child.is_dir():
            yield Entry(path=path, type="directory", size=0)
            if recursive:
                yield from walk(child, f"{path}/", recursive)
        else:
            yield Entry(path=path, type="file", size=child.stat().st_size)


def texts(target: Place) -> Iterator[tuple[str, str]]:
    """Gives the reported path and the content of each file to search."""
    if not os.path.isdir(target.real):
        yield os.path.basename(os.path.normpath(target.given)), target.read_text()
        return
    for entry in list_folder(target, recursive=True):
        if entry.type == "file":
            with suppress(Refusal):
                yield entry.path, Place(entry.path, target.real / entry.path).read_text()


def search(target: Place, pattern: str, ignore_case: bool) -> Iterator[Match]:
    def fold(text: str) -> bytes:
        # Bytes, unlike strings, fold A to Z only.
        return text.encode().lower() if ignore_case else text.encode()

    wanted = fold(pattern)
    for path, content in texts(target):
        for number, line in enumerate(split_lines(content), start=1):
            text = line.removesuffix("\r\n").removesuffix("\n")
            if wanted in fold(text):
                yield Match(path=path, line=number, text=text)
