"""The quicker block pass finds the structure that stock markdown-it finds."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from asymmetry.load.source import Source
from asymmetry.read.markdown import read_document
from asymmetry.read.markdown.fences import mend_fences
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
CONTAINERS = ("bullet_list", "ordered_list", "list_item", "blockquote")


def stock_structure(text):
    tokens = STOCK.parse(text)
    for index, token in enumerate(tokens):
        if token.type == "paragraph_open":
            yield "paragraph", token.map
        elif token.type == "heading_open":
            yield (
                "heading",
                tokens[index + 1].map,
                int(token.tag[1]),
                tokens[index + 1].content.split()[:1],
            )
        elif token.type == "table_open":
            yield "table", token.map
        elif token.type in ("code_block", "hr"):
            yield token.type, token.map
        elif token.type == "fence":
            yield token.type, token.map, token.info, token.content.count("\n")
        elif token.type.startswith(CONTAINERS):
            yield token.type, token.map and token.map[0], token.info, token.markup


def our_structure(text):
    for token in parse_blocks(text):
        if token.type in ("paragraph", "table", "code_block", "hr"):
            yield token.type, token.map
        elif token.type == "heading":
            yield "heading", token.map, len(token.markup), token.content.split()[:1]
        elif token.type.startswith(CONTAINERS):
            first = token.map[0] if token.type.endswith("open") else None
            yield token.type, first, token.info, token.markup
        else:
            yield token.type, token.map, token.info, token.content.count("\n")


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(DOCUMENTS.filter(lambda text: mend_fences(text) == (text, {})))
def test_structure_is_that_of_stock_markdown_it(text):
    assert list(our_structure(text)) == list(stock_structure(text))


def blocks(text):
    return [(block.kind, block.at.text) for block in read_document(Source("a.md", text)).blocks]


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
