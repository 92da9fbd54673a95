"""The answers that a reviewer gave about sentences, and the file that keeps them."""

import hashlib
import json
import os
import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, model_validator

from ..errors import InputError
from ..model import Model
from ..tables import rule_table
from . import layout
from .decode import decode, open_regular, standard_input
from .did_you_mean import did_you_mean
from .validation import first_fault

ANSWERS_NAME = ".asymmetry-answers.json"
_WAITS, _GUARDS = ("ask", "approval", "handoff", "offer"), ("go-on", "halt")
_ADDED_TO = {
    "if": _WAITS,
    "missing": ("ask",),
    **dict.fromkeys(("flag", "every", "approvals-only"), _GUARDS),
}
_ModelT = TypeVar("_ModelT", bound=Model)


def choices() -> Mapping[str, Mapping[str, Any]]:
    """The words of an answer, each with what it `means` and its `acts`."""
    found: Mapping[str, Mapping[str, Any]] = rule_table("answers")["choices"]
    return found


def _checked(answer: str) -> str:
    words = list(dict.fromkeys(answer.lower().replace(",", " ").split()))
    for word in words or [""]:
        if word not in choices():
            raise ValueError(f"has no such answer as `{word}`{did_you_mean(word, list(choices()))}")
        if word in ("none", "fault") and len(words) > 1:
            raise ValueError(f"has `{word}` beside another answer")
        if word in _ADDED_TO and set(words).isdisjoint(_ADDED_TO[word]):
            raise ValueError(f"has `{word}` without `{'` or `'.join(_ADDED_TO[word])}`")
    return " ".join(words)


def why_unfit(answer: str, rule: str) -> str | None:
    """Why an answer does not fit its question, or None. With `rule`, that is about code."""
    if answer == "none" or (answer == "fault") == bool(rule):
        return None
    fits = "`fault` or `none`" if rule else "what its sentence does, such as `ask`"
    return f"cannot be `{answer}`: answer {fits}"


Answer = Annotated[str, AfterValidator(_checked)]


class Reply(Model):
    """What `asymmetry review --answers` reads: an answer for each question's id."""

    answers: dict[str, Answer]


class Stored(Model):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(min_length=1, description="The sentence. It is matched if there is no id.")
    answer: Answer
    id: str = Field("", description="A hash of the sentence and its context.")
    rule: str = Field("", description="For a line of code, the rule that is confirmed or not.")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if advice := why_unfit(self.answer, self.rule):
            raise ValueError(advice)
        return self


class AnswersFile(Model):
    """Written by `asymmetry review --answers`. Paths start from this file's folder."""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    files: dict[str, list[Stored]]


@dataclass(frozen=True)
class Answers:
    root: str = os.curdir
    files: Mapping[str, Sequence[Stored]] = field(default_factory=dict)

    def __repr__(self) -> str:
        """A short form with a digest, since settings are compared by it for every skill."""
        return f"Answers({self.root!r}, {self._digest})"

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(ascii(self.files).encode()).hexdigest()

    def key(self, path: str) -> str:
        return layout.relative_to(os.path.realpath(path), os.path.realpath(self.root))

    def about(self, path: str) -> Sequence[Stored]:
        return self.files.get(self.key(path), ()) if self.files else ()

    def without_a_file(self) -> list[str]:
        """The paths whose file has been renamed or removed, or was mistyped."""
        return [path for path in self.files if not layout.is_on_disk(self.root, path)]

    def as_json(self) -> str:
        """The file's text: sorted, with a line for each answer, so that it merges well."""

        def rows(answers: Sequence[Stored]) -> str:
            ordered = sorted(answers, key=lambda answer: (answer.text, answer.id))
            fields = (answer.model_dump(exclude_defaults=True) for answer in ordered)
            return ",\n".join(f"      {json.dumps(row, ensure_ascii=False)}" for row in fields)

        files = ",\n".join(
            f"    {json.dumps(path, ensure_ascii=False)}: [\n{rows(answers)}\n    ]"
            for path, answers in sorted(self.files.items())
            if answers
        )
        return f'{{\n  "version": 1,\n  "files": {{\n{files}\n  }}\n}}\n'


def read_answers(path: str) -> Answers:
    """The stored answers, which are empty if there is no such file."""
    files = read_json(path, AnswersFile).files if os.path.lexists(path) else {}
    plain: dict[str, list[Stored]] = {}
    for name, found in files.items():
        plain.setdefault(posixpath.normpath(name.replace("\\", "/")), []).extend(found)
    return Answers(os.path.realpath(os.path.dirname(path)), plain)


def read_json(path: str, model: type[_ModelT]) -> _ModelT:
    """The validated content of a JSON file. `-` is standard input."""
    if path == "-":
        raw = standard_input(path, "review --answers - < reply.json").read()
    else:
        with open_regular(path, path) as file:
            raw = file.read()
    text = decode(raw, path)
    try:
        content = model.model_validate_json(text)
    except ValidationError as error:
        raise InputError(path, first_fault(error, model)) from None

    def refuse_repeats(pairs: list[tuple[str, object]]) -> None:
        for key, times in Counter(key for key, _ in pairs).items():
            if times > 1:
                raise InputError(path, f"has `{key}` twice; make one entry of them")

    # Of a key that an edit or a merge has repeated, only the last value would be kept.
    json.loads(text, object_pairs_hook=refuse_repeats, parse_int=str)
    return content
