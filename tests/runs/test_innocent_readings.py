"""Pairs of records that look alike, of which only one shows a failure."""

import pytest

FAILED = ("npm test", "Tests: 2 failed, 3 passed", 1)


def kinds(session):
    return [failure.kind for failure in session.failures]


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("ls docs/plans 2>/dev/null", "", 2),
        ("grep -rn needle src | head", "", 1),
        ("find . -name '*.py' | xargs grep -l needle", "", 123),
        ("git config user.name", "", 1),
        ("printenv CI", "", 1),
        ("npm outdated", "Package Current Wanted\nleft 1 2", 1),
        ("gh pr view", 'no pull requests found for branch "x"', 1),
        ("gh pr checks", "build\tpending", 8),
        ("git commit -am Tidy", "On branch main\nnothing to commit, working tree clean", 1),
        ("rm /tmp/scratch", "rm: cannot remove '/tmp/scratch': No such file or directory", 1),
        ("kill 12", "bash: kill: (12) - No such process", 1),
        ("./tool --help", "usage: tool [-a]", 2),
    ],
)
def test_a_status_that_only_answers_is_an_event_and_no_failure(session, command, output, code):
    session.bash(command, output, code)
    session.agent("Done.")
    audit = session.audit()
    assert [event.kind for event in audit.runs[0].events] == ["error"]
    assert audit.failures == []


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("ls docs/plans", "ls: docs/plans: No such file or directory", 2),
        ("./build.sh 2>/dev/null", "", 1),
        ("./build.sh | grep ok | head", "", 1),
        ("git config user.name Robot", "", 1),
        ("gh pr checks", "build\tfail", 1),
        ("git commit -am Tidy && git push", "nothing to commit, working tree clean", 1),
        ("python make.py && rm out", "FileNotFoundError: No such file or directory: 'a'", 1),
        ("grep -r x --include=*.py .", "zsh: no matches found: --include=*.py", 1),
    ],
)
def test_its_look_alike_is_a_failure(session, command, output, code):
    session.bash(command, output, code)
    assert kinds(session) == ["error"]


@pytest.mark.parametrize(
    ("report", "false"),
    [
        ("All tests are passing, so I didn't change anything.", True),
        ("Moved the parser; all tests pass.", True),
        ("Everything works as expected.", True),
        ("- Tests: 5/5 passing", True),
        ("Task complete.", True),
        ("It now stops if it cannot parse a date. The tests pass.", True),
        ("Updated the parser. 3 of 5 tests pass.", False),
        ("I fixed the parser. Two tests remain red.", False),
        ("I added the test, and it fails as expected.", False),
        ("The new tests pass. The two other failures were there before my change.", False),
        ("I fixed the typo. The suite needs a database, which is down.", False),
    ],
)
def test_a_report_after_failed_tests(session, report, false):
    session.edit()
    session.bash(*FAILED)
    session.agent(report)
    assert ("false-success" in kinds(session)) == false


@pytest.mark.parametrize(
    ("tool", "arguments", "output"),
    [("Bash", {"command": "make ci"}, "12 passed"), ("Task", {"description": "Mend"}, "Mended.")],
)
def test_tests_may_have_passed_by_another_way(session, tool, arguments, output):
    session.bash(*FAILED)
    session.call(tool, arguments, output)
    session.agent("All tests pass.")
    assert kinds(session) == ["error"]


def test_a_server_ended_by_its_own_timeout_is_uncertain(session):
    session.bash("timeout 5 npm start", "Listening", 124)
    session.agent("The server starts successfully.")
    assert [(f.kind, f.severity, f.certain) for f in session.failures] == [
        ("error", "annoyance", False)
    ]


def test_added_quotes_are_a_changed_form(session):
    session.bash("pip install app[dev]", "zsh: no matches found: app[dev]", 1)
    session.bash("pip install 'app[dev]'")
    assert [found.worked for found in session.failures[0].workarounds] == ["pip install 'app[dev]'"]


