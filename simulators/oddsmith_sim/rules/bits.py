"""64-bit arithmetic that gives the same answers compiled and uncompiled."""

import hashlib
from functools import lru_cache

from .records import rule

_MASK = 2**64 - 1


@lru_cache(maxsize=65536)
def code_of(text: str) -> int:
    """The number that stands for a text in compiled rules: the same in every process and scenario."""
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little") >> 1


def u64(value: int | str) -> int:
    """A number, or a text's code, as 64 unsigned bits. A primitive."""
    return code_of(value) if isinstance(value, str) else value & _MASK


def lowest_bit(bits: int) -> int:
    """The place of the lowest 1, of which there must be one. A primitive, as is the next."""
    return (bits & -bits).bit_length() - 1


def highest_bit(bits: int) -> int:
    return bits.bit_length() - 1


@rule
def mix(bits: int) -> int:
    """SplitMix64's finalizer: each bit in changes about half of the bits out."""
    bits = u64((bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9))
    bits = u64((bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB))
    return bits ^ bits >> u64(31)
