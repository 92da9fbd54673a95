"""Inline markup changes neither a sentence's words nor where it ends."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asymmetry.load.targets import skill_from_text
from asymmetry.read.markdown import read_document


def sentences(text):
    blocks = read_document(skill_from_text(text).source).blocks
    return [sentence for block in blocks for sentence in block.sentences]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("You _must_ *wait* __for__ **them** ~~now~~", "You must wait for them now"),
        ("***Ask*** **the *new* owner**", "Ask the new owner"),
        ("Ask the&nbsp;owner &amp; don&#39;t guess", "Ask the owner & don't guess"),
        ("Say &ldquo;done&rdquo;", 'Say "done"'),
        ('<b>Press</b> <kbd>Enter</kbd><br/><span class="x">now</span>', "Press Enter now"),
        (r"Set max\_depth \*first\*", "Set max_depth *first*"),
        ("Read [the guide](docs/a_(b).md) first", "Read the guide first"),
        ("- [x] ⚠️ Ask :warning: first", "Ask first"),
        ("> [!WARNING]\n> Ask first", "Ask first"),
    ],
)
def test_markup_is_blanked(text, words):
    [sentence] = sentences(text)
    assert " ".join(sentence.plain.split()) == words


@pytest.mark.parametrize(
    "text",
    [
        "Run `a **b** &amp; _c_` in snake_case_name",
        "Match *.md and src/*.py, or **/*.txt, at 2 * 3",
        "Open __init__.py and _private",
        "Fill in <file>, <a name> and [TITLE]",
        "<action>No file → stop</action>",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    [sentence] = sentences(text)
    assert sentence.plain == text


@pytest.mark.parametrize(
    "expected",
    [
        ["**Stop.**", "_Ask_ them."],
        ["<b>Stop.</b>", "✅ Ask them."],
        ["[Stop.](a.md)", "[Ask](b.md) them."],
        ["Use approx. **ten** of them."],
        ["__No file?__ Stop."],
        ["Owner", "__Due:__ today"],
        ["Owner ✅", "<b>Due</b>: today"],
    ],
)
def test_sentences_split_as_without_markup(expected):
    assert [sentence.text for sentence in sentences(" ".join(expected))] == expected


PIECES = [*"*_~`[]()\\ .\n", "**", "a", "B", "&amp;", "&fjlig;", "<b>", "</b>", "](x)", "✅", "```"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join).filter(str.strip))
def test_plain_text_keeps_its_offsets(text):
    for sentence in sentences(text):
        assert len(sentence.plain) == len(sentence.text) == len(sentence.at.text)
