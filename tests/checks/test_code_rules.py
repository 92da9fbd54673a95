"""Each fault, worded in ways that the rule's own examples are not, and its mended form."""

import pytest

from asymmetry import analyze_many
from asymmetry.load.settings import Settings
from asymmetry.load.targets import skill_from_text
from asymmetry.read.gather import gather
from asymmetry.read.tagger.acts import QUESTIONS
from asymmetry.read.tagger.network import network

HINT = '---\nargument-hint: "[name]"\n---\n'
RUN_SH = 'Call `bash "$HERE/scripts/job.sh" data`.'
RUN_PY = "Call `python3 scripts/job.py data`."


def fence(code, lead="Do this:"):
    return f"{lead}\n\n```bash\n{code}\n```\n"


@pytest.fixture
def found(tmp_path):
    def run(text, script="", host="claude-code"):
        (tmp_path / "scripts").mkdir(exist_ok=True)
        for name in ("SKILL.md", "scripts/job.sh", "scripts/job.py"):
            (tmp_path / name).write_text(text if name == "SKILL.md" else script, encoding="utf-8")
        (report,) = analyze_many(tmp_path / "SKILL.md", host=host, config=False)
        return {finding.rule for finding in report.findings}

    return run


PAGES = [
    ("interactive/command", "Tag it with `git tag -a v2`.", "Tag it with `git tag -a v2 -m two`."),
    ("interactive/command", "Finish by running `git merge --continue`.", "Run `git merge topic`."),
    ("interactive/command", fence("git commit"), fence("export GIT_EDITOR=true\ngit commit")),
    (
        "interactive/command",
        "Commit the result (`git commit --amend`).",
        'Run `git commit -am"x"`.',
    ),
    ("interactive/command", fence("bash -c 'npm init'"), fence("bash -c 'npm init -y'")),
    (
        "interactive/command-stdin",
        fence('answer=$(timeout 60 opencode run "check it")'),
        fence('answer=$(timeout 60 opencode run "check it" </dev/null)'),
    ),
    ("interactive/command-prompt", fence('read -p "Go? " go'), fence("read -r go < answer.txt")),
    (
        "interactive/permission",
        "---\nallowed-tools: Read, Bash(git add:*)\n---\nStage it, and `git push` the branch.",
        "---\nallowed-tools: Read, Bash(git:*)\n---\nStage it, and `git push` the branch.",
    ),
    (
        "interactive/permission",
        "---\nallowed-tools: Bash(curl *)\n---\n" + fence("curl -s $0 | python3 -m json.tool"),
        "---\nallowed-tools: Bash(curl *)\n---\n" + fence("curl -s $0 | head"),
    ),
    (
        "interactive/protected-path",
        "Keep the running total in `.claude/state/total.txt`.",
        "Keep the running total in `state/total.txt`.",
    ),
    (
        "interactive/protected-path",
        "Write the new hook to .git/hooks/pre-push and make it executable.",
        "Never write the hook to .git/hooks/pre-push yourself.",
    ),
    (
        "interactive/protected-path",
        "Create `notes.md` from the template in `docs/`, and save it as `.vscode/notes.md`.",
        "Create `notes.md` from the template at `.claude/notes.md`.",
    ),
    (
        "silent/swallow-pipe",
        fence("./check.sh | tee check.log") + "\nIf the command succeeded, reply `ok`.",
        fence("./check.sh > check.log") + "\nIf the command succeeded, reply `ok`.",
    ),
    (
        "silent/swallow-pipe",
        fence("npm test 2>&1 | grep -v WARN\necho $?"),
        fence("npm test 2>&1 | grep -v WARN\necho ${PIPESTATUS[0]}"),
    ),
    (
        "silent/background-lost",
        fence("nohup make film > film.log &") + "\nEnd your turn. Upload it once it finishes.",
        fence("make film > film.log") + "\nUpload it, then end your turn.",
    ),
    (
        "silent/background-lost",
        "Launch the export as a background task and stop there; the completion notice wakes you.",
        "Launch the export as a background task, and poll its log until it ends.",
    ),
    (
        "silent/wait-outlasts-timeout",
        fence("n=0\nwhile [ $n -lt 90 ]; do ok && break; sleep 20; n=$((n+1)); done"),
        fence("n=0\nwhile [ $n -lt 9 ]; do ok && break; sleep 20; n=$((n+1)); done"),
    ),
    (
        "silent/wait-outlasts-timeout",
        fence("end=$((SECONDS + 1800))\nwhile [ $SECONDS -lt $end ]; do sleep 9; done"),
        fence("end=$((SECONDS + 480))\nwhile [ $SECONDS -lt $end ]; do sleep 9; done"),
    ),
    (
        "silent/wait-outlasts-timeout",
        "Run `kubectl wait job/load --for=condition=complete --timeout=30m`.",
        "Run `kubectl wait job/load --for=condition=complete --timeout=5m`.",
    ),
    (
        "silent/wait-outlasts-timeout",
        fence("while true; do ok && break; sleep 30; done"),
        fence("timeout 500 bash -c 'while true; do ok && break; sleep 30; done'"),
    ),
    (
        "input/placeholder-load-time",
        "Log: !`tail {log_file}`",
        "Log: !`tail ${CLAUDE_SKILL_DIR}/l`",
    ),
    ("input/placeholder-load-time", "Log: !`git log BRANCH_NAME`", "Log: !`git log ORIG_HEAD`"),
    (
        "input/raw-arguments",
        HINT + fence('cat "notes/$ARGUMENTS.md"'),
        HINT + fence('cat "notes/$0.md"'),
    ),
    (
        "input/positional-clash",
        HINT + fence("awk -F',' -v n=2 '$3 > n { print }' a.csv"),
        HINT + fence("cut -d, -f3 a.csv"),
    ),
    (
        "input/positional-clash",
        HINT + fence('size() {\n  wc -c "$1"\n}\nsize a'),
        HINT + fence('size() {\n  wc -c a\n}\nsize "$1"'),
    ),
    ("context/load-time-failure", "At: !`command -v sox`", "At: !`command -v sox || echo NO`"),
    ("context/load-time-failure", "```!\ndate\ndocker ps\n```", "```!\ndocker ps\ndate\n```"),
    (
        "context/machine-path",
        "The price list is `/Users/kim/Shop Files/prices.csv`.",
        "The price list is `assets/prices.csv`.",
    ),
    (
        "context/machine-path",
        "Take the rates from /home/kim/rates.csv, and round them.",
        "A path such as /home/kim/rates.csv is refused.",
    ),
    (
        "context/machine-path",
        fence("python3 ~/code/tools/fix.py || exit 1"),
        fence("test -f ~/code/tools/fix.py || exit 1"),
    ),
    (
        "context/earlier-variable",
        fence("export OUT=build/site") + fence('rm -r "$OUT/old"'),
        fence("export OUT=build/site") + fence('OUT=build/site; rm -r "$OUT/old"'),
    ),
    (
        "context/earlier-variable",
        'Run `ID=$(uuidgen)`.\n\nThen run `mkdir "runs/$ID"`.',
        'Run `ID=$(uuidgen); mkdir "runs/$ID"`.',
    ),
    (
        "context/detached-head",
        "Get the branch with `git branch --show-current`.\n\nDeploy to the preview of that name.",
        "Get the branch with `git branch --show-current`. If it prints nothing, stop.",
    ),
]


