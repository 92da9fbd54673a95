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
    assert [text.split("`")[1] for text in texts(result["not_covered"])] == [
        "scripts/sign.js",
        "archive",
    ]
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
        ("CI=$X npm test", []),
        ("git -C site fetch", ["Bash(git -C site fetch *)"]),
        ("git -C $DIR fetch", []),
        ("npm run $TASK", []),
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
    assert granted(brief(workspace, skill, "--host", "copilot")) == ["shell(npm test:*)"]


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
    assert result["command"]["argv"][2] == "/kit:job"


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
