"""Starts the `freecell` command."""

import gc
import os
import signal
import sys


def main() -> None:
    if "serve" in sys.argv and sys.platform != "win32":
        # Importing takes a while, and a SIGHUP that asks for a reload must not end the server meanwhile.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", "1"
    )  # NumPy would start a thread for each core, for nothing.
    gc.disable()  # What an import makes is there to stay, so looking for garbage in it only takes time.
    from freecell_service import cli

    gc.freeze()
    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()