@pytest.mark.parametrize(("rule", "broken", "mended"), PAGES)
def test_a_fault_in_the_page(found, rule, broken, mended):
    assert rule in found(broken)
    assert rule not in found(mended)


ASKS = "import argparse\np = argparse.ArgumentParser()\np.add_argument('-y', '--yes')\na = p.parse_args()\n"  # noqa: E501
SCRIPTS = [
    (
        "interactive/command-prompt",
        RUN_SH,
        'ask() { read -r -p "$1" x; }\nask "Sure?"',
        'ask() { read -r -p "$1" x; }\nif [[ -t 0 ]]; then ask "Sure?"; fi',
    ),
    (
        "interactive/command-prompt",
        RUN_SH,
        "select x in a b; do break; done",
        "[ -t 0 ] || exit 2\nselect x in a b; do break; done",
    ),
    (
        "interactive/command-prompt",
        RUN_PY,
        "import click\nclick.confirm('Sure?')",
        "import click, sys\nperson = sys.stdin.isatty()\nok = person and click.confirm('Sure?')",
    ),
    (
        "interactive/command",
        RUN_SH,
        "git commit",
        "git commit -m done",
    ),
    (
        "silent/swallow",
        RUN_SH,
        "count=$(lint src | wc -l) || true\necho $count",
        "set -o pipefail\ncount=$(lint src | wc -l) || exit 1\necho $count",
    ),
    (
        "silent/swallow",
        RUN_SH,
        'grep -rn TODO "$1" || true',
        'grep -rn TODO "$1" || [ $? -eq 1 ]',
    ),
    (
        "silent/swallow-exception",
        RUN_PY,
        "def scan():\n    try:\n        return walk()\n    except OSError:\n        return []",
        "def scan():\n    try:\n        return walk()\n    except OSError:\n        raise",
    ),
    (
        "silent/swallow-exit-zero",
        RUN_PY,
        "try:\n    send()\nexcept OSError as e:\n    print('no luck', e)",
        "try:\n    send()\nexcept OSError as e:\n    print('no luck', e)\n    raise",
    ),
    (
        "silent/swallow-exit-zero",
        RUN_PY,
        "def main():\n    if bad():\n        print('ERROR: bad')\n        return 1\nmain()",
        "def main():\n    if bad():\n        print('ERROR: bad')\n        return 1\nexit(main())",
    ),
    (
        "silent/swallow-exit-zero",
        RUN_SH,
        'tar xf "$1" || echo "could not unpack" >&2\necho done',
        'tar xf "$1" || { echo "could not unpack" >&2; exit 1; }\necho done',
    ),
    (
        "context/credential-variable",
        RUN_SH,
        'upload --to "$BUCKET"',
        ': "${BUCKET:?}"\nupload --to "$BUCKET"',
    ),
]


