"""Two private exercises: one with the default methods, and one that overrides all three."""

import numpy as np

from autograder import Case, Exercise, Picture, mistake

X_LABEL = "row"


def total_error(y_true, y_pred):
    """Return the sum of the absolute errors."""
    return float(np.abs(y_true - y_pred).sum())


def running_totals(values):
    """Yield the sum of the values so far, after each value."""
    yield from np.cumsum(values)


class TotalError(Exercise):
    id = "total_error"
    title = "Total error"
    statement = "Write `total_error(y_true, y_pred)`."
    example = Case(y_true=[1, 2, 3], y_pred=[2, 2, 1])

    def cases(self, rng):
        for m in (4, 6):
            yield Case(y_true=rng.uniform(1, 9, m).round(1), y_pred=rng.uniform(1, 9, m).round(1))

    @mistake(credit=0.5)
    def signs_kept(self, y_true, y_pred):
        """Errors of opposite signs cancel."""
        return float((y_true - y_pred).sum())


class RunningTotals(Exercise):
    id = "running_totals"
    title = "Running totals"
    statement = "Write the generator `running_totals(values)`."
    example = Case(values=[1, 2, 3])

    def cases(self, rng):
        for m in (4, 6):
            yield Case(values=rng.uniform(1, 9, m).round(1))

    @staticmethod
    def observe(answer, values):
        return [float(total) for total in answer(values)]

    def measure(self, seen, case):
        return {"totals": np.array(seen, dtype=float)}

    def picture(self, facts, case):
        return Picture(np.arange(len(facts["totals"])), facts["totals"], X_LABEL, "total")

    @mistake(credit=0.25)
    def from_the_end(self, values):
        """The totals start at the last value."""
        return self.answer(values[::-1])
