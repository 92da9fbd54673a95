"""Scripts written as bundled ones are, each with a fault and with the one edit that mends it."""

# ruff: noqa: E501

from textwrap import dedent

import pytest

from asymmetry.load.settings import Settings
from asymmetry.load.targets import skill_from_file
from asymmetry.pipeline import analyze_skill

PROMPT, VARIABLE = "interactive/command-prompt", "context/credential-variable"
STATUS, ERRORS, PIPE = "silent/swallow", "silent/swallow-errors", "silent/swallow-pipe"
EXCEPTION, ZERO = "silent/swallow-exception", "silent/swallow-exit-zero"


@pytest.fixture
def found(tmp_path):
    def run(page, name, script):
        (tmp_path / "scripts").mkdir(exist_ok=True)
        (tmp_path / "SKILL.md").write_text(page, encoding="utf-8")
        (tmp_path / "scripts" / name).write_text(script, encoding="utf-8")
        report = analyze_skill(skill_from_file(tmp_path / "SKILL.md"), Settings())
        return {finding.rule for finding in report.findings if finding.path.endswith(name)}

    return run


def in_main(body, ending="main()"):
    indented = "".join(f"    {line}\n" for line in dedent(body).strip().split("\n"))
    return f"import os, sys\n\ndef main():\n{indented}\nif __name__ == '__main__':\n    {ending}\n"


PYTHON = [
    (PROMPT, in_main("while True:\n    if input('Again? ') != 'y':\n        break"), "input('Again? ')", "'n'"),
    (PROMPT, in_main("print('Overwrite? ', end='')\nok = sys.stdin.readline()"), "'Overwrite? ', end=''", "'reading'"),
    (PROMPT, "@click.command()\n@click.option('--env', prompt=True)\ndef cli(env): ...\ncli()", "prompt=True", "required=True"),
    (PROMPT, "@click.command()\n@click.confirmation_option()\ndef cli(): ...\ncli()", "@click.confirmation_option()\n", ""),
    (PROMPT, in_main("key = os.environ.get('PIN') or getpass.getpass()"), "getpass.getpass()", "sys.exit('no PIN')"),
    (PROMPT, "class Tool:\n    def pick(self):\n        return rich.prompt.Prompt.ask('Which')\nTool().pick()", "rich.prompt.Prompt.ask('Which')", "sys.argv[1]"),
    (EXCEPTION, in_main("for p in paths:\n    with contextlib.suppress(Exception):\n        rows += load(p)"), "Exception", "KeyboardInterrupt"),
    (EXCEPTION, in_main("for p in paths:\n    try:\n        load(p)\n    except Exception as e:\n        log.debug(e)\n        continue"), "continue", "raise"),
    (EXCEPTION, "def text(p):\n    try:\n        return p.read_text()\n    except OSError:\n        return ''", "return ''", "raise"),
    (EXCEPTION, "def scan():\n    try:\n        return audit()\n    except subprocess.TimeoutExpired:\n        return [], 0", "return [], 0", "sys.exit(3)"),
    (STATUS, in_main("out = subprocess.run(['npm', 'audit'], capture_output=True).stdout.strip()"), "True", "True, check=True"),
    (STATUS, in_main("os.system('pandoc a.md -o a.pdf')\nprint('done')"), "os.system('pandoc a.md -o a.pdf')", "sys.exit(os.system('pandoc a.md -o a.pdf') != 0)"),
    (ZERO, in_main("if not src.exists():\n    log.error('no input at %s', src)\n    return\nwork()"), "return", "sys.exit(2)"),
    (ZERO, in_main("try:\n    load()\nexcept OSError:\n    print('cannot read config.json')\n    return 0\nwork()", "sys.exit(main())"), "return 0", "return 1"),
    (ZERO, in_main("if ok():\n    print('sent')\nelse:\n    print('Upload failed')"), "print('Upload failed')", "sys.exit('Upload failed')"),
    (ZERO, in_main("for p in paths:\n    try:\n        convert(p)\n    except ValueError as e:\n        print(f'Error: {e}')\nprint('Done')"), "print(f'Error: {e}')", "sys.exit(f'Error: {e}')"),
    (ZERO, "def die(why):\n    print(why, file=sys.stderr)\n    sys.exit()\ndie('x')", "exit()", "exit(1)"),
    (ZERO, "def build(a):\n    if not a.src:\n        print('error: no source')\n        return 1\n    go()\n" + in_main("sub.set_defaults(func=build)\nargs.func(args)", "sys.exit(main())"), "args.func", "return args.func"),
    (ZERO, "@app.command()\ndef push():\n    if stale():\n        typer.echo('Error: stale')\n        raise typer.Exit()\n    go()\napp()", "Exit()", "Exit(code=1)"),
    (ZERO, in_main("work()", "try:\n        main()\n    except Exception:\n        traceback.print_exc()"), "traceback.print_exc()", "raise"),
    (VARIABLE, in_main("post(headers={'Authorization': f\"Bearer {os.getenv('CRM_TOKEN')}\"})"), "post(", "if not os.getenv('CRM_TOKEN'): sys.exit('no token')\n    post("),
    (VARIABLE, "import os\nclass Api:\n    def __init__(self):\n        self.key = os.environ.get('MAPS_API_KEY', '')", "'')", "'')\n        if not self.key:\n            raise SystemExit('no key')"),
]  # fmt: skip

