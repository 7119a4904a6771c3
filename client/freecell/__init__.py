"""A client for the FreeCell service.

with freecell.Client("127.0.0.1:50051") as client:
    print(client.solve(617).solution.text)

The messages that its methods take and return are here too. The bare stubs are in `freecell.v1`.
"""

from freecell._async_client import AsyncClient
from freecell._client import Client
from freecell._errors import (
    BudgetSpentError,
    DeadlineExceededError,
    FreeCellError,
    IllegalMoveError,
    InternalError,
    InvalidDealNumberError,
    InvalidMoveError,
    InvalidPositionError,
    InvalidRequestError,
    RateLimitedError,
    SolverBusyError,
    TooLargeError,
    UnauthenticatedError,
    UnavailableError,
)
from freecell._tls import TLS
from freecell.v1.game_pb2 import (
    AutoPlay,
    Column,
    Deal,
    EmptyColumnMove,
    Game,
    GameState,
    Move,
    Pile,
    Position,
    Rules,
    Supermove,
    Variant,
    Violation,
    ViolationReason,
)
from freecell.v1.search_pb2 import (
    DealVerdict,
    Difficulty,
    HintPurpose,
    LosingMove,
    MoveVerdict,
    Outcome,
    Solution,
    SolutionKind,
    StopReason,
    Verdict,
)
from freecell.v1.service_pb2 import (
    AnalyzeMovesResponse,
    FindLosingMoveResponse,
    GetHintResponse,
    GetServerInfoResponse,
    ListLegalMovesResponse,
    ProveLossResponse,
    RateDealResponse,
    SolveResponse,
    ValidateGameResponse,
    ValidateMoveResponse,
)

__version__ = "1.2.0"

__all__ = [
    "TLS",
    "AnalyzeMovesResponse",
    "AsyncClient",
    "AutoPlay",
    "BudgetSpentError",
    "Client",
    "Column",
    "DeadlineExceededError",
    "Deal",
    "DealVerdict",
    "Difficulty",
    "EmptyColumnMove",
    "FindLosingMoveResponse",
    "FreeCellError",
    "Game",
    "GameState",
    "GetHintResponse",
    "GetServerInfoResponse",
    "HintPurpose",
    "IllegalMoveError",
    "InternalError",
    "InvalidDealNumberError",
    "InvalidMoveError",
    "InvalidPositionError",
    "InvalidRequestError",
    "ListLegalMovesResponse",
    "LosingMove",
    "Move",
    "MoveVerdict",
    "Outcome",
    "Pile",
    "Position",
    "ProveLossResponse",
    "RateDealResponse",
    "RateLimitedError",
    "Rules",
    "Solution",
    "SolutionKind",
    "SolveResponse",
    "SolverBusyError",
    "StopReason",
    "Supermove",
    "TooLargeError",
    "UnauthenticatedError",
    "UnavailableError",
    "ValidateGameResponse",
    "ValidateMoveResponse",
    "Variant",
    "Verdict",
    "Violation",
    "ViolationReason",
]
