import json

import pytest

from asymmetry import InputError, analyze_text
from asymmetry.tables import rule_table

ENTRIES = rule_table("commands")["command"]
HEAD = "1. Run:\n\n```bash\n"


def report(text, **keywords):
    return analyze_text(f"{HEAD}{text}\n```\n", select="interactive", pedantic=True, **keywords)


def match(text, **keywords):
    """The name of the command that is reported, if one is."""
    return next((finding.subject for finding in report(text, **keywords).findings), None)


def mended(text):
    """The command with its suggested edit, if it gets one."""
    for fix in report(text).suggestions.fixes:
        (edit,) = fix.edits
        start = edit.start - len(HEAD)
        return text[:start] + edit.new + text[start + len(edit.old) :]
    return None


def listed(value):
    return [value] if isinstance(value, str) else value


def shortest_use(pattern, entry):
    tests = listed(entry.get("when", []))[:1]
    flags = [term.partition("|")[0].rstrip("$") for test in tests for term in test.split()]
    return " ".join([pattern.replace("*", "acme"), *flags])


USES = [(shortest_use(p, entry), entry) for entry in ENTRIES for p in listed(entry["match"])]


def test_the_table_is_large_and_says_how_each_entry_was_checked():
    assert all(entry["checked"] for entry in ENTRIES)
    assert sum("convention" not in entry["checked"] for entry in ENTRIES) >= 90


def test_every_entry_matches_its_own_command():
    assert [text for text, _ in USES if match("sudo ls" if text == "sudo" else text) is None] == []


def test_every_edit_makes_its_command_safe_and_only_a_sure_and_harmless_one_is_offered():
    edited = [(text, entry) for text, entry in USES if "edit" in entry]
    assert edited
    for text, entry in edited:
        offered, edit = mended(text), entry["edit"]
        assert (offered is None) == bool(edit.get("destructive") or entry.get("doubtful")), text
        assert match(offered or f"{text} {edit['flag']}") is None, text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ls; git -C a commit -q --amend", "ls; git -C a commit --no-edit -q --amend"),
        ("ls; git -C a commit --amend -q", "ls; git -C a commit --amend --no-edit -q"),
        ("git rebase --continue", "GIT_EDITOR=true git rebase --continue"),
        ('codex exec "a b" | tee log', 'codex exec "a b" < /dev/null | tee log'),
        ("timeout 60 npm init -w app", "timeout 60 npm init -y -w app"),
        ("python -m pip uninstall six", None),
        ("terraform destroy", None),
    ],
)
def test_an_edit_goes_in_the_right_place(text, expected):
    assert match(text)
    assert mended(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "git commit --help",
        "git stash show -p",
        "git checkout dev",
        "git switch dev",
        "git push origin dev",
        "mkdir dev",
        "uv sync --group dev",
        "pnpm add dev",
        "echo login",
        "docker run --rm -i alpine cat",
        "terraform apply saved.plan",
        "aws configure list",
        "yes | pip uninstall six",
        "vite build",
        "python3 -V",
        "acme login status",
        "terraform apply -var-file a.tfvars saved.plan",
        "ssh -i key -p 22 host uptime",
        "git commit -m -e",
        'gh repo create site --"$VISIBILITY"',
        'git commit "$@"',
        "top 3",
        "git tag -s v1 -m done",
        "git tag --sort=-v:refname",
        "gh pr merge 1 --auto --squash",
        "gh pr comment 1 --delete-last --yes",
        "gh run view --json status 7",
        "kubectl exec -it pod -c app -- sh -c ls",
        "cdk deploy --require-approval never",
        "cdk deploy --require-approval=never",
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=a",
        "openssl req -new -key a.key -subj /CN=a",
        "python -m pdb -c continue -c quit a.py",
    ],
)
def test_leaves_safe_commands_alone(text):
    assert match(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "terraform apply -target aws_vpc.a",
        "ssh -i key -p 22 host",
        "aws configure --profile ci",
        "gh release create --title First",
        "gh run view --json status",
        "gh workflow run --ref main",
        "sqlite3 -separator , a.db",
        "next dev --port 3000 --hostname 0.0.0.0",
        "tsc --watch -p app --outDir dist",
        "gh pr comment 1 --delete-last",
        "kubectl exec -it pod -c app -- bash",
        "cdk deploy --require-approval broadening",
        "python -m pdb -c continue a.py",
        "git tag -e -m done v1",
        "k9s -c pods",
        "nano -c notes.txt",
    ],
)
def test_a_value_or_a_look_alike_flag_makes_nothing_safe(text):
    assert match(text) is not None


def config(workspace, entries):
    tables = (
        "[[commands]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in entry.items())
        for entry in entries
    )
    return workspace.write("asymmetry.toml", "".join(tables))


def test_a_team_adds_and_overrides_entries(workspace):
    own = [
        {"match": "shipit go", "needs": "answer", "safe": ["-y"], "instead": "add `-y`"},
        {"match": "git commit", "needs": "editor", "when": "--edit", "instead": "leave it out"},
    ]
    file = config(workspace, own)
    assert match("uv run shipit go", config=file) == "shipit go"
    assert match("shipit go -y", config=file) is None
    assert match("git commit", config=file) is None


@pytest.mark.parametrize(
    "change", [{"needs": "luck"}, {"match": []}, {"safe": [1]}, {"sfae": []}, {"edit": "-y"}]
)
def test_a_bad_entry_is_an_input_error(workspace, change):
    file = config(workspace, [{"match": "a", "needs": "answer", "instead": "b"} | change])
    with pytest.raises(InputError, match="command entry"):
        report("ls", config=file)
