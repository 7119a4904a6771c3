"""Structured logs on standard error. Modules log through `logging`, with their fields in `extra`."""

import logging
import os

import structlog
from structlog.typing import Processor


def configure_logs(level: str, style: str) -> None:
    """Sends the service's records, and its libraries' warnings, to standard error as "json" or "text".

    Both styles put an event on one line and escape its fields, so a caller's text cannot forge a record or
    steer a terminal. A caller's text therefore always goes in a field, never in the message.
    """
    renderer: Processor = (
        structlog.processors.JSONRenderer()
        if style == "json"
        else structlog.dev.ConsoleRenderer(colors=False, repr_native_str=True, sort_keys=False)
    )
    if level != "debug":
        # gRPC's core writes to standard error in a form of its own, for one on every failed handshake.
        os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=renderer,
            foreign_pre_chain=[
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.stdlib.add_log_level,
                structlog.stdlib.ExtraAdder(),
                structlog.processors.format_exc_info,
            ],
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("freecell_service").setLevel(level.upper())
