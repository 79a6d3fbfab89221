"""Loaded into the Python server that replies are learnt from. It writes down what the code asks of each parsed reply.

../search/replies/session.ts marks those replies, and reads the lines.
"""

from __future__ import annotations

import asyncio
import json
import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from typing import Any

MARK = re.compile(r"(?:[\[{]|<\w+)\t \t \t( *)\t")
TYPES = {bool: "boolean", dict: "object", list: "array", str: "string", int: "number", float: "number"}
OF_A_DICT = {name for name in dir(dict) if not name.startswith("_")}
# What these compare a text with says nothing of the API.
LIBRARIES = {*sys.stdlib_module_names, "aiohttp", "httpcore", "httpx", "requests", "urllib3", "yarl", "fastmcp", "mcp"}
LONGEST_SLEEP_SECONDS = 30
TIMES_AS_FAST = 1000
decode = json.JSONDecoder.decode
log = os.open(os.environ["MCP_RIGOR_READS"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)

# A reply's number, then keys.
Place = tuple[Any, ...]


def note(place: Place, **fields: Any) -> None:
    os.write(log, json.dumps({"reply": place[0], "at": place[1:], **fields}).encode() + b"\n")


def is_of_a_library(frame: Any) -> bool:
    return frame.f_globals.get("__name__", "").split(".")[0] in LIBRARIES


def note_of_caller(place: Place, **fields: Any) -> None:
    if not is_of_a_library(sys._getframe(2)):
        note(place, **fields)


def noting_isinstance(value: Any, kinds: Any) -> bool:
    # A library that gives members as attributes asks the same of each.
    if type(value) in (Text, Members, Items) and sys._getframe(1).f_code.co_name != "__getattr__":
        asked = kinds if type(kinds) is tuple else getattr(kinds, "__args__", (kinds,))
        for name in [name for kind, name in TYPES.items() if kind in asked]:
            note(value._place, tested=name)
    return isinstance(value, kinds)


class PlainType(type):
    """Makes a stand-in for `type` under which `type(body) is dict` stays true."""

    def __call__(cls, *values: Any) -> Any:
        kind: Any = type(*values)
        return kind.__base__ if kind in (Text, Members, Items) else kind

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, type)

    def __getitem__(cls, kind: Any) -> Any:
        return type[kind]


plain_type = PlainType("type", (type,), {})


def watch_module(frame: Any) -> None:
    """Only those that read replies, since it is slow."""
    frame.f_globals.setdefault("isinstance", noting_isinstance)
    if not is_of_a_library(frame):
        frame.f_globals.setdefault("type", plain_type)


def texts_in(value: object) -> list[str]:
    return [one for one in (value if type(value) is tuple else (value,)) if type(one) is str and one]


class Text(str):
    _place: Place = ()
    __hash__ = str.__hash__

    def __getattr__(self, name: str) -> Any:
        if name in OF_A_DICT:
            note(self._place, type="object")
        raise AttributeError(f"'str' object has no attribute '{name}'")

    def __getitem__(self, key: Any) -> str:
        if isinstance(key, str):
            note(self._place, type="object")
            note((*self._place, key))
        elif isinstance(key, int):
            note_of_caller(self._place, tested="array")
        return super().__getitem__(key)

    def __iter__(self) -> Iterator[str]:
        note_of_caller(self._place, tested="array")
        return super().__iter__()

    def __eq__(self, other: object) -> bool:
        note_of_caller(self._place, choices=texts_in(other))
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        note_of_caller(self._place, choices=texts_in(other))
        return super().__ne__(other)

    def startswith(self, start: Any, *rest: Any) -> bool:
        note_of_caller(self._place, choices=texts_in(start))
        return super().startswith(start, *rest)

    def endswith(self, end: Any, *rest: Any) -> bool:
        note_of_caller(self._place, choices=texts_in(end))
        return super().endswith(end, *rest)

    def lower(self) -> Any:
        return watched(super().lower(), self._place)

    def upper(self) -> Any:
        return watched(super().upper(), self._place)

    def __format__(self, spec: str) -> str:
        if spec.endswith(tuple(",_%defg")):
            note(self._place, type="number")
        return super().__format__(spec)

    def __index__(self) -> int:
        note(self._place, type="number")
        raise TypeError("'str' object cannot be interpreted as an integer")

    # Without these two, `int` and `float` would go to `__index__`.
    def __int__(self) -> int:
        return int(str(self))

    def __float__(self) -> float:
        return float(str(self))

    def __reduce__(self) -> Any:
        return str, (str(self),)


