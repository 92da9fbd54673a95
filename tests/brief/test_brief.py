import json
import os
import shlex
import subprocess
from importlib.resources import files

import jsonschema
import pytest

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def fence(code):
    return f"```bash\n{code}\n```"


def brief(workspace, skill, *options):
    return json.loads(workspace.run("brief", skill, "--format", "json", *options).out)


def texts(items):
    return [item["text"] for item in items]


def granted(result):
    argv = result["command"]["argv"]
    return [argv[n + 1] for n, word in enumerate(argv) if word.startswith("--allow")]


def program(workspace, name, script):
    workspace.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    return str(workspace.root / "bin")


@pytest.fixture
def release(workspace):
    workspace.git("init")
    workspace.skill("announce", fence("gh issue comment 1 --body done"))
    workspace.write(
        "skills/release/scripts/ship.py",
        "import os, subprocess, requests\n"
        'token = os.environ["SHIP_TOKEN"]\n'
        'subprocess.run(["docker", "push", token], check=True)\n'
        'requests.post("https://example.com/hook")\n'
        'open("ship.log", "w")\nopen("notes.txt")\n',
    )
    workspace.write("skills/release/scripts/sign.js", "sign()\n")
    return workspace.skill(
        "release",
        "Release the version $ARGUMENTS. With `--headless`, never ask anything.",
        "Ask the user to confirm the version.",
        fence("npm run build\npython3 ${CLAUDE_SKILL_DIR}/scripts/ship.py\nnode scripts/sign.js"),
        "Write the notes to `docs/<version>.md`.",
        "Invoke the `announce` skill.",
        "Invoke the `archive` skill.",
        fields="argument-hint: <version> [--channel NAME]\n",
    )


def test_it_covers_scripts_and_called_skills(workspace, release):
    result = brief(workspace, release)
    assert texts(result["flags"]) == ["--headless"] and len(result["flags"][0]["skips"]) == 1
    assert texts(result["variables"]) == ["SHIP_TOKEN"]
    assert texts(result["programs"]) == ["npm", "python3", "node", "docker", "gh"]
    assert [(e["kind"], os.path.basename(e["path"]), e["via"]) for e in result["effects"]] == [
        ("publishes", "ship.py", []),
        ("posts", "ship.py", []),
        ("writes", "SKILL.md", []),
        ("writes", "ship.py", []),
        ("posts", "SKILL.md", ["announce"]),
    ]
    assert [text.split("`")[1] for text in texts(result["not_covered"])] == ["archive"]
    assert result["command"] is None and result["missing"] is None


def test_the_command_has_the_inputs_the_flag_and_the_rules(workspace, release):
    given = ["--given", "version=1.2", "--given", "channel=beta"]
    result = brief(workspace, release, "--host", "claude-code", *given)
    assert result["command"]["argv"][:3] == [
        "claude",
        "-p",
        "/release 1.2 --channel beta --headless",
    ]
    assert result["command"]["blanks"] == []
    assert granted(result) == [
        "Bash(npm run build *)",
        f"Bash(python3 {release.parent}/scripts/ship.py *)",
        "Bash(node scripts/sign.js *)",
        f"Bash(node {release.parent}/scripts/sign.js *)",
        "Edit(./docs/*.md)",
        "Skill(announce *)",
        "Skill(archive *)",
        "Bash(gh issue comment *)",
    ]


def test_an_input_without_a_value_is_a_blank(workspace, release):
    command = brief(workspace, release, "--host", "claude-code")["command"]
    assert command["argv"][2] == "/release <version> --headless"
    assert command["blanks"] == ["<version>"]


