"""The working state of a search, and the steps that all ways of searching share."""

import enum
from typing import Annotated

import numpy as np

from freecell_service.solver.kernels import table
from freecell_service.solver.kernels.board import Board
from freecell_service.solver.kernels.evaluation import Evaluator, weigh_unmoved_cards
from freecell_service.solver.kernels.moves import MAX_MOVES, Move, settle
from freecell_service.solver.kernels.queue import Queue
from freecell_service.solver.kernels.state import WON, Key, Setting, Start, State, pack, set_up, unpack
from freecell_service.solver.kernels.table import NO_NODE, ROOT, Memory, Table, hash_of, key_of
from freecell_service.solver.native.jit import inline, routine
from freecell_service.solver.native.records import Array, Record

MOST_REGIONS = 1 << 16
FIRST_QUOTA = 2


class Status(enum.IntEnum):
    RUNNING = 0
    WON = 1
    EXHAUSTED = 2
    """There is nothing left to try."""
    STATE_LIMIT = 3
    NEEDS_MEMORY = 4


class Walk(Record):
    """Where the sweep is in its pass."""

    node: int
    first_put_off: int
    quota: int
    regions: int
    splits_by_feet: Annotated[bool, np.bool_]
    visits: Annotated[Array, np.uint32, MOST_REGIONS]
    """By the hash of a region. Regions that share a count only disturb the order."""


class Probe(Record):
    base: int
    """The last node before those of the probe that is under way, or `NO_NODE`."""
    swept: int
    limit: int
    has_failed: Annotated[bool, np.bool_]
    proofs: int
    credit: int
    """What the sweep has earned for probes, less what they have spent."""


class Search(Record):
    evaluator: Evaluator
    setting: Setting
    start: Start
    board: Board
    table: Table
    queue: Queue
    walk: Walk
    probe: Probe
    moves: Annotated[Array, np.int64, MAX_MOVES, 2]
    successors: Annotated[Array, np.int64, MAX_MOVES, 4]
    """The key and hash that each of `moves` leads to."""
    max_states: int
    status: int
    goal: int
    """The won position's node."""
    swept: int
    """How many nodes have had their successors added."""
    scouted: int
    """How many times the moves of a position were scored."""
    layer_first: int
    layer_end: int
    """The beam's current layer, as a range of stops."""
    home_is_free: Annotated[bool, np.bool_]


@routine
def begin(search: Search, memory: Memory, max_states: int) -> None:
    """Starts afresh from `search.start`. Nothing of an earlier search has any effect after this."""
    root = settle(search.setting, set_up(search.setting, search.start))
    weigh_unmoved_cards(search.evaluator, search.setting, search.start)
    table.clear(search.table, memory)
    search.walk.splits_by_feet = False
    start_pass(search, ROOT, FIRST_QUOTA)
    search.max_states, search.status = max_states, Status.RUNNING.value
    search.swept = search.scouted = search.probe.base = search.probe.proofs = search.probe.credit = 0
    reach(search, memory, NO_NODE, Move(0, 0), pack(root), hash_of(pack(root)))


@routine
def start_pass(search: Search, first_node: int, quota: int) -> None:
    walk = search.walk
    walk.node, walk.first_put_off, walk.quota = first_node - 1, NO_NODE, quota
    walk.regions = min(search.table.slot_count, MOST_REGIONS)
    visits = walk.visits[: walk.regions]
    for region in range(len(visits)):
        visits[region] = 0


@inline
def is_running(search: Search) -> bool:
    return search.status == Status.RUNNING.value


@inline
def root_state(search: Search, memory: Memory) -> State:
    return unpack(search.setting, key_of(memory, ROOT))


@inline
def reach(search: Search, memory: Memory, parent: int, move: Move, key: Key, hashed: int) -> int:
    """The node of the position that a move leads to, stored now if it is new. This may end the search."""
    node, slot = table.find(search.table, memory, key, hashed)
    if node != NO_NODE:
        return node
    if search.table.size >= search.max_states:
        search.status = Status.STATE_LIMIT.value
        return parent
    node = table.insert(search.table, memory, key, hashed, slot)
    table.link(memory, node, parent, move)
    if key == WON:
        search.status, search.goal = Status.WON.value, node
    return node
