"""Writes each line of the server's own code when that first runs."""

from __future__ import annotations

import ast
import glob
import importlib.machinery
import importlib.util
import json
import os
import re
import sys
import threading
import zlib
from collections.abc import Iterator
from types import CodeType, FrameType, ModuleType
from typing import Any

# These run another package's server, or a script.
RUNNERS = {"mcp", "fastmcp", "uvicorn", "gunicorn", "hypercorn", "poetry", "pipx", "pdm", "hatch", "pipenv", "uv"}
INSTALLED = re.compile(r"[/\\](?:site|dist)-packages[/\\]")
SDK = re.compile(r"-packages[/\\](?:fast)?mcp[/\\]")
IS_FUNCTION = 0x1  # CO_OPTIMIZED, which modules and the bodies of classes lack.
TOOL_ID = 4  # sys.monitoring keeps the lower ones for debuggers, coverage.py and profilers.


def text_of(path: str) -> str:
    with open(path, "rb") as file:
        return importlib.util.decode_source(file.read())


def entry_module() -> str:
    """The module that -m or a console script names."""
    script = sys.argv[0]
    if script == "-m":
        return sys.orig_argv[-len(sys.argv)].removeprefix("-m")
    if script == "-c":
        code = sys.orig_argv[-len(sys.argv)]
    elif os.path.basename(os.path.dirname(script)) in ("bin", "Scripts") and not script.endswith(".py"):
        with open(script, encoding="latin-1") as file:
            code = file.read()
    else:
        return ""
    found = re.search(r"from ([\w.]+) import", code)
    return found[1] if found else ""


def published_files(module: str) -> set[str]:
    """The files of the installed distribution that holds the entry, which may have several top-level packages."""
    if module.split(".")[0] in RUNNERS or not (module or INSTALLED.search(sys.argv[0])):
        return set()
    stem = module.replace(".", "/")
    for folder in map(os.path.realpath, sys.path):
        wanted = {f"{stem}.py", f"{stem}/__init__.py", f"{stem}/__main__.py"}
        if not module:
            wanted = {os.path.relpath(os.path.realpath(sys.argv[0]), folder).replace(os.sep, "/")}
        if not any(os.path.exists(os.path.join(folder, name)) for name in wanted):
            continue
        for record in glob.glob(os.path.join(glob.escape(folder), "*.dist-info", "RECORD")):
            listed = text_of(record)
            if any(f"\n{name}," in f"\n{listed}" for name in wanted):
                return {os.path.realpath(os.path.join(folder, name)) for name in re.findall(r"(?m)^(.*\.py),", listed)}
    return set()


def statements_in(node: ast.AST, is_in_function: bool = False) -> Iterator[list[int]]:
    for child in ast.iter_child_nodes(node):
        is_text = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
        is_annotation = isinstance(child, ast.AnnAssign) and child.value is None
        does_nothing = is_text or is_annotation or isinstance(child, ast.Global | ast.Nonlocal)
        if is_in_function and isinstance(child, ast.stmt) and not does_nothing:
            yield [child.lineno, child.end_lineno or child.lineno]
        if not isinstance(child, ast.expr):
            is_function = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef)
            yield from statements_in(child, is_function or (is_in_function and not isinstance(child, ast.ClassDef)))


def imported_by(path: str, nodes: list[ast.AST]) -> Iterator[str]:
    """Every file that an import may mean."""
    for node in nodes:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        roots, names = sys.path, [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module or ''}.{name}" for name in ["", *names]]
            if node.level:
                roots = [os.path.normpath(os.path.join(path, *[os.pardir] * node.level))]
        for stem in (os.path.join(root, *filter(None, name.split("."))) for root in roots for name in names):
            yield from filter(os.path.isfile, [f"{stem}.py", os.path.join(stem, "__init__.py")])