def test_the_json_matches_its_schema(workspace, release):
    schema = files("asymmetry.reports").joinpath("schemas", "brief.schema.json").read_text("utf-8")
    jsonschema.validate(brief(workspace, release, "--host", "codex", "--here"), json.loads(schema))


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        ("git status && git diff | head", []),
        ("rm -rf dist", ["Bash(rm -rf dist)"]),
        ("git push origin $BRANCH\ngit push origin main", ["Bash(git push origin *)"]),
        ("flyctl status --app x", ["Bash(flyctl status *)"]),
        ('curl -H "A: $B" https://example.com/$ID', ["Bash(curl *https://example.com/*)"]),
        ("pandoc a.md -o b.pdf", ["Bash(pandoc *)"]),
        ("make > build.log", ["Bash(make *)", "Edit(./build.log)"]),
        ('rm -rf "$DIR"', []),
        ("CI=true npm test", ["Bash(CI=true npm test *)"]),
        ("env CI=true npm test", ["Bash(env CI=true npm test *)"]),
        ("uvx --from ruff==0.6.1 ruff check .", ["Bash(uvx --from ruff==0.6.1 ruff *)"]),
        ("CI=$X npm test", []),
        ("git -C site fetch", ["Bash(git -C site fetch *)"]),
        ("git -C $DIR fetch", []),
        ("npm run $TASK", []),
        ("find build -name core -delete", ["Bash(find build -name core -delete)"]),
        ("find . -name '*.sh' -exec chmod +x {} +", []),
        ("flock /tmp/a.lock make", ["Bash(flock /tmp/a.lock make)"]),
        ("python3 -c 'print(1)'", []),
        ("bash <<'END'\nls\nEND", []),
        ("sudo bash -c 'make'", []),
        ('"$TOOL" --check', []),
        ('node "$SCRIPT"', []),
        ("node 'a.js),Bash(b.js'", ["Bash(node a.js*Bash*b.js *)"]),
    ],
)
def test_rules_are_narrow_and_never_approve_any_code(workspace, code, rules):
    skill = workspace.skill("job", fence(code))
    assert granted(brief(workspace, skill, "--host", "claude-code")) == rules


def test_allowed_tools_counts_only_where_the_host_honours_it(workspace):
    skill = workspace.skill("job", fence("npm test"), fields="allowed-tools: Bash(npm test *)\n")
    assert granted(brief(workspace, skill, "--host", "claude-code")) == []
    assert granted(brief(workspace, skill, "--host", "copilot")) == ["shell(npm:*)"]


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("git log", ["read-only"]),
        ("make", ["workspace-write"]),
        ("gh pr list", ["workspace-write", "-c", "sandbox_workspace_write.network_access=true"]),
    ],
)
def test_the_codex_sandbox_is_as_wide_as_the_run_needs(workspace, code, options):
    result = brief(workspace, workspace.skill("job", fence(f"{code} --all")), "--host", "codex")
    assert result["command"]["argv"] == ["codex", "exec", "--sandbox", *options, "$job"]


def test_a_plugin_skill_is_invoked_by_its_full_name(workspace):
    workspace.write(".claude-plugin/plugin.json", '{"name": "kit"}')
    result = brief(workspace, workspace.skill("job"), "--host", "claude-code")
    assert result["command"]["argv"][2:] == ["/kit:job", "--plugin-dir", str(workspace.root)]
    command = workspace.write("commands/db/seed.md", "Count the rows.\n")
    result = brief(workspace, command, "--host", "claude-code")["command"]
    assert (result["argv"][2], result["notes"]) == ("/kit:db:seed", [])
    own = workspace.skill("own", folder=".claude/skills")
    assert brief(workspace, own, "--host", "claude-code")["command"]["argv"][2:] == ["/own"]


@pytest.mark.parametrize(
    ("host", "folder", "note"),
    [
        ("claude-code", ".claude/skills", None),
        ("claude-code", ".agents/skills", "copy its folder to `.claude/skills/job/`"),
        ("claude-code", "app/.claude/skills", "app`, where Claude Code finds"),
        ("codex", ".agents/skills", None),
        ("codex", "skills", "copy its folder to `.agents/skills/job/`"),
    ],
)
def test_a_skill_outside_the_hosts_folders_needs_installing(workspace, host, folder, note):
    skill = workspace.skill("job", folder=folder)
    notes = brief(workspace, skill, "--host", host)["command"]["notes"]
    assert [note in text for text in notes] == [True] if note else notes == []


