import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asymmetry.load.source import Source
from asymmetry.read.markdown import read_document
from asymmetry.read.prose.clauses import parse
from asymmetry.read.prose.grammar import chunks
from asymmetry.read.wordlists import word_lists


def asking(text):
    """The clause whose action is a form of "ask"."""
    [sentence] = read_document(Source("t.md", text)).blocks[0].sentences
    return next(clause for clause in parse(sentence).clauses if clause.does("ask"))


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


CLASSES = [*word_lists("words.toml")["classes"], "WORD", "VERB", "STOP", "COMMA", "OPEN"]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(CLASSES), max_size=12))
def test_the_grammar_accepts_any_sequence_and_drops_only_links(kinds):
    covered = [i for chunk in chunks(tuple(kinds)) for i in range(chunk.marker, chunk.end)]
    links = ("AND", "OR", "STOP", "COMMA", "OPEN")
    assert covered == [index for index, kind in enumerate(kinds) if kind not in links]
