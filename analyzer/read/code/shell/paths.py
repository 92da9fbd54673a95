"""The paths and local servers that shell commands touch."""

import re
from collections.abc import Iterator

from ...document import Snippet
from ..facts import CallsServer, UsesPath
from ..paths import How, is_outside_project, with_tilde
from ..syntax import Call, ShellCode
from ..vocabulary import is_a

_LOCAL_SERVER = r"(?:https?://)?((?:localhost|127\.0\.0\.1|0\.0\.0\.0):[\w<>${}]+)"
_OUTPUT_OPTIONS = (
    *("-o", "-O", "--out", "--output"),
    *("--outdir", "--out-dir", "--output-dir", "--write-dir"),
)


def read_paths(snippet: Snippet, code: ShellCode) -> Iterator[CallsServer | UsesPath]:
    block = snippet.block
    for call in code.calls:
        at = call.at(snippet)
        for path, how in _paths(call):
            path = with_tilde(path)
            if how == "writes" or is_outside_project(path):
                yield UsesPath(at=at, block=block, path=path, how=how, step=snippet.step)
        if is_a(call, "clients") or (snippet.step and not is_a(call, "trivial", "only_configures")):
            for word in call.arguments:
                if server := re.match(_LOCAL_SERVER, word):
                    probes = _is_tested(call) or "http_code" in " ".join(call.words)
                    yield CallsServer(at=at, snippet=snippet, address=server[1], probes=probes)
    tested = {use.name for use in code.expansions if use.in_test}
    for assignment in code.assignments:
        path = with_tilde(assignment.value).removesuffix(":$PATH")
        if is_outside_project(path) and ":" not in path[2:] and assignment.name not in tested:
            at = assignment.at(snippet)
            # Only a later command shows whether the file is read or made.
            yield UsesPath(at=at, block=block, path=path, how="reads", step=_runs_a_file(path))


def _runs_a_file(path: str) -> bool:
    return path.endswith((".sh", ".py", ".js", ".mjs", ".ts"))


def _is_tested(call: Call) -> bool:
    place = call.place
    is_condition = place.tested and call.program != "cd"
    return is_condition or bool(place.fallback) or call.hides_errors


def _paths(call: Call) -> Iterator[tuple[str, How]]:
    for redirect in call.place.redirects:
        if redirect.writes_file:
            yield redirect.target, "writes"
    if call.program in ("echo", "printf", "ssh", "docker", "kubectl", "adb", "gh"):
        return
    operands = call.operands
    written = set()
    if is_a(call, "writes_all"):
        written = set(operands)
    elif is_a(call, "writes_last") or (call.program == "sed" and call.has_flag("-i")):
        written = set(operands[-1:])
    tests = call.program in ("[", "[[", "test") or bool(call.place.fallback) or call.hides_errors
    looks = _is_tested(call) or call.program in ("ls", "find")
    pattern = operands[:1] if call.program in ("grep", "rg", "sed") else []
    for index, word in enumerate(call.words):
        if word in written or (index and call.words[index - 1] in _OUTPUT_OPTIONS):
            yield word, "writes"
        elif ("/" in word or "\\" in word) and word not in pattern:
            runs = index == 0 or (index == 1 and _runs_a_file(word))
            # Listing a tool's own folder asks whether it is there. Listing `~/work` assumes it.
            probes = tests or (looks and "/." in word)
            yield word, "runs" if runs else "probes" if probes else "reads"
