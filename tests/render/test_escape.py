import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from asymmetry.render import escape

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.lists(
    st.sampled_from([*"\\`*_[]()<>|~&$#@!-+=:.1a \n", "```", "<b>", "&amp;", "http://a.b", "1. "])
).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("plain 日本語 é", "plain 日本語 é"),
        ("\x1b[2J\x9b\x07\r", "\\x1b[2J\\x9b\\x07\\r"),
        ("a\nb\tc", "a b c"),
        ("a\u202eb\U000e0041\ud800", "a\\u202eb\\U000e0041\\ud800"),
        ("👩\u200d💻", "👩\u200d💻"),
        ("  ::error::x", "  :\\:error::x"),
        ("see ##[error] ##vso[task]", "see ##\\[error] ##vso\\[task]"),
        ("std::vector", "std::vector"),
    ],
)
def test_terminal(text, shown):
    assert escape.terminal(text) == shown


@seeded
@given(MARKUP)
def test_markdown_is_one_paragraph_of_text_and_code(text):
    tags = set(re.findall(r"</?(\w+)", MARKDOWN.render(escape.markdown(text))))
    assert tags <= {"p", "code"}


@seeded
@given(MARKUP)
def test_markdown_stays_in_its_cell(text):
    row = f"| {escape.markdown(text, table=True)} | {escape.markdown_code(text, table=True)} | z |"
    html = MARKDOWN.render(f"| a | b | c |\n| - | - | - |\n{row}")
    assert "<td>z</td>" in html
    assert set(re.findall(r"<(\w+)", html)) <= {"table", "thead", "tbody", "tr", "th", "td", "code"}


@seeded
@given(st.lists(MARKUP))
def test_a_block_cannot_be_closed_from_inside(lines):
    tokens = MARKDOWN.parse(escape.markdown_block(lines))
    assert [token.type for token in tokens] == ["fence"]


def test_markdown_keeps_the_words_and_the_code():
    html = MARKDOWN.renderInline(escape.markdown("1. Pass `--a_b` to *x* <y>"))
    assert html == "1. Pass <code>--a_b</code> to *x* &lt;y&gt;"


@pytest.mark.parametrize("text", ["@octocat", "#12", "GH-12", "https://a.example", "www.a.example"])
def test_github_finds_nothing_to_link(text):
    html = MARKDOWN.renderInline(escape.markdown(text))
    assert text not in html
    assert html.replace("\u2060", "") == text


def test_graph_labels_cannot_be_closed():
    assert escape.mermaid('a"]; <b>%%`') == "a#34;#93;#59; #60;b#62;#37;#37;#96;"
    assert escape.dot('a"\\N&lt;\n') == 'a\\"\\\\N&amp;lt; '
