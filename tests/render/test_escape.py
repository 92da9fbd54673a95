import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from asymmetry.model import Entry

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.lists(
    st.sampled_from([*"\\`*_[]()<>|~&$#@!-+=:.1a \n", "```", "<b>", "&amp;", "http://a.b", "1. "])
).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


@pytest.fixture
def as_html(make, on_report):
    """The Markdown report, as a code host would render it."""

    def run(*skills):
        return MARKDOWN.render(on_report(make.report(*skills), "report", "--format=markdown").out)

    return run


@pytest.fixture
def bullet(make, as_html):
    """What becomes of a text that opens a list item."""

    def run(text):
        html = as_html(make.skill(notes=[Entry(text=text, path="a/SKILL.md", line=1)]))
        return re.search(r"<li>(.*) \(line 1\)</li>", html)[1]

    return run


def tags(html):
    """The page's structure. A text may add code spans, and nothing else."""
    return [tag for tag in re.findall(r"<(/?\w+)", html) if tag.lstrip("/") != "code"]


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
def test_terminal(make, on_report, text, shown):
    found = make.finding().model_copy(update={"path": text})
    result = on_report(make.report(make.skill(findings=[found])), "check", "--format=concise")
    assert result.out.startswith(f"{shown}:5:1: critical")


def test_no_text_adds_markup_or_closes_its_cell(make, as_html):
    plain = tags(as_html(make.full(text="x")))

    @seeded
    @given(MARKUP.filter(str.strip))
    def holds(text):
        assert tags(as_html(make.full(text=text))) == plain

    holds()


def test_a_name_or_a_path_stays_in_its_cell(make, as_html):
    def page(name):
        return as_html(make.skill(name, path=f"{name}.md"), make.skill("z"))

    plain = tags(page("x"))

    @seeded
    @given(MARKUP)
    def holds(text):
        html = page(text)
        assert tags(html) == plain
        assert html.count(".md</code></td>") == html.count(">2/10</td>") == 2

    holds()


def test_a_block_cannot_be_closed_from_inside(workspace):
    log = workspace.root / "log.md"

    @settings(seeded, max_examples=100)
    @given(st.lists(MARKUP | st.sampled_from(["```", "````", " ```"]), max_size=5))
    def holds(lines):
        log.unlink(missing_ok=True)
        error = "\n".join(["FIRST", *lines, "LAST"])
        workspace.run("postmortem", "--command", "make", "--error", error, "--log", log)
        blocks = [t.content for t in MARKDOWN.parse(log.read_text("utf-8")) if t.type == "fence"]
        assert any("FIRST" in block and "LAST" in block for block in blocks)

    holds()


def test_markdown_keeps_the_words_and_the_code(bullet):
    assert bullet("1. Pass `--a_b` to *x* <y>") == "1. Pass <code>--a_b</code> to *x* &lt;y&gt;"


@pytest.mark.parametrize("text", ["@octocat", "#12", "GH-12", "https://a.example", "www.a.example"])
def test_github_finds_nothing_to_link(bullet, text):
    html = bullet(text)
    assert text not in html
    assert html.replace("\u2060", "") == text


@pytest.mark.parametrize(
    ("format", "text", "label"),
    [
        ("mermaid", 'a"]; <b>%%', '"a#34;#93;#59; #60;b#62;#37;#37;<br>'),
        ("mermaid", "`a`", '"a<br>'),
        ("dot", 'a"\\N&lt;\n', '"a\\"\\\\N&amp;lt; \\n'),
    ],
)
def test_graph_labels_cannot_be_closed(make, on_report, format, text, label):
    assert label in on_report(make.report(make.full(text=text)), "graph", "--format", format).out
