"""The complete search: a walk through the table that adds every successor of every position in it.

When the walk reaches the end of the table, the table is closed under moves. If it holds no win, there
is none. This file, `moves`, `state` and `table` are all that the verdict `UNSOLVABLE` rests on.
"""

from freecell_service.solver.kernels import table
from freecell_service.solver.kernels.moves import list_card_moves, listed_move, play
from freecell_service.solver.kernels.search import Search, Status, is_running, reach
from freecell_service.solver.kernels.state import Key, State, pack
from freecell_service.solver.kernels.table import Memory, hash_of
from freecell_service.solver.native.jit import inline

_HASH = 3


@inline
def sweep(search: Search, memory: Memory, state: State) -> None:
    """Takes the walk one node on. `state` is that node's."""
    node, successors = search.swept + 1, search.successors
    count = list_card_moves(search.moves, search.setting, state)
    # Two passes, so that the waits for memory overlap.
    for index in range(count):
        key = pack(play(search.setting, state, listed_move(search.moves, index)))
        successors[index, 0], successors[index, 1], successors[index, 2] = key
        successors[index, _HASH] = hashed = hash_of(key)
        table.expect(search.table, memory, hashed)
    for index in range(count):
        key = Key(successors[index, 0], successors[index, 1], successors[index, 2])
        reach(search, memory, node, listed_move(search.moves, index), key, successors[index, _HASH])
        if not is_running(search):
            return
    search.swept = node
    if search.swept == search.table.size:
        search.status = Status.EXHAUSTED.value
