"""Scripts written as bundled ones are, each with a fault and with the one edit that mends it."""

# ruff: noqa: E501

from textwrap import dedent

import pytest

from asymmetry import analyze_many

PROMPT, VARIABLE = "interactive/command-prompt", "context/credential-variable"
STATUS, ERRORS, PIPE = "silent/swallow", "silent/swallow-errors", "silent/swallow-pipe"
EXCEPTION, ZERO = "silent/swallow-exception", "silent/swallow-exit-zero"


@pytest.fixture
def found(tmp_path):
    def run(page, name, script):
        (tmp_path / "scripts").mkdir(exist_ok=True)
        (tmp_path / "SKILL.md").write_text(page, encoding="utf-8")
        (tmp_path / "scripts" / name).write_text(script, encoding="utf-8")
        (report,) = analyze_many(tmp_path / "SKILL.md", config=False)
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
    (EXCEPTION, "def lines(p):\n    try:\n        return p.read_text().split()\n    except OSError:\n        return []", "return []", "raise"),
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
    (PROMPT, 'ask() { read -p "Go on? " a; }\nconfirm() { ask; }\nif [ -f lock ]; then confirm; fi', "-f lock", "-t 0"),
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

ASKS = "const rl = readline.createInterface({ input: process.stdin });\n"
JAVASCRIPT = [
    (PROMPT, ASKS + "const a = await rl.question('Go on? ');", "const a =", "if (!process.stdin.isTTY) process.exit(2);\nconst a ="),
    (PROMPT, ASKS + "const ask = (q: string) => new Promise<string>((done) => { rl.question(q, done); });\nawait ask('Name? ');", "await ask(", "if (process.stdin.isTTY) await ask("),
    (PROMPT, "import { confirm } from '@inquirer/prompts';\nconst ok = await confirm({ message: 'Sure?' });", "@inquirer/prompts", "bookings"),
    (PROMPT, "process.stdout.write('Overwrite? ');\nprocess.stdin.once('data', go);", "Overwrite? ", "reading"),
    (EXCEPTION, "for (const p of paths) {\n  try { rows.push(fs.readFileSync(p)); } catch {}\n}", "catch {}", "catch { bad.push(p); }"),
    (EXCEPTION, "const hits = await fetch(url).then((r) => r.json()).catch(() => []);", "[]", "process.exit(1)"),
    (EXCEPTION, "try { execSync('npm publish'); } catch (e) { /* it mostly works */ }", "/* it mostly works */", "throw e;"),
    (STATUS, "const out = spawnSync('npm', ['audit']).stdout;", "spawnSync", "execFileSync"),
    (STATUS, "const r = spawnSync('timeout', words);\nif (r.status !== 0 && r.status !== 124) throw new Error('x');", " && r.status !== 124", ""),
    (ZERO, "async function main() { await go(); }\nmain().catch((e) => { console.error(e); });", "error(e);", "error(e); process.exit(1);"),
    (ZERO, "async function main() { await go(); }\nmain().catch(console.error);", ".catch(console.error)", ""),
    (ZERO, "function main() {\n  if (!file) {\n    console.error('Error: no file');\n    return;\n  }\n  go();\n}\nmain();", "return;", "process.exitCode = 2;\n    return;"),
    (ZERO, "(async () => {\n  try { await go(); } catch (e) { console.log(`é failed: ${e}`); }\n})();", "`); }", "`); throw e; }"),
    (ZERO, "if (!ok) { console.error('upload failed'); process.exit(); }\ngo();", "exit()", "exit(1)"),
    (VARIABLE, "fetch(url, { headers: { Key: `Bearer ${process.env.CRM_TOKEN!}` } });", "fetch(", "if (!process.env.CRM_TOKEN) throw new Error('no token');\nfetch("),
    (VARIABLE, "const { MAPS_API_KEY } = process.env;\ngo(MAPS_API_KEY);", "go(", "if (!MAPS_API_KEY) process.exit(2);\ngo("),
    (VARIABLE, "const key = process.env['MAPS_API_KEY'];", "];", "] ?? fromFile();"),
    ("context/machine-path", "const notes = 'C:\\\\Users\\\\ada\\\\notes';", "C:\\\\Users\\\\ada\\\\", ""),
]  # fmt: skip

CASES = [("job.py", *case) for case in PYTHON] + [("job.sh", *case) for case in SHELL]
CASES += [("job.ts", *case) for case in JAVASCRIPT]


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
        ("job.py", in_main("for line in log:\n    try:\n        events.append(json.loads(line))\n    except json.JSONDecodeError:\n        continue")),
        ("job.py", in_main("for name in encodings:\n    try:\n        text = read(name)\n        break\n    except Exception:\n        continue")),
        ("job.js", "for (const line of lines) { try { events.push(JSON.parse(line)); } catch { continue; } }"),
        ("job.js", "let settings;\ntry { settings = JSON.parse(fs.readFileSync(p)); } catch { settings = {}; }"),
        ("job.js", "await browser.close().catch(() => {});\nawait button.click().catch(() => {});"),
        ("job.js", "function main() {\n  rows.forEach((r) => { if (!r) { console.error('invalid row'); bad++; return; } });\n  process.exit(bad);\n}\nmain();"),
        ("job.js", "if (verbose) console.error('reading');\nconst text = 'rl.question(x)'; // input()"),
        ("job.js", "const { = ( => catch {{ `${ ().catch() ; (())()"),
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


