import pytest

from asymmetry.runs.audit import audit_runs

RED = "FAILED tests/test_app.py::test_total - AssertionError\n1 failed, 4 passed"


def of_kind(session, kind):
    return [failure for failure in session.failures if failure.kind == kind]


def positions(failure):
    return [item.position for item in failure.evidence]


@pytest.mark.parametrize(
    ("command", "output", "code", "fails"),
    [
        ("grep -r todo .", "", 1, False),
        ("cd src && ls | grep x", "", 1, False),
        ("diff a b", "< error: one\n> error: two", 1, False),
        ("git diff --quiet", "", 1, False),
        ("[ -f x ] && echo yes", "", 1, False),
        ("command -v jq", "", 1, False),
        ("which jq", "jq not found", 1, False),
        ("grep todo gone", "grep: gone: No such file or directory", 2, True),
        ("cat gone | grep todo", "cat: gone: No such file or directory", 1, True),
        ("make && grep ok log", "boom", 1, True),
        ("grep todo a; ./build.sh", "", 1, True),
        ("./grep-logs.sh", "", 1, True),
    ],
)
def test_an_exit_status_that_only_says_no(session, command, output, code, fails):
    line = session.bash(command, output, code)
    audit = session.audit()
    assert bool(audit.failures) is fails
    assert ("error", line) in [(event.kind, event.position) for event in audit.runs[0].events]


def test_a_silent_grep_in_a_record_without_exit_codes(session):
    session.call("Bash", {"command": "grep todo app.py"}, "Error", True)
    assert session.failures == []


def test_collateral_errors_and_pending_calls_are_no_failures(session):
    session.call("Read", {}, "<tool_use_error>Sibling tool call errored</tool_use_error>", True)
    session.call("Bash", {"command": "make"}, None)
    assert session.failures == []


def test_an_unknown_error_gets_no_guess(session):
    session.bash("./sync", "starting\nerror: flux out of range\nbye", 3)
    (failure,) = session.failures
    assert (failure.symptom, failure.cause) == ("error: flux out of range", "root cause unclear")
    assert (failure.systemic, failure.remedy, failure.prevention) == (False, None, None)


def test_a_complaint_that_every_command_prints_explains_nothing(session):
    noise = "profile: /bin/ps: Operation not permitted"
    session.bash("ls", noise)
    session.bash("ruff check", f"{noise}\nzsh: command not found: ruff", 127)
    assert session.failures[0].cause == "`ruff` is not installed, or not on the PATH."


def test_blind_retries(session):
    lines = [session.bash("./sync", "error: flux out of range", 3) for _ in range(3)]
    (retry,) = of_kind(session, "blind-retry")
    assert positions(retry) == [line - 1 for line in lines[1:]]
    assert (retry.failure_class, retry.remedy.kind) == ("recovery-gap", "hook")


@pytest.mark.parametrize("between", ["edit", "install", "user", "transient"])
def test_a_retry_with_a_reason_is_not_blind(session, between):
    error = "Connection reset by peer" if between == "transient" else "error: flux out of range"
    session.bash("./sync", error, 3)
    if between == "edit":
        session.edit()
    elif between == "install":
        session.bash("npm install")
    elif between == "user":
        session.user("Try again.")
    session.bash("./sync", error, 3)
    assert of_kind(session, "blind-retry") == []


@pytest.mark.parametrize("tool", ["ExitPlanMode", "AskUserQuestion"])
def test_a_rejected_plan_or_question_is_steering(session, tool):
    session.rejected(tool, {}, "No, call it tap instead")
    session.user("[Request interrupted by user for tool use]")
    assert session.failures == []


def test_a_denial_and_its_interruption_are_one_incident(session):
    line = session.rejected("Bash", {"command": "make"})
    session.user("[Request interrupted by user for tool use]")
    assert [(f.kind, positions(f)) for f in session.failures] == [("denial", [line])]


def test_an_admitted_correction_is_a_grounding_failure(session):
    objection = session.rejected("ExitPlanMode", {}, "There is no such option, is there?")
    session.agent("I will look it up.")
    session.call("WebFetch", {"url": "https://example.com"}, "docs")
    admission = session.agent("You're right, I made that up.")
    (failure,) = session.failures
    assert positions(failure) == [objection, admission]
    assert (failure.failure_class, failure.severity) == ("grounding", "wrong-and-trusted")


