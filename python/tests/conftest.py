from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def samples():
    return np.random.default_rng(0).uniform(-2, 2, (100, 4, 4)).astype(np.float32)
