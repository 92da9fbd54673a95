"""What holds for any skill, tried on skills that are put together from realistic parts."""

import textwrap

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from asymmetry import InputError, analyze, analyze_text

seeded = settings(
    max_examples=100,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

HEAD = "---\nname: release\ndescription: Prepares a release. Use when asked to ship.\n---\n\n"
SENTENCES = [
    "Read the changelog and list the entries since the last tag.",
    "Ask the user which branch to release.",
    "If the version is unclear, ask the user for it.",
    "Wait for the user to approve the plan before you push.",
    "Never ask the user a question that the code can answer.",
    "In headless mode, skip all questions and use the defaults.",
    "If `--yes` was passed, do not ask for confirmation.",
    "If the tests fail, go back to step 2.",
    "If nothing changed, skip to step 3.",
    "Otherwise, stop and report the error.",
    "Retry until the upload succeeds.",
    "If the lookup fails, ignore the error and continue.",
    "Run `git commit` and then `gh pr create` in the repository.",
    "Use the file that is open in the editor, as discussed earlier.",
    "Deploy $ARGUMENTS with the token in `$DEPLOY_TOKEN`.",
    "Return a JSON object with `status` and `url`.",
    'Say "Ready to publish. Shall I go on?" and wait for a reply.',
    "**Note:** the user’s “draft” notes are in [the guide](references/guide.md).",
]
FIXED_BLOCKS = [
    "# Release",
    "## Step 2: Build",
    "## Step 3: Publish",
    "## If the build fails",
    "## Examples",
    "## Output",
    "**Before you start:**",
    "```bash\ncurl -s $API_URL | jq .version || true\nread -p 'Tag? ' tag\n```",
    "```python\ntry:\n    publish()\nexcept Exception:\n    pass\n```",
    '```json\n{"status": "ok"}\n```',
    "| Case | Action |\n| --- | --- |\n| No tag | Ask the user for one |",
    "<!-- kept short on purpose -->",
    "<process>",
    "</process>",
    "---",
]
FAULTS = [
    "Ask the user which region to use.",
    "If the cache is stale, ask the user whether to rebuild it.",
    "Wait for the user to confirm the summary.",
    "Run this:\n\n```bash\nvim notes.txt\n```",
    "Run this:\n\n```bash\nnpm publish 2>/dev/null || true\n```",
]
# The marker on a paragraph's first line, and what starts each of its other lines.
MARKERS = [("", ""), ("- ", "  "), ("1. ", "   "), ("2. ", "   "), ("> ", "> ")]
PARAGRAPHS = st.tuples(
    st.sampled_from(MARKERS), st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3)
)
SKILLS = st.lists(PARAGRAPHS | st.sampled_from(FIXED_BLOCKS), min_size=1, max_size=10)
DEBRIS = [
    *("\n", "\n\n", "\r", " ", "\t", "    ", "`", "```", "~~~", '"', "*", "**", "[", "](", "|"),
    *("<", "<!--", "-->", "> ", "- ", "1. ", "#", "---\n", "!`", "${", "\0", "\u2028", "İ", "问"),
]
PIECES = st.sampled_from([HEAD, *SENTENCES, *FIXED_BLOCKS])
CUT_PIECES = st.builds(lambda piece, end: piece[:end], PIECES, st.integers(1, 40))
ANY_TEXT = st.lists(
    st.one_of(PIECES, CUT_PIECES, st.sampled_from(DEBRIS), st.text(max_size=5)), max_size=25
).map("".join)


def written(parts, width=10_000):
    blocks = []
    for part in parts:
        if not isinstance(part, str):
            (first, rest), sentences = part
            part = textwrap.fill(
                " ".join(sentences),
                width,
                initial_indent=first,
                subsequent_indent=rest,
                break_long_words=False,
                break_on_hyphens=False,
            )
            part = part.replace(f"\n{rest}2.", " 2.").replace(f"\n{rest}3.", " 3.")  # not items
        blocks.append(part)
    return HEAD + "\n\n".join(blocks) + "\n"


def outcome(report):
    found = [(f.rule, f.severity, f.always, f.fingerprint) for f in report.findings]
    return report.verdict, report.score, found


@seeded
@given(ANY_TEXT | SKILLS.map(written))
def test_any_text_gives_a_clean_error_or_positions_inside_the_file(text):
    try:
        report = analyze_text(text, pedantic=True)
    except InputError as error:
        assert error.message and "\n" not in error.message
        return
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for finding in report.findings:
        for place in (finding, *finding.related):
            assert 1 <= place.line <= place.end_line <= len(lines)
            assert 1 <= place.column <= len(lines[place.line - 1]) + 1
            assert 1 <= place.end_column <= len(lines[place.end_line - 1]) + 2
    for node in report.graph.nodes:
        assert 1 <= node.line <= node.end_line <= len(lines)


@seeded
@given(SKILLS, st.integers(20, 90))
def test_rewrapping_changes_no_finding(parts, width):
    wide, narrow = (analyze_text(t, pedantic=True) for t in (written(parts), written(parts, width)))
    assert outcome(narrow) == outcome(wide)


@settings(seeded, max_examples=40)
@given(parts=SKILLS, ending=st.sampled_from(["\r\n", "\r"]))
def test_line_endings_change_no_finding(tmp_path, parts, ending):
    file, reports = tmp_path / "SKILL.md", []
    for newline in ("\n", ending):
        file.write_text(written(parts, 60), encoding="utf-8", newline=newline)
        reports += analyze(file, config=False, pedantic=True).skills
    assert reports[0].findings == reports[1].findings
    assert reports[0].score == reports[1].score


@seeded
@given(SKILLS, st.sampled_from(FAULTS))
def test_adding_a_fault_never_raises_the_score(parts, fault):
    before = analyze_text(written(parts))
    after = analyze_text(written([*parts, "# Finish", fault]))
    assert after.score <= before.score


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_costs_a_sound_skill_something(fault):
    sound = [SENTENCES[0]]
    assert analyze_text(written([*sound, fault])).score < analyze_text(written(sound)).score


@pytest.mark.parametrize("opener", ["- ", "> ", "1. > "])
def test_nesting_is_read_up_to_the_limit_and_refused_past_it(opener):
    at_limit = opener * (100 // len(opener.split()))
    assert analyze_text(f"{HEAD}{at_limit}Count the files.").score is not None
    with pytest.raises(InputError, match="line 6 is nested deeper than the limit of 100"):
        analyze_text(f"{HEAD}{at_limit}- Count the files.")


def test_a_huge_heading_is_not_repeated_in_every_finding():
    text = f"{HEAD}# Release\n\n## {'Build it ' * 5000}\n\n{SENTENCES[1]}\n"
    (finding,) = analyze_text(text, select="interactive").findings
    assert len(finding.model_dump_json()) < 3000