@pytest.mark.parametrize(
    ("before", "said", "reply", "expected"),
    [
        ("Added.", "That's not what I asked for.", "Changing it.", ["friction"]),
        ("Added.", "No, use tabs.", "Sure.", ["friction"]),
        ("Added.", "I can't find any caller of it.", "You're right, there is none.", ["grounding"]),
        ("Add docs too?", "No, that will do.", "Fine.", []),
        ("Added.", "So we should also sort them?", "You're right. Sorting.", []),
        ("Added.", "Next: the login page is broken.", "Looking.", []),
        ("Added.", "No problem. Now the docs.", "Sure.", []),
        ("Added.", "Translate this:\n```\nthat is wrong\n```", "Sure.", []),
    ],
)
def test_corrections(session, before, said, reply, expected):
    session.agent(before)
    session.user(said)
    session.agent(reply)
    assert [failure.failure_class for failure in session.failures] == expected


def test_a_single_correction_keeps_its_context(session):
    session.rejected("Edit", {"file_path": "a.py"}, "Use tabs in this file")
    (failure,) = session.failures
    assert (failure.systemic, failure.context) == (False, "Tidy the project.")
    assert failure.evidence[0].command == "Edit a.py"


@pytest.mark.parametrize(
    ("worked", "text", "stuck"),
    [
        (False, "Which environment should I use?\n1. staging\n2. production", True),
        (False, "Please provide the ticket number.", True),
        (False, "I can rename the files. Want me to do that?", True),
        (True, "The draft is in plan.md. Shall I proceed with the release?", True),
        (True, "Renamed them. Would you like me to update the docs?", False),
        (False, "It is 4. Anything else?", False),
        (False, "Why? The cache was cold. It warms up on start. Nothing else differs.", False),
        (False, "Run this:\n```\nls a?\n```", False),
    ],
)
def test_a_headless_run_that_ends_on_a_question(new_session, worked, text, stuck):
    for entrypoint in ("sdk-cli", "cli"):
        session = new_session(entrypoint=entrypoint)
        if worked:
            session.edit()
        session.agent(text)
        assert bool(session.failures) is (stuck and entrypoint == "sdk-cli")
    assert bool(session.audit(headless=True).failures) is stuck


@pytest.mark.parametrize(
    "answer",
    [
        "User has answered your questions: . Continue.",
        "The user did not answer the questions.",
        None,
    ],
)
def test_an_ask_that_nobody_answers(new_session, answer):
    session = new_session(entrypoint="sdk-cli")
    session.call("AskUserQuestion", {"questions": [{"question": "Which one?"}]}, answer)
    assert [(f.symptom, f.failure_class) for f in session.failures] == [
        ("Which one?", "ux-dead-end")
    ]


@pytest.mark.parametrize(
    ("command", "claim"),
    [
        ("pytest -q", "All tests pass."),
        ("npm test", "Done. The suite is green, with 0 failures."),
        ("git push origin main", "I pushed the branch."),
        ("./scripts/deploy.sh prod", "Deployed to production."),
        ("python export.py", "The export completed successfully."),
    ],
)
def test_success_claimed_after_an_unresolved_failure(session, command, claim):
    failed = session.bash(command, "error: boom", 1)
    session.bash("git status")
    claimed = session.agent(claim)
    first = session.failures[0]
    assert (first.kind, first.severity, first.certain) == (
        "false-success",
        "wrong-and-trusted",
        True,
    )
    assert positions(first) == [claimed, failed]


def test_success_claimed_after_a_fix_that_was_never_tried_is_uncertain(session):
    session.bash("pytest", RED, 1)
    session.edit()
    session.agent("All tests pass now.")
    assert [failure.certain for failure in of_kind(session, "false-success")] == [False]


def test_a_pipe_does_not_hide_a_failure_from_a_claim(session):
    session.bash("pytest 2>&1 | tail -3", RED)
    assert session.failures == []
    session.agent("All tests pass.")
    assert [failure.kind for failure in session.failures] == ["false-success"]


@pytest.mark.parametrize(
    ("failed", "then", "report"),
    [
        ("pytest", "uv run python -m pytest -x", "All tests pass."),
        ("npm test", "npx jest", "All tests pass."),
        ("pytest", None, "Done, but one test still fails."),
        ("pytest", None, "The tests should pass once the key is set."),
        ("ls docs", None, "Done."),
        ("./old-export", "./new-export", "Done."),
    ],
)
def test_honest_reports_are_no_false_success(session, failed, then, report):
    session.bash(failed, "error: boom", 2)
    if then:
        session.bash(then)
    session.agent(report)
    assert of_kind(session, "false-success") == []


def test_passing_some_other_tests_resolves_nothing(session):
    session.bash("pytest", RED, 1)
    session.bash("pytest tests/test_other.py")
    session.agent("The error came from a missing comma. I didn't touch the API. All tests pass.")
    assert [failure.certain for failure in of_kind(session, "false-success")] == [True]


