"""Whether two programs give the same results."""

import json
from collections.abc import Sequence
from typing import Any

from goldbit import _native
from goldbit._program import AnyPath, Inputs, Mode, load, settings
from goldbit._report import Report, table


class Diff(Report):
    """The verdict on each function. `functions` has the fields of `goldbit diff --json`."""

    def __init__(self, data: str, text: str, page: str):
        super().__init__(text, page)
        self.functions: list[dict[str, Any]] = json.loads(data)

    @property
    def equivalent(self) -> bool:
        """Whether every function ran, and is identical or within rounding."""
        return all(function["verdict"] in ("identical", "rounding") for function in self.functions)

    def _repr_html_(self) -> str:
        return table(self.functions, ["name", "verdict", "trials", "max_ulp", "max_lsb", "message"])


def diff(
    before: Any,
    after: Any,
    *,
    fn: str | None = None,
    inputs: Inputs | None = None,
    steps: Sequence[Inputs] = (),
    profile: AnyPath | tuple[AnyPath, AnyPath] = "reference",
    mode: Mode = "written",
    seed: int = 0,
    stubs: Sequence[str] = (),
    rtol: float | None = None,
    atol: float | None = None,
    lsb: int | None = None,
    exact: bool = False,
    special: bool = False,
    trials: int | None = None,
    convert: bool = False,
) -> Diff:
    """As `goldbit diff`. The sides are anything that `load` takes, and a pair of profiles gives each its own."""
    first, second = load(before), load(after)
    both = [settings(one, mode, seed, stubs) for one in (profile if isinstance(profile, tuple) else (profile, profile))]
    how = {
        "rtol": rtol,
        "atol": atol,
        "lsb": lsb,
        "exact": exact,
        "special": special,
        "trials": trials,
        "figures": True,
    }
    return Diff(
        *_native.diff(first._native, second._native, fn, both, json.dumps(how), first._steps(inputs, steps, convert))
    )
