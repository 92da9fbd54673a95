"""What version 0.1.0 (commit f90e42b) promised, tested through the command and the public API.

That version wrote `project/baseline.json`, `project/POSTMORTEMS.md` and the files in `surface`, and
accepted the rest of `project`. Never write them again: a failure here is a broken promise.
"""

import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def project(workspace):
    shutil.copytree(HERE / "project", workspace.root, dirs_exist_ok=True)
    (workspace.root / ".git").mkdir()
    return workspace


@pytest.fixture
def released():
    return lambda name: json.loads((HERE / "surface" / f"{name}.json").read_text(encoding="utf-8"))
