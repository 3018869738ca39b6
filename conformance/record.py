"""Records the inputs and expected results of conformance cases from the real runtimes."""

import argparse
import hashlib
import multiprocessing
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from peers import arrays, oracle

PROCESS_OF_PEER = {"stablehlo": "jax", "xla": "jax", "tensorflow": "tensorflow"}


@dataclass
class Case:
    source: Path
    text: str

    def all(self, key: str) -> list[str]:
        return [found.strip() for found in re.findall(rf"^// {key}:(.*)$", self.text, re.MULTILINE)]

    def get(self, key: str) -> str:
        return next(iter(self.all(key)), "")

    def digest(self) -> Any:
        return np.frombuffer(hashlib.sha256(self.text.strip().encode()).digest()[:4], np.uint8)


class Micro:
    """A flatbuffer with one result on TensorFlow Lite Micro, with the methods of the oracle's programs."""

    def __init__(self, model: Path):
        from tflite_micro.python.tflite_micro import runtime

        self.interpreter = runtime.Interpreter.from_file(str(model), arena_size=1 << 20)

    def bind(self, arguments: list[Any]) -> None:
        for position, argument in enumerate(arguments):
            self.interpreter.set_input(argument, position)

    def invoke(self) -> None:
        self.interpreter.invoke()

    def results(self) -> list[Any]:
        return [self.interpreter.get_output(0)]


def load(source: Path) -> dict[str, Any]:
    path = source.with_suffix(".npz")
    return dict(np.load(path)) if path.exists() else {}


def draw_inputs(case: Case, program: Path, binary: str, step: int, scratch: Path) -> list[Any]:
    saved = scratch / f"{step}.npz"
    words = [binary, "run", str(program), "--seed", str(step), "--save-inputs", str(saved)]
    words += [f"--input={text}" for text in case.all("input")] + shlex.split(case.get("flags"))
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if not saved.exists():
        sys.exit(done.stderr)
    return list(arrays.load_arguments(saved))


def record(case: Case, binary: str) -> dict[str, Any]:
    name = case.get("case")
    recorded = {f"{name}/digest": case.digest()}
    with tempfile.TemporaryDirectory() as folder:
        program = case.source.parent / case.get("file") if case.get("file") else Path(folder) / "case.mlir"
        if not case.get("file"):
            program.write_text(case.text)
        steps = [draw_inputs(case, program, binary, step, Path(folder)) for step in range(int(case.get("steps") or 1))]
        for step, arguments in enumerate(steps):
            recorded |= arrays.numbered(f"{name}/step{step}/arg", arguments)
        for label, peer in [("default", case.get("peer")), *((peer, peer) for peer in case.get("profiles").split())]:
            runtime = Micro(program) if peer == "micro" else oracle.open_program(program, "main", peer)
            for arguments in steps:
                runtime.bind(arguments)
                runtime.invoke()
            recorded |= arrays.numbered(f"{name}/{label}/result", runtime.results())
    return recorded


def record_all(cases: list[Case], binary: str) -> None:
    for case in cases:
        print(f"{case.source}: {case.get('case')}", flush=True)
        kept = {key: array for key, array in load(case.source).items() if key.split("/")[0] != case.get("case")}
        arrays.save(case.source.with_suffix(".npz"), kept | record(case, binary))


def stale_cases(source: Path) -> list[Case]:
    """The cases to record. Forgets those that the file no longer has."""
    cases = [case for text in source.read_text().split("\n// -----\n") if (case := Case(source, text)).get("peer")]
    names = {case.get("case") for case in cases}
    stored = load(source)
    kept = {key: array for key, array in stored.items() if key.split("/")[0] in names}
    if len(kept) < len(stored):
        arrays.save(source.with_suffix(".npz"), kept)
    return [case for case in cases if not np.array_equal(kept.get(f"{case.get('case')}/digest", []), case.digest())]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--binary", default="target/debug/goldbit", help="draws the inputs")
    args = parser.parse_args()
    groups: dict[str, list[Case]] = {}
    for case in (case for source in args.files for case in stale_cases(source)):
        groups.setdefault(PROCESS_OF_PEER.get(case.get("peer"), "litert"), []).append(case)
    failed = False
    for cases in groups.values():
        process = multiprocessing.get_context("fork").Process(target=record_all, args=(cases, args.binary))
        process.start()
        process.join()
        failed |= process.exitcode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
