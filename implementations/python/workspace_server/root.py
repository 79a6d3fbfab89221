"""Paths confined to the root, and the refusals that name them."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .workspace import Refusal

MAX_FILE_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class Place:
    """A path inside the root, with the spelling that messages use for it."""

    given: str
    real: Path

    def refusal(self, reason: str) -> Refusal:
        return Refusal(f"{reason}: {self.given}")

    @contextmanager
    def refusing_system_errors(self) -> Iterator[None]:
        try:
            yield
        except (FileNotFoundError, NotADirectoryError) as error:
            raise self.refusal("Not found") from error
        except OSError as error:
            raise self.refusal("Invalid path") from error

    def directory(self) -> Path:
        with self.refusing_system_errors():
            if not stat.S_ISDIR(self.real.stat().st_mode):
                raise self.refusal("Not a directory")
        return self.real

    def read(self) -> bytes:
        with self.refusing_system_errors():
            status = self.real.stat()
            if not stat.S_ISREG(status.st_mode):
                raise self.refusal("Not a file")
            if status.st_size > MAX_FILE_BYTES:
                raise self.refusal("Too large")
            return self.real.read_bytes()

    def read_text(self) -> str:
        try:
            return self.read().decode()
        except UnicodeDecodeError as error:
            raise self.refusal("Not UTF-8") from error

    def write(self, data: bytes) -> None:
        with self.refusing_system_errors():
            try:
                if not stat.S_ISREG(self.real.stat().st_mode):
                    raise self.refusal("Not a file")
            except NotADirectoryError as error:
                raise self.refusal("Not a directory") from error
            except FileNotFoundError:
                self.real.parent.mkdir(parents=True, exist_ok=True)
            self.real.write_bytes(data)


@dataclass(frozen=True)
class Root:
    real: Path

    def resolve(self, given: str) -> Place:
        if "\0" in given:
            raise Refusal(f"Invalid path: {given}")
        real = follow_links(Path(os.path.normpath(self.real / given)))
        if real is None or not real.is_relative_to(self.real):
            raise Refusal(f"Outside the root: {given}")
        return Place(given, real)


def follow_links(path: Path) -> Path | None:
    """Resolves the longest part that exists. Gives None if a link there leads nowhere."""
    existing = path
    while not os.path.lexists(existing):
        existing = existing.parent
    try:
        # realpath alone accepts a link to "file/..", which the system does not.
        existing.stat()
        return Path(os.path.realpath(existing, strict=True), path.relative_to(existing))
    except OSError:
        return None
