"""A fast exact-cover solver.

>>> from dlx_cover import Problem
>>> problem = Problem([["a", "b"], ["c"], ["a"], ["b", "c"]])
>>> problem.count(), list(problem.covers(require=[1]))
(2, [(0, 1)])
"""

from ._engine import Coloured
from ._problem import Problem
from ._results import (
    Class,
    Conflict,
    Cost,
    Cover,
    OutOfTime,
    Progress,
    Solvable,
    Symmetries,
    Weights,
)
from ._run import Solutions

__all__ = [
    "Class",
    "Coloured",
    "Conflict",
    "Cost",
    "Cover",
    "OutOfTime",
    "Problem",
    "Progress",
    "Solutions",
    "Solvable",
    "Symmetries",
    "Weights",
]