SHELL = [
    (PROMPT, 'confirm() {\n  printf "Go on? "\n  read -r a\n}\nmain() { confirm; go; }\nmain "$@"', "read -r a", 'a="${1:-n}"'),
    (PROMPT, 'for f in *.log; do\n  read -n1 -s -p "Delete $f?" k </dev/tty\ndone', 'read -n1 -s -p "Delete $f?" k </dev/tty', 'echo "$f"'),
    ("interactive/command", "pick=$(ls envs | fzf)", "ls envs | fzf", 'basename "$1"'),
    (STATUS, 'for f in *.xml; do\n  xmllint "$f" 2>/dev/null || continue\ndone', "2>/dev/null || continue", "|| exit 1"),
    (STATUS, 'scanner src 2>/dev/null || echo "No issues"', ' 2>/dev/null || echo "No issues"', ""),
    (STATUS, "git grep -n FIXME 2>&- || :", "2>&- || :", "|| [ $? -eq 1 ]"),
    (ERRORS, 'n=$(grep -rl secret "$1" 2>/dev/null | wc -l)\necho "$n"', " 2>/dev/null", ""),
    (PIPE, 'set -e\npg_dump app | gzip > app.gz || exit 1', "set -e", "set -eo pipefail"),
    (ZERO, 'die() { echo "$*" >&2; exit 0; }\n[ -f a ] || die "a is gone"\ncp a b', "exit 0", "exit 1"),
    (ZERO, 'if ! build; then\n  log_error "build broke"\n  cleanup\n  exit\nfi\nship', "exit", "exit 1"),
    (ZERO, 'if upload a; then\n  echo ok\nelse\n  echo "upload failed"\nfi\nexit 0', 'failed"', 'failed"; exit 1'),
    (ZERO, 'main() {\n  if [ ! -d in ]; then\n    echo "Error: no input"\n    return\n  fi\n  work\n}\nmain "$@"', "return", "return 1"),
    (ZERO, 'for f in *.png; do\n  shrink "$f" || echo "failed: $f"\ndone\ndu -sh .', '|| echo "failed: $f"\ndone\ndu -sh .', '|| { echo "failed: $f"; bad=1; }\ndone\nexit "${bad:-0}"'),
    (VARIABLE, 'notify() { curl -f -H "Key: $PAGER_TOKEN" "$1"; }\nnotify "$1"', "notify() {", ': "${PAGER_TOKEN:?}"\nnotify() {'),
]  # fmt: skip

CASES = [("job.py", *case) for case in PYTHON] + [("job.sh", *case) for case in SHELL]


@pytest.mark.parametrize(("name", "rule", "script", "fault", "mend"), CASES)
def test_a_fault_and_its_mend(found, name, rule, script, fault, mend):
    page = f"Run `$SKILL_DIR/scripts/{name}`."
    assert rule in found(page, name, script)
    assert not found(page, name, script.replace(fault, mend))


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("job.py", in_main("for p in ps:\n    try:\n        go(p)\n    except OSError:\n        print('failed', p)\n        bad += 1\nsys.exit(bad)")),
        ("job.py", in_main("for e in errors:\n    if e:\n        print('error', e)\nreturn len(errors)", "sys.exit(main())")),
        ("job.py", in_main("if not p:\n    print(json.dumps({'error': 'no input'}))\n    return")),
        ("job.py", in_main("r = subprocess.run(['make'])\nsys.exit(r.returncode)")),
        ("job.py", in_main("with suppress(OSError):\n    os.remove(lock)")),
        ("job.py", in_main("header = sys.stdin.readline()")),
        ("job.sh", 'err() { echo "error: $*" >&2; }\nbuild || { err "no build"; exit 1; }'),
        ("job.sh", 'usage() { echo "a name is required"; }\nmake all'),
        ("job.sh", 'if ! lint; then\n  echo "lint failed"\n  status=1\nfi\nexit "$status"'),
    ],
)  # fmt: skip
def test_a_sound_script(found, name, script):
    assert not found(f"Run `$SKILL_DIR/scripts/{name}`.", name, script)


@pytest.mark.parametrize(
    ("page", "asks"),
    [
        ("The importer is `job.py`, beside this file. Start it from the project's root.", True),
        ("Let job.py do the merge.", True),
        ('Run `python3 "<where this is installed>/scripts/job.py" in.csv`.', True),
        ("```sh\npython ~/.claude/skills/merge/scripts/job.py\n```", True),
        ("```sh\ncd scripts && python job.py\n```", True),
        ("Call [the importer](scripts/job.py) next.", True),
        ("Run the bundled `job.py`, passing `--yes`.", False),
        ("Never run `job.py` yourself.", False),
        ("Run `python tools/job.py`.", False),
        ("The format is described at the top of `job.py`.", False),
    ],
)
def test_a_script_is_followed_however_it_is_named(found, page, asks):
    script = "p.add_argument('--yes')\nif not p.parse_args().yes:\n    input('Sure? ')\n"
    assert (PROMPT in found(page, "job.py", script)) == asks
