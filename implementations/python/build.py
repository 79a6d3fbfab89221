"""Makes .venv from requirements.txt. Exits 127 when the toolchain is missing."""

import fcntl
import hashlib
import importlib.util
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
REQUIREMENTS = HERE / "requirements.txt"
VENV = HERE / ".venv"
PYTHON = VENV / "bin" / "python"
STAMP = VENV / "stamp"
OLDEST_PYTHON = (3, 11)
MISSING_TOOLCHAIN = 127


def missing(problem: str) -> int:
    print(f"build.py: {problem}", file=sys.stderr)
    return MISSING_TOOLCHAIN


def build() -> int:
    stamp = hashlib.sha256(REQUIREMENTS.read_bytes() + sys.version.encode() + bytes(HERE)).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == stamp:
        return 0
    if sys.version_info < OLDEST_PYTHON:
        return missing(f"{sys.executable} is Python {sys.version.split()[0]}. Install Python 3.11 or newer.")
    for module in ("venv", "ensurepip"):
        if importlib.util.find_spec(module) is None:
            return missing(f"{sys.executable} has no {module} module. Install it (on Debian, python3-venv).")
    steps = [
        [sys.executable, "-m", "venv", "--clear", str(VENV)],
        [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", str(REQUIREMENTS)],
    ]
    for step in steps:
        if subprocess.call(step) != 0:
            return 1
    # This lets `-m workspace_server` run from any folder.
    packages = next(VENV.glob("lib/*/site-packages"))
    (packages / "workspace_server.pth").write_bytes(bytes(HERE) + b"\n")
    STAMP.write_text(stamp)
    return 0


if __name__ == "__main__":
    # Two builds at once would clear each other's work.
    with open(__file__) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        sys.exit(build())
