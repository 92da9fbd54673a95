import re
import tomllib
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asymmetry.load.targets import skill_from_text
from asymmetry.read.markdown import read_document
from asymmetry.read.prose.clauses import parse


def parsed(text):
    blocks = read_document(skill_from_text(text).source).blocks
    return [parse(sentence) for sentence in blocks[0].sentences]


def asking(text):
    """The clause whose action is a form of "ask"."""
    [statement] = parsed(text)
    return next(clause for clause in statement.clauses if clause.does("ask"))


@pytest.mark.parametrize(
    ("text", "marker", "ordered", "negated", "condition"),
    [
        ("Ask the user for a date.", "", True, False, None),
        ("Never ask the user.", "", True, True, None),
        ("Do not guess or ask.", "", True, True, None),
        ("Don't guess, ask.", "", True, False, None),
        ("When the user asks, reply.", "IF", False, False, None),
        ("Never push without asking.", "WITHOUT", False, False, None),
        ("If unclear, ask.", "", True, False, "if unclear"),
        ("If unclear ask the user.", "", True, False, "if unclear"),
        ("If it fails ask the user.", "", True, False, "if it fails"),
        ("Ask the user if it is missing.", "", True, False, "if it is missing"),
        ("Ask if they want a copy.", "", True, False, None),
        ("No date given? Ask for one.", "", True, False, "no date given"),
        ("Should the lookup fail, ask.", "", True, False, "should the lookup fail"),
        ("You must ask first.", "", True, False, None),
        ("Auditors often ask about it.", "", False, False, None),
        ("<action>Ask the user for a date</action>", "", True, False, None),
    ],
)
def test_a_clause_has_its_actor_polarity_and_condition(text, marker, ordered, negated, condition):
    clause = asking(text)
    assert (clause.marker, clause.ordered, clause.negated) == (marker, ordered, negated)
    assert clause.condition == condition


CLASSES = tomllib.loads((files("asymmetry.grammars") / "words.toml").read_text("utf-8"))["classes"]
ONE_OF_EACH = [re.split(r"[,\n]", words.strip())[0] for words in CLASSES.values()]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*ONE_OF_EACH, "tide", "ask", *";,("]), min_size=1, max_size=12))
def test_the_grammar_accepts_any_sequence_and_drops_only_links(words):
    links = ("AND", "OR", "STOP", "COMMA", "OPEN")
    for statement in parsed(" ".join(words)):
        covered = [token for clause in statement.clauses for token in clause.tokens]
        assert covered == [token for token in statement.tokens if token.kind not in links]
