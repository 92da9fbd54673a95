"""SARIF 2.1.0, within what GitHub code scanning accepts."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from ..checks.catalog import Rule
from ..errors import InputError
from ..load.decode import read_bytes
from ..load.line_hashes import line_hashes
from ..model import Location, Report
from ..version import version
from . import wording
from .code_hosts import Annotation, RepositoryView
from .escape import visible

Json = dict[str, object]

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"critical": "error", "warning": "warning", "info": "note"}
_DESCRIPTION_LIMIT = 1024
RESULTS_SHOWN, RESULTS_ACCEPTED = 5_000, 25_000


def render_sarif(report: Report, view: RepositoryView, rule: Callable[[str], Rule]) -> str:
    findings = view.findings(report)
    rule_ids = sorted({item.finding.rule for item in findings})
    index = {rule_id: number for number, rule_id in enumerate(rule_ids)}
    has_baseline = any(item.finding.baselined for item in findings)
    hashes = {path: _line_hashes(path) for path in {item.finding.path for item in findings}}
    driver = {
        "name": "asymmetry",
        "version": version(),
        "rules": [_descriptor(rule(rule_id)) for rule_id in rule_ids],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [_invocation(report, view)],
        "results": [
            _result(i, view, index[i.finding.rule], has_baseline, hashes[i.finding.path])
            for i in findings
        ],
        "properties": {
            "suppressed": sum(len(skill.suppressed) for skill in report.skills),
            "skills": [
                {"path": view.path(s.path), "verdict": wording.verdict(s), "score": s.score}
                for s in report.skills
            ],
        },
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def past_limit(report: Report, view: RepositoryView) -> str | None:
    """What GitHub will do with so many results, if it will not show them all."""
    results = len(view.findings(report))
    if results <= RESULTS_SHOWN:
        return None
    if results > RESULTS_ACCEPTED:
        outcome = f"rejects a file with more than {RESULTS_ACCEPTED:,}"
    else:
        outcome = f"shows only {RESULTS_SHOWN:,}"
    advice = "narrow the run with --select, or upload each folder under its own category"
    return f"the SARIF has {results:,} results, and GitHub code scanning {outcome}; {advice}"


def _line_hashes(path: str) -> list[str]:
    """GitHub's hash of each line. There are none for pasted text or a bundle's members."""
    try:
        return line_hashes(read_bytes(path, path))
    except InputError:
        return []


def _descriptor(rule: Rule) -> Json:
    paragraphs = (part for part in rule.body.split("\n\n") if part and not part.startswith("#"))
    why = " ".join(next(paragraphs, rule.id).split())
    help_text = rule.body or rule.id
    return {
        "id": rule.id,
        "name": "".join(word.title() for word in re.split("[/-]", rule.id)),
        "shortDescription": {"text": f"{wording.CATEGORIES[rule.category]}: {rule.id}"},
        "fullDescription": {"text": why[:_DESCRIPTION_LIMIT]},
        "help": {"text": help_text, "markdown": help_text},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        "properties": {"tags": ["agent-skills", rule.category]},
    }


def _result(
    item: Annotation, view: RepositoryView, rule_index: int, has_baseline: bool, hashes: list[str]
) -> Json:
    finding = item.finding
    identity = f"{view.path(finding.path)}\n{finding.fingerprint}".encode(errors="replace")
    own = hashlib.sha256(identity).hexdigest()[:32]
    line_hash = hashes[finding.line - 1] if finding.line <= len(hashes) else f"{own[:16]}:1"
    result: Json = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[item.level],
        "message": _message(item.text),
        "locations": [_location(finding, view)],
        "partialFingerprints": {"asymmetry/v1": own, "primaryLocationLineHash": line_hash},
        "properties": {"skill": item.skill.name, "confidence": finding.confidence},
    }
    if finding.related:
        result["relatedLocations"] = [
            {"id": number, **_location(related, view), "message": _message(related.note)}
            for number, related in enumerate(finding.related, 1)
        ]
    if has_baseline:
        result["baselineState"] = "unchanged" if finding.baselined else "new"
    return result


def _invocation(report: Report, view: RepositoryView) -> Json:
    remarks = [("error", error.path, error.message) for error in report.errors]
    remarks += [("note", item.path, f"skipped: {item.message}") for item in report.skipped]
    notes = dict.fromkeys(note for skill in report.skills for note in skill.notes)
    remarks += [("note", note.path, f"line {note.line}: {note.text}") for note in notes]
    return {
        "executionSuccessful": not report.errors,
        "toolExecutionNotifications": [
            {
                "level": level,
                "message": _message(text),
                "locations": [{"physicalLocation": {"artifactLocation": _artifact(path, view)}}],
            }
            for level, path, text in remarks
        ],
    }


def _location(location: Location, view: RepositoryView) -> Json:
    region = {"startLine": location.line, "endLine": location.end_line}
    if (location.line, location.column) < (location.end_line, location.end_column):
        region |= {"startColumn": location.column, "endColumn": location.end_column}
    artifact = _artifact(location.path, view)
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _artifact(path: str, view: RepositoryView) -> Json:
    path = view.path(path)
    if os.path.isabs(path):
        return {"uri": Path(path).as_uri()}
    return {"uri": quote(path, errors="replace"), "uriBaseId": "%SRCROOT%"}


def _message(text: str) -> Json:
    """A SARIF message, with brackets escaped so that `[text](target)` does not become a link."""
    lines = (re.sub(r"[\[\]]", r"\\\g<0>", visible(line)) for line in text.split("\n"))
    return {"text": "\n".join(lines)}
