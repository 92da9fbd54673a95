import pytest

from asymmetry import InputError
from asymmetry.read.code import split_commands
from asymmetry.read.code.table import Table, built_in_entries


def match(text, own=()):
    return next(filter(None, map(Table(own).match, split_commands(text))), None)


def shortest_use(pattern, entry):
    flags = [term.partition("|")[0].rstrip("$") for test in entry.when[:1] for term in test.split()]
    return " ".join([pattern.replace("*", "acme"), *flags])


USES = [(shortest_use(p, entry), entry) for entry in built_in_entries() for p in entry.match]


def test_the_table_is_large_and_says_how_each_entry_was_checked():
    assert all(entry.checked for entry in built_in_entries())
    assert sum("convention" not in entry.checked for entry in built_in_entries()) >= 90


def test_every_entry_matches_its_own_command():
    assert [text for text, _ in USES if match("sudo ls" if text == "sudo" else text) is None] == []


def test_every_edit_makes_its_command_safe():
    edited = [(text, match(text)) for text, entry in USES if entry.edit]
    assert edited
    for text, found in edited:
        mended = text[: found.edit.offset] + found.edit.text + text[found.edit.offset :]
        assert match(mended) is None, mended


@pytest.mark.parametrize(
    ("text", "mended", "destructive"),
    [
        ("ls; git -C a commit --amend -q", "ls; git -C a commit --no-edit --amend -q", False),
        ("git rebase --continue", "GIT_EDITOR=true git rebase --continue", False),
        ('codex exec "a b" | tee log', 'codex exec "a b" < /dev/null | tee log', False),
        ("python -m pip uninstall six", "python -m pip uninstall -y six", True),
        ("terraform destroy", "terraform destroy -auto-approve", True),
    ],
)
def test_an_edit_goes_in_the_right_place(text, mended, destructive):
    edit = match(text).edit
    assert text[: edit.offset] + edit.text + text[edit.offset :] == mended
    assert edit.destructive == destructive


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


def test_a_team_adds_and_overrides_entries():
    own = [
        {"match": "shipit go", "needs": "answer", "safe": ["-y"], "instead": "add `-y`"},
        {"match": "git commit", "needs": "editor", "when": "--edit", "instead": "leave it out"},
    ]
    assert match("uv run shipit go", own).name == "shipit go"
    assert match("shipit go -y", own) is None
    assert match("git commit", own) is None


@pytest.mark.parametrize(
    "change", [{"needs": "luck"}, {"match": []}, {"safe": [1]}, {"sfae": []}, {"edit": "-y"}]
)
def test_a_bad_entry_is_an_input_error(change):
    with pytest.raises(InputError, match="command entry"):
        Table([{"match": "a", "needs": "answer", "instead": "b"} | change])
