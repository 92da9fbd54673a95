"""Paths, servers and branches that the author's machine has, and a fresh checkout lacks."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...flow.fresh_runner import runner_lacks, runner_statement
from ...read.code.facts import CallsServer, Command, ReadsBranchName, UsesPath
from ...read.code.paths import Kind
from ...read.permissions import command_prefix
from ...read.procedure import is_step
from ..hits import once_each
from ..registry import Hit, rule


@rule("context/machine-path")
def path_of_one_machine(analysis: Analysis) -> Iterator[Hit]:
    uses = analysis.facts(UsesPath)
    handled = {use.folder for use in uses if use.how in ("writes", "probes")}
    hits = []
    for use in uses:
        path = use.on_one_machine
        if path and not (path.skill and _is_installed_too(analysis, path.skill)):
            is_sure = _is_sure(analysis, use, path.kind)
            if use.folder not in handled or (use.path[0] != "~" and is_sure):
                hits.append(Hit(use, use.folder, {"path": use.path}, doubtful=not is_sure))
    # One for a command with several paths.
    return iter({hit.at: hit for hit in once_each(hits)}.values())


def _is_installed_too(analysis: Analysis, name: str) -> bool:
    return name == analysis.skill.name or analysis.skill.surroundings.has_skill(name)


def _is_sure(analysis: Analysis, use: UsesPath, kind: Kind) -> bool:
    if use.path[0] == "~" and use.how != "runs" and not analysis.overview.is_readable:
        return False  # only the prose could say that it is a sample, or is written to
    own = [s for s in use.block.sentences if s.at.contains(use.at)]
    if any(s.does("assumes") and s.does("folder") and not s.does("check") for s in own):
        return True
    is_remark = own and use.block.kind != "code" and not own[0].may("assumes", "run")
    if is_remark and use.path[0] == "~" and not is_step(use.block, analysis.document):
        return False
    if use.path[0] == "~" and "{" in use.path and use.block.kind != "code":
        return False  # a path with a slot in it is mostly one that some run has made
    in_synopsis = use.block.kind == "code" and "synopsis" in use.block.topics
    if in_synopsis and use.how == "reads" and use.path[0] == "~":
        return False  # a sample argument, which the caller replaces
    if kind == "personal":
        return use.step or use.how == "runs" or (use.path[0] != "~" and use.block.kind == "code")
    # In a command, such a path is as often inside a container or on a server.
    if kind == "mounted":
        return use.step and (use.how == "runs" or (use.how == "reads" and use.stands_alone))
    if kind == "application":
        return use.how == "runs" and use.in_script
    return use.step or use.how == "runs"


@rule("context/machine-server")
def server_assumed_running(analysis: Analysis) -> Iterator[Hit]:
    calls = analysis.facts(CallsServer)
    if not calls or starts_a_server(analysis):
        return
    probed = {call.address for call in calls if call.probes}
    yield from once_each(
        Hit(call, call.address, doubtful=not _is_called(call))
        for call in calls
        if call.address not in probed
    )


def starts_a_server(analysis: Analysis) -> bool:
    commands = analysis.facts(Command)
    return any(c.starts_something for c in commands) or "starts-server" in analysis.overview.remarks


def _is_called(call: CallsServer) -> bool:
    """Whether a run really calls the server: in a step, or with a login."""
    logs_in = call.snippet.origin == "fence" and call.logs_in
    return (call.snippet.step or logs_in) and "failure" not in call.block.topics


@rule("context/detached-head")
def branch_name_on_detached_head(analysis: Analysis) -> Iterator[Hit]:
    if analysis.facts(ReadsBranchName) and "detached-head" not in analysis.overview.remarks:
        yield from once_each(
            Hit(read, "branch", {"answer": read.answer}, doubtful=not read.used)
            for read in analysis.facts(ReadsBranchName)
        )


@rule("context/fresh-runner")
def runner_lacks_it(analysis: Analysis) -> Iterator[Hit]:
    if stated := runner_statement(analysis):
        for lack, command in analysis.result_of(runner_lacks).items():
            fields = {"otherwise": lack.otherwise, "instead": lack.instead}
            yield Hit(
                command,
                lack.name,
                {"command": command_prefix(command.call), **fields},
                doubtful=not command.snippet.step,
                related=[(stated, "it runs on one")],
            )
