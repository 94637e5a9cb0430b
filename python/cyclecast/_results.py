"""What the library returns. bindings/results.cpp fills the fields in this order."""

from dataclasses import dataclass, field, fields

from . import _core


class Error(ValueError):
    """Bad code, an unknown CPU or a damaged model. The message names the place and the cause."""

    # Tracebacks should show the name that users catch.
    __module__ = "cyclecast"


@dataclass(slots=True, repr=False, eq=False)
class _Result:
    def __repr__(self) -> str:
        parts = []
        for shown in filter(lambda one: one.repr, fields(self)):
            value = getattr(self, shown.name)
            digits = shown.metadata.get("digits", 2)
            text = f"{value:.{digits}f}" if isinstance(value, float) else repr(value)
            parts.append(f"{shown.name}={text}")
        return f"{type(self).__name__}({', '.join(parts)})"


@dataclass(slots=True, repr=False, eq=False)
class Prediction(_Result):
    """What a model says of a block."""

    cycles: float  # Core cycles per iteration in steady state.
    latency: float  # The critical path of one pass, in cycles.
    bottleneck: str  # The largest bound's name.
    mode: str  # 'loop', 'call' or 'unrolled'.
    has_placeholder: bool = field(repr=False)  # One instruction's cost is a guess.


@dataclass(slots=True, repr=False, eq=False)
class Bound(_Result):
    """The cycles per iteration if only one thing limited the block."""

    kind: str  # Such as 'ports' or 'dependences'.
    cycles: float


@dataclass(slots=True, repr=False, eq=False)
class Loss(_Result):
    """Cycles on top of the largest bound, for one reason."""

    cause: str  # Such as 'a full scheduler'.
    cycles: float


@dataclass(slots=True, repr=False, eq=False)
class PortPressure(_Result):
    """The work that only these ports can do."""

    ports: str  # Such as 'p0/p1'.
    cycles: float  # For each of the ports.


@dataclass(slots=True, repr=False, eq=False)
class ExplainedInstruction(_Result):
    """One instruction's cost."""

    offset: int = field(repr=False)  # In bytes.
    text: str  # In Intel's syntax.
    form: str = field(repr=False)  # What the model calls it, such as 'imul r64, r64'.
    micro_ops: float  # 0 if it is fused with the jump after it.
    latency: float  # Includes that of its load.
    ports: str  # 'p2/p3 + 2*p0/p1' is one of two ports, and twice one of two others.
    layer: str  # 'measured', 'inferred' or 'fitted'.
    is_placeholder: bool = field(repr=False)  # Its figures are a guess.
    is_critical: bool = field(repr=False)  # It is on the critical chain.
    remarks: list[str] = field(repr=False)
    waits_for: list[int] = field(repr=False)  # The instructions whose results it reads.


@dataclass(slots=True, repr=False, eq=False)
class TimelineRow(_Result):
    """One instruction of one iteration. Cycles count from the first row's issue."""

    iteration: int
    instruction: int  # An index in Explanation.instructions.
    issued: int
    started: int
    finished: int
    retired: int
    ports: str  # Those that it was given.
    wait: str  # What it last waited for before it started.
    producer: int = field(repr=False)  # Whose result that was, if it was an operand.


@dataclass(slots=True, repr=False, eq=False)
class Timeline(_Result):
    """Some iterations of a simulation in its steady state."""

    rows: list[TimelineRow] = field(repr=False)
    pace: float  # In cycles per iteration.
    note: str  # Empty, unless an old model predicts another pace.


@dataclass(slots=True, repr=False, eq=False)
class Explanation:
    """Why a block takes the time that it does."""

    prediction: Prediction
    bounds: list[Bound]  # All of them, from the front of the pipeline to its end.
    contention: float  # The prediction is the largest bound plus this.
    losses: list[Loss]  # What the contention is made of, the largest first.
    next_bound: Bound  # What would limit the block without its bottleneck.
    advice: str  # A sentence that says so, and how much that would gain.
    port_pressures: list[PortPressure]  # The busiest is first.
    instructions: list[ExplainedInstruction]
    critical_chain: list[int]  # Indices in instructions.
    chain_is_carried: bool  # The chain runs from one iteration to the next.
    notes: list[str]  # Each is a sentence on a cost that is in doubt.
    timeline: Timeline | None  # None, unless one was asked for.
    _native: object

    @property
    def cycles(self) -> float:
        return self.prediction.cycles

    @property
    def bottleneck(self) -> str:
        return self.prediction.bottleneck

    def __repr__(self) -> str:
        return _core.explanation_text(self._native)

    def _repr_html_(self) -> str:
        return _core.explanation_html(self._native)


@dataclass(slots=True, repr=False, eq=False)
class MemoryAccess(_Result):
    """The address is segment + base + index * scale + displacement."""

    segment: str | None = field(repr=False)  # 'fs', 'gs' or None.
    base: str | None
    index: str | None
    scale: int
    displacement: int
    size: int  # In bytes, or 0 if the address alone does not say what is touched.
    is_read: bool
    is_written: bool


@dataclass(slots=True, repr=False, eq=False)
class Effects(_Result):
    """What an instruction reads and writes.

    Registers are whole, as 'rax' or 'zmm0'. What is written only in part or only sometimes is
    also read.
    """

    form: str  # What models call it, such as 'imul r64, r64'.
    length: int = field(repr=False)  # In bytes.
    registers_read: list[str]
    registers_written: list[str]
    flags_read: list[str]  # Such as 'cf' and 'zf'.
    flags_written: list[str]
    flags_undefined: list[str] = field(repr=False)  # Written with a value that differs by CPU.
    memory: list[MemoryAccess]


@dataclass(slots=True, repr=False, eq=False)
class Measurement(_Result):
    """A block's timing on this CPU."""

    cycles: float  # Core cycles per iteration.
    spread: float = field(metadata={"digits": 3})  # The readings' mean relative distance from it.
    mode: str = field(repr=False)  # 'loop', 'call' or 'unrolled'.
    is_clean: bool  # The core was calm, and the readings agree.
    notes: list[str] = field(repr=False)  # What was changed to make the block safe to repeat.
