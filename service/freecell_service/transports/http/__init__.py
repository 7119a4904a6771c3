"""Every RPC over HTTP, as Connect, gRPC-Web or plain JSON, beside the analysis board's files."""

from freecell_service.transports.http.port import HttpPort

__all__ = ["HttpPort"]
