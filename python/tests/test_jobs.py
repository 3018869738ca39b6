import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from os import geteuid

import goldbit
import numpy as np
import pytest


def test_diff_and_assert_equivalent(examples):
    before, after = examples / "before.mlir", examples / "after.mlir"
    found = goldbit.diff(before, after)
    assert [function["verdict"] for function in found.functions] == ["identical", "rounding", "different"]
    assert "<td>different</td>" in found._repr_html_()
    goldbit.testing.assert_equivalent(before, after, fn="sum")
    with pytest.raises(AssertionError, match=r"(?s)@clamp: different.*after\.mlir:17"):
        goldbit.testing.assert_equivalent(before, after)


def test_goldens(examples, samples, tmp_path):
    goldbit.golden.record(examples / "dense.mlir", tmp_path / "g", inputs=samples[0])
    assert "<td>passed</td>" in goldbit.golden.verify(tmp_path / "g")._repr_html_()
    assert not goldbit.golden.verify(
        tmp_path / "g", program=(examples / "dense.mlir").read_text().replace("4000", "-4000")
    )
    files = goldbit.golden.export(tmp_path / "g", "bin", tmp_path / "raw")
    assert files[0].read_bytes() == samples[0].tobytes()


def test_compare_gives_the_figures_of_the_command(examples, samples, tmp_path):
    np.savez(tmp_path / "s.npz", arg0=samples)
    words = ["goldbit", "compare", examples / "dense.mlir", "--samples", tmp_path / "s.npz", "--json"]
    (expected,) = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)["functions"]
    with ThreadPoolExecutor(3) as executor:
        found = goldbit.compare(examples / "dense.mlir", samples=samples, executor=executor, batch_size=20)
    assert (found.samples, found.values, found.blame) == (100, expected["values"], expected["blame"])
    assert "<td>tfl.fully_connected</td>" in found._repr_html_()


def test_a_dask_cluster_gives_the_figures_of_one_process(examples, samples):
    from distributed import Client, LocalCluster

    floats = "!t = tensor<4x4xf32> func.func @main(%x: !t) -> !t { %0 = stablehlo.tanh %x : !t return %0 : !t }"
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
    ):
        for program, calibrate in [(examples / "dense.mlir", False), (floats, True)]:
            alone = goldbit.compare(program, samples=samples, calibrate=calibrate)
            spread = goldbit.compare(
                program, samples=samples, calibrate=calibrate, executor=client.get_executor(pure=False), batch_size=8
            )
            assert (spread.values, spread.results, spread.blame) == (alone.values, alone.results, alone.blame)
            assert alone.results[0]["sqnr_db"] > 5


def test_run_lines_under_lit(examples, tmp_path):
    shutil.copytree(examples / "lit", tmp_path / "lit")
    done = subprocess.run(
        [sys.executable, "-c", "import lit.main; lit.main.main()", "-v", tmp_path / "lit"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0 and "Passed: 1" in done.stdout, done.stdout + done.stderr


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_page_draws_and_sorts_in_chromium(examples, samples, tmp_path):
    found = goldbit.compare(examples / "dense.mlir", samples=samples)
    found.write_html(tmp_path / "page.html")
    probe = """<script>
      document.querySelectorAll(".values th")[3].click();
      const order = [...document.querySelectorAll(".values tbody tr")].map(row => row.cells[3].textContent);
      const drawn = [".graph polyline", ".histogram path", ".channels path"]
        .map(part => document.querySelector(part).getBBox().width > 0);
      document.title = JSON.stringify([order, drawn]);
    </script>"""
    with (tmp_path / "page.html").open("a") as page:
        page.write(probe)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom"
    words = [
        "chromium",
        *flags.split(),
        *["--no-sandbox"] * (geteuid() == 0),
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    dom = subprocess.run([*words, (tmp_path / "page.html").as_uri()], capture_output=True, text=True, check=True).stdout
    order, drawn = json.loads(re.search("<title>(.*?)</title>", dom)[1])
    assert order == [f"{db:.1f}" for db in sorted(row["sqnr_db"] for row in found.values if not row["constant"])]
    assert drawn == [True, True, True]
