"""The base class of an exercise's declaration. `docs/exercises.md` is the guide."""

import inspect
import sys
from annotationlib import Format
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from autograder import reference
from autograder.core.case import Case
from autograder.core.i18n import _
from autograder.core.mistakes import Mistake

Answer = Callable[..., Any]
Measurements = dict[str, Any]


@dataclass(frozen=True)
class Picture:
    """One curve, over optional data points. Feedback draws the actual and the expected one."""

    x: ArrayLike
    y: ArrayLike
    xlabel: str
    ylabel: str
    points: tuple[ArrayLike, ArrayLike] | None = None


@dataclass(frozen=True)
class AlternativeAnswer:
    """A right answer written another way, which the checks must accept."""

    implementation: Answer


def also_right(method: Answer) -> AlternativeAnswer:
    """Declare `method` as a right answer that is written differently from the reference."""
    return AlternativeAnswer(method)


class Exercise:
    """The statement and the checks of one exercise. Pages, workbooks and grading derive from it."""

    id: ClassVar[str]
    """The name of the answer: a function or class in the declaring file or in `solutions`."""
    title: ClassVar[str]
    section: ClassVar[str] = ""
    """The section of the book that teaches it, such as "3.2"."""
    kind: ClassVar[Literal["write", "vectorise", "debug", "draw", "experiment"]] = "write"
    level: ClassVar[Literal[1, 2, 3]] = 1
    points: float = 2
    statement: ClassVar[str]
    hints: ClassVar[tuple[str, ...]] = ()
    explanation: ClassVar[str] = ""
    """Why the worked solution is written as it is."""
    starter: ClassVar[str] = ""
    """The body that the learner starts from, where it is not empty."""
    example: ClassVar[Case]
    """A case small enough to work by hand. Feedback quotes its numbers."""

    returns: ClassVar[tuple[str, ...]] = ()
    """The names of the results, where there are several. Each earns an equal share."""
    strict_shape: ClassVar[bool] = False
    """Whether a column instead of a flat vector is wrong, because shape is the lesson."""
    tolerance: ClassVar[float] = 1e-5
    needs: ClassVar[tuple[str, ...]] = ()
    """Modules beyond NumPy that it imports, such as "sklearn.linear_model"."""
    off_limits: ClassVar[tuple[str, ...]] = ()
    """Packages or functions that earn nothing, such as "sklearn" or "numpy.polyfit"."""
    seconds: float = 1
    """The CPU time limit for one case."""
    _get_base: Callable[[], Answer] | None = None

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        """Yield cases drawn from `rng`, the smallest first."""
        raise NotImplementedError

    @staticmethod
    def observe(answer: Answer, /, *args: Any, **kwargs: Any) -> Any:
        """Call `answer` on the `args` of one case, and return numbers, arrays or text.

        This probe runs in the submission's process, with only `np`, `probes` and its own imports.
        """
        return answer(*args)

    def measure(self, actual: Any, case: Case) -> Measurements:
        """Return the named values that right answers share, from the `actual` result of `case`."""
        if not self.returns:
            return {self.id: actual}
        return dict(zip(self.returns, actual, strict=True))

    def picture(self, measurements: Measurements, case: Case) -> Picture | None:
        """Return the curve that shows `measurements` of `case`, or None for no plot."""
        return None

    @property
    def answer(self) -> Answer:
        """The reference or, inside a combination of mistakes, the mistake before this one."""
        return self._get_base() if self._get_base else self._reference

    def replace_answer(self, get_base: Callable[[], Answer]) -> Self:
        """Return a copy of the exercise whose `answer` is `get_base()`."""
        clone = object.__new__(type(self))  # `copy.copy` is several times slower.
        vars(clone).update(vars(self), _get_base=get_base, _signature=self._signature)
        return clone

    def bind_arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """Return `args` and `kwargs` by the reference's parameter names, with its defaults."""
        parameters = self._signature.parameters
        names = [name for name, p in parameters.items() if p.kind is p.POSITIONAL_OR_KEYWORD]
        if not kwargs and len(args) == len(names) == len(parameters):
            return dict(zip(names, args, strict=True))  # `bind` is several times slower.
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return bound.arguments

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self._reference, annotation_format=Format.STRING)

    @cached_property
    def _reference(self) -> Answer:
        return self._find_private_answer() or reference.load_solution(self.id)

    @cached_property
    def answer_file(self) -> Path:
        """The file that defines the reference, found without importing what it needs."""
        if self.is_private:
            return Path(inspect.getfile(type(self)))
        return reference.find_solution_file(self.id)

    @property
    def has_custom_probe(self) -> bool:
        """Whether `observe` may return something other than the result of one plain call."""
        return self.observe is not Exercise.observe

    def _find_private_answer(self) -> Answer | None:
        candidate = getattr(sys.modules[type(self).__module__], self.id, None)
        return candidate if getattr(candidate, "__module__", "") == type(self).__module__ else None

    @property
    def is_private(self) -> bool:
        """Whether it is an instructor's own, with its answer in the declaring file."""
        return self._find_private_answer() is not None

    @cached_property
    def chapter(self) -> int:
        """The chapter's number, or 0 for a private exercise."""
        return 0 if self.is_private else int(self.section.partition(".")[0])

    @property
    def mistakes(self) -> list[Mistake]:
        """The declared mistakes, in the order declared."""
        return [item for item in vars(type(self)).values() if isinstance(item, Mistake)]

    @property
    def alternative_answers(self) -> list[AlternativeAnswer]:
        """The right answers that differ from the reference."""
        return [item for item in vars(type(self)).values() if isinstance(item, AlternativeAnswer)]


def translate_block(text: str) -> str:
    """Return the indented string literal `text`, dedented and in the current language."""
    return _(inspect.cleandoc(text))
