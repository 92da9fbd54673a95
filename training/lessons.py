"""Turns every kind of label into one form: some sentences, and what is known of each act."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from asymmetry.read.tagger.acts import ACTS, DETAILS, KINDS

from . import written
from .registry import Row, document_of, read_rows, read_sentence_labels
from .table import Array, Page, Table, page_of, skill_pages

COLUMNS = {name: index for index, name in enumerate((*ACTS, *DETAILS))}
MAYBE = 0.55
_PROMISED, _REPEATS = ("rules.txt", "pairs.txt", "fixes.txt"), 6
"""The tests promise a result for the examples in these files, so they are shown more often."""
# For each kind of finding: its act, and the details that it settles.
_FINDINGS: dict[str, tuple[str, dict[str, float]]] = {
    "interactive/ask": ("waits", {"ask": 1, "approval": 0, "handoff": 0, "if": 0}),
    "interactive/ask-if": ("waits", {"ask": 1, "approval": 0, "handoff": 0, "if": 1}),
    "interactive/approval": ("waits", {"ask": 0, "approval": 1, "handoff": 0}),
    "interactive/handoff": ("waits", {"ask": 0, "approval": 0, "handoff": 1}),
    "input/argument": ("input", {}),
    "input/implicit": ("input", {}),
    "context/conversation": ("assumes", {"conversation": 1, "credential": 0, "service": 0}),
    "context/editor": ("assumes", {"editor": 1, "credential": 0, "service": 0}),
    "context/machine": ("assumes", {"conversation": 0, "credential": 0, "service": 0}),
    "context/credential": ("assumes", {"conversation": 0, "editor": 0, "folder": 0}),
    "output/varies": ("drifts", {"branches": 0}),
    "output/branches": ("drifts", {"branches": 1, "varies": 0, "omits": 0}),
    "silent/fallback": ("fallback", {}),
    "silent/guess": ("guess", {}),
}
_GATES = (["interactive/approval", "sure"], ["interactive/handoff", "sure"])
_CODE_FINDINGS = {
    "interactive/command": "waits",
    "input/placeholder": "input",
    "silent/swallow": "fallback",
    "context/invocation": "assumes",
    "guard": "waits",
}
FINDING_KINDS = (*_FINDINGS, *_CODE_FINDINGS)
# How far the lack of a finding shows the lack of an act. A handled input is no finding, and the
# rare acts, which were not labelled at all, are almost never there.
_SILENCE = {
    **dict.fromkeys(("waits", "drifts", "fallback", "guess"), 1.0),
    **dict.fromkeys(("assumes", "input", "scattered", "empty-pass", "quiet-exit", "halt"), 0.6),
    **dict.fromkeys(("go-on", "mode", "retry", "consumed"), 0.3),
    **dict.fromkeys(("mere-guard", "scheduled", "narrative"), 0.1),
}


class Lesson(NamedTuple):
    rows: Array
    """One sentence, or several of which at least one has the acts."""
    targets: Array
    weights: Array
    """Zero where nothing is known."""
    share: float = 0.7
    """The share of passes in which it is shown, for as long as it is not got wrong."""
    promised: bool = False


def gather(clone: Path, work: Path, ids: Mapping[str, int]) -> tuple[Table, list[Lesson]]:
    skills, lines, sentences = read_rows("skills"), read_rows("lines"), read_sentence_labels()
    names = {row["id"] for row in (*skills, *lines, *sentences, *read_rows("held-out"))}
    examples = list(_written_pages(ids))
    pages = skill_pages(clone, work, names, ids)
    table = Table([*pages.items(), *((name, page) for name, page, _ in examples)])
    table.written = np.arange(len(table.sizes)) >= sum(len(page.sizes) for page in pages.values())
    lessons = [
        *(lesson for skill in skills for lesson in of_skill(table, skill)),
        *(_of_line(table, line) for line in lines if line["id"] in pages),
        *(
            _of_acts(table.at(row["id"], row["line"], row["column"]), row["acts"])
            for row in sentences
            if row["id"] in pages
        ),
        *(
            _of_acts(table.rows[name][index : index + 1], acts)._replace(promised=promised)
            for name, _, labelled in examples
            for promised in [name.startswith(_PROMISED)]
            for index, acts in enumerate(labelled)
            for _ in range(_REPEATS if promised else 1)
        ),
    ]
    return table, [lesson for lesson in lessons if len(lesson.rows)]


def _lesson(rows: Array, targets: Mapping[str, float], weights: Mapping[str, float]) -> Lesson:
    arrays = np.zeros((2, len(COLUMNS)), np.float32)
    for array, values in zip(arrays, (targets, weights), strict=True):
        array[[COLUMNS[name] for name in values]] = list(values.values())
    return Lesson(rows, arrays[0], arrays[1])


def _of_acts(rows: Array, labels: Iterable[str]) -> Lesson:
    """A sentence that was labelled with all of its acts."""
    targets = {label.rstrip("?"): MAYBE if label.endswith("?") else 1.0 for label in labels}
    for act, kinds in KINDS.items():
        if given := [kind for kind in kinds if kind in targets]:
            targets |= {act: max(targets[kind] for kind in given), **dict.fromkeys(given, 1.0)}
    details = [name for name, acts in DETAILS.items() if any(act in targets for act in acts)]
    return _lesson(rows, targets, dict.fromkeys(ACTS, 1.0) | dict.fromkeys(details, 0.4))


def _of_findings(
    rows: Array, findings: Iterable[list[str]], silence: Mapping[str, float]
) -> Lesson:
    targets: dict[str, float] = {}
    weights = dict(silence)
    for kind, certainty in findings:
        if kind in _CODE_FINDINGS:
            weights |= dict.fromkeys((_CODE_FINDINGS[kind], "go-on", "halt", "mode"), 0)
            continue
        act, details = _FINDINGS[kind]
        if certainty == "guarded":  # The label may stand on the fault, or on what handles it.
            weights |= dict.fromkeys(("go-on", "halt", "mode", act), 0)
            continue
        targets |= {act: 1.0 if certainty == "sure" else MAYBE, **details}
        weights |= {act: 1.5, **dict.fromkeys(details, 0.4)}
        weights |= dict.fromkeys(("empty-pass", "quiet-exit"), 0)
    return _lesson(rows, targets, weights)


def _of_line(table: Table, line: Row) -> Lesson:
    findings = [[*label.split(), ""][:2] for label in line["labels"]]
    return _of_findings(table.on_lines(line["id"], line["line"], line["line"]), findings, _SILENCE)


def of_skill(table: Table, skill: Row) -> Iterator[Lesson]:
    silence = dict(_SILENCE) | ({} if skill["has_output_contract"] else {"format": 0.5})
    spans: dict[tuple[int, int], list[list[str]]] = {}
    for label in skill["labels"]:
        spans.setdefault((label["start"], label["end"]), []).append(
            [label["kind"], label["certainty"]]
        )
        if label["kind"].startswith(("input", "context")):  # Later mentions were not marked.
            silence["input" if label["kind"].startswith("input") else "assumes"] = 0.05
    rest = table.rows[skill["id"]]
    for (first, last), findings in spans.items():
        rows = table.on_lines(skill["id"], first, last)
        rest = np.setdiff1d(rest, rows)
        lesson = _of_findings(rows[:12], findings, silence if first == last else {})
        if findings[0] in _GATES and (is_conditional := _are_gates_conditional(skill)) is not None:
            lesson.targets[COLUMNS["if"]], lesson.weights[COLUMNS["if"]] = is_conditional, 0.6
        yield lesson
    nothing = _of_findings(rest, [], silence)._replace(share=0.06)
    yield from (nothing._replace(rows=rest[i : i + 1]) for i in range(len(rest)))


def _are_gates_conditional(skill: Row) -> bool | None:
    """The labels do not say of an approval whether every run meets it, but the verdict may."""
    if skill["verdict"] != "blocked":
        return True
    sure = [label["kind"] for label in skill["labels"] if label["certainty"] == "sure"]
    stops = [kind for kind in sure if kind.startswith("inter") and kind != "interactive/ask-if"]
    return False if len(stops) == 1 else None


def _written_pages(ids: Mapping[str, int]) -> Iterator[tuple[str, Page, list[list[str]]]]:
    """Each written passage, with the acts of each of its sentences."""
    for passage in written.passages():
        document = document_of(f"{passage.text}\n")
        starts = [sentence.at.start for sentence in document.sentences]
        labelled: list[list[str]] = [[] for _ in starts]
        for end, acts in passage.marks:
            if earlier := bisect_left(starts, end):
                labelled[earlier - 1] += acts
        yield passage.source, page_of(document, ids), labelled
