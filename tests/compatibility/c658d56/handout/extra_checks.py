"""Checks for your instructor's exercises. Keep this file beside your workbook."""

from __future__ import annotations

import numpy as np
from numpy import inf, nan

from autograder import Case, File
from autograder.judging.recorded import Recorded
from autograder.running.plain import Other
from autograder.running.task import Failure, Observation

FORMAT = 1

import numpy as np

from autograder import Case, Exercise, Picture, mistake

X_LABEL = "row"

class TotalError(Recorded):
    id = 'total_error'
    title = 'Total error'
    section = ''
    kind = 'write'
    points = 2
    starter = ''
    returns = ()
    strict_shape = False
    tolerance = 1e-05
    needs = ()
    off_limits = ()
    seconds = 1
    example = Case(**{'y_true': np.array([1.0, 2.0, 3.0], '<f8').reshape((3,)), 'y_pred': np.array([2.0, 2.0, 1.0], '<f8').reshape((3,))})
    public_cases = [Case(**{'y_true': np.array([1.0, 2.0, 3.0], '<f8').reshape((3,)), 'y_pred': np.array([2.0, 2.0, 1.0], '<f8').reshape((3,))}), Case(**{'y_true': np.array([5.9, 6.9, 1.7, 8.8], '<f8').reshape((4,)), 'y_pred': np.array([2.1, 1.6, 6.8, 5.5], '<f8').reshape((4,))}), Case(**{'y_true': np.array([1.3, 5.3, 2.8, 4.5, 4.1, 5.2], '<f8').reshape((6,)), 'y_pred': np.array([6.2, 6.6, 4.4, 7.6, 8.6, 4.6], '<f8').reshape((6,))}), ]
    advice = {'signs-kept': ('Errors of opposite signs cancel.', 0.5, )}
    results = {'': [Observation(3.0, None, 'float'), Observation(17.5, None, 'float'), Observation(16.0, None, 'float'), ], 'signs-kept': [Observation(1.0, None, 'float'), Observation(7.3000000000000025, None, 'float'), Observation(-14.8, None, 'float'), ]}


class RunningTotals(Recorded):
    id = 'running_totals'
    title = 'Running totals'
    section = ''
    kind = 'write'
    points = 2
    starter = ''
    returns = ()
    strict_shape = False
    tolerance = 1e-05
    needs = ()
    off_limits = ()
    seconds = 1
    example = Case(**{'values': np.array([1.0, 2.0, 3.0], '<f8').reshape((3,))})
    public_cases = [Case(**{'values': np.array([1.0, 2.0, 3.0], '<f8').reshape((3,))}), Case(**{'values': np.array([7.0, 1.4, 8.9, 1.5], '<f8').reshape((4,))}), Case(**{'values': np.array([7.9, 8.6, 5.1, 5.6, 7.5, 6.2], '<f8').reshape((6,))}), ]
    advice = {'from-the-end': ('The totals start at the last value.', 0.25, )}
    results = {'': [Observation([1.0, 3.0, 6.0, ], None, 'generator'), Observation([7.0, 8.4, 17.3, 18.8, ], None, 'generator'), Observation([7.9, 16.5, 21.6, 27.200000000000003, 34.7, 40.900000000000006, ], None, 'generator'), ], 'from-the-end': [Observation([3.0, 5.0, 6.0, ], None, 'generator'), Observation([1.5, 10.4, 11.8, 18.8, ], None, 'generator'), Observation([6.2, 13.7, 19.299999999999997, 24.4, 33.0, 40.9, ], None, 'generator'), ]}

    def picture(self, facts, case):
        return Picture(np.arange(len(facts["totals"])), facts["totals"], X_LABEL, "total")

    def measure(self, seen, case):
        return {"totals": np.array(seen, dtype=float)}

    @staticmethod
    def observe(answer, values):
        return [float(total) for total in answer(values)]

