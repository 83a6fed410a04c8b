"""A fast exact-cover solver.

>>> from dlx_cover import Problem
>>> problem = Problem([["a", "b"], ["c"], ["a"], ["b", "c"]])
>>> problem.count(), list(problem.covers(require=[1]))
(2, [(0, 1)])
"""

from ._engine import Coloured
from ._numbering import Label, Number
from ._packings import HeatMap, NoPacking, Packing, Placed, Sheet
from ._problem import Problem
from ._puzzle import Puzzle
from ._results import (
    Conflict,
    Cost,
    Cover,
    Explanation,
    OutOfTime,
    Progress,
    Shortage,
    Solvable,
    Symmetries,
    SymmetryClass,
    Weights,
)
from ._run import Solutions

__all__ = [
    "Coloured",
    "Conflict",
    "Cost",
    "Cover",
    "Explanation",
    "HeatMap",
    "Label",
    "NoPacking",
    "Number",
    "OutOfTime",
    "Packing",
    "Placed",
    "Problem",
    "Progress",
    "Puzzle",
    "Sheet",
    "Shortage",
    "Solutions",
    "Solvable",
    "Symmetries",
    "SymmetryClass",
    "Weights",
]
