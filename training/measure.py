"""Measures the product on held-out authors: `python -m training.measure CLONE`."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from asymmetry.load.settings import Settings
from asymmetry.load.targets import skill_from_text
from asymmetry.model import Category, Finding, SkillReport
from asymmetry.pipeline import analyze_skill
from asymmetry.read import tagger
from asymmetry.read.wordlists import word_lists

from . import second_opinion
from .lessons import FINDING_KINDS
from .registry import Row, read_rows, texts

_SWEPT = ("waits", "input", "assumes", "drifts", "fallback", "guess")
_SLACK, _WIDEST = 1, 10
Tally = dict[str, Counter[str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone of the registry")
    parser.add_argument(
        "--show",
        nargs="+",
        default=(),
        choices=["missed", "noise", "verdict"],
        help="list these errors",
    )
    parser.add_argument("--sweep", type=float, nargs="+", help="high thresholds to try")
    parser.add_argument("--questions", type=Path, help="write a review's questions to this folder")
    parser.add_argument("--answers", nargs="*", help="score the reviewed skills with these replies")
    args = parser.parse_args()
    rows = read_rows("held-out")
    if args.questions or args.answers is not None:
        rows = second_opinion.sample(rows)
    skills = {skill["id"]: skill for skill in rows}
    bodies = dict(texts(args.clone, skills))
    if args.questions:
        second_opinion.write_questions(bodies, args.questions)
        return
    settings = Settings()
    if args.answers:
        settings = Settings(answers=second_opinion.stored(bodies, args.answers))
    for threshold in args.sweep or [None]:
        if threshold:
            print(f"\nwith a high threshold of {threshold}")
            word_lists("thresholds.toml").update(dict.fromkeys(_SWEPT, (threshold / 2, threshold)))
            tagger.thresholds.cache_clear()
        tally: Tally = defaultdict(Counter)
        for name, text in bodies.items():
            report = analyze_skill(skill_from_text(text, name), settings)
            for group, outcome, line, note in outcomes(skills[name], report):
                tally[group][outcome] += 1
                if outcome in args.show or (group in args.show and outcome != "same"):
                    quoted = text.split("\n")[line - 1].strip()[:240]
                    print(f"{outcome} {name}:{line} [{note}] {quoted}")
        print_table(tally)


def outcomes(skill: Row, report: SkillReport) -> Iterator[tuple[str, str, int, str]]:
    """A group, an outcome, a line and a note, for each label and each finding."""
    findings = [f for f in report.findings if f.severity != "info"]
    findings = [finding for finding in findings if finding.rule.startswith(FINDING_KINDS)]
    labels = [label for label in skill["labels"] if label["certainty"] != "guarded"]
    for label in (label for label in labels if label["certainty"] == "sure"):
        outcome = "found" if any(_touches(finding, label) for finding in findings) else "missed"
        yield label["kind"].partition("/")[0], outcome, label["start"], label["kind"]
    unclaimed = list(labels)
    for finding in findings:
        if not any(_touches(finding, label) for label in labels):
            yield finding.category, "noise", finding.line, finding.rule
        elif fresh := [label for label in unclaimed if _touches(finding, label)]:
            unclaimed.remove(fresh[0])  # A further finding on it counts neither way.
            yield finding.category, "right", finding.line, finding.rule
    worst = min(findings, key=lambda f: (f.severity != "critical", not f.always), default=None)
    note = f"{skill['verdict']} as {report.verdict}"
    yield "verdict", _same(skill["verdict"], report.verdict), worst.line if worst else 1, note
    yield "contract", _same(skill["has_output_contract"], report.has_output_contract), 1, ""
    if report.verdict == "ready":
        yield "procedure, if ready", _same(skill["procedure"], not report.reference_only), 1, ""
    if skill["verdict"] == "blocked":
        yield "blocked is not ready", _same(report.verdict in ("blocked", "risky"), True), 1, ""


def _same(label: object, answer: object) -> str:
    return "same" if label == answer else "differs"


def _touches(finding: Finding, label: Row) -> bool:
    last = min(finding.end_line, finding.line + _WIDEST - 1)
    is_near = finding.line <= label["end"] + _SLACK and label["start"] <= last + _SLACK
    return bool(is_near and label["kind"].startswith(finding.category))


def print_table(tally: Tally) -> None:
    categories = {category: tally.pop(category, Counter()) for category in get_args(Category)}
    print(f"{'':12} {'sure':>5} {'precision':>9} {'recall':>6}")
    for name, count in {**categories, "all": sum(categories.values(), Counter[str]())}.items():
        sure, reported = count["found"] + count["missed"], count["right"] + count["noise"]
        precision, recall = count["right"] / max(reported, 1), count["found"] / max(sure, 1)
        print(f"{name:12} {sure:5} {precision:9.2f} {recall:6.2f}")
    for name, count in sorted(tally.items()):
        print(f"{name}: {count['same']} of {count.total()} ({count['same'] / count.total():.0%})")


if __name__ == "__main__":
    main()
