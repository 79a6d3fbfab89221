"""Python has no --require, but finds this file through PYTHONPATH. It runs the preloads that ../preloads.ts names."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys


def run(spec: importlib.machinery.ModuleSpec | None) -> None:
    if spec and spec.loader:
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


here = os.path.dirname(__file__)
preloads = os.path.dirname(here)
sys.path[:] = [folder for folder in sys.path if folder != here]
try:
    for name in filter(None, os.environ.get("MCP_RIGOR_PRELOADS", "").split(os.pathsep)):
        for file in sorted(one for one in os.listdir(preloads) if one.startswith(name) and one.endswith(".py")):
            run(importlib.util.spec_from_file_location(f"mcp_rigor_{file[:-3]}", os.path.join(preloads, file)))
finally:
    # The one that would have been loaded without this one.
    run(importlib.machinery.PathFinder.find_spec("sitecustomize"))