@pytest.mark.parametrize(
    ("host", "argv"),
    [
        ("gemini", "gemini --skip-trust -p"),
        ("openclaw", "openclaw agent exec"),
        ("hermes", "hermes chat -s job -q"),
    ],
)
def test_each_host_has_its_own_command(workspace, host, argv):
    result = brief(workspace, workspace.skill("job"), "--host", host)
    assert result["command"]["argv"] == [*argv.split(), "Use the job skill."]


def test_who_may_start_a_skill_decides_the_prompt(workspace):
    hidden = workspace.skill("hidden", fields="disable-model-invocation: true\n")
    result = brief(workspace, hidden, "--host", "claude-code")
    assert result["command"]["argv"][2] == "/hidden"
    assert (result["verdict"], result["unfixable"]) == ("ready", [])

    result = brief(
        workspace, workspace.skill("job", fields="user-invocable: no\n"), "--host", "claude-code"
    )
    assert (result["command"]["argv"][2], granted(result)) == (
        "Use the job skill.",
        ["Skill(job *)"],
    )

    shut = workspace.skill("shut", fields="user-invocable: false\ndisable-model-invocation: true\n")
    assert brief(workspace, shut, "--host", "claude-code")["verdict"] == "blocked"


def test_copilot_rules_name_a_program_or_a_subcommand_of_git(workspace):
    code = (
        "CI=1 npm run build\nflyctl status --all\ngit push origin main\ngh pr view 1\nrm -rf dist"
    )
    assert granted(brief(workspace, workspace.skill("job", fence(code)), "--host", "copilot")) == [
        "shell(npm:*)",
        "shell(flyctl:*)",
        "shell(git push:*)",
        "shell(gh pr view:*)",
    ]


def test_a_given_value_replaces_its_blank(workspace):
    skill = workspace.skill("job", workspace.QUESTION, fields="argument-hint: <a> <out-dir>\n")
    given = ["--given", "a=1", "--given", "out_dir=site", "--given", "branch=main"]
    command = brief(workspace, skill, "--host", "claude-code", *given)["command"]
    assert command["blanks"] == []
    assert command["argv"][2].startswith("/job 1 site ") and command["argv"][2].endswith(": main")


@pytest.mark.parametrize(
    ("step", "kinds"),
    [
        ("1. Add the `.btn-primary` class, and create `.card`.", []),
        ("1. Write the key to `.env.local`.", ["writes"]),
        ("1. Add `dist` to `.gitignore`.", ["writes"]),
        (fence('psql "$DB" -c "drop table users"'), ["deletes"]),
        (fence("sqlite3 a.db <<'END'\nDELETE FROM users;\nEND"), ["deletes"]),
        (fence("psql -c 'SELECT 1'"), []),
        (fence('grep -r "DROP TABLE" migrations'), []),
        ("1. Run this:\n\n```sql\n-- start again\nDROP TABLE users;\n```", ["deletes"]),
    ],
)
def test_what_is_an_effect(workspace, step, kinds):
    effects = brief(workspace, workspace.skill("job", step))["effects"]
    assert [effect["kind"] for effect in effects] == kinds


