"""Does for Python what hosts.cjs does for Node, since a client with a transport of its own follows no proxy variable."""

from __future__ import annotations

import json
import os
import re
import socket
import ssl
from collections.abc import Callable
from typing import Any

SETTINGS = json.loads(os.environ.get("MCP_RIGOR_HOSTS", "{}"))
LOCAL = re.compile(r"localhost|::1?|127\.[\d.]+|0\.0\.0\.0|", re.IGNORECASE)
# What a caught name resolves to. Some clients keep only the address, so the port cannot mark the connection.
CAUGHT = "127.77.0.1"
PROXY = {socket.AF_INET: "127.0.0.1", socket.AF_INET6: "::ffff:127.0.0.1"}
real_getaddrinfo = socket.getaddrinfo
real_load_verify_locations = ssl.SSLContext.load_verify_locations


def is_caught(host: str | bytes | None, port: object) -> bool:
    name = os.fsdecode(host or "")
    if LOCAL.fullmatch(name):
        return name == CAUGHT
    return str(port) in ("80", "443") or re.search(SETTINGS["hosts"], name, re.IGNORECASE) is not None


def getaddrinfo(host: Any, port: Any, *rest: Any, **options: Any) -> Any:
    # Without a port, the server only checks a name, and may refuse one on loopback.
    if not (port and str(port).isdigit() and is_caught(host, port)):
        return real_getaddrinfo(host, port, *rest, **options)
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (CAUGHT, int(port)))]


def leading_to_proxy(connect: Callable[[socket.socket, Any], Any]) -> Callable[[socket.socket, Any], Any]:
    def connect_there(self: socket.socket, address: Any) -> Any:
        is_led = self.family in PROXY and self.type == socket.SOCK_STREAM and is_caught(*address[:2])
        return connect(self, (PROXY[self.family], SETTINGS["port"]) if is_led else address)

    return connect_there


def load_verify_locations(self: ssl.SSLContext, *places: Any, **named: Any) -> None:
    # A client that names its own authorities, such as certifi's, reads no variable.
    real_load_verify_locations(self, *places, **named)
    real_load_verify_locations(self, SETTINGS["authority"])


if SETTINGS:
    setattr(ssl.SSLContext, load_verify_locations.__name__, load_verify_locations)
    socket.getaddrinfo = getaddrinfo
    for method in ("connect", "connect_ex"):
        setattr(socket.socket, method, leading_to_proxy(getattr(socket.socket, method)))
