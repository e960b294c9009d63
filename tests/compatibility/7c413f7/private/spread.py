"""A synthetic private exercise whose checks copy imports, an exception and an object."""

import numpy as np

from autograder import Case, Exercise, File, mistake
from autograder.declaration import Answer, Facts, Picture
from autograder.reference import solutions


def spread(path):
    """Return the largest number in the file minus the smallest."""
    return float(np.ptp(np.loadtxt(path)))


class Spread(Exercise):
    id = "spread"
    title = "Spread"
    statement = "Write `spread(path)`."
    example = Case(path=File("1\n2\n9\n"))

    def cases(self, rng):
        for count in (4, 6):
            yield Case(path=File("\n".join(map(str, rng.integers(1, 99, count)))))

    @staticmethod
    def observe(answer: Answer, path):
        from autograder.running import probes

        assert probes.drawing
        return answer(path)

    def measure(self, seen, case) -> Facts:
        assert solutions.__name__
        return Facts(spread=seen)

    def picture(self, facts, case):
        return Picture([0, 1], [0, facts["spread"]], "end", "spread")

    @mistake(credit=0.5)
    def text_subtracted(self, path):
        """The lines are still text."""
        with open(path) as file:
            lines = file.read().split()
        return max(lines) - min(lines)

    @mistake(credit=0)
    def method_not_called(self, path):
        """The method is returned without being called."""
        return np.loadtxt(path).max
