"""Reads skills from a clone of the public registry, by the ids in `labels/`."""

import json
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from asymmetry.errors import InputError
from asymmetry.load.decode import text_and_encoding
from asymmetry.load.frontmatter import read_frontmatter
from asymmetry.load.source import Source
from asymmetry.read.document import Document
from asymmetry.read.markdown import read_document

LABELS = Path(__file__).parent / "labels"
Row = dict[str, Any]


def read_rows(name: str) -> list[Row]:
    lines = (LABELS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def read_sentence_labels() -> list[Row]:
    lines = (LABELS / "sentences.tsv").read_text(encoding="utf-8").splitlines()
    return [
        {"id": name, "line": int(line), "column": int(column), "acts": acts}
        for name, line, column, *acts in map(str.split, lines)
    ]


def pool_ids() -> list[str]:
    return (LABELS / "pool.txt").read_text(encoding="utf-8").split()


def texts(clone: Path, ids: Iterable[str]) -> Iterator[tuple[str, str]]:
    argv = ["git", "-C", str(clone), "cat-file", "--batch"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as git:
        assert git.stdin and git.stdout
        for name in ids:
            git.stdin.write(f"{name}\n".encode())
            git.stdin.flush()
            header = git.stdout.readline().split()
            if header[1:2] != [b"blob"]:
                raise SystemExit(f"{clone} has no blob {name}")
            blob = git.stdout.read(int(header[2]) + 1)[:-1]
            yield name, text_and_encoding(blob)[0].replace("\r\n", "\n")


def documents(clone: Path, ids: Iterable[str]) -> Iterator[tuple[str, Document]]:
    """Each skill as the product reads it. One that the product refuses is left out."""
    for name, text in texts(clone, ids):
        try:
            yield name, document_of(text)
        except InputError:
            continue


def document_of(text: str) -> Document:
    source = Source("SKILL.md", text)
    return read_document(source, read_frontmatter(source).body_line)
