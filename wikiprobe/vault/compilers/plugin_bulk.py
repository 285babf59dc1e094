"""The plugin's `contentHash` with numpy, for megabytes of notes. A property test holds it equal to plugin.py.

FNV-1a is `value = (value ^ unit) * PRIME`, one unit after another. But the prime is odd, so bit k of a product is bit k
of its factor, flipped or not by the bits below. Each bit of all the factors is therefore a running XOR, once the lower
bits are known. With the 16 bits that a unit can touch, each `^ unit` is a known addition, and the hash is a polynomial.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikiprobe.vault.compilers.plugin import FNV_PRIME, FNV_START, WHITESPACE

_BLOCK = 1 << 16  # units; a block stays in the processor's cache
_POWERS = np.cumprod(np.full(_BLOCK, FNV_PRIME, np.uint32), dtype=np.uint32)[::-1].copy()  # the last is the prime
_BITS_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8)).reshape(256, 8)
_RUNNING_XOR_OF_BYTE = np.packbits(np.bitwise_xor.accumulate(_BITS_OF_BYTE, axis=1))
_PLAIN_SPACES = np.arange(1 << 16, dtype=np.uint16)
_PLAIN_SPACES[list(map(ord, WHITESPACE))] = ord(" ")


def length_and_hash(text: str) -> tuple[int, int]:
    """Of a trimmed text, with each run of whitespace as one space."""
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")
    length, value, after_space = 0, FNV_START, False
    for start in range(0, len(units), _BLOCK):
        block = _PLAIN_SPACES.take(units[start : start + _BLOCK])
        spaces = np.concatenate(([after_space], block == ord(" ")))
        block, after_space = block[~(spaces[1:] & spaces[:-1])], spaces[-1]
        if len(block):
            length, value = length + len(block), _fnv1a(value, block)
    return length, value


def _fnv1a(value: int, units: NDArray[np.uint16]) -> int:
    factors = np.zeros_like(units)  # the low bits of `value ^ unit` at each step
    flips = np.full_like(units, value & 0xFFFF)
    for place in range(int(units.max()).bit_length()):
        bit = np.uint16(1 << place)
        np.multiply(factors[:-1], FNV_PRIME & 0xFFFF, out=flips[1:])
        factors |= _running_xor((flips ^ units) & bit != 0).astype(np.uint16) * bit
    additions = factors.astype(np.uint32) - (factors ^ units)
    powers = _POWERS[-len(units) :]
    return (value * int(powers[0]) + int((additions * powers).sum(dtype=np.uint32))) & 0xFFFFFFFF


def _running_xor(bits: NDArray[Any]) -> NDArray[np.uint8]:
    """Eight at a time, which is several times quicker than numpy's own."""
    packed = _RUNNING_XOR_OF_BYTE.take(np.packbits(bits))
    packed[1:] ^= -np.bitwise_xor.accumulate(packed[:-1] & 1)
    return np.unpackbits(packed, count=len(bits))
