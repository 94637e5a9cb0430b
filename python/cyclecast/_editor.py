"""The cost of a block under edits."""

import math

from . import _core
from ._model import Code, Model


class Editor:
    """The search cost of a block that changes one instruction at a time.

    An edit that raises an exception leaves the block as it was.
    """

    __slots__ = ("_editor", "_pool")

    def __init__(self, model: Model, code: Code, *, mode: str = "automatic") -> None:
        if not isinstance(model, Model):
            raise TypeError(f"the model is {type(model).__name__}, not Model")
        self._editor = _core.new_editor(model._pool, code, mode)
        self._pool = model._pool  # The editor points into it.

    def replace(self, index: int, instruction: Code) -> None:
        _core.replace(self._editor, index, instruction)

    def insert(self, index: int, instruction: Code) -> None:
        """Puts it before that index, or at the end if the index is len(editor)."""
        _core.insert(self._editor, index, instruction)

    def erase(self, index: int) -> None:
        _core.erase(self._editor, index)

    def swap(self, first: int, second: int) -> None:
        _core.swap(self._editor, first, second)

    def undo(self) -> None:
        """Takes back the last edit. Only that one can be undone."""
        _core.undo(self._editor)

    def cost(self, limit: float = math.inf) -> float:
        """Returns the block's search cost or, if that is above the limit, any figure above it."""
        return _core.cost(self._editor, limit)

    @property
    def code(self) -> bytes:
        """The block as it is now. The distances of its jumps are not adjusted."""
        return _core.code(self._editor)

    def __len__(self) -> int:
        return _core.size(self._editor)