@pytest.mark.parametrize(
    ("host", "fields"),
    [
        (
            "openclaw",
            'metadata: {"openclaw": {"os": ["linux"], "requires": {"env": ["MAPS_API_KEY"]}}}\n',
        ),
        (
            "openclaw",
            "metadata:\n  openclaw:\n    os: [linux]\n    requires:\n      env: [MAPS_API_KEY]\n",
        ),
        (
            "hermes",
            "platforms: [linux]\nrequired_environment_variables:\n  - name: MAPS_API_KEY\n",
        ),
        ("hermes", "platforms: [linux]\nprerequisites:\n  env_vars: [MAPS_API_KEY]\n"),
    ],
)
def test_a_declared_variable_is_tested_only_by_its_own_host(workspace, host, fields):
    skill = workspace.skill("job", fence('maps --key "$MAPS_API_KEY"'), fields=fields)
    result = brief(workspace, skill)
    assert [(v["text"], v["required"]) for v in result["variables"]] == [("MAPS_API_KEY", True)]
    assert texts(result["context"]) == ["the operating system linux"]
    for name, verdict in ((host, "ready"), ("gemini", "risky")):
        assert brief(workspace, skill, "--host", name)["verdict"] == verdict


def test_declared_programs_and_servers_are_listed(workspace):
    fields = "metadata:\n  openclaw:\n    requires: {bins: [sox], anyBins: [mpv, vlc]}\n"
    skill = workspace.skill("job", fields=fields)
    workspace.write(
        "skills/job/agents/openai.yaml",
        "dependencies:\n  tools:\n    - {type: mcp, value: tides}\n",
    )
    result = brief(workspace, skill)
    assert [texts(result[key]) for key in ("programs", "context", "logins")] == [
        ["sox"],
        ["the program mpv or vlc"],
        ["the MCP server `tides`"],
    ]


@posix
@pytest.mark.parametrize("host", ["claude-code", "codex", "copilot"])
def test_the_printed_command_pastes_into_a_shell(workspace, host):
    skill = workspace.skill(
        "job", 'Ask the user: "Which `$(echo x)` branch, the team\'s or $HOME?"', fence("npm test")
    )
    options = ["--host", host, "--given", 'note=it\'s $5; a \\ "b", !c']
    command = brief(workspace, skill, *options)["command"]
    printed = workspace.run("brief", skill, *options).out.split("COMMAND:\n")[1].split("\n\n")[0]
    path = program(workspace, command["argv"][0], "printf '%s\\0' \"$@\"")
    assert "$(echo x)" in command["shell"] and shlex.split(command["shell"])[:-2] == command["argv"]
    for line in (printed, command["shell"]):
        ran = subprocess.run(["/bin/sh", "-c", line], env={"PATH": path}, capture_output=True)
        assert ran.stdout.decode().split("\0")[:-1] == command["argv"][1:]


def test_a_question_can_be_answered_but_an_approval_cannot(workspace):
    skill = workspace.skill("job", workspace.QUESTION, "## Ship", "Wait for the user to approve.")
    result = brief(workspace, skill, "--host", "claude-code")
    assert texts(result["questions"]) == ["Ask the user which branch to deploy"]
    assert [(o["rule"], o["stops"]) for o in result["unfixable"]] == [
        ("interactive/approval", "always")
    ]
    assert "approve" not in result["command"]["shell"]


@posix
def test_here_runs_nothing_and_prints_no_value(workspace, monkeypatch):
    skill = workspace.skill(
        "job", fence('shipit --key "$SHIP_TOKEN"'), "If it is slow, run `jq -V`."
    )
    monkeypatch.setenv("PATH", str(workspace.root / "bin"))
    monkeypatch.setenv("SHIP_TOKEN", "")
    absent = workspace.run("brief", skill, "--here")
    assert absent.code == 1 and "Missing here: SHIP_TOKEN, shipit\n" in absent.out
    assert workspace.run("brief", skill).code == 0

    program(workspace, "shipit", ": > ran")
    monkeypatch.setenv("SHIP_TOKEN", "hunter2")
    for format in ("text", "json"):
        options = ["--format", format, "--host", "codex", "--given", "SHIP_TOKEN=hunter2"]
        present = workspace.run("brief", skill, "--here", *options)
        assert present.code == 0 and "hunter2" not in present.out + present.err
    assert not (workspace.root / "ran").exists()


