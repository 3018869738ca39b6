"""Runs the tests of this folder with `lit examples/lit`. `goldbit` must be on PATH."""

from typing import Any

import lit.formats

config: Any = globals()["config"]
config.name = "goldbit"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest()
