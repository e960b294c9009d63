"""The messages between the host and the sandbox.

The host sends a pickled `Task`. The sandbox is untrusted, so it replies with one line of JSON,
and the host validates each field.
"""

import json
import marshal
import pickle
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, get_args

import numpy as np

from autograder.core.values import UnsupportedValue, serialize_value

READY_MESSAGE = b"ready\n"  # A child's first line, sent before it runs any submitted code.
MAX_REPLY_BYTES = 16 * 2**20
_MAX_TEXT_LENGTH = 1500
_SETUP_TIMEOUT_FACTOR = 10
_MAX_SETUP_SECONDS = 60

# The values of `Failure.restriction`.
SANDBOX = "sandbox"  # The sandbox denied a file, a process or a connection.
UNAVAILABLE = "unavailable"  # The grader lacks a module, memory, input or a shell.
UNWRITTEN_FILE = "unwritten-file"  # Either, in a statement that matters only for a file it writes.
ROUNDING = "rounding"  # A result is rounding noise, and the sandbox rounds unlike the host.

PROBE_ARGUMENT = "probe code"  # In a case: another probe, in the form of `Task.probe`.
TRACE_FUNCTION = "__trace__"  # The global to which an instrumented variant passes each value.
type Variant = tuple[tuple[str, str], ...]
"""An edited answer: the module name and the new source of each top-level statement that differs."""


class Cases(list[dict[str, Any]]):
    """The arguments of each case, pickled once for all submissions."""

    @cached_property
    def _pickled_cases(self) -> bytes:
        return pickle.dumps(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self._pickled_cases,)


class ReferenceCode(bytes):
    """The marshalled code of a reference. Its `source` is for a Python with other bytecode."""

    source: str

    def __new__(cls, source: str) -> Self:
        code = super().__new__(cls, marshal.dumps(compile(source, "<course>", "exec")))
        code.source = source
        return code

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (bytes(self),)


@dataclass(frozen=True)
class Task:
    """A request to call the answer `name` on `cases`. It holds no expected result."""

    name: str
    cases: list[dict[str, Any]]
    """If empty, the task reports the answer's parameters and global dependencies."""
    probe: bytes
    """The marshalled code of `Exercise.observe`."""
    timeout_seconds: float
    needs: tuple[str, ...] = ()
    off_limits: tuple[str, ...] = ()
    count_lines: bool = False
    substitutions: dict[str, bytes] = field(default_factory=dict)
    """The `ReferenceCode` that replaces each earlier wrong answer."""
    has_private_code: bool = False
    """Whether a substitution is private, so that no other task may reuse the process."""
    overrides: dict[str, list[Any]] = field(default_factory=dict)
    """For an experiment: the value of a global or a count literal in each case."""
    argument_order: tuple[int, ...] = ()
    """For an experiment: the order in which to pass the arguments."""
    variants: list[Variant] = field(default_factory=list)
    """If not empty, each of these runs on all `cases` instead of the answer."""
    max_jump_count: int = 0
    """For a variant: the most loop iterations and other jumps in one case."""
    fallback_source: str = ""
    """For a variant: public code that defines the names which the submission leaves unbound."""

    def convert_probes(self, convert: Callable[[bytes], bytes]) -> Self:
        """Return the task with `convert` applied to its probe, and to those in its cases."""
        cases = self.cases
        if cases and PROBE_ARGUMENT in cases[0]:
            cases = [case | {PROBE_ARGUMENT: convert(case[PROBE_ARGUMENT])} for case in cases]
        return replace(self, probe=convert(self.probe), cases=cases)

    @property
    def observation_count(self) -> int:
        """The number of observations in a result with the status "done"."""
        return len(self.cases) * (len(self.variants) or 1)

    @property
    def setup_timeout_seconds(self) -> float:
        """The CPU time for all the top-level statements that the answer depends on."""
        seconds = min(_SETUP_TIMEOUT_FACTOR * self.timeout_seconds, _MAX_SETUP_SECONDS)
        return max(seconds, self.timeout_seconds)