def test_control_characters_stay_text(workspace):
    skill = workspace.skill("job", 'Ask the user: "Which \x1b[2J branch is it?"')
    out = workspace.run("brief", skill, "--host", "gemini").out
    assert "\x1b" not in out and "\\x1b[2J" in out


def test_bad_input_is_one_line_and_exit_2(workspace):
    skill, _ = workspace.skill("one"), workspace.skill("two")
    for arguments in (["skills"], ["absent.md"], [skill, "--given", "=x"], [skill, "-o", skill]):
        result = workspace.run("brief", *arguments)
        assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)


def test_what_a_fresh_runner_lacks_is_listed_but_no_fault(workspace):
    skill = workspace.skill("job", fence("git log main..HEAD\nstat -f %z a\ngit commit -am Done"))
    result = brief(workspace, skill)
    assert result["verdict"] == "ready"
    assert sorted(texts(result["context"])) == [
        "a git name and address",
        "macOS",
        "the base branch",
        "the full git history",
    ]


def test_a_scripts_required_arguments_and_logins_are_listed(workspace):
    workspace.write(
        "skills/job/scripts/sum.py",
        "import argparse, boto3\nparser = argparse.ArgumentParser()\n"
        'parser.add_argument("sheet")\nparser.add_argument("title", nargs="?")\n'
        'parser.add_argument("--region", required=True)\nparser.parse_args()\n',
    )
    workspace.write("skills/job/scripts/post.js", 'execFileSync("gh", ["pr", "comment", id]);\n')
    skill = workspace.skill("job", fence("python3 scripts/sum.py\nnode scripts/post.js"))
    result = brief(workspace, skill, "--host", "claude-code", "--given", "region=eu")
    assert [(i["text"], i["given"]) for i in result["inputs"]] == [
        ("`--region`", True),
        ("`sheet`", False),
    ]
    assert result["command"]["argv"][2] == "/job `sheet`: <value>; region: eu"
    assert [text.split(",")[0] for text in texts(result["logins"])] == [
        "the GitHub CLI",
        "AWS credentials",
    ]
    assert [effect["kind"] for effect in result["effects"]] == ["posts"]


@pytest.mark.parametrize(("remark", "required"), [("", True), (" # optional", False)])
def test_the_brief_and_the_check_agree_on_a_required_variable(workspace, remark, required):
    skill = workspace.skill("tides", fence(f"tides --key $TIDE_API_KEY{remark}"))
    (variable,) = brief(workspace, skill)["variables"]
    rules = [finding["rule"] for finding in workspace.json(skill)["skills"][0]["findings"]]
    assert variable["required"] is required
    assert ("context/credential-variable" in rules) is required


@pytest.mark.parametrize("is_late", [False, True])
def test_a_way_to_do_without_a_variable_counts_only_before_its_use(workspace, is_late):
    steps = [
        "If `TIDE_API_KEY` is not set, skip the forecast.",
        "Run:\n\n   ```bash\n   tides --key $TIDE_API_KEY\n   ```",
    ]
    first, second = reversed(steps) if is_late else steps
    skill = workspace.skill("tides", f"1. {first}\n2. {second}\n")
    (variable,) = brief(workspace, skill)["variables"]
    rules = [finding["rule"] for finding in workspace.json(skill)["skills"][0]["findings"]]
    assert variable["required"] is is_late
    assert ("context/credential-variable" in rules) is is_late


def test_a_credential_that_is_reported_is_required(workspace):
    skill = workspace.skill("tides", "Requires `TIDE_API_KEY` for the default station.\n")
    (variable,) = brief(workspace, skill)["variables"]
    rules = [finding["rule"] for finding in workspace.json(skill)["skills"][0]["findings"]]
    assert "context/credential" in rules
    assert variable["required"]
