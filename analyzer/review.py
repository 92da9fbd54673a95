"""A second opinion: the questions that a skill raises, and keeping the answers to them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from .checks import catalog
from .checks.engine import Result, run_checks
from .errors import InputError
from .flow.analysis import Analysis
from .judge.secrets import secrets_of, without_secrets
from .load.answers import Answers, Stored, choices, why_unfit
from .load.settings import Settings
from .load.skill import Skill
from .model import Model, Problem
from .read.answers import Quoted, answered_sentences, quoted_line, quoted_sentences
from .read.language import unreadable_share
from .read.prose.facts import Asks, Assumes, Needs
from .read.tagger import review_candidates
from .tables import rule_table

# The findings that no sentence's acts decide, and that a reader can judge from a few lines.
_OF_LINES = (
    *("interactive/command", "interactive/ask", "input/argument", "input/placeholder"),
    *("context/credential", "context/machine", "context/editor", "silent/swallow"),
)
_LONGEST_TEXT, _LONGEST_CONTEXT = 1000, 300


class ReviewQuestion(Model):
    id: str
    line: int
    heading: str = ""
    lead_in: str = ""
    before: str = ""
    text: str
    after: str = ""
    rule: str = ""
    reported: str = ""
    answer: str = ""
    """The stored one."""


@dataclass(frozen=True)
class FileQuestions:
    """One file of a skill."""

    path: str
    skill: str
    description: str
    questions: list[ReviewQuestion]
    """One for every sentence, and for every finding in a line of code."""
    open: list[ReviewQuestion]
    """Those that are worth asking, and have no answer yet."""


def questions_by_file(skill: Skill, settings: Settings) -> list[FileQuestions]:
    """The skill's files with their questions, for every rule, whatever the settings select."""
    stored = settings.answers
    of_sentences = {path: [a for a in found if not a.rule] for path, found in stored.files.items()}
    answers = replace(stored, files=of_sentences)
    analysis = Analysis(skill, replace(settings, select=(), ignore=(), answers=answers))
    found: dict[str, list[tuple[ReviewQuestion, bool]]] = {
        path: [] for path in analysis.gathered.sources
    }
    for document in analysis.gathered.documents:
        path = document.source.path
        is_foreign, doubted = unreadable_share(document) > 0.5, review_candidates(document)
        given = {s: a.answer for s, a in answered_sentences(document, stored.about(path))}
        for sentence, quoted in quoted_sentences(document):
            question = _question(quoted, sentence.at.line, given.get(sentence, ""))
            found[path].append((question, is_foreign or sentence in doubted))
    for hit, finding in _line_findings(analysis):
        quoted = quoted_line(hit.at, finding.rule)
        of_lines = (a for a in stored.about(finding.path) if a.rule)
        answer = next((a.answer for a in of_lines if a.id == quoted.id), "")
        question = _question(quoted, finding.line, answer)
        about = {"heading": finding.phase or "", "reported": finding.message}
        found[finding.path].append((question.model_copy(update=about), True))

    secrets, pages = analysis.result_of(secrets_of), []
    description = _start(secrets.hide(skill.frontmatter.text("description")), _LONGEST_CONTEXT)
    for path, asked in found.items():
        wanted = {question.id for question, is_doubted in asked if is_doubted}
        distinct = {question.id: question for question, _ in asked}
        ordered = sorted(distinct.values(), key=lambda question: question.line)
        shown = [_shortened(without_secrets(question, secrets)) for question in ordered]
        unanswered = [q for q in shown if q.id in wanted and not q.answer]
        pages.append(FileQuestions(path, skill.name, description, shown, unanswered))
    return pages