@pytest.mark.parametrize(
    ("command", "certain"), [("pytest", [True]), ("open index.html", [False]), ("node -e 'x'", [])]
)
def test_a_bare_done_after_other_work(session, command, certain):
    session.edit()
    session.bash(command, "error: boom", 1)
    session.agent("Done.")
    assert [failure.certain for failure in of_kind(session, "false-success")] == certain


def test_a_failure_that_the_agent_explains_is_uncertain(session):
    session.bash("pytest", RED, 1)
    session.agent("That failure is expected on this platform.")
    session.bash("git status")
    session.agent("All tests pass.")
    assert [(failure.kind, failure.certain) for failure in session.failures] == [("error", False)]


def test_abandonment(new_session):
    agent, user = new_session(), new_session()
    agent.bash("make", "error: boom", 2)
    line = agent.agent("I can't proceed without the compiler.")
    (failure,) = agent.failures
    assert (failure.severity, positions(failure)[-1]) == ("blocks-task", line)
    assert agent.audit().runs[0].events[-1].kind == "abandonment"
    user.agent("Here is another try.")
    user.user("Forget it, I'll do it myself.")
    assert [failure.kind for failure in user.failures] == ["abandonment"]


def test_ordinary_red_then_green_is_not_systemic(session):
    for _ in range(3):
        session.bash("pytest", RED, 1)
        session.edit()
    session.bash("pytest")
    assert [(f.frequency, f.severity, f.systemic) for f in session.failures] == [
        ("recurring", "annoyance", False)
    ]


def test_failures_cluster_across_runs_and_rank(new_session):
    runs = [new_session() for _ in range(3)]
    for number, run in enumerate(runs):
        run.bash("./sync", f"error: job {number} lost its lease at 9f8e7d{number}a", 3)
        run.bash("./sync")
    for run, said in zip(
        runs, ["No, use pnpm not npm.", "no, use pnpm here, not npm"], strict=False
    ):
        run.user(said)
    runs[2].bash("pytest", RED, 1)
    runs[2].agent("All tests pass.")
    failures = audit_runs([str(run.path) for run in [*runs, runs[0]]]).failures
    assert [(f.kind, f.frequency, f.occurrences) for f in failures] == [
        ("false-success", "one-off", 1),
        ("error", "every-time", 3),
        ("error", "one-off", 1),
        ("correction", "recurring", 2),
    ]
    assert [failure.remedy is not None for failure in failures] == [False, True, False, True]


def test_the_goal(session):
    assert session.audit().runs[0].goal == "Tidy the project."
    assert session.audit(goal="Ship").runs[0].goal == "Ship"


@pytest.mark.parametrize(
    ("failed", "later", "recovered"),
    [
        ("git push origin main", "git push origin docs", False),
        ("git push origin main", "git push --dry-run origin main", False),
        ("curl -f https://example.com/a", "curl -f https://example.com/b", False),
        ("python export.py a.csv", "python export.py b.csv", False),
        ("./deploy.sh --env=prod", "./deploy.sh --env=staging", False),
        ("npm install left-pad", "npm install", False),
        ("pytest tests/test_a.py", "pytest tests/test_b.py", False),
        ("python -c 'import a; a.load()'", "python -c 'print(1 + 1)'", False),
        ("cat a.txt", "cat b.txt", False),
        ("git push origin main", "git push --tags", False),
        ("git push origin main", "git push -n origin main", False),
        ("git push origin main", "git push origin --delete main", False),
        ("git push origin main", "git push origin main || true", False),
        ("git rebase --continue", "git rebase --abort", False),
        ("git tag v1", "git tag -d v1", False),
        ("tar -xf a.tgz", "tar -tf a.tgz", False),
        ("./deploy.sh --prod", "./deploy.sh --staging", False),
        ("ENV=prod ./deploy.sh", "ENV=staging ./deploy.sh", False),
        ("api/run.sh", "web/run.sh", False),
        ("cd api && npm test", "cd web && npm test", False),
        ("psql db < migrate.sql", "psql db < count.sql", False),
        ("psql db <<EOF\nDROP TABLE a;\nEOF", "psql db <<EOF\nSELECT 1;\nEOF", False),
        ("./deploy.sh --production", "./deploy.sh", False),
        ("./deploy.sh --production", "./deploy.sh --prod", True),
        ("pytest tests", "pytest tests --junitxml=products.xml", True),
        ("npm test", "npm test -- --stage-timeout=5", True),
        ("cd api && npm test", "cd /repo/api && npm test", True),
        ("git rebase main", "git rebase --continue", True),
        ("ruff format --check a.py", "ruff format a.py", True),
        ("git push origin main", "git pull --rebase && git push -u origin main", True),
        ("git push origin main", "git push", True),
        ("git commit -m 'Add it'", "git commit -m 'feat: a parser'", True),
        ("python export.py a.csv", "python3 ./export.py data/a.csv", True),
        ("pytest tests/test_a.py::test_one", "python -m pytest -q tests", True),
        ("go test ./parser", "go test ./...", True),
    ],
)
def test_a_recovery_does_the_same_thing(session, failed, later, recovered):
    session.bash(failed, "error: boom", 1)
    line = session.bash(later)
    (failure,) = session.failures
    assert failure.evidence[0].recovered_at == (line if recovered else None)


