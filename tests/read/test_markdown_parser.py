"""Our block rules leave ordinary Markdown as stock markdown-it reads it."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from asymmetry.load.targets import skill_from_text
from asymmetry.read.markdown import read_document
from asymmetry.read.markdown.parser import parse_blocks

STOCK = MarkdownIt("commonmark").enable("table").disable(["reference", "inline"])
PREFIXES = ["", " ", "  ", "   ", "    ", "\t", "> ", ">", "- ", "* ", "+ ", "1. ", "2) ", "-\t"]
BODIES = [
    *("", "", "text", "more text", "**Bold:** text", "`code` first", "10 items", "#tag", "_a_"),
    *(
        "# Title",
        "### Title ###",
        "#",
        "## C#",
        "# #",
        "####### Seven",
        "---",
        "===",
        "-",
        "* * *",
        "___",
        "1.",
    ),
    *("```", "```sh", "~~~", "````", "| a | b |", "a | b", "|---|:-:|", "--- | ---", "|-|"),
]
LINES = st.tuples(st.lists(st.sampled_from(PREFIXES), max_size=3), st.sampled_from(BODIES))
DOCUMENTS = st.lists(LINES, max_size=14).map(
    lambda lines: "".join(f"{''.join(prefixes)}{body}\n" for prefixes, body in lines)
)


def structure(tokens):
    """Without the insides of tables, whose rows we read whole."""
    in_table = False
    for token in tokens:
        if not in_table:
            yield token.type.replace("table_open", "table"), token.map, token.info, token.content
        in_table = token.type == "table_open" or (in_table and token.type != "table_close")


def closes_its_fences(text):
    """We depart from Markdown on purpose where a fence is left open, or holds another."""
    opener = None
    for run, label in re.findall(r"(?m)^[ \t>]*(?:(?:[-*+]|\d[.)])[ \t]+)?(`{3,}|~{3,})(.*)", text):
        if opener and run.startswith(opener) and label:
            return False
        opener = run if opener is None else None if run.startswith(opener) else opener
    return opener is None


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(DOCUMENTS.filter(closes_its_fences))
def test_structure_is_that_of_stock_markdown_it(text):
    tokens, _ = parse_blocks(text)
    assume(all(token.type != "indented_open" for token in tokens))
    assert list(structure(tokens)) == list(structure(STOCK.parse(text)))


def blocks(text):
    document = read_document(skill_from_text(text).source)
    return [(block.kind, block.at.text) for block in document.blocks]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- - 1. > Ask.  ", [("paragraph", "Ask.")]),
        ("##   # Plan\n", [("heading", "# Plan")]),
        ("Plan\n===\nGo.", [("heading", "Plan"), ("paragraph", "Go.")]),
        ("a | b\n-|-\n1 | 2\n# End", [("row", "a | b"), ("row", "1 | 2"), ("heading", "End")]),
        ("> <!-- a\n\n<!-- b -->", [("paragraph", "<!-- a"), ("comment", "<!-- b -->")]),
    ],
)
def test_a_block_covers_its_text_without_markers(text, expected):
    assert blocks(text) == expected


def test_quotes_that_alternate_with_text_are_all_read():
    assert blocks("> # Note\ntext\n" * 3000) == [("heading", "Note"), ("paragraph", "text")] * 3000
