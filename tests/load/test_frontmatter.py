import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from asymmetry import InputError
from asymmetry.load.targets import skill_from_text


def read(text):
    return skill_from_text(text).frontmatter


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("plain words", "plain words"),
        ("yes", "yes"),
        ("2024-13-45", "2024-13-45"),
        ('"a: b"', "a: b"),
        ("'it''s'", "it's"),
        ("“Use when: asked”", "Use when: asked"),
        ("one # a comment", "one"),
        (">-\n  folded\n  lines", "folded lines"),
        ("|\n  kept\n  ---\n  lines", "kept\n---\nlines\n"),
        ("[Read, Bash]", ["Read", "Bash"]),
        ("\n- Read\n- Bash(git *)", ["Read", "Bash(git *)"]),
        ("\n\tinteractive: true", {"interactive": "true"}),
    ],
)
def test_valid_values(written, value):
    head = read(f"---\nfield: {written}\nname: x\n---\nBody\n")
    assert (head.fields, head.problem) == ({"field": value, "name": "x"}, None)


@pytest.mark.parametrize("written", ["Use when: asked", "*bold* claim", "[a] [b]", "@me", '"a" b'])
def test_an_invalid_field_is_read_as_text_and_costs_no_other(written):
    head = read(f"---\ndescription: {written}\nmetadata:\n  a: b\n---\n")
    assert head.fields == {"description": written, "metadata": {"a": "b"}}
    assert "`description`" in head.problem


def test_an_argument_hint_keeps_its_brackets():
    assert read("---\nargument-hint: [file]\n---\n").text("argument-hint") == "[file]"


@pytest.mark.parametrize("above", ["", "\n\n", "<!-- a -->\n", "<!--\nlicence\n---\n-->\n\n"])
def test_lines_count_what_stands_above(above):
    head = read(f"{above}---\nname: x\n\n# note\ncontext: fork\n--- \nBody\n")
    shift = above.count("\n")
    assert head.lines == {"name": 2 + shift, "context": 5 + shift}
    assert (head.body_line, head.problem) == (7 + shift, None)


@pytest.mark.parametrize(
    "text", ["# Title\n", "---\nAsk the user.\n---\nMore\n", "---", "a\n---\n"]
)
def test_no_prose_is_lost_where_there_is_no_frontmatter(text):
    head = read(text)
    assert (head.body_line, head.problem) == (1, "no frontmatter")


@pytest.mark.parametrize(
    "body",
    [
        "# Title\nAsk the user.\n",
        "# Title\n\nAsk the user.\n\n---\n\nMore\n",
        "# Title\n\n- Ask the user.\n\n---\n\nMore\n",
        "# Title\n\nNote: ask the user.\n",
        "Ask the user.\n",
    ],
)
def test_unclosed_frontmatter_ends_where_the_body_starts(body):
    head = read(f"---\nname: x\ntools:\n- Read\n\n{body}")
    assert (head.fields, head.body_line) == ({"name": "x", "tools": ["Read"]}, 6)
    assert "no closing" in head.problem


def test_a_description_that_spills_over_paragraphs_stays_in_the_frontmatter():
    head = read("---\ndescription: One.\n\nTwo words.\n\n# why\ncontext: fork\n---\nBody\n")
    assert (head.text("context"), head.body_line) == ("fork", 9)


def test_aliases_work_across_fields():
    assert read("---\na: &x [1, 2]\nb: *x\n---\n").fields["b"] == ["1", "2"]


def test_an_alias_bomb_is_refused():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(InputError, match=r"aliases.*limit"):
        read("\n".join(["---", "a0: &a0 [x]", *levels, "---"]))


def test_deep_nesting_is_refused():
    with pytest.raises(InputError, match="nests past the limit"):
        read(f"---\na: {'[' * 200}{']' * 200}\n---\n")


PIECES = [*"\n\n\n \t:#-[]{}&*!|>'\",?%a\u00a0\x85", "---\n", "name: ", "k:\n  ", "<!--", "-->"]


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_is_read_with_lines_inside_the_file(text):
    skill = skill_from_text("---\n" + text.replace("\0", ""))
    head, text = skill.frontmatter, skill.source.text
    assert 1 <= head.body_line <= text.count("\n") + 2
    assert all(1 < line < head.body_line for line in head.lines.values())


WORDS = st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=120)
VALUES = WORDS | st.lists(WORDS, max_size=3) | st.dictionaries(st.sampled_from("abc"), WORDS)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.dictionaries(st.sampled_from(["name", "description", "x-y"]), VALUES, min_size=1))
def test_what_yaml_writes_is_read_back(fields):
    head = read(f"---\n{yaml.safe_dump(fields)}---\n")
    assert (head.fields, head.problem) == (fields, None)
