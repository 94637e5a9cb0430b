"""The costs of one CPU, and the questions that they answer."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _core
from ._results import Error, Explanation, Prediction

# NumPy takes longer to import than the command takes to answer, so only batches import it.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Code = bytes | bytearray | memoryview


def cpu_names() -> list[str]:
    """Returns the names that Model takes."""
    return _core.cpu_names()


class Model:
    """The costs of one CPU. Threads may share it."""

    __slots__ = ("_pool",)

    def __init__(self, cpu: str = "native") -> None:
        """Takes LLVM's name of the CPU. The default is this machine's."""
        self._pool = _core.model_for_cpu(cpu)

    @classmethod
    def _holding(cls, pool: object) -> Model:
        model = cls.__new__(cls)
        model._pool = pool
        return model

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Model:
        """Opens a file that `calibrate` or `blocks train` wrote."""
        return cls._holding(_core.load_model(os.fsencode(path)))

    def with_load_latency(self, cycles: float) -> Model:
        """Returns a copy in which a load takes this long, as if its data were not in L1."""
        return self._holding(_core.with_load_latency(self._pool, cycles))

    @property
    def cpu(self) -> str:
        """The CPU's name."""
        return _core.cpu(self._pool)

    @property
    def source(self) -> str:
        """Where the costs come from."""
        return _core.source(self._pool)

    @property
    def note(self) -> str:
        """What else to know of the costs, if anything."""
        return _core.note(self._pool)

    @property
    def simulates(self) -> bool:
        """If not, as for a linear model, simulate gives the fast answer."""
        return _core.simulates(self._pool)

    def predict(self, code: Code, *, mode: str = "automatic") -> Prediction:
        """Returns the fast model's cycles per iteration, or raises Error.

        mode is 'loop', 'call', 'unrolled' or 'automatic': a loop if the code ends in a jump to its
        start, and a call if it ends in a return.
        """
        return _core.predict(self._pool, code, mode)

    def simulate(self, code: Code, *, mode: str = "automatic") -> Prediction:
        """As predict, but follows each micro-op through the pipeline: slower, and more accurate."""
        return _core.simulate(self._pool, code, mode)

    def search_cost(self, code: Code, *, mode: str = "automatic") -> float:
        """Returns a cost for a search to minimise.

        It is a little above the cycles, and moves with edits that leave the largest bound alone.
        """
        return _core.search_cost(self._pool, code, mode)

    def explain(
        self, code: Code, *, mode: str = "automatic", timeline: bool = False, iterations: int = 0
    ) -> Explanation:
        """Says why the block takes that long.

        A timeline shows this many iterations, or with 0 enough to see its pace.
        """
        return _core.explain(self._pool, code, mode, timeline, iterations)

    def predict_many(
        self,
        blocks: Iterable[Code] | Code,
        offsets: Iterable[Any] | None = None,
        *,
        mode: str = "automatic",
    ) -> NDArray[np.float64]:
        """Returns each block's cycles, with NaN for a bad block.

        With offsets, blocks is one buffer. Block i is then blocks[offsets[i]:offsets[i + 1]], and
        the last offset is the buffer's size.
        """
        return self._figures(blocks, offsets, mode, is_search_cost=False)

    def search_costs(
        self,
        blocks: Iterable[Code] | Code,
        offsets: Iterable[Any] | None = None,
        *,
        mode: str = "automatic",
    ) -> NDArray[np.float64]:
        """As predict_many, but returns each block's search cost."""
        return self._figures(blocks, offsets, mode, is_search_cost=True)

    def _figures(
        self, blocks: object, offsets: object, mode: str, *, is_search_cost: bool
    ) -> NDArray[np.float64]:
        import numpy as np

        if offsets is None:
            return np.frombuffer(_core.figures_of_list(self._pool, blocks, mode, is_search_cost))
        bounds = np.asarray(offsets).astype("int64", casting="same_kind")
        if bounds.ndim != 1:
            raise Error("the offsets must have one dimension")
        return np.frombuffer(
            _core.figures_of_buffer(self._pool, blocks, bounds.tobytes(), mode, is_search_cost)
        )

    def __repr__(self) -> str:
        return f"<Model of {self.cpu}, {self.source}>"