def noting_numbers(operator: str) -> Any:
    """The operator as a text has it, or lacks it. With a number beside it, the text should have been one too."""

    def method(self: Text, other: object = 0) -> Any:
        if isinstance(other, (int, float)):
            note(self._place, type="number")
        return getattr(str, operator, lambda *_: NotImplemented)(self, other)

    return method


for word in ("lt", "le", "gt", "ge", "add", "radd", "sub", "rsub", "mul", "truediv", "rtruediv", "floordiv", "round"):
    setattr(Text, f"__{word}__", noting_numbers(f"__{word}__"))


class Members(dict[str, Any]):
    _place: Place = ()

    def _read(self, key: Any, default: Any = None) -> None:
        if self._place and isinstance(key, str):
            kind = TYPES.get(type(default))
            note((*self._place, key), **({"tested": kind} if kind else {}))

    def get(self, key: Any, default: Any = None) -> Any:
        watch_module(sys._getframe(1))
        self._read(key, default)
        return super().get(key, default)

    def pop(self, key: Any, *default: Any) -> Any:
        self._read(key, *default)
        return super().pop(key, *default)

    def copy(self) -> Any:
        return watched(dict(self.items()), self._place)

    def __getitem__(self, key: Any) -> Any:
        watch_module(sys._getframe(1))
        if isinstance(key, (int, slice)):
            note(self._place, type="array")
        self._read(key)
        return super().__getitem__(key)

    def __contains__(self, key: object) -> bool:
        self._read(key)
        return super().__contains__(key)

    def __iter__(self) -> Iterator[str]:
        if self._place:
            note_of_caller(self._place, tested="array")
        return super().__iter__()

    def __reduce__(self) -> Any:
        return dict, (dict(self.items()),)


class Items(list[Any]):
    _place: Place = ()

    def __getattr__(self, name: str) -> Any:
        if name in OF_A_DICT:
            note(self._place, type="object")
        raise AttributeError(f"'list' object has no attribute '{name}'")

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            note(self._place, type="object")
        return super().__getitem__(key)

    def __reduce__(self) -> Any:
        return list, (list(self),)


def watched(value: Any, place: Place) -> Any:
    result: Text | Members | Items
    if type(value) is dict:
        result = Members({key: watched(item, (*place, key)) for key, item in value.items()})
    elif type(value) is list:
        result = Items(watched(item, (*place, 0)) for item in value)
    elif type(value) is str:
        result = Text(value)
    else:
        return value
    result._place = place
    return result


def decode_watched(self: json.JSONDecoder, text: str, *rest: Any) -> Any:
    value = decode(self, text, *rest)
    mark = MARK.match(text)
    if not mark:
        return value
    # Any of the callers may go on to test the reply's type.
    frame: Any = sys._getframe(1)
    while frame and not frame.f_globals.get("__name__", "").startswith(("asyncio", "anyio", "threading")):
        watch_module(frame)
        frame = frame.f_back
    return watched(value, (len(mark[1]),))


def shortened(sleep: Any) -> Any:
    """Code that asks again until a job is done sleeps in between, and a half-learnt reply never says "done"."""

    def shorter(delay: float, *rest: Any, **named: Any) -> Any:
        is_shortened = delay <= LONGEST_SLEEP_SECONDS and os.fstat(log).st_size > 0
        return sleep(delay / TIMES_AS_FAST if is_shortened else delay, *rest, **named)

    return shorter


time.sleep = shortened(time.sleep)
asyncio.sleep = shortened(asyncio.sleep)
setattr(json.JSONDecoder, "decode", decode_watched)  # noqa: B010
# Most calls fail while replies grow, and printing a traceback takes ten times as long as the call.
logging.disable()