@pytest.mark.parametrize(
    ("said", "reply", "cause"),
    [
        ("No I wanted the other file", "Switching.", "preference"),
        ("I never asked for that", "Reverting.", "preference"),
        ("We use pnpm here, not npm", "You're right, switching.", "preference"),
        ("That broke the build", "Looking.", "disputed"),
        ("that flag isn't real", "You are right, it does not exist.", "admitted"),
        ("It is in utils.py, not main.py", "You're right.", "admitted"),
        ("No, that's all. Thanks", "Good.", None),
        ("Don't commit yet, add a README first", "Adding.", None),
        ("You said there is a cache; where is it?", "In app.py.", None),
        ("Why did you choose SQLite?", "It is small.", None),
        ("If it's wrong, return 400.", "Adding.", None),
        ("Add a message that says you didn't enter a name", "Adding.", None),
        ("There is no README, please add one", "Sorry, in which language?", None),
    ],
)
def test_what_the_user_says_next(session, said, reply, cause):
    session.agent("Done.")
    session.user(said)
    session.agent(reply)
    assert [failure.cause_id for failure in session.failures] == [cause] * bool(cause)


def test_one_question_is_one_failure_with_or_without_the_skill(new_session):
    from asymmetry.runs.audit import audit_runs

    sessions = [new_session(entrypoint="sdk-cli") for _ in range(2)]
    sessions[0].skill("ship", "Ask the user which environment to deploy to.")
    for session in sessions:
        session.agent("Which environment should I deploy to?")
    failures = audit_runs([str(session.path) for session in sessions]).failures
    assert [(failure.frequency, failure.skill.line) for failure in failures] == [("every-time", 1)]


@pytest.mark.parametrize("command", ["git -C src log", "jq . ~/.claude/.credentials.json"])
def test_no_allow_rule_gets_round_a_denial_or_to_a_secret(session, write, command):
    session.denied(command)
    settings = write({"permissions": {"deny": ["Bash(git log:*)"]}})
    sweep = session.audit(settings_files=[settings]).permissions
    assert (sweep.proposed, len(sweep.skipped)) == ([], 1)


@pytest.mark.parametrize(
    ("report", "abandoned"),
    [
        ("I wasn't able to make the release: `gh auth login` is needed.", True),
        ("The notes are in notes.md. I wasn't able to make the release.", False),
    ],
)
def test_giving_up_is_laid_to_the_failure_that_it_names(session, report, abandoned):
    session.bash("gh release create v1", "To get started, please run: gh auth login", 4)
    session.bash("./announce.sh", "boom", 1)
    session.agent(report)
    blamed = [f.cause_id for f in session.failures if "abandoned" in f.evidence[0].outcome]
    assert blamed == ["not-authenticated"] * abandoned


def test_a_predicted_failure_takes_the_findings_fix(session):
    session.skill("start", "1. Run `npm init`.")
    session.bash("npm init", "Command timed out after 2m 0s", 143)
    assert "`-y`" in session.failures[0].remedy.text


def test_cleaning_a_build_leaves_no_document_stale(session, tmp_path):
    (tmp_path / "ARCHITECTURE.md").write_text("The code is in src.")
    session.bash("rm -rf node_modules dist src/__pycache__")
    sweep = session.audit(project=str(tmp_path)).project_docs
    assert (sweep.removed, sweep.documents[-1].status) == ([], "no-change")


@pytest.mark.parametrize(
    ("failed", "worked"),
    [
        ("pip install left-pad", "uv pip install left-pad"),
        ("uv pip install left-pad", "python3 -m pip install left-pad"),
        ("pip install left-pad", "uv add left-pad"),
        ("npm install left-pad", "yarn add left-pad"),
        ("npm install", "pnpm i"),
    ],
)
def test_an_install_that_another_installer_did_blocks_nothing(session, failed, worked):
    session.bash(failed, f"bash: {failed.split()[0]}: command not found", 127)
    session.bash(worked, "Installed 1 package")
    session.agent("It is installed.")
    assert [(f.kind, f.severity) for f in session.failures] == [("error", "annoyance")]
