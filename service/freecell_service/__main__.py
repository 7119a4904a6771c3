"""Starts the `freecell` command."""

import signal
import sys


def main() -> None:
    if "serve" in sys.argv and sys.platform != "win32":
        # Importing takes a while, and a SIGHUP that asks for a reload must not end the server meanwhile.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    from freecell_service import cli

    cli.main()


if __name__ == "__main__":
    main()
