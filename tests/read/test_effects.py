import json
from types import SimpleNamespace

import pytest


@pytest.fixture
def brief(workspace):
    def run(body):
        workspace.write("job/SKILL.md", f"---\nname: job\n---\n\n# Steps\n\n{body}\n")
        printed = workspace.run("brief", "job", "--format", "json").out
        return json.loads(printed, object_hook=lambda fields: SimpleNamespace(**fields))

    return run


def shell(code):
    return f"```bash\n{code}\n```"


@pytest.mark.parametrize(
    ("code", "kinds"),
    [
        ("git -C site push origin main", ["pushes"]),
        ("git add -A && git commit -m x", ["commits"]),
        ("git tag -a v1 -m v1", ["commits"]),
        ("sudo rm -rf build/", ["deletes"]),
        ("gh pr comment 7 --body-file note.md", ["posts"]),
        ("gh api repos/o/r/issues -f title=x", ["posts"]),
        ("gh api -X DELETE repos/o/r/labels/x", ["deletes"]),
        ("curl --data-binary @a.json https://example.com", ["posts"]),
        ("npm publish", ["publishes"]),
        ("python3 -m pip install ruff", ["installs"]),
        ("sort a.txt > out/b.txt", ["writes"]),
        ("git tag --list", []),
        ("git merge --abort", []),
        ("git push --dry-run", []),
        ("gh pr view 7", []),
        ("gh api graphql -f query='{viewer{login}}'", []),
        ("gh api -X GET search/issues -f q=x", []),
        ("curl -fsS https://example.com", []),
        ("kubectl get pods -o json", []),
        ("az vm list -o table", []),
        ("echo hi > /dev/null; rm /tmp/scratch", []),
    ],
)
def test_commands(brief, code, kinds):
    assert [change.kind for change in brief(shell(code)).effects] == kinds


@pytest.mark.parametrize(
    ("script", "kinds"),
    [
        ('fs.writeFileSync("out.json", text);', ["writes"]),
        ('await writeFile("out.json", text);', ["writes"]),
        ('fs.rmSync("build", { recursive: true });', ["deletes"]),
        ('execSync("git push origin main");', ["pushes"]),
        ('await fetch(url, { method: "POST", body });', ["posts"]),
        ('await fetch(url, { method: "GET" }); fs.readFileSync("in.json");', []),
    ],
)
def test_javascript(workspace, brief, script, kinds):
    workspace.write("job/scripts/job.mjs", script)
    assert [change.kind for change in brief("Run `node scripts/job.mjs`.").effects] == kinds


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Commit and push.", [("pushes", None), ("commits", None)]),
        ("Then post the summary to Slack.", [("posts", None)]),
        ("Open a pull request against main.", [("posts", None)]),
        ("If the tests pass, deploy to staging.", [("publishes", None)]),
        ("Write a list of the risks to `.plans/<date>.md`.", [("writes", ".plans/<date>.md")]),
        ("Read the log and update CHANGELOG.md.", [("writes", "CHANGELOG.md")]),
        ("Force push the branch to origin.", [("pushes", None)]),
        ("Run the tests, then push to main.", [("pushes", None)]),
        ("Merge the branch into main.", [("commits", None)]),
        ("Email the report to the team.", [("posts", None)]),
        ("Notify the team on Slack.", [("posts", None)]),
        ("Drop the `users` table.", [("deletes", None)]),
        ("Email addresses are unique.", []),
        ("Merge the two lists.", []),
        ("Never commit or push the changes.", []),
        ("Do not edit files, commit the changes, or open a pull request.", []),
        ("The user will commit the changes and push the branch.", []),
        ("Write a summary using `template.md`.", []),
        ("Create a Node.js server diagram.", []),
        ("Push back on vague requests.", []),
        ("## Anti-patterns\n\n- Push the branch to origin.", []),
    ],
)
def test_sentences(brief, text, found):
    paths = [(e.kind, e.text.strip("`") if e.text[0] == "`" else None) for e in brief(text).effects]
    assert paths == found


@pytest.mark.parametrize(
    ("text", "pushes"),
    [
        ("1. Run `git push`.\n2. Force-push the branch to upstream.", 2),
        ("1. Run `make`.\n2. Push the branch:\n\n   ```bash\n   git push\n   ```", 1),
        ("1. Run `make`.\n2. Push the branch.\n\nLike this:\n\n```bash\ngit push\n```", 1),
        ("Push the branch.\n\n1. Run `make`.\n2. Run `git push`.", 1),
    ],
)
def test_a_command_speaks_for_a_sentence_unless_that_is_another_step(brief, text, pushes):
    assert [effect.kind for effect in brief(text).effects] == ["pushes"] * pushes


def test_an_effect_is_on_every_run_if_one_of_its_steps_is(brief):
    (effect,) = brief("1. If the docs changed, run `git push`.\n2. Run `git push`.").effects
    assert not effect.condition


@pytest.mark.parametrize(
    ("code", "needs"),
    [
        ("cat a | jq .b | sort", {"jq": True}),
        ("npx prettier --check .", {"npx": True}),
        ("greet() { echo hi; }\ngreet", {}),
        ("rg todo || grep -r todo .", {"rg": False}),
        ("if [ -f Cargo.toml ]; then cargo test; fi", {"cargo": False}),
        ("npm install -g vercel\nvercel ls", {"npm": True, "vercel": False}),
        ("/review the diff", {}),
    ],
)
def test_programs(brief, code, needs):
    assert {need.text: need.required for need in brief(shell(code)).programs} == needs


@pytest.mark.parametrize(
    ("body", "needs"),
    [
        ('```bash\ncurl -H "Key: $API_TOKEN" example.com\n```', {"API_TOKEN": True}),
        ('```bash\n: "${DEPLOY_ENV:?}"\n```', {"DEPLOY_ENV": True}),
        ('```bash\nlint --key "${LINT_KEY:-none}"\n```', {"LINT_KEY": False}),
        ('```bash\nAPI_TOKEN=$(cat t)\nlint "$API_TOKEN" "$HOME"\n```', {}),
        ("If `SLACK_TOKEN` is not set, stop with an error.", {"SLACK_TOKEN": True}),
        ("If `SLACK_TOKEN` is not set, skip the post.", {"SLACK_TOKEN": False}),
        ("It requires the `SITE_URL` environment variable.", {"SITE_URL": True}),
        ("The `SITE_URL` environment variable overrides the address.", {"SITE_URL": False}),
    ],
)
def test_variables(brief, body, needs):
    assert {need.text: need.required for need in brief(body).variables} == needs


def test_a_tool_in_a_sentence_needs_no_option_to_be_listed(brief):
    found = brief("1. Run `op read op://a/b/c`.\n2. Run `flock job.lock make`.")
    assert [program.text for program in found.programs] == ["op", "flock"]
