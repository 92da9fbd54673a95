"""The questions and answers of `asymmetry review`, for a sample of the held-out skills."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

from asymmetry.load.answers import Answers, Reply, read_json
from asymmetry.load.settings import Settings
from asymmetry.load.targets import skill_from_text
from asymmetry.review import FileQuestions, questions_by_file, questions_json, with_reply

from .registry import Row

_SKILLS, _SEED, _LONGEST_FILE = 100, 0, 90_000


def sample(rows: Sequence[Row]) -> list[Row]:
    shuffled = list(rows)
    random.Random(_SEED).shuffle(shuffled)
    return shuffled[:_SKILLS]


def write_questions(bodies: Mapping[str, str], folder: Path) -> None:
    """Each file is what the command prints for some of the skills."""
    batches: list[list[FileQuestions]] = [[]]
    for page in _pages(bodies):
        if len(questions_json([*batches[-1], page])) >= _LONGEST_FILE:
            batches.append([])
        batches[-1].append(page)
    folder.mkdir(parents=True, exist_ok=True)
    for number, pages in enumerate(batches, 1):
        file, text = folder / f"questions-{number:02}.json", questions_json(pages)
        file.write_text(text, encoding="utf-8")
        print(f"{file}: {sum(len(page.open) for page in pages)} questions, {len(text)} characters")


def stored(bodies: Mapping[str, str], files: Sequence[str]) -> Answers:
    pages = _pages(bodies)
    reply = {name: a for file in files for name, a in read_json(file, Reply).answers.items()}
    asked = [question.id for page in pages for question in page.open]
    lines = sum(text.count("\n") for text in bodies.values())
    print(f"{sum(map(reply.__contains__, asked))} of {len(asked)} answered, in {lines} lines")
    known = {question.id for page in pages for question in page.questions}
    for name in sorted(reply.keys() - known):
        print(f"no question has the id {name}: {reply.pop(name)}")
    return with_reply(Answers(), pages, reply, "--answers")


def _pages(bodies: Mapping[str, str]) -> list[FileQuestions]:
    skills = (skill_from_text(text, name) for name, text in bodies.items())
    return [page for skill in skills for page in questions_by_file(skill, Settings())]
