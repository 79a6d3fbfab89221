"""Does for Python what loads.cjs does for Node."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

PRELOADS = os.path.dirname(os.path.realpath(__file__)) + os.sep


def watch(log: str, *watched: str) -> None:
    folders = list(watched)

    def note(event: str, args: tuple[Any, ...]) -> None:
        named = getattr(args[0], "co_filename", None) if event == "exec" else args[1] if event == "import" else None
        if not named or not os.path.isfile(named):
            return
        path = os.path.realpath(named)
        for folder in [one for one in folders if path.startswith(one + os.sep) and not path.startswith(PRELOADS)]:
            folders.remove(folder)
            with open(log, "ab") as file:
                file.write(os.fsencode(path) + b"\n")

    sys.addaudithook(note)


if "MCP_RIGOR_LOADS" in os.environ:
    watch(*json.loads(os.environ["MCP_RIGOR_LOADS"]))
