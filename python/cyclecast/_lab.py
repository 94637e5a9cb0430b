"""What needs no model: assembling, decoding and timing."""

from collections.abc import Sequence

from . import _core
from ._model import Code
from ._results import Effects, Measurement

_PATIENCE = _core.default_patience()


def assemble(text: str) -> bytes:
    """Returns the machine code of Intel, AT&T, NASM or MASM assembly, or of a listing."""
    return _core.assemble(text)


def effects(code: Code) -> list[Effects]:
    """Returns the form of each instruction of the code, and what it reads and writes."""
    return _core.effects(code)


def measure(
    code: Code, *, settings: Sequence[str] = (), patience: float = _PATIENCE
) -> Measurement:
    """Times the code on this CPU, in a sandbox.

    Each setting is a value, as 'rcx=64', or a place in a cache line, as 'rdi=+48'. patience is how
    many seconds to wait for a noisy machine to calm down.
    """
    return _core.measure(code, settings, patience)


def measure_many(
    blocks: Sequence[Code], *, settings: Sequence[str] = (), patience: float = _PATIENCE
) -> list[Measurement | None]:
    """Times the blocks against each other, in turns.

    A block that cannot be timed gives None, and measure says why. If none can be, this raises
    Error.
    """
    return _core.measure_many(blocks, settings, patience)
