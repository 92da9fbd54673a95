"""What `asymmetry brief` prints."""

import shlex
from collections.abc import Iterator, Sequence

from ..brief.command import assignments
from ..brief.result import Brief, CommandLine, Item, Need
from ..model import Entry
from ..read.hosts import host_profiles
from .escape import terminal
from .terminal import WIDTH, Paint, page, wrap

_LONGEST_LIST = 15
_STATUS = {
    "needed": "",
    "declared": ": in its `allowed-tools`",
    "too-broad": ": too broad to grant without reading the skill",
}
_STOPS = {"always": "stops every run", "sometimes": "stops some runs", None: "may go wrong"}

_AS_NOUNS = {
    "What no caller can fix": "unfixable faults",
    "What it writes, pushes or posts": "side effects",
}

Rows = list[tuple[str, Entry]]


def render_brief(brief: Brief, *, color: bool) -> str:
    paint = Paint(color)
    blocks = [_header(brief, paint)]
    empty = []
    for title, rows in _sections(brief):
        if rows:
            blocks.append([paint(f"{title.upper()}:", "bold"), *_listed(rows, brief)])
        elif title != "Not covered":
            empty.append(_AS_NOUNS.get(title, title.lower()))
    if empty:
        blocks.append(wrap(f"{', '.join(empty)}.", "None found: ", "  "))
    blocks.append([paint("OUTPUT TO EXPECT:", "bold"), *_output(brief)])
    if brief.command:
        blocks.append([paint("COMMAND:", "bold"), *_command(brief.command, brief)])
    else:
        blocks.append(["Add --host for a command line to paste."])
    if brief.missing:
        blocks.append(
            [paint(row, "critical") for row in wrap(", ".join(brief.missing), "Missing here: ")]
        )
    elif brief.missing is not None:
        blocks.append(["No required variable or program is missing here. Logins were not tried."])
    return page(blocks)


def _header(brief: Brief, paint: Paint) -> list[str]:
    rows = [paint("DELEGATION BRIEF", "bold"), *wrap(brief.name, "Skill: ")]
    rows += [paint(row, brief.verdict) for row in wrap(brief.verdict_text, "Verdict: ")]
    rows += [f"Host: {host_profiles()[brief.host].title}"] if brief.host else []
    return [*rows, f"File: {terminal(brief.path)}"]


def _sections(brief: Brief) -> Iterator[tuple[str, Rows]]:
    yield "What no caller can fix", [(f"{_STOPS[o.stops]}: {o.text}", o) for o in brief.unfixable]
    yield "Inputs to pass", list(_inputs(brief))
    yield "Headless flag", list(_flags(brief))
    yield (
        "Questions to answer in advance",
        [
            (_qualified(f'"{q.text}"', q.condition or (None if q.always else "on some runs")), q)
            for q in brief.questions
        ],
    )
    yield "Environment variables", _needs(brief.variables, "set", "not set")
    yield "Programs", _needs(brief.programs, "found", "not found")
    yield "Logins and services", _needs(brief.logins)
    yield "Other context", _needs(brief.context)
    yield "Tool permissions", [(p.text + _STATUS[p.status], p) for p in brief.permissions]
    yield (
        "What it writes, pushes or posts",
        [
            (_qualified(f"{effect.kind}: {effect.text}", effect.condition), effect)
            for effect in brief.effects
        ],
    )
    yield "Not covered", [(entry.text, entry) for entry in brief.not_covered]


def _inputs(brief: Brief) -> Iterator[tuple[str, Entry]]:
    for item in brief.inputs:
        state = "given" if item.given else "required" if item.required else "optional"
        note = f"; {item.note}" if item.note and not item.given else ""
        yield f"{item.text}: {state}{note}", item


def _flags(brief: Brief) -> Iterator[tuple[str, Entry]]:
    for flag in brief.flags:
        yield f"pass `{flag.text}`", flag
        yield from ((f"it skips {skipped.text}", skipped) for skipped in flag.skips)


def _needs(needs: Sequence[Need], present: str = "", absent: str = "") -> Rows:
    states = {None: "", True: f": {present}", False: f": {absent}"}
    return [
        (need.text + ("" if need.required else ", on some runs") + states[need.present], need)
        for need in needs
    ]


def _qualified(text: str, condition: str | None) -> str:
    is_new = condition and condition.lower() not in text.lower()
    return f"{text} [{condition}]" if is_new else text


def _listed(rows: Rows, brief: Brief) -> list[str]:
    shown = rows if len(rows) <= _LONGEST_LIST else rows[: _LONGEST_LIST - 1]
    lines = [line for text, at in shown for line in wrap(f"{text} ({_place(at, brief)})", "  - ")]
    more = len(rows) - len(shown)
    return [*lines, f"  - and {more:,} more, which --format json lists"] if more else lines


def _place(entry: Entry, brief: Brief) -> str:
    where = f"line {entry.line}" if entry.path == brief.path else f"{entry.path}:{entry.line}"
    via = entry.via if isinstance(entry, Item) and entry.path != brief.path else []
    return f"via {' -> '.join(via)}, {where}" if via else where


def _output(brief: Brief) -> list[str]:
    output = brief.output
    if not output.structured:
        return ["  Free text: the skill states no format."]
    summary = "A program can parse it." if output.parseable else "Do not count on parsing it."
    return [*_listed([(entry.text, entry) for entry in output.entries], brief), f"  {summary}"]


def _command(command: CommandLine, brief: Brief) -> list[str]:
    """The command as lines to paste into a shell, broken only between arguments, and its notes."""
    option = host_profiles()[brief.host].allow_option if brief.host else ""
    words = [*assignments(command.environment), *(shlex.quote(terminal(w)) for w in command.argv)]
    lines = ["  " + terminal(words[0])]
    for previous, word in zip(words, [*words[1:], "< /dev/null"], strict=True):
        is_value = previous.startswith("-")
        if word == option or (not is_value and len(lines[-1]) + len(word) > WIDTH - 3):
            lines[-1] += " \\"
            lines.append("   ")
        lines[-1] += f" {terminal(word)}"
    notes = list(command.notes)
    if command.blanks:
        notes.insert(
            0, f"Fill in {', '.join(command.blanks)}. --given NAME=VALUE fills in an input."
        )
    if any(obstacle.stops == "always" for obstacle in brief.unfixable):
        notes.insert(0, "It will not finish until the skill is fixed.")
    return [*lines, *([""] if notes else []), *(row for n in notes for row in wrap(n, "  "))]
