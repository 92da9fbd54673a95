"""Paths, servers and branches that the author's machine has, and a fresh checkout lacks."""

import re
from collections.abc import Iterator

from ...errors import InputError
from ...flow.analysis import Analysis
from ...flow.runner import runner_lacks, runner_statement
from ...read.code.facts import CallsServer, Command, ReadsBranchName, UsesPath
from ...read.language import is_readable
from ...read.permissions import command_prefix
from ...read.procedure import is_step
from ..code import once_each, remarks_on
from ..registry import Hit, rule

_STAND_INS = (
    r"you|your\w*|me|user(?:name)?|name|example|foo|alice|bob|runner|node|app|ubuntu|Shared"
)
_PERSONAL = (
    rf"(?:/Users/|/home/|[A-Z]:\\+Users\\+|/mnt/c/Users/)(?!(?:{_STAND_INS}|linuxbrew)\b)\w"
    r"|~/(?!Library|Applications|bin/|go/|path/|your|my-)\w|/Volumes/\w|[D-Z]:\\+\w"
)
_MOUNTED = r"/(?:opt|mnt|srv|data|scratch|nfs|nas|workspaces|home/user)/(?!homebrew|user-data)."
_INSTALLED = rf"~/(?!\.(?:cache|config|local)/?$)|/Applications/|{_MOUNTED}"
_SKILLS_FOLDER = r"~/\.[\w/-]+?/skills(?:/([\w.-]*)|$)"
_HOST_STATE = r"~/\.claude/(?:tasks|teams|plans)\b"
_SHARED_FOLDERS = {".config", ".local", ".cache", ".claude", "Library"}


@rule("context/machine-path")
def path_of_one_machine(analysis: Analysis) -> Iterator[Hit]:
    uses = analysis.facts(UsesPath)
    handled = {_folder(use.path) for use in uses if use.how in ("writes", "probes")}
    hits = once_each(
        Hit(use, _folder(use.path), {"path": use.path}, doubtful=not _is_sure(analysis, use))
        for use in uses
        if re.match(_PERSONAL, use.path) or re.match(_INSTALLED, use.path)
        if not _is_the_hosts(analysis, use.path)
        if _folder(use.path) not in handled or (use.path[0] != "~" and _is_sure(analysis, use))
    )
    return iter({hit.at: hit for hit in hits}.values())  # one for a command with several paths


def _is_the_hosts(analysis: Analysis, path: str) -> bool:
    """A folder that the host keeps, or where it installs this skill or one of its repository."""
    if not (installed := re.match(_SKILLS_FOLDER, path)):
        return bool(re.match(_HOST_STATE, path))
    skill, name = analysis.skill, installed[1]
    try:
        return not name or name == skill.name or skill.surroundings.skill(name) is not None
    except InputError:
        return True


def _is_sure(analysis: Analysis, use: UsesPath) -> bool:
    if use.path[0] == "~" and use.how != "runs" and not analysis.result_of(_is_english):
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
    if re.match(_PERSONAL, use.path):
        return use.step or use.how == "runs" or (use.path[0] != "~" and use.block.kind == "code")
    # In a command, such a path is as often inside a container or on a server.
    if re.match(_MOUNTED, use.path):
        return use.step and (use.how == "runs" or (use.how == "reads" and " " not in use.at.text))
    if use.path.startswith("/Applications/"):
        return use.how == "runs" and use.at.source is not use.block.at.source  # in a script
    return use.path[0] == "~" and (use.step or use.how == "runs")


def _is_english(analysis: Analysis) -> bool:
    return is_readable(analysis.document)


def _folder(path: str) -> str:
    """The folder that has to exist for the path to: `~/.config/tool`, `/Users/ada`."""
    parts = re.split(r"[/\\]+", path)
    shared = parts[0] != "~" or not _SHARED_FOLDERS.isdisjoint(parts[1:2])
    return "/".join(parts[: 3 if shared else 2])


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
    return any(c.starts_something for c in commands) or remarks_on(analysis, "starts-server")


def _is_called(call: CallsServer) -> bool:
    """Whether a run really calls the server: in a step, or with a login."""
    logs_in = call.snippet.origin == "fence" and " -u " in call.at.text
    return (call.snippet.step or logs_in) and "failure" not in call.block.topics


@rule("context/detached-head")
def branch_name_on_detached_head(analysis: Analysis) -> Iterator[Hit]:
    if analysis.facts(ReadsBranchName) and not remarks_on(analysis, "detached-head"):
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
