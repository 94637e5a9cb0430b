"""The cycles of x86-64 code, without running it.

>>> import cyclecast
>>> code = cyclecast.assemble("imul rax, rax")
>>> cyclecast.Model("skylake").predict(code).cycles
3.0
"""

from . import _core
from ._editor import Editor
from ._lab import assemble, effects, measure, measure_many
from ._model import Model, cpu_names
from ._results import (
    Bound,
    Effects,
    Error,
    ExplainedInstruction,
    Explanation,
    Loss,
    Measurement,
    MemoryAccess,
    PortPressure,
    Prediction,
    Timeline,
    TimelineRow,
)

__all__ = [
    "Bound",
    "Editor",
    "Effects",
    "Error",
    "ExplainedInstruction",
    "Explanation",
    "Loss",
    "Measurement",
    "MemoryAccess",
    "Model",
    "PortPressure",
    "Prediction",
    "Timeline",
    "TimelineRow",
    "assemble",
    "cpu_names",
    "effects",
    "measure",
    "measure_many",
]
__version__ = _core.version()
