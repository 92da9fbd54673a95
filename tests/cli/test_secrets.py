"""A secret in a skill is repeated in nothing that is written about the skill."""

import json
import subprocess

import pytest

import asymmetry

# Joined here, so that no scanner takes this file for a leak.
CORE = "q7Zx" * 6
TOKEN = f"ghp_{CORE}"
STEPS = (
    f"## Deploy the site for this team with {TOKEN} as the token",
    f"If {TOKEN} is rejected, ask the user which branch to deploy.",
    f"Ask the user whether to use the password: Pw{CORE}x or not?",
    f"Use the delete skill, then run `psql postgres://me:ab/{CORE}@db/app || true`.",
    f"```bash\nexport API_KEY={CORE}K\ngit push https://me:hunter@example.com/a.git main\n"
    f"curl https://example.com/x?key={CORE}Q | jq . || true\n./send --token {TOKEN} || true\n```",
)


@pytest.mark.parametrize(
    "command",
    [
        *(f"check --format {name}" for name in ("text", "concise", "jsonl", "sarif", "github")),
        *(f"report --format {name}" for name in ("text", "json", "markdown", "html")),
        "graph skills/a",
        "brief skills/a --host claude-code",
        "brief skills/a --host copilot --format json",
        "baseline --output -",
    ],
)
def test_no_output_holds_one(workspace, command):
    workspace.skill("a", *STEPS)
    result = workspace.run(*command.split())
    assert "redacted" in result.out
    assert not any(part in (result.out + result.err).lower() for part in ("q7zxq7zx", "hunter"))


def test_nor_that_of_a_called_skill(workspace):
    workspace.skill("inner", f"Ask the user whether {TOKEN} is the right one.")
    workspace.skill("outer", "Invoke the `inner` skill.")
    out = workspace.run("report", "--format", "json").out
    assert any(finding["via"] for finding in json.loads(out)["skills"][1]["findings"])
    assert CORE not in out


def test_an_excerpt_keeps_its_columns():
    line = f"The token is {TOKEN}. Ask the user which branch to deploy."
    finding = asymmetry.analyze_text(line).findings
    (shown,) = (f.excerpt[0][f.column - 1 :] for f in finding if f.category == "interactive")
    assert shown == "Ask the user which branch to deploy."


@pytest.mark.parametrize(
    "text", ["API_KEY=your_key", "token: required", "--token $S3_TOKEN", "pat@example.com"]
)
def test_what_only_names_a_secret_is_kept(text):
    line = f"Ask the user whether `{text}` is right."
    assert [line] in [finding.excerpt for finding in asymmetry.analyze_text(line).findings]


def test_a_suggested_fix_leaves_the_secret_in_its_place(workspace):
    file = workspace.skill("a", *STEPS)
    before = file.read_text()
    result = workspace.run("suggest")
    subprocess.run(["git", "apply"], input=result.out, text=True, check=True)
    after = file.read_text()
    assert after != before
    assert (after.count(CORE), "redacted" in after) == (before.count(CORE), False)
    assert CORE not in result.err


@pytest.mark.parametrize(
    "command",
    [
        "send -H 'Authorization: Basic {}'",
        "send -H 'X: Bearer {}'",
        "send -H 'Cookie: {}'",
        "send '<Credential>{}</Credential>'",
        "send GH_PAT={}",
        "send 'Server=db;Pwd={}'",
        "send 'https://example.com/a?sig={}'",
        "send https://{}@example.com",
        "send --api-key {}",
        "gh secret set NAME --body {}",
        "redis-cli -a {}",
        "echo {} | sudo -S ls",
        "curl -u me:{} example.com",
        "mysql -p{}",
        "mariadb -p{}",
        "docker login -p {}",
        "sshpass -p {} ls",
    ],
)
def test_each_way_to_label_one_is_known(workspace, command):
    workspace.skill("a", f"Ask the user whether to run `{command.format(CORE)}`.")
    out = workspace.run("check").out
    assert "[redacted]" in out and CORE not in out