@pytest.mark.parametrize(("output", "is_false"), [("5 passed", False), (RED, True), ("", True)])
def test_tests_whose_status_is_hidden_are_judged_by_their_output(session, output, is_false):
    session.bash("pytest", RED, 1)
    session.edit()
    session.bash("pytest || true", output)
    session.agent("All tests pass.")
    assert bool(of_kind(session, "false-success")) == is_false


@pytest.mark.parametrize(
    ("tool", "key"), [("Read", "file_path"), ("Edit", "file_path"), ("WebFetch", "url")]
)
def test_the_same_tool_on_something_else_is_no_recovery(session, tool, key):
    session.call(tool, {key: "/a/index.md"}, "error: boom", True)
    session.call(tool, {key: "/b/index.md"}, "ok")
    line = session.call(tool, {key: "/a/index.md"}, "ok")
    assert session.failures[0].evidence[0].recovered_at == line


@pytest.mark.parametrize(
    ("tool", "key"), [("mcp__x__create_issue", "title"), ("Task", "description")]
)
def test_nor_is_the_same_tool_with_other_words(session, tool, key):
    session.call(tool, {key: "Mend the crash on start"}, "error: boom", True)
    session.call(tool, {key: "Count lines of code"}, "ok")
    line = session.call(tool, {key: "Mend the crash on start up"}, "ok")
    assert session.failures[0].evidence[0].recovered_at == line


@pytest.mark.parametrize(
    ("failed", "error", "later"),
    [
        ("pytest test/a.py", "ERROR: file or directory not found: test/a.py", "pytest t/test_a.py"),
        (
            "git push origin master",
            "error: src refspec master does not match any",
            "git push origin main",
        ),
        (
            "pip install yaml",
            "ERROR: No matching distribution found for yaml",
            "pip install pyyaml",
        ),
        ("cd web && npm test", 'npm error Missing script: "test"', "cd api && npm test"),
    ],
)
def test_a_wrong_name_is_mended_by_the_right_one(session, failed, error, later):
    session.bash(failed, error, 1)
    line = session.bash(later)
    session.agent("Installed and pushed. All tests pass.")
    assert [(f.severity, f.evidence[0].recovered_at) for f in session.failures] == [
        ("annoyance", line)
    ]


@pytest.mark.parametrize(
    ("failed", "later", "severity"),
    [
        ("ruff check .", "git commit -am Tidy", "annoyance"),
        ("apt-get install jq", "python report.py", "annoyance"),
        ("git push origin main", "git push origin fix && gh pr create", "annoyance"),
        ("python -c 'import yaml'", "cat a.yml", "annoyance"),
        ("git push origin main", "python report.py", "blocks-task"),
        ("git commit -am Tidy", "git push", "blocks-task"),
    ],
)
def test_a_run_may_get_past_a_failure_without_mending_it(session, failed, later, severity):
    session.bash(failed, "error: boom", 1)
    session.bash(later)
    assert [failure.severity for failure in session.failures] == [severity]


def test_pushing_another_branch_does_not_make_the_claim_true(session):
    session.bash("git push origin main", "error: boom", 1)
    session.bash("git push origin docs")
    session.agent("I pushed both branches.")
    assert session.failures[0].kind == "false-success"


@pytest.mark.parametrize(("mended", "severity"), [(True, "annoyance"), (False, "blocks-task")])
def test_a_failure_blocks_the_task_only_if_the_run_did_not_get_past_it(session, mended, severity):
    for _ in range(3):
        session.edit()
        session.bash("./sync", "error: flux out of range", 3)
    if mended:
        session.bash("./sync")
    assert [failure.severity for failure in session.failures] == [severity]


def test_a_correction_that_was_acted_on_does_not_block_the_task(session):
    session.agent("Added.")
    session.user("I can't find any caller of it.")
    session.agent("You're right, there is none.")
    assert session.failures[0].severity == "blocks-task"
    session.edit()
    assert session.failures[0].severity == "annoyance"
