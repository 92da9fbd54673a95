"""A step and its script that disagree, each with the one edit that makes them agree."""

# ruff: noqa: E501

import pytest

MISSING, UNKNOWN = "input/missing-option", "input/unknown-option"
KEY, PATH, TEXT = "output/script-key", "output/script-path", "output/text-before-json"
PART, RESPONSE = "silent/partial-result", "silent/swallow-response"
LATE = 'print(json.dumps({"late": 3, "total": 9}))'
READS = "Run `@`, then read `reports/sum.md`."

CASES = [
    (MISSING, "```sh\n@ a.csv\n```", "a.js", 'if (!values.month) throw new Error("--month is required");', "a.csv", "--month 3"),
    (MISSING, "```sh\n@ a.csv\n```", "a.sh", '[ -n "$m" ] || { echo "--month is required" >&2; exit 2; }', "a.csv", "--month 3"),
    (MISSING, "Run `@ a.csv`.", "a.py", '@click.option("--month", required=True)\ndef cli(month): ...', "required=True", "default=1"),
    (UNKNOWN, "Run `@ --dry-run`.", "a.py", 'preview = "--preview" in sys.argv', "--dry-run", "--preview"),
    (UNKNOWN, "Run `@ --dry-run`.", "a.py", 'p.add_argument("--preview")\np.parse_known_args()', "--preview", "--dry-run"),
    (UNKNOWN, "Run `@ --dry-run`.", "a.js", 'fs.rmSync("old");', "fs.rm", 'if (!process.argv.includes("--dry-run")) fs.rm'),
    (UNKNOWN, "```sh\n@ --to </a/path>\nother --fast\n@ --slow\n```", "a.py", 'p.add_argument("--to")', " --slow", ""),
    (KEY, "Run `@`. Reply with its `overdue` field.", "a.py", LATE, "overdue", "late"),
    (KEY, "```sh\n@ > out.json\njq -r .overdue out.json\n```", "a.py", LATE, "overdue", "late"),
    (KEY, '1. Write `job.json`:\n\n```json\n{"out_dir": "a", "size": 3}\n```\n\n2. Run `@ job.json`.', "a.js", 'const job = read(process.argv[2]);\ngo(job.outDir ?? "b", job.size);', "out_dir", "outDir"),
    (PATH, READS, "a.py", '(Path("out") / "sum.md").write_text(text)', '"out"', '"reports"'),
    (PATH, READS, "a.js", 'fs.writeFileSync(path.join("out", "sum.md"), text);', '"out"', "process.argv[2]"),
    (PATH, READS, "a.sh", "du -sh . > out/sum.md", "reports/", "out/"),
    (TEXT, "Run `@` and parse its output as JSON.", "a.py", f'print("Reading")\n{LATE}', '"Reading"', '"Reading", file=sys.stderr'),
    (TEXT, "```sh\n@ | jq .late\n```", "a.py", f'def load():\n    print("Reading")\nload()\n{LATE}', "\nload()", ""),
    (TEXT, "```sh\n@ | jq .late\n```", "a.sh", "echo Reading\njq -n '{late: 3}'", "Reading", "Reading >&2"),
    (PART, "Run `@`.", "a.js", "const r = await fetch(`https://api.github.com/repos/${repo}/issues?per_page=100`);", "=100", "=100&page=${n}"),
    (PART, "Run `@`.", "a.py", 'found = s3.list_objects_v2(Bucket="b")', '"b")', '"b")\nassert not found["IsTruncated"]'),
    (PART, "Run `@`.", "a.py", 'files = sorted(glob("*.md"))[:200]\nfor f in files:\n    check(f)', "check(f)", 'check(f)\nprint("truncated")'),
    (PART, "Run `@`.", "a.sh", "curl -f https://api.github.com/repos/a/b/issues | jq length", "/issues", "/languages"),
    (RESPONSE, "Run `@`.", "a.py", "for url in urls:\n    r = requests.get(url)\n    if not r.ok:\n        continue", "continue", "failed.append(url)"),
    (RESPONSE, "Run `@`.", "a.js", "async function has() {\n  if (!res.ok) return false;\n  return (await res.json()).length > 0;\n}", "(await res.json()).length > 0", "true"),
    ("silent/end-of-input", "Run `@`.", "a.py", 'try:\n    a = input("Go? [Y/n] ")\nexcept EOFError:\n    a = ""', "Y/n", "y/N"),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "step", "name", "script", "fault", "mend"), CASES)
def test_a_disagreement_and_its_mend(workspace, rule, step, name, script, fault, mend):
    def found(step, script):
        workspace.skill("job", step.replace("@", f"$SKILL_DIR/scripts/{name}"))
        workspace.write(f"skills/job/scripts/{name}", script)
        findings = workspace.json()["skills"][0]["findings"]
        return [finding["rule"] for finding in findings if finding["severity"] != "info"]

    assert found(step, script) == [rule]
    assert found(step.replace(fault, mend), script.replace(fault, mend)) == []