class Recorder:
    def __init__(self, folder: str, restore: list[tuple[str, str, str | None]]) -> None:
        self.folder = folder
        module = entry_module()
        # A runner may have yet to start the server.
        self.restore = [] if module.split(".")[0] in RUNNERS else restore
        self.published = published_files(module)
        self.library = os.path.dirname(os.path.realpath(os.__file__)) + os.sep
        self.preloaded = {getattr(one, "__file__", None) for one in sys.modules.values()}
        self.keys: dict[str, str | None] = {}
        self.seen: set[tuple[str, int]] = set()
        self.hits = os.open(os.path.join(folder, f"{os.getpid()}.hits"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def key_of(self, name: str) -> str | None:
        """None for a file that is not the server's own."""
        if name not in self.keys:
            self.keys[name] = None
            if self.restore and SDK.search(name):
                self.restore_environment()
            # Measuring must never change what the server does.
            try:
                self.keys[name] = self.outline(name)
            except (OSError, SyntaxError, ValueError, RecursionError):
                return None
        return self.keys[name]

    def restore_environment(self) -> None:
        """This process is the server, so neither its tools nor what they start should see our variables."""
        os.environ.pop("MCP_RIGOR_COVERAGE", None)
        for name, ours, value in self.restore:
            if os.environ.get(name) != ours:
                continue
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
        self.restore = []

    def outline(self, name: str) -> str | None:
        """The first start to meet a file writes down its statements, and those of the files that it may import."""
        path = os.path.realpath(name)
        is_foreign = name.startswith("<") or name in self.preloaded or path.startswith(self.library)
        if path not in self.published and (is_foreign or INSTALLED.search(name) or INSTALLED.search(path)):
            return None
        key = f"{zlib.crc32(os.fsencode(path)):x}{zlib.adler32(os.fsencode(path)):x}"
        target = os.path.join(self.folder, f"{key}.outline")
        if os.path.exists(target):
            return key
        text = text_of(path)
        tree = ast.parse(text)
        nodes = list(ast.walk(tree))
        functions = [
            {"name": node.name, "line": node.lineno, "body": node.body[0].lineno, "end": node.end_lineno}
            for node in nodes
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        ]
        outline = {"key": key, "path": path, "text": text, "spans": list(statements_in(tree)), "functions": functions}
        with open(f"{target}.{os.getpid()}", "w") as file:
            file.write(json.dumps(outline))
        os.replace(file.name, target)
        for other in imported_by(path, nodes):
            if not SDK.search(other):
                self.key_of(other)
        return key

    def is_measured(self, code: CodeType) -> bool:
        return self.key_of(code.co_filename) is not None and bool(code.co_flags & IS_FUNCTION)

    def hit(self, code: CodeType, line: int) -> None:
        # It is written at once, since a server may be killed at any time.
        if (code.co_filename, line) not in self.seen:
            self.seen.add((code.co_filename, line))
            try:
                os.write(self.hits, f"{self.keys[code.co_filename]} {line}\n".encode())
            except OSError:
                return


def monitor(recorder: Recorder, monitoring: Any) -> None:
    """From Python 3.12, each event can be switched off once it has been seen."""

    def on_start(code: CodeType, _offset: int) -> Any:
        if recorder.is_measured(code):
            monitoring.set_local_events(TOOL_ID, code, monitoring.events.LINE)
        return monitoring.DISABLE

    def on_line(code: CodeType, line: int) -> Any:
        recorder.hit(code, line)
        return monitoring.DISABLE

    monitoring.use_tool_id(TOOL_ID, "mcp-rigor")
    monitoring.register_callback(TOOL_ID, monitoring.events.PY_START, on_start)
    monitoring.register_callback(TOOL_ID, monitoring.events.LINE, on_line)
    monitoring.set_events(TOOL_ID, monitoring.events.PY_START)


def trace(recorder: Recorder) -> None:
    key_of = recorder.keys.get

    def on_call(frame: FrameType, _event: str, _argument: Any) -> Any:
        # Nearly every call is a dependency's, and leaves by the first test.
        return on_line if key_of(frame.f_code.co_filename, True) and recorder.is_measured(frame.f_code) else None

    def on_line(frame: FrameType, event: str, _argument: Any) -> Any:
        if event == "line":
            recorder.hit(frame.f_code, frame.f_lineno)
        return on_line

    def exec_module(loader: Any, module: ModuleType) -> None:
        # Most of a start goes into importing dependencies, which needs no tracing.
        before = sys.gettrace()
        sys.settrace(on_call if recorder.key_of(loader.path) else None)
        try:
            run_module(loader, module)
        finally:
            sys.settrace(before)

    run_module = importlib.machinery.SourceFileLoader.exec_module
    importlib.machinery.SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]
    threading.settrace(on_call)
    sys.settrace(on_call)


def main() -> None:
    recorder = Recorder(**json.loads(os.environ["MCP_RIGOR_COVERAGE"]))
    if monitoring := getattr(sys, "monitoring", None):
        monitor(recorder, monitoring)
    else:
        trace(recorder)


if "MCP_RIGOR_COVERAGE" in os.environ and hasattr(sys, "orig_argv"):  # It came with Python 3.10.
    main()
