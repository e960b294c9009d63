# linreg manifest: {"file_name": "assignment.toml", "path_digest": "23588336789df84b", "exercise_ids": ["spread"], "workbook_digests": {"spread.ipynb": "c85d440302d49b4b15ef290490ddf256f9ac229e425457569518662dca1c8ee7", "spread.py": "7c0501602127e3021cfb61aeb96f76d805d8d3d7a1501ae986657913f8306339"}}
"""Checks for your instructor's exercises. Keep this file beside your workbook.

Do not edit it: `linreg start` replaces it.
"""

import numpy as np
from numpy import inf, nan

from autograder import Case, File
from autograder.judging.recorded import Recorded
from autograder.running.plain import Other
from autograder.running.task import Failure, Observation

FORMAT = 1

from autograder.declaration import Picture

from autograder.declaration import Facts

from autograder.reference import solutions

class Check_spread(Recorded):
    id = 'spread'
    title = 'Spread'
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
    example = Case(**{'path': File(text='1\n2\n9\n', name='data.csv')})
    public_cases = [Case(**{'path': File(text='1\n2\n9\n', name='data.csv')}), Case(**{'path': File(text='91\n70\n58\n28', name='data.csv')}), Case(**{'path': File(text='42\n17\n38\n56\n9\n9', name='data.csv')}), ]
    advice = {'text-subtracted': ('The lines are still text.', 0.5, ), 'method-not-called': ('The method is returned without being called.', 0, )}
    results = {'': [Observation(8.0, None, 'float'), Observation(63.0, None, 'float'), Observation(47.0, None, 'float'), ], 'text-subtracted': [Observation(None, Failure(kind='TypeError', message="unsupported operand type(s) for -: 'str' and 'str'", where='', name='', restriction=''), ''), Observation(None, Failure(kind='TypeError', message="unsupported operand type(s) for -: 'str' and 'str'", where='', name='', restriction=''), ''), Observation(None, Failure(kind='TypeError', message="unsupported operand type(s) for -: 'str' and 'str'", where='', name='', restriction=''), ''), ], 'method-not-called': [Observation(Other(kind='builtin_function_or_method'), None, 'builtin_function_or_method'), Observation(Other(kind='builtin_function_or_method'), None, 'builtin_function_or_method'), Observation(Other(kind='builtin_function_or_method'), None, 'builtin_function_or_method'), ]}

    def picture(self, facts, case):
        return Picture([0, 1], [0, facts['spread']], 'end', 'spread')
    def measure(self, seen, case):
        assert solutions.__name__
        return Facts(spread=seen)
    @staticmethod
    def observe(answer, path):
        from autograder.running import probes
        assert probes.drawing
        return answer(path)
