"""Runs shell commands on a pseudo-terminal, where `freecell` draws what a person would see."""

import contextlib
import os
import pty
import subprocess
import sys
from pathlib import Path


def environment(**variables):
    """Ours with `freecell` on the PATH, and without whatever would change its behaviour."""
    unwanted = ("FREECELL_", "NO_COLOR", "FORCE_COLOR", "COLORTERM", "GRPC_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    fixed = {"PATH": path, "TERM": "xterm-256color", "COLUMNS": "100", "PYTHONIOENCODING": "utf-8"}
    return inherited | fixed | variables


def on_terminal(command, cwd=None, **variables):
    """Returns the exit status, and all that was written to the screen."""
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        ["bash", "-o", "pipefail", "-c", command],
        stdin=subprocess.DEVNULL,
        stdout=terminal,
        stderr=terminal,
        cwd=cwd,
        env=environment(**variables),
    ) as process:
        os.close(terminal)
        written = b""
        with contextlib.suppress(OSError):  # how Linux ends the output
            while chunk := os.read(screen, 65536):
                written += chunk
        os.close(screen)
    return process.returncode, written.decode().replace("\r\n", "\n")
