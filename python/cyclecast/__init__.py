"""The cycles of x86-64 code, without running it.

>>> import cyclecast
>>> code = cyclecast.assemble("imul rax, rax")
>>> cyclecast.Model("skylake").predict(code).cycles
3.0
"""

from importlib.metadata import version

from ._core import (
    Bound,
    Editor,
    Effects,
    Error,
    ExplainedInstruction,
    Explanation,
    Loss,
    Measurement,
    MemoryAccess,
    Model,
    PortPressure,
    Prediction,
    Timeline,
    TimelineRow,
    assemble,
    cpu_names,
    effects,
    measure,
    measure_many,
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
__version__ = version("cyclecast")

# Tracebacks should show the name that users catch.
Error.__module__ = __name__
