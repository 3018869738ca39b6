"""A bit-exact reference interpreter for StableHLO and TensorFlow Lite programs."""

from goldbit import golden, testing
from goldbit._compare import Comparison, compare
from goldbit._diff import Diff, diff
from goldbit._errors import Error, InvalidError, LimitError, MismatchError, UnsupportedError
from goldbit._interpreter import Interpreter
from goldbit._program import Program, Session, load

__all__ = [
    "Comparison",
    "Diff",
    "Error",
    "Interpreter",
    "InvalidError",
    "LimitError",
    "MismatchError",
    "Program",
    "Session",
    "UnsupportedError",
    "compare",
    "diff",
    "golden",
    "load",
    "testing",
]
