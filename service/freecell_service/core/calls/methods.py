"""The contract's RPCs, each joined to its handler."""

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from freecell.v1 import service_pb2
from freecell_service.core.calls import game_calls, search_calls, stream_calls  # noqa: F401 (they fill HANDLERS)
from freecell_service.core.calls.errors import Reason, RefusalError
from freecell_service.core.calls.handlers import HANDLERS

SERVICE = service_pb2.DESCRIPTOR.services_by_name["FreeCellService"]


class Method:
    def __init__(self, descriptor: MethodDescriptor) -> None:
        self.name: str = descriptor.name
        self.request_type: type[Message] = GetMessageClass(descriptor.input_type)
        self.response_type: type[Message] = GetMessageClass(descriptor.output_type)
        self.is_stream: bool = descriptor.server_streaming
        self.handler, self.work, self.is_quick, self._undecided = HANDLERS[self.name]

    def parse(self, body: bytes) -> Message:
        """Reads a request in protobuf's binary form."""
        try:
            return self.request_type.FromString(body)
        except DecodeError:
            message = f"the bytes sent are not a {self.request_type.DESCRIPTOR.full_name}"
            raise RefusalError(Reason.INVALID_REQUEST, message) from None

    def undecided(self) -> Message:
        """The answer to a search that had no turn before its deadline. It needs nothing of the request."""
        if self._undecided is None:
            raise RefusalError(Reason.BUDGET_SPENT, "the call's deadline came before its turn")
        return self.response_type(**self._undecided)


METHODS = {descriptor.name: Method(descriptor) for descriptor in SERVICE.methods}
