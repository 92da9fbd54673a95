"""Reads `examples/*.txt`, and sets each passage in a skill."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from asymmetry.read.tagger.acts import ACTS, DETAILS

EXAMPLES = Path(__file__).parent / "examples"
_ACTS = re.compile(r" *<<([a-z?\- ]+)>>")
_BLOCK = re.compile(r"#|[-*>|<] ?|\d+\. |```")


class Passage(NamedTuple):
    source: str
    """Its file and line."""
    text: str
    marks: list[tuple[int, list[str]]]
    """The offset at which each labelled sentence ends, with its acts."""


def passages() -> Iterator[Passage]:
    for file in sorted(EXAMPLES.glob("*.txt")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            if line.strip() and not line.startswith("//"):
                yield _passage(f"{file.name}:{number}", line.replace("\\n", "\n"))


def _passage(source: str, marked: str) -> Passage:
    text, marks = "", []
    for index, part in enumerate(_ACTS.split(marked)):
        if index % 2:
            marks.append((len(text), part.split()))
        else:
            text += part
    for act in (act.rstrip("?") for _, acts in marks for act in acts):
        if act not in ACTS and act not in DETAILS:
            raise ValueError(f"{source}: there is no act `{act}`")
    return Passage(source, text, marks)


def surroundings(passage: Passage, titles: list[str], steps: list[str], dice: Random) -> list[str]:
    """What to put before and after a passage, so that the network cannot know it by its setting."""
    title, before, after = dice.choice(titles), dice.choice(steps), dice.choice(steps)
    name = f"# {' '.join(dice.choice(titles).split()[:3])}\n\n" * (dice.random() < 0.8)
    if passage.text.startswith("#"):
        return [name + dice.choice(["", f"{before}\n\n"]), ""]
    headings = [f"## Step {dice.randint(1, 6)}: {title}\n\n", f"## {title}\n\n", "## Steps\n\n"]
    top = name + dice.choice(["", "", *headings, f"## Workflow\n\n#{headings[0]}"])
    if "\n" in passage.text or _BLOCK.match(passage.text):
        return [top + dice.choice(["", f"{before}\n\n"]), dice.choice(["", f"\n\n{after}"])]
    layouts = [
        [top, ""],
        [top, ""],
        [f"{top}{before}\n\n", f"\n\n{after}"],
        [f"{top}1. {before}\n2. ", f"\n3. {after}"],
        [f"{top}1. ", f"\n2. {after}"],
        [f"{top}- {before}\n- ", f"\n- {after}"],
    ]
    return dice.choice(layouts)
