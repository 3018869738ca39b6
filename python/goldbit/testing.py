"""Assertions for test suites."""

from typing import Any

from goldbit._diff import diff

__all__ = ["assert_equivalent"]


def assert_equivalent(before: Any, after: Any, **options: Any) -> None:
    """Fails, with where the sides part, if any function differs or cannot be run. The options are those of `diff`."""
    __tracebackhide__ = True
    found = diff(before, after, **options)
    if not found.equivalent:
        raise AssertionError(f"the programs are not shown to be equivalent\n{found}")
