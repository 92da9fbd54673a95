"""GitHub Actions workflow commands, which show as annotations on a pull request."""

from ..model import Report
from . import wording
from .check import render_summary
from .code_hosts import RepositoryView, urgency
from .escape import terminal, visible

_COMMANDS = {"critical": "error", "warning": "warning", "info": "notice"}


def render_annotations(report: Report, view: RepositoryView) -> str:
    """The commands, gravest first since GitHub shows only a few, and then the summary."""
    rows = [
        _command("error", error.message, file=view.path(error.path), title="asymmetry")
        for error in report.errors
    ]
    for item in sorted(view.findings(report), key=urgency):
        finding = item.finding
        if finding.baselined:
            continue
        place: dict[str, object] = {"line": finding.line, "endLine": finding.end_line}
        if finding.line == finding.end_line and finding.column < finding.end_column:
            place |= {"col": finding.column, "endColumn": finding.end_column}
        file, title = view.path(finding.path), f"asymmetry {finding.rule}"
        # The log shows the message alone, so it says where too.
        text = f"{file}:{finding.line}: {item.text}"
        rows.append(_command(_COMMANDS[item.level], text, file=file, **place, title=title))
    for note in dict.fromkeys(note for skill in report.skills for note in skill.notes):
        file = view.path(note.path)
        rows.append(_command("notice", note.text, file=file, line=note.line, title="asymmetry"))
    rows += [
        terminal(f"{skill.path}: {wording.verdict(skill)}")
        for skill in report.skills
        if skill.mode or skill.verdict == "unknown"
    ]
    return "\n".join([*rows, render_summary(report, show_info=view.show_info)]) + "\n"


def _command(name: str, message: str, **properties: object) -> str:
    def data(text: str) -> str:
        return "%0A".join(visible(line).replace("%", "%25") for line in text.split("\n"))

    def value(item: object) -> str:
        return data(str(item)).replace(":", "%3A").replace(",", "%2C")

    listed = ",".join(f"{key}={value(item)}" for key, item in properties.items())
    return f"::{name} {listed}::{data(message)}"
