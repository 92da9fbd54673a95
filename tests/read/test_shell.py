import pytest

from asymmetry.load.settings import Settings
from asymmetry.load.targets import skill_from_text
from asymmetry.read.code import split_commands
from asymmetry.read.gather import gather


def programs(text):
    return [call.program for call in split_commands(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a && b | c; d &", ["a", "b", "c", "d"]),
        ("x=$(git log | head -1)", ["git", "head"]),
        ("sudo -u app env A=1 timeout -k 1 5 uv run --with x pytest -q", ["pytest"]),
        ("ls | xargs -I {} npx -y prettier@3 {}", ["ls", "prettier"]),
        ("sudo -i", ["sudo"]),
        ("command -v jq", ["command"]),
        ("gh pr view <PR number> --repo <owner>/<repo>\nls", ["gh", "ls"]),
        ("deploy [dev|prod] <a|b>", ["deploy"]),
        ("$ make \\\n  all\nmake: done\n$ ls\na b", ["make", "ls"]),
        ("   cat <<'EOF' > f\n   vim x\n   EOF\n   ls", ["cat", "ls"]),
        ("cat <<EOF | sh\nvim\nEOF", ["cat", "sh"]),
        ("# vim\necho 'vim; less'", ["echo"]),
        ("", []),
    ],
)
def test_finds_each_program(text, expected):
    assert programs(text) == expected


def test_offsets_count_characters():
    text = "echo '日本語 🎉' <名前>\n  git push 2>/dev/null"
    assert [text[call.start : call.end] for call in split_commands(text)] == [
        "echo '日本語 🎉' <名前>",
        "git push 2>/dev/null",
    ]


def test_a_redirection_belongs_to_the_last_command_of_a_list():
    first, second = split_commands("a && b >/dev/null 2>&1 </dev/null")
    assert (first.hides_errors, first.has_input) == (False, False)
    assert (second.hides_errors, second.has_input) == (True, True)


def test_knows_how_a_command_stands():
    scan, _, server = split_commands('found=$(find . -name "a b") || true\nserve &')
    assert scan.words == ("find", ".", "-name", "a b")
    assert (scan.place.captured, scan.place.fallback) == ("found", "true")
    assert server.place.background
    assert not scan.place.background


def test_deep_nesting_does_not_overflow():
    assert len(split_commands(" && ".join(["a"] * 5000))) == 5000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bash ./scripts/a.sh --yes", [("scripts/a.sh", False, ("--yes",))]),
        ('python3 -u "${CLAUDE_SKILL_DIR}/scripts/a.py"', [("scripts/a.py", True, ())]),
        ("uv run {baseDir}/a.py", [("a.py", True, ())]),
        ("<path to this skill>/bin/tool x", [("bin/tool", True, ("x",))]),
        ('bash "SKILL_DIR/scripts/a.sh"', [("scripts/a.sh", True, ())]),
        ("python skills/x/a.py", [("skills/x/a.py", False, ())]),
        (  # The module may be the skill's own. Its argument is no script.
            "python -m pytest tests/a.py",
            [(path, False, ("tests/a.py",)) for path in ("pytest.py", "pytest/__main__.py")],
        ),
        ("cat scripts/a.sh", []),
        ("bash $HOME/a.sh", []),
    ],
)
def test_finds_the_script_that_a_command_runs(text, expected):
    facts = gather(skill_from_text(f"Run:\n\n```bash\n{text}\n```"), Settings()).facts
    uses = [fact for fact in facts if getattr(fact, "runs", False)]
    assert [(use.path, use.anchored, use.arguments) for use in uses] == expected