@pytest.mark.parametrize(("rule", "text", "broken", "mended"), SCRIPTS)
def test_a_fault_in_a_script(found, rule, text, broken, mended):
    assert rule in found(text, broken)
    assert rule not in found(text, mended)


@pytest.mark.parametrize(
    ("body", "arguments", "asks"),
    [
        ("if not a.yes:\n    input()", "", True),
        ("if not a.yes:\n    input()", "-y", False),
        ("if not a.yes:\n    input()\ninput()", "--yes", True),
        ("def ask():\n    if a.yes:\n        return\n    input()\nask()", "--yes", False),
        ("p.add_argument('--pick')\nif a.pick:\n    input()", "", False),
        ("p.add_argument('--pick')\nif a.pick:\n    input()", "--pick", True),
        ("p.add_argument('--name')\nif not a.name:\n    input()", "--name x", False),
        ("p.add_argument('--name')\nif not a.name:\n    input()", "", True),
    ],
)
def test_a_prompt_depends_on_the_arguments_passed(found, body, arguments, asks):
    rules = found(f"Run `python3 scripts/job.py {arguments}`.", ASKS + body)
    assert ("interactive/command-prompt" in rules) == asks


@pytest.mark.parametrize(
    ("rule", "broken", "sound"),
    [
        (
            "silent/swallow",
            fence('OPEN=$(grep -c TODO plan.md 2>/dev/null || echo 0)\necho "$OPEN left"'),
            fence("OPEN=$(grep TODO plan.md || true)"),
        ),
        (
            "silent/swallow",
            fence('pytest -q || echo "no tests"'),
            fence('pytest -q || echo "tests failed"'),
        ),
        (
            "silent/swallow",
            fence("source .venv/bin/activate 2>/dev/null || true"),
            fence("source .venv/bin/activate"),
        ),
        (
            "silent/swallow-errors",
            fence('F=$(git diff --name-only main 2>/dev/null)\n[ -n "$F" ] && lint $F'),
            fence('F=$(git diff --name-only main)\n[ -n "$F" ] && lint $F'),
        ),
        (
            "interactive/command",
            "1. Stage the fix.\n2. Run `git commit`.",
            "1. Stage the fix.\n2. Finish with `git commit`, and a message that says why.",
        ),
        (
            "interactive/command-stdin",
            "1. Run `.venv/bin/python`.",
            "1. Use `.venv/bin/python` for the scripts below.",
        ),
        (
            "interactive/command-server",
            "1. Run `npm run dev`.",
            "1. Run `npm run dev` or `npm run build`, as the task needs.",
        ),
        (
            "context/machine-path",
            fence("python /workspaces/ledger/tools/sync.py"),
            fence("python tools/sync.py"),
        ),
        (
            "input/argument",
            "Convert $ARGUMENTS to PDF.\n\nIf `--paper` is not given, use A4.",
            "Convert $ARGUMENTS to PDF.\n\nIf no file is given, use README.md.",
        ),
    ],
)
def test_a_fault_is_told_from_what_resembles_it(found, rule, broken, sound):
    assert rule in found(broken)
    assert rule not in found(sound)


@pytest.mark.parametrize(
    ("page", "run"),
    [
        ("Run `./a.sh` and `./b.sh`.", ["./a.sh", "./b.sh"]),
        ("Run `./a.sh`, `./b.sh`, and then `./c.sh`.", ["./a.sh", "./b.sh", "./c.sh"]),
        ("Run `./a.sh` on `in/x.csv` and `in/y.csv`.", ["./a.sh"]),
    ],
)
def test_each_command_of_a_series_is_run(page, run):
    (document,) = gather(skill_from_text(page), Settings()).documents
    assert [snippet.text for snippet in document.snippets if snippet.runs] == run


@pytest.mark.parametrize(("odds", "reported"), [(4.0, True), (-4.0, False)])
def test_unnumbered_code_counts_only_in_a_procedure(found, monkeypatch, odds, reported):
    scores = [odds if question == "procedure" else 0.0 for question in QUESTIONS]
    monkeypatch.setattr(network(), "score_whole", lambda _: scores)
    commands = ("npm audit 2>/dev/null", "npm ls", "npm test", "npm pack")
    rules = found("\n".join(f"## The {c.split()[1]}\n\n{fence(c)}" for c in commands), host=None)
    assert ("silent/swallow-errors" in rules) is reported
