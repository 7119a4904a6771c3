"""Writing JSON, which remembers short answers."""

import json

from freecell.v1.service_pb2 import SolveResponse, ValidateGameResponse
from freecell_service.transports.http.json_codec import dump


def test_answers_of_two_kinds_with_the_same_bytes_keep_their_own_fields():
    solved, won = SolveResponse(verdict="VERDICT_SOLVABLE"), ValidateGameResponse(won=True)
    assert solved.SerializeToString() == won.SerializeToString()
    assert json.loads(dump(solved))["verdict"] == "VERDICT_SOLVABLE"
    assert json.loads(dump(won))["won"] is True
