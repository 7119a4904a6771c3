"""The contract's RPCs, each joined to the handler of its name."""

import re
from typing import Any

from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from freecell.v1 import service_pb2
from freecell_service.core.calls import game_calls, search_calls, stream_calls
from freecell_service.core.calls.errors import Reason, RefusalError
from freecell_service.core.scheduling.lanes import Pool

SERVICE = service_pb2.DESCRIPTOR.services_by_name["FreeCellService"]

_UNDECIDED = {
    "verdict": "VERDICT_UNKNOWN",
    "outcome": "OUTCOME_UNKNOWN",
    "stop_reason": "STOP_REASON_DEADLINE",
    "score_stopped": "STOP_REASON_DEADLINE",
}


class Method:
    def __init__(self, descriptor: MethodDescriptor) -> None:
        self.name: str = descriptor.name
        self.request_type: type[Message] = GetMessageClass(descriptor.input_type)
        self.response_type: type[Message] = GetMessageClass(descriptor.output_type)
        self.is_stream: bool = descriptor.server_streaming
        self._answer_fields = descriptor.output_type.fields_by_name
        name = re.sub(r"\B(?=[A-Z])", "_", self.name).lower()
        [home] = [module for module in (game_calls, search_calls, stream_calls) if hasattr(module, name)]
        self.handler: Any = getattr(home, name)
        if self.is_stream:
            self.pool = Pool.SWEEP if "budget" in descriptor.input_type.fields_by_name else Pool.DEALING
        else:
            self.pool = Pool.UNARY if home is search_calls else Pool.RULES
        self.is_light = self.name == "Solve" if home is search_calls else self.name != "IdentifyDeal"
        """Whether a small request may take less time to answer than to hand to a thread and back."""

    def parse(self, body: bytes) -> Message:
        """Reads a request in protobuf's binary form."""
        try:
            return self.request_type.FromString(body)
        except DecodeError:
            message = f"the bytes sent are not a {self.request_type.DESCRIPTOR.full_name}"
            raise RefusalError(Reason.INVALID_REQUEST, message) from None

    def undecided(self) -> Message:
        """The answer to a search that had no turn before its deadline. It needs nothing of the request."""
        if "stop_reason" not in self._answer_fields:
            raise RefusalError(Reason.BUDGET_SPENT, "the call's deadline came before its turn")
        return self.response_type(
            **{key: value for key, value in _UNDECIDED.items() if key in self._answer_fields}
        )


METHODS = {descriptor.name: Method(descriptor) for descriptor in SERVICE.methods}
