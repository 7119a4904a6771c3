"""The first numbers of Python's `random.Random(seed).random()`: Matsumoto and Nishimura's MT19937.

A shuffle needs so few that each can be worked out from the seeded state, which is never advanced.
"""

from itertools import accumulate
from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import signed, unsigned
from freecell_service.solver.jit.records import Array, Record

_WORDS, _MIDDLE = 624, 397
_WORD_BITS, _SPREAD = 32, 30
_MASK = (1 << _WORD_BITS) - 1
_TOP_BIT = 1 << _WORD_BITS - 1
_FILLING, _KEYING, _MIXING, _TWIST = 1812433253, 1664525, 1566083941, 0x9908B0DF
_BLANK_SEED = 19650218
_BLANK = np.array(
    list(
        accumulate(
            range(1, _WORDS), lambda x, i: (x ^ x >> _SPREAD) * _FILLING + i & _MASK, initial=_BLANK_SEED
        )
    )
)
"""The state into which a seed is mixed."""
_HIGH_BITS, _LOW_BITS = 27, 26


class Twister(Record):
    words: Annotated[Array, np.uint32, _WORDS]


@inline
def seed(twister: Twister, number: int) -> None:
    """The number goes in as one word, or as two in turn. Each pass wraps around, skipping word 0."""
    words, low = twister.words, number & _MASK
    keys = (low, (number >> _WORD_BITS) + 1 if number > _MASK else low)
    word = _BLANK[0]
    for index in range(1, _WORDS):
        words[unsigned(index)] = word = _mixed(_BLANK[unsigned(index)], word, _KEYING, keys[index - 1 & 1])
    words[1] = word = _mixed(signed(words[1]), word, _KEYING, keys[_WORDS - 1 & 1])
    for index in range(2, _WORDS):
        words[unsigned(index)] = word = _mixed(signed(words[unsigned(index)]), word, _MIXING, -index)
    words[0], words[1] = _TOP_BIT, _mixed(signed(words[1]), word, _MIXING, -1)


@inline
def random(twister: Twister, index: int) -> float:
    """What the call of this index, counted from 0, would return. It must be under 113."""
    high = _output(twister.words, 2 * index) >> _WORD_BITS - _HIGH_BITS
    low = _output(twister.words, 2 * index + 1) >> _WORD_BITS - _LOW_BITS
    return (high << _LOW_BITS | low) / (1 << _HIGH_BITS + _LOW_BITS)


@inline
def _mixed(word: int, previous: int, multiplier: int, addend: int) -> int:
    return (word ^ (previous ^ previous >> _SPREAD) * multiplier) + addend & _MASK


@inline
def _output(words: Array, index: int) -> int:
    """One word of the next state, tempered."""
    joined = signed(words[index]) & _TOP_BIT | signed(words[index + 1]) & ~_TOP_BIT
    word = signed(words[index + _MIDDLE]) ^ joined >> 1 ^ _TWIST * (joined & 1)
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18
