import os
import re
import subprocess
import sys
import tomllib
from importlib.resources import files

import numpy as np
import pytest

from asymmetry.load.settings import Settings
from asymmetry.load.targets import skill_from_text
from asymmetry.read.gather import gather
from asymmetry.read.tagger.acts import ACTS, DETAILS
from asymmetry.read.tagger.network import TOP, network
from training.written import passages

SKILL = """\
# Close the till

## Steps

1. Count the float in `till.csv`.
2. {}
3. Write the totals to `totals.txt`.
"""
GATE = "Before saving, show the totals to the user and wait for their approval."


def acts(text):
    document = gather(skill_from_text(text), Settings()).documents[0]
    return [sentence.acts for block in document.blocks for sentence in block.sentences]


@pytest.mark.parametrize(
    "typed",
    [
        "Before saving show the totals to the user and wait for their approval",
        "BEFORE SAVING: SHOW THE TOTALS TO THE USER — AND WAIT FOR THEIR APPROVAL!",
        "⚠️ Before saving, show the totals to the&nbsp;<b>user</b> and _wait_ for their approval.",
        "Before saving, show the totals to the user\n   and wait for their approval.",
    ],
)
def test_markup_case_and_punctuation_change_no_score(typed):
    assert acts(SKILL.format(typed)) == acts(SKILL.format(GATE))
    assert acts(SKILL.format(GATE))[3]["approval"] > 0.5


def test_a_later_section_changes_no_score():
    alone = acts(SKILL.format(GATE))
    padded = acts(SKILL.format(GATE) + "\n## Thanks\n\n" + "- Somebody who helped\n" * 3000)
    assert padded[: len(alone)] == alone


def test_the_scores_do_not_depend_on_the_number_of_threads():
    program = (
        "from asymmetry.cli import run\n"
        "from asymmetry.read.tagger.network import network\n"
        "score = network().score\n"
        "network().score = lambda all: print(score(all).acts.tobytes().hex()) or score(all)\n"
        "run(['check', '-', '--no-config', '--format', 'concise'])"
    )
    text = "\n\n".join(passage.text for passage in list(passages())[::50] if not passage.marks[1:])

    def scores(threads):
        env = {**os.environ, "OPENBLAS_NUM_THREADS": threads}
        argv = [sys.executable, "-c", program]
        return subprocess.run(argv, input=text, env=env, text=True, capture_output=True).stdout

    printed = scores("1")
    assert re.match("[0-9a-f]{1000}", printed)
    assert scores("3") == printed


def test_no_sum_can_outgrow_the_exact_range_of_a_float():
    for layer in network().layers.values():
        assert np.array_equal(layer.weights, layer.weights.round())
        assert abs(layer.weights).sum(axis=0).max() * TOP < 2**24


def test_the_weights_are_small_and_know_every_act():
    assert len(files("asymmetry.grammars").joinpath("tagger.npz").read_bytes()) < 8_000_000
    assert network().acts == [*ACTS, *DETAILS]
    thresholds = tomllib.loads((files("asymmetry.grammars") / "thresholds.toml").read_text("utf-8"))
    assert thresholds.keys() <= {"others", "review", *network().acts}


def test_every_written_example_names_known_acts():
    marked = {act.rstrip("?") for passage in passages() for _, own in passage.marks for act in own}
    assert marked == {*ACTS, *DETAILS} - {"waits", "assumes", "drifts"}
