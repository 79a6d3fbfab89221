"""Loaded before each Python server. It keeps the server on loopback and in its folder, and notes which mutants run."""

import builtins
import os
import sys
from collections.abc import Callable
from typing import Any

FOLDER = os.environ["FIELD_FOLDER"]
# For each event, the arguments that name a path which it changes.
CHANGES = {"os.mkdir": [0], "os.remove": [0], "os.rename": [0, 1], "os.rmdir": [0], "shutil.rmtree": [0]}
noted: set[int] = set()


def check_host(host: object) -> None:
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"The benchmark allows no connection to {host!r}.")


def check_path(path: Any) -> None:
    if isinstance(path, int):
        return
    real = os.path.realpath(os.fsdecode(path))
    if not real.startswith(FOLDER + os.sep) and real != os.devnull and "__pycache__" not in real:
        raise PermissionError(f"The benchmark allows no change to {real}.")


def guard(event: str, args: tuple[Any, ...]) -> None:
    if event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR):
        check_path(args[0])
    elif event in CHANGES:
        for at in CHANGES[event]:
            check_path(args[at])
    elif event == "socket.connect":
        check_host(args[1][0])
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        check_host(args[0])


def mutant_ran(number: int) -> Callable[[Any], Any]:
    if number not in noted:
        noted.add(number)
        with open(f"{FOLDER}/ran", "a") as file:
            file.write(f"{number}\n")
    return lambda value: value


sys.addaudithook(guard)
vars(builtins)["mutant_ran"] = mutant_ran
