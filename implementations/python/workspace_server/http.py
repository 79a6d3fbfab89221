"""The Streamable HTTP transport, behind the origin and token checks."""

import hmac
import os
import re

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

LOCAL_ORIGIN = re.compile(r"http://(127\.0\.0\.1|localhost)(:[0-9]+)?")
LOCAL_HOSTS = ["127.0.0.1", "127.0.0.1:*", "localhost", "localhost:*"]


def serve_http(server: MCPServer, port: int, token: str) -> None:
    security = TransportSecuritySettings(
        allowed_hosts=LOCAL_HOSTS, allowed_origins=[f"http://{host}" for host in LOCAL_HOSTS]
    )
    app = guard(server.streamable_http_app(transport_security=security), token)
    # Without a limit, an open stream would keep the process alive after SIGTERM.
    uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning", timeout_graceful_shutdown=1)


# The SDK checks origins too, but only after this layer, and 403 must come before 401.
def guard(app: ASGIApp, token: str) -> ASGIApp:
    expected = os.fsencode(f"Bearer {token}")

    def choose(headers: Headers) -> ASGIApp:
        if not all(LOCAL_ORIGIN.fullmatch(origin) for origin in headers.getlist("origin")):
            return Response(status_code=403)
        if not hmac.compare_digest(headers.get("authorization", "").encode("latin-1"), expected):
            return Response(status_code=401, headers={"WWW-Authenticate": "Bearer"})
        return app

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        handler = app if scope["type"] == "lifespan" else choose(Headers(scope=scope))
        await handler(scope, receive, send)

    return guarded
