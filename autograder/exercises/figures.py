"""The base class and helpers of the drawing exercises. Matplotlib is imported on first use."""

from typing import Any

from autograder import Exercise, probes
from autograder.core.exercise import Answer
from autograder.core.mistakes import Mistake, map_result


class DrawingExercise(Exercise):
    """An exercise whose `measure` receives a description of each set of axes that was drawn on."""

    kind = "draw"
    needs = ("matplotlib.pyplot",)

    @staticmethod
    def observe(answer: Answer, /, *args: Any, **kwargs: Any) -> Any:
        return probes.drawing(answer, *args)


def get_axes(**properties: str) -> Any:
    """Return the current axes, after setting `properties` such as `xlabel`."""
    import matplotlib.pyplot as plt

    axes = plt.gca()
    axes.set(**properties)
    return axes


def set_axes(credit: float, **properties: str) -> Mistake:
    """Declare a mistake that draws the right figure, and then sets `properties` of its axes."""
    return map_result(credit, lambda: get_axes(**properties))