class Failure(NamedTuple):
    """An exception. Its traceback holds only submitted lines. Handouts store the field order."""

    exception_type: str
    message: str
    traceback: str = ""
    missing_name: str = ""
    """The name in a `NameError` or an `ImportError`."""
    restriction: str = ""
    """`SANDBOX` or another of the constants above, if the grader's environment is the cause."""


class Observation(NamedTuple):
    """The result of one case. Handouts store the field order."""

    value: Any = None
    failure: Failure | None = None
    return_type: str = ""
    """The type that the answer returned to the probe."""
    mutated_arguments: tuple[str, ...] = ()
    line_count: int = 0


TaskStatus = Literal["done", "undefined", "unfinished", "timeout", "crashed", "off-limits"]


@dataclass(frozen=True)
class TaskResult:
    """The reply to one `Task`."""

    status: TaskStatus
    observations: list[Observation] = field(default_factory=list)
    detail: str = ""
    """The off-limits name, the lines at a timeout, or the cause of a crash."""
    parameters: list[str] = field(default_factory=list)
    global_reads: dict[str, str] = field(default_factory=dict)
    """The kind of each global and count literal that the answer depends on."""
    unbound_names: dict[str, Failure] = field(default_factory=dict)
    """Names left undefined because a top-level statement failed."""
    setup_failures: list[Failure] = field(default_factory=list)
    """The top-level statements that failed, and the shell commands that were skipped."""


def encode_result(result: TaskResult) -> bytes:
    """Return `result` as one line of JSON."""
    return _ENCODER.encode(vars(result)).encode() + b"\n"


def decode_result(line: bytes) -> TaskResult:
    """Return the result in the untrusted `line`, or raise ValueError if it is malformed."""
    try:
        fields = _DECODER.decode(line.decode())
        if fields["status"] not in _TASK_STATUSES:
            raise ValueError(f"status must be one of {_TASK_STATUSES}")
        return TaskResult(
            fields["status"],
            [_decode_observation(*item) for item in fields["observations"]],
            _decode_text(fields["detail"]),
            [_decode_text(name) for name in fields["parameters"]],
            {_decode_text(k): _decode_text(v) for k, v in fields["global_reads"].items()},
            {_decode_text(k): _decode_failure(v) for k, v in fields["unbound_names"].items()},
            [_decode_failure(item) for item in fields["setup_failures"]],
        )
    except Exception as error:
        raise ValueError(f"line is not an encoded TaskResult: {line[:80]!r}") from error


def _encode_object(value: Any) -> dict[str, Any]:
    if isinstance(value, UnsupportedValue):
        return {"<other>": value.type_name}
    return {"<array>": b2a_base64(value.tobytes(), newline=False).decode(), "shape": value.shape}


def _decode_object(fields: dict[str, Any]) -> Any:
    if "<array>" in fields:
        return np.frombuffer(a2b_base64(fields["<array>"])).reshape(fields["shape"])
    return UnsupportedValue(_decode_text(fields["<other>"])) if "<other>" in fields else fields


_ENCODER = json.JSONEncoder(default=_encode_object, check_circular=False)
_DECODER = json.JSONDecoder(object_hook=_decode_object)
_TASK_STATUSES = get_args(TaskStatus)


def _decode_text(value: Any) -> str:
    return str(value)[:_MAX_TEXT_LENGTH].encode(errors="replace").decode()


def _decode_failure(fields: Any) -> Failure:
    return Failure(*map(_decode_text, fields))


def _decode_observation(
    value: Any, failure: Any, return_type: Any, mutated_arguments: Any, line_count: Any
) -> Observation:
    return Observation(
        serialize_value(value),
        None if failure is None else _decode_failure(failure),
        _decode_text(return_type),
        tuple(map(_decode_text, mutated_arguments)),
        int(line_count),
    )