def test_a_handler_is_not_met_on_every_run(workspace):
    workspace.skill("sum", "Run `python3 scripts/sum.py`.")
    workspace.write("skills/sum/scripts/sum.py", "try:\n    send()\nexcept Exception:\n    pass\n")
    [finding] = workspace.json("--select", EXCEPTION)["skills"][0]["findings"]
    assert (finding["always"], finding["condition"]) == (False, "if that fails")


ASK_PY = "def ask():\n    return input('Sure? ')\n\ndef add():\n    pass\n\nif __name__ == '__main__':\n    ask()\n"
ASK_JS = (
    "export async function ask() {\n  return rl.question('Sure? ');\n}\nexport function add() {}\n"
)
WITH_YES = "from lib import ask\np.add_argument('--yes')\nif not p.parse_args().yes:\n    ask()\n"


@pytest.mark.parametrize(
    ("command", "files", "asks"),
    [
        ("python -m scripts.lib", {"lib.py": ASK_PY}, True),
        ("python3 -u -m scripts.tool", {"tool/__main__.py": "from ..lib import ask\nask()", "lib.py": ASK_PY}, True),
        ("python -m json.tool a.json", {"lib.py": ASK_PY}, False),
        ("python scripts/a.py", {"a.py": "import lib as own\nown.ask()", "lib.py": ASK_PY}, True),
        ("python scripts/a.py", {"a.py": "from kit import lib\nlib.ask()", "kit/lib.py": ASK_PY}, True),
        ("python scripts/a.py", {"a.py": "from lib import add\nadd()", "lib.py": ASK_PY}, False),
        ("python scripts/a.py", {"a.py": "from lib import add\nimport b\nadd()", "b.py": "import a, lib\nlib.ask()", "lib.py": ASK_PY}, True),
        ("python scripts/a.py && python scripts/lib.py", {"a.py": "from lib import add\nadd()", "lib.py": ASK_PY}, True),
        ("python scripts/a.py", {"a.py": WITH_YES, "lib.py": ASK_PY}, True),
        ("python scripts/a.py --yes", {"a.py": WITH_YES, "lib.py": ASK_PY}, False),
        ("node scripts/a.ts", {"a.ts": "import { ask } from './lib.js';\nawait ask();", "lib.ts": ASK_JS}, True),
        ("node scripts/a.js", {"a.js": "const lib = require('./lib');\nlib.ask();", "lib.js": ASK_JS}, True),
        ("node scripts/a.js", {"a.js": "const { add } = require('./lib');\nadd();", "lib.js": ASK_JS}, False),
        ("node scripts/a.js --yes", {"a.js": "if (!process.argv.includes('--yes')) rl.question('Sure? ');"}, False),
    ],
)  # fmt: skip
def test_modules_are_followed_as_far_as_they_are_used(workspace, command, files, asks):
    workspace.skill("sum", f"```sh\n{command}\n```")
    for name, text in files.items():
        workspace.write(f"skills/sum/scripts/{name}", text)
    rules = [finding["rule"] for finding in workspace.json()["skills"][0]["findings"]]
    assert rules.count(PROMPT) == asks
    assert "context/missing-file" not in rules


@pytest.mark.parametrize(
    "dispatch",
    [
        "a = p.parse_args()\nif a.cmd == 'list':\n    show()\nelif a.cmd == 'wipe':\n    wipe()",
        "w.set_defaults(func=wipe)\ns.set_defaults(func=show)\np.parse_args().func()",
    ],
)
@pytest.mark.parametrize(("words", "asks"), [("list", False), ("wipe", True), ("$ARGUMENTS", True)])
def test_a_prompt_belongs_to_its_subcommand(found, dispatch, words, asks):
    script = (
        "def sure(): return input('Sure? ')\ndef wipe(): sure()\ndef show(): print(1)\n"
        f"sub = p.add_subparsers(dest='cmd')\ns = sub.add_parser('list')\nw = sub.add_parser('wipe')\n{dispatch}"
    )
    assert (PROMPT in found(f"Run `python3 scripts/job.py {words}`.", "job.py", script)) is asks


@pytest.mark.parametrize(("marker", "confidence"), [("1. ", "high"), ("", "low")])
def test_a_pages_prose_is_sure_only_in_a_numbered_step(workspace, marker, confidence):
    workspace.skill("job", "Read `references/notes.md` and follow it.")
    text = f"{marker}Summarize what we discussed earlier in this conversation.\n"
    workspace.write("skills/job/references/notes.md", text)
    [skill] = workspace.json("--pedantic", "--select", "context/conversation")["skills"]
    assert [finding["confidence"] for finding in skill["findings"]] == [confidence]
