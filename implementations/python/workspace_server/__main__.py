"""The command line."""

import argparse
import os
from pathlib import Path

from . import TOKEN_VARIABLE
from .http import serve_http
from .root import Root
from .server import create_server


def main() -> None:
    parser = argparse.ArgumentParser(prog="workspace_server", allow_abbrev=False)
    parser.add_argument("--root", metavar="DIR", type=Path, required=True)
    parser.add_argument("--http", metavar="PORT", type=int)
    args = parser.parse_args()
    token = os.environ.get(TOKEN_VARIABLE, "")
    if not args.root.is_dir():
        parser.error(f"--root {args.root}: not a directory")
    if args.http is not None and not 0 <= args.http <= 65535:
        parser.error(f"--http {args.http}: give a port from 0 to 65535")
    if args.http is not None and not token:
        parser.error(f"--http needs a token: set {TOKEN_VARIABLE}")

    server = create_server(Root(args.root.resolve()))
    if args.http is None:
        server.run("stdio")
    else:
        serve_http(server, args.http, token)


if __name__ == "__main__":
    main()
