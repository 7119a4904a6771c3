"""Every position that a search has met, with its parent, and an index of them. Whole keys are compared."""

from typing import Annotated, NamedTuple

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import prefetch, signed, wrapping_multiply
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import highest
from freecell_service.solver.model.moves import Move
from freecell_service.solver.model.state import Key

NO_NODE = 0
ROOT = 1

FIRST_SLOTS = 1 << 11
SLOTS_PER_NODE = 2
"""The index doubles before it is fuller than this allows."""
_FAST_GROWTH, _SMALL_INDEX = 8, 1 << 17
"""While it is small, it grows by more than that."""
SLOT_BITS = 32
_SLOT_MASK = (1 << SLOT_BITS) - 1
_MIXERS = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x369DEA0F31A53F85)
_MIX_SHIFT = 29
_PREFETCH_DISTANCE = 16
_NODES_PER_PIECE, _SLOTS_PER_PIECE = 16, 256


class Node(Record):
    first: int
    second: int
    third: int
    parent: Annotated[int, np.int32]
    card: Annotated[int, np.uint8]
    target: Annotated[int, np.uint8]
    """With `card`, the move that led here from the parent."""
    expanded: Annotated[bool, np.bool_]
    """Whether exhaustive search is done with it: its successors are stored, or it is lost or abstract."""
    scored: Annotated[bool, np.bool_]
    """Whether it has been on a frontier, where its moves are scored."""


class Memory(NamedTuple):
    """Arrays that may be far longer than the part in use."""

    nodes: Array
    slots: Array
    """Open addressing. A slot holds a node's number, and in its spare high bits a part of the key's hash."""
    queued_moves: Array
    """For `queue`."""
    frontier: Array
    """For `scored_expansion`."""


class Tree(Record):
    size: int
    """Nodes are numbered from `ROOT` up to this."""
    indexed: int
    """How many of them the slots know. It lags only while the index grows."""
    slot_count: int
    cleared: int


@inline
def key_of(memory: Memory, node: int) -> Key:
    record = memory.nodes[node]
    return Key(record.first, record.second, record.third)


@inline
def hash_of(key: Key) -> int:
    mixed = 0
    for part in range(len(key)):
        mixed = wrapping_multiply(mixed ^ mixed >> _MIX_SHIFT ^ key[part], _MIXERS[part])
    return (mixed ^ mixed >> SLOT_BITS) & _SLOT_MASK


@inline
def expect(tree: Tree, memory: Memory, hashed: int) -> None:
    """Hides the wait for memory in a later `find`."""
    prefetch(memory.slots, hashed & (tree.slot_count - 1))


@inline
def find(tree: Tree, memory: Memory, key: Key, hashed: int) -> tuple[int, int]:
    """The node with this key or `NO_NODE`, and the slot where it is or belongs."""
    low_bits = tree.slot_count - 1
    slot = hashed & low_bits
    while memory.slots[slot] != NO_NODE:
        entry = signed(memory.slots[slot])
        if (entry ^ hashed) <= low_bits and key_of(memory, entry & low_bits) == key:
            return entry & low_bits, slot
        slot = (slot + 1) & low_bits
    return NO_NODE, slot


@inline
def insert(tree: Tree, memory: Memory, key: Key, hashed: int, slot: int) -> int:
    node = tree.size = tree.indexed = tree.size + 1
    record = memory.nodes[node]
    record.first, record.second, record.third = key
    record.expanded = record.scored = False
    memory.slots[slot] = hashed & -tree.slot_count | node
    return node


@inline
def link(memory: Memory, node: int, parent: int, move: Move) -> None:
    record = memory.nodes[node]
    record.parent, record.card, record.target = parent, highest(move.cards), move.target


@inline
def clear(tree: Tree, memory: Memory) -> None:
    tree.size = tree.indexed = tree.cleared = 0
    tree.slot_count = FIRST_SLOTS
    _clear_slots(tree, memory, FIRST_SLOTS)


@inline
def is_ready(tree: Tree) -> bool:
    return tree.indexed == tree.size


@inline
def make_room(tree: Tree, memory: Memory, nodes: int) -> bool:
    """Whether the index can take this many more nodes. If not, does a small piece of growing it."""
    if not is_ready(tree):
        _rebuild_a_piece(tree, memory)
    elif (tree.size + nodes) * SLOTS_PER_NODE > tree.slot_count:
        grows_fast = _FAST_GROWTH * tree.slot_count <= min(_SMALL_INDEX, len(memory.slots))
        tree.slot_count, tree.indexed, tree.cleared = (
            (_FAST_GROWTH if grows_fast else 2) * tree.slot_count,
            0,
            0,
        )
    else:
        return True
    return False


@inline
def _clear_slots(tree: Tree, memory: Memory, count: int) -> None:
    slots = memory.slots[tree.cleared : tree.cleared + count]
    for slot in range(count):
        slots[slot] = NO_NODE
    tree.cleared += count


@routine
def _rebuild_a_piece(tree: Tree, memory: Memory) -> None:
    if tree.cleared < tree.slot_count:
        _clear_slots(tree, memory, _SLOTS_PER_PIECE)
        return
    last = min(tree.size, tree.indexed + _NODES_PER_PIECE)
    for node in range(tree.indexed + 1, last + 1):
        expect(tree, memory, hash_of(key_of(memory, min(node + _PREFETCH_DISTANCE, tree.size))))
        key = key_of(memory, node)
        _, slot = find(tree, memory, key, hash_of(key))
        memory.slots[slot] = hash_of(key) & -tree.slot_count | node
    tree.indexed = last
