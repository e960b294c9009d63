"""A private or withheld exercise as students have it: recorded results, and no implementation."""

from typing import Any, ClassVar, override

from autograder.core.case import Case
from autograder.core.comparison import values_match
from autograder.core.exercise import Answer, Exercise
from autograder.core.mistakes import Mistake
from autograder.diagnosis.answer_key import AnswerKey, CaseResult, Combination
from autograder.execution.protocol import Failure, Observation
from autograder.execution.sandbox.observer import import_modules

_UNRECORDED = CaseResult(Observation(failure=Failure("Unrecorded", "")), None)


class RecordedExercise(Exercise):
    """The base of the classes in a checks file. `autograder.handouts` writes them."""

    public_cases: ClassVar[list[Case]]
    advice: ClassVar[dict[str, tuple[str, float]]]
    """The advice and credit of each declared mistake, by id."""
    results: ClassVar[dict[str, list[Observation]]]
    """The observations of each mistake on `public_cases`, by id. The reference's id is ""."""

    @property
    @override
    def is_private(self) -> bool:
        return True

    @property
    @override
    def mistakes(self) -> list[Mistake]:
        return [
            Mistake(_reject_call, credit, id_, text) for id_, (text, credit) in self.advice.items()
        ]


class RecordedCourseExercise(RecordedExercise):
    """An exercise of the course whose checks would need a solution that an edition withholds."""

    return_values: ClassVar[list[Any]] = []
    """What the reference returns on `public_cases`, where `measure` calls `answer`."""

    @property
    @override
    def is_private(self) -> bool:
        return False

    @property
    @override
    def answer(self) -> Answer:
        """A function that returns the entry of `return_values`, or else the example's result."""
        return self._look_up_result

    def _look_up_result(self, *args: Any) -> Any:
        for case, value in zip(self.public_cases, self.return_values, strict=False):
            if values_match(list(args), list(case.arguments.values()), self.tolerance):
                return value
        return self.results[""][0].value


def _reject_call(*args: Any) -> None:
    raise LookupError("a checks file holds no implementation")


class RecordedKey(AnswerKey):
    """The key of a recorded `exercise`. It has public cases only, and runs nothing."""

    is_recorded = True

    def __init__(self, exercise: RecordedExercise) -> None:
        import_modules(exercise.needs)
        self._observations = exercise.results
        super().__init__(exercise, exercise.public_cases, [])

    @override
    def get_result(self, combination: Combination, index: int) -> CaseResult:
        recorded = self._observations.get("+".join(mistake.id for mistake in combination))
        return self.measure_observation(recorded[index], index) if recorded else _UNRECORDED

    @override
    def get_perturbed_result(self, index: int, name: str, value: Any) -> CaseResult:
        return _UNRECORDED

    @override
    def is_composable(self, mistake: Mistake, index: int) -> bool:
        return False

    @override
    def run_implementation(self, answer: Answer, arguments: dict[str, Any]) -> Observation:
        return _UNRECORDED.observation
