import json
import tomllib
from importlib.resources import files

import pytest

# Joined here, so that no scanner takes this file for a leak.
SECRET = "a1B2c3D4" * 3


def table(name):
    return tomllib.loads((files("asymmetry.rules") / f"{name}.toml").read_text("utf-8"))


def test_the_table_uses_the_published_values():
    schema = json.loads((files("asymmetry.reports") / "schemas/audit.schema.json").read_text())
    failure, remedy = (schema["$defs"][name]["properties"] for name in ("Failure", "Remedy"))
    for cause in table("causes").values():
        assert cause["layer"] in failure["layer"]["enum"]
        assert cause["class"] in failure["class"]["enum"]
        assert cause["remedy"] in remedy["kind"]["enum"]
        if "{name}" in cause["cause"]:
            assert all("(?P<name>" in pattern for pattern in cause.get("patterns", ()))
    assert set(table("runs")["follow_up"]) == set(failure["class"]["enum"])


@pytest.mark.parametrize(
    ("error", "cause", "name"),
    [
        ("bash: line 1: jq: command not found", "missing-program", "jq"),
        ("zsh: command not found: rg", "missing-program", "rg"),
        ("sh: 1: vite: not found", "missing-program", "vite"),
        ("/usr/bin/env: 'node': No such file or directory", "missing-program", "node"),
        ("ModuleNotFoundError: No module named 'yaml'", "missing-module", "yaml"),
        ("run.sh: line 3: API_TOKEN: unbound variable", "unset-variable", "API_TOKEN"),
        ("Error: DEPLOY_KEY is not set", "unset-variable", "DEPLOY_KEY"),
        ("cat: a/b.txt: No such file or directory", "missing-file", "a/b.txt"),
        ("[Errno 2] No such file or directory: 'b.txt'", "missing-file", "b.txt"),
        (
            "python: can't open file 'x.py': [Errno 2] No such file or directory",
            "missing-file",
            "x.py",
        ),
        ("the input device is not a TTY", "needs-terminal", ""),
        ("gh: Bad credentials (HTTP 401)", "not-authenticated", ""),
        ("git@host: Permission denied (publickey).", "not-authenticated", ""),
        ("./run.sh: Permission denied", "no-access", ""),
        ("json.decoder.JSONDecodeError: Expecting value", "bad-json", ""),
        ("jq: parse error: Invalid numeric literal at line 1", "bad-json", ""),
        ("E   Connection refused\n2 failed, 3 passed", "test-failed", ""),
        ("warning: timed out once\nerror: flux out of range", "unclear", ""),
        ("Author identity unknown\n\n*** Please tell me who you are.", "git-no-identity", ""),
        ("fatal: empty ident name (for <runner@host>) not allowed", "git-no-identity", ""),
        ("fatal: detected dubious ownership in repository at '/w'", "git-unsafe-folder", ""),
        ("error: gpg failed to sign the data", "git-signing", ""),
        ("fatal: origin/main...HEAD: no merge base", "git-shallow", ""),
        ("fatal: 'origin' does not appear to be a git repository", "git-no-remote", ""),
        ("remote: error: GH006: Protected branch update failed", "git-protected", ""),
        ("Host key verification failed.", "unknown-host-key", ""),
        ("gh: To use GitHub CLI, set the GH_TOKEN environment variable.", "no-token", ""),
        ("gh: Resource not accessible by integration (HTTP 403)", "not-permitted", ""),
        ("gh: API rate limit exceeded (HTTP 403)", "rate-limit", ""),
        ("curl: (60) unable to get local issuer certificate", "bad-certificate", ""),
        ("Error: cannot open display: :0", "no-display", ""),
        ("browserType.launch: Executable doesn't exist at /x/chrome", "no-browser", ""),
        ("ERR_PNPM_OUTDATED_LOCKFILE Cannot install", "stale-lock-file", ""),
        ("run.sh: line 2: $'\\r': command not found", "windows-line-ends", ""),
        ("/usr/bin/env: 'bash\\r': No such file or directory", "windows-line-ends", ""),
        ("sudo: a password is required", "needs-terminal", ""),
        ("run.sh: line 4:  812 Killed  node build.js", "out-of-memory", ""),
        ("E: Unable to locate package jq", "missing-package", "jq"),
        ("./tool: cannot execute binary file: Exec format error", "wrong-platform", ""),
        ("UnicodeEncodeError: 'ascii' codec can't encode character", "no-locale", ""),
        ("Error: EMFILE: too many open files, watch", "too-many-files", ""),
        ("fatal: $HOME not set", "unset-variable", "HOME"),
        ("toomanyrequests: You have reached your pull rate limit.", "rate-limit", ""),
        ("GitHub Actions is not permitted to create pull requests", "not-permitted", ""),
        ("fatal: Need to specify how to reconcile divergent branches.", "git-behind", ""),
        ("processed 429 rows, 401 skipped", "unclear", ""),
    ],
)
def test_causes(session, error, cause, name):
    session.bash("./job", error, 2)
    (failure,) = session.failures
    assert failure.cause_id == cause
    assert failure.cause == table("causes")[cause]["cause"].replace("{name}", name)


@pytest.mark.parametrize(
    "text",
    [
        *(prefix + SECRET for prefix in ("ghp_", "github_pat_", "sk-ant-", "xoxb-", "sk_live_")),
        f"export DB_PASSWORD='{SECRET} two'",
        f"PGPASSWORD={SECRET} psql",
        f"STRIPE_KEY={SECRET}",
        f'{{"apiKey": "{SECRET}"}}',
        f'{{\\"client_secret\\":\\"{SECRET}\\"}}',
        f"curl -H 'Authorization: Basic {SECRET}'",
        f"curl -H 'X-Api-Key: {SECRET}'",
        f"curl -u me:{SECRET} https://example.com",
        f"postgres://me:{SECRET}@db/x",
        f"postgres://me:x/{SECRET}@db/x",
        f"https://me:12/{SECRET}#?@localhost",
        f"redis://:{SECRET}/a@b@cache:6379",
        f"smtp://me@example.com:{SECRET}/@mail",
        f"https://example.com/?key={SECRET}&a=b",
        f"tool --access-token {SECRET}",
        f"mysql -uroot -p{SECRET}",
        f"my password is {SECRET}",
        f"eyJ{SECRET}.{SECRET}.{SECRET}",
        f"-----BEGIN RSA PRIVATE KEY-----\n{SECRET}\n{SECRET}",
        SECRET * 2,
        f"write to {SECRET}@example.com",
    ],
)
def test_secrets_are_redacted(quoted, text):
    assert SECRET[:8] not in quoted(text)
    assert quoted(quoted(text)) == quoted(text)


@pytest.mark.parametrize(
    "text",
    [
        'curl -H "Authorization: Bearer $TOKEN"',
        "GH_TOKEN=$(gh auth token)",
        "GH_TOKEN: unbound variable",
        "--- PASS: TestLogin",
        "git clone git@example.com:a/b.git && npm i vite@5.1.0",
        "rewind 0123456789abcdef0123456789abcdef01234567",
        "/Users/dev/Work/project2/src/main/java/HttpClientFactory",
        "SyntaxError: Unexpected token '<'",
        "max_tokens: 4096",
        "GET http://localhost:3000/users/@me",
        "https://registry.example.com:8443/@scope/package",
        "pip install task-runner-for-big-projects",
    ],
)
def test_ordinary_text_is_kept(quoted, text):
    assert quoted(text) == text


def test_a_cut_leaves_no_half_of_a_secret(quoted):
    assert "a1B2" not in quoted(f"{'x' * 285} ghp_{SECRET}")