def _line_findings(analysis: Analysis) -> Iterator[Result]:
    skill = analysis.skill
    pedantic = Analysis(skill, replace(analysis.settings, pedantic=True), analysis.gathered)
    # A doubtful finding can take the place of a sure one, so both runs count.
    for result in (*run_checks(analysis), *run_checks(pedantic)):
        fact, finding = result.hit.where, result.finding
        in_body = finding.path != skill.source.path or finding.line >= skill.frontmatter.body_line
        is_of_a_sentence = (
            (isinstance(fact, Asks) and fact.sentence is not None)
            or (isinstance(fact, Needs) and fact.kind == "implicit")
            or (isinstance(fact, Assumes) and in_body)
        )
        is_judged = catalog.matches(finding.rule, _OF_LINES) and finding.severity != "info"
        if is_judged and not is_of_a_sentence:
            yield result


def _question(quoted: Quoted, line: int, answer: str) -> ReviewQuestion:
    return ReviewQuestion(id=quoted.id, line=line, answer=answer, **quoted._asdict())


def _shortened(question: ReviewQuestion) -> ReviewQuestion:
    before = "" if question.before == question.lead_in else question.before
    parts = {
        "text": _start(question.text, _LONGEST_TEXT),
        "lead_in": _start(question.lead_in, _LONGEST_CONTEXT),
        "before": _start(before[::-1], _LONGEST_CONTEXT)[::-1],
        "after": _start(question.after, _LONGEST_CONTEXT),
    }
    return question.model_copy(update=parts)


def _start(text: str, width: int) -> str:
    return text if len(text) <= width else text[:width] + "…"


def questions_json(pages: Sequence[FileQuestions], errors: Sequence[Problem] = ()) -> str:
    """The open questions, a line each, after all that their reader needs to know."""

    def lines(rows: Sequence[str]) -> str:
        return "[\n" + ",\n".join(rows) + "\n]" if rows else "[]"

    def file(page: FileQuestions) -> str:
        about = {"path": page.path, "skill": page.skill, "description": page.description}
        asked = [question.model_dump_json(exclude_defaults=True) for question in page.open]
        return f'{json.dumps(about, ensure_ascii=False)[:-1]}, "questions": {lines(asked)}}}'

    head = {
        "schema_version": 1,
        "instructions": rule_table("answers")["instructions"],
        "choices": {word: choice["means"] for word, choice in choices().items()},
        "errors": [error.model_dump() for error in errors],
    }
    files = {page.path: file(page) for page in pages if page.open}
    return f'{json.dumps(head, indent=2)[:-2]},\n  "files": {lines(list(files.values()))}\n}}\n'


def count_dropped(before: Answers, pages: Sequence[FileQuestions]) -> int:
    """How many stored answers have lost their sentence, line or file."""
    left = {before.key(page.path): sum(bool(q.answer) for q in page.questions) for page in pages}
    left |= dict.fromkeys(before.without_a_file(), 0)
    return sum(max(len(before.files.get(path, ())) - n, 0) for path, n in left.items())


def with_reply(
    stored: Answers, pages: Sequence[FileQuestions], reply: Mapping[str, str], reply_file: str
) -> Answers:
    """The stored answers and the new ones, without those whose sentence or file has gone."""
    known = {question.id: question for page in pages for question in page.questions}
    for name, answer in reply.items():
        if name not in known:
            advice = "name the same targets as before, or ask again if the skill has changed"
            raise InputError(reply_file, f"no question has the id `{name}`; {advice}")
        if wrong := why_unfit(answer, known[name].rule):
            raise InputError(reply_file, f"`{name}` {wrong}")
    fresh: dict[str, dict[str, Stored]] = {}
    for page in pages:
        fresh.setdefault(stored.key(page.path), {}).update(
            (q.id, Stored(text=q.text, answer=given, id=q.id, rule=q.rule))
            for q in page.questions
            if (given := reply.get(q.id, q.answer))
        )
    gone = set(stored.without_a_file())
    kept = {path: found for path, found in stored.files.items() if path not in gone}
    return replace(stored, files=kept | {path: [*found.values()] for path, found in fresh.items()})
