"""The result that a caller can expect."""

import re
from collections.abc import Sequence

from ...flow.analysis import Analysis
from ...load.source import Span
from ...model import Finding
from ...read.document import Section
from ...read.prose.facts import Shapes
from ...read.prose.passage import shorten
from .inputs import quoted

_MOST_SHAPES, _MOST_PARTS = 4, 6


def is_parseable(analysis: Analysis, findings: Sequence[Finding]) -> bool:
    """Whether the output is data or a fixed line, and no finding says that it drifts."""
    drifts = any(f.category == "output" and f.severity != "info" for f in findings)
    return not drifts and any(
        shape.form in ("json", "line") and not re.search(r"(?i)\bonly (?:if|when)\b", shape.subject)
        for shape in analysis.facts(Shapes)
    )


def shapes_of(analysis: Analysis) -> list[tuple[str, Span]]:
    """Each stated output shape in words. A template replaces the sentence that announces it."""
    shapes = analysis.facts(Shapes)
    announced = {_before(shape) for shape in shapes if shape.block.kind == "code"}
    laid_out = {shape.block.section for shape in shapes if shape.block.kind == "code"}
    shapes = [s for s in shapes if s.at != s.block.section.at or s.block.section not in laid_out]
    strict = {_place(shape) for shape in shapes if shape.strict}
    described: dict[str, Span] = {}
    for shape in sorted(shapes, key=lambda shape: shape.form not in ("json", "line")):
        if (shape.block.kind == "code" or _place(shape) not in announced) and len(
            described
        ) < _MOST_SHAPES:
            is_alone = shape.block.kind == "code" and _before(shape) in strict
            described.setdefault("only " * is_alone + _describe(shape), shape.at)
    return list(described.items())


def _place(shape: Shapes) -> tuple[Section, int]:
    return shape.block.section, shape.block.index


def _before(shape: Shapes) -> tuple[Section, int]:
    return shape.block.section, shape.block.index - 1


def _describe(shape: Shapes) -> str:
    block = shape.block
    text = block.text[:4000]
    if block.kind == "code" and shape.form == "json":
        keys = _listing([f"`{key}`" for key in _top_keys(text, block.language)])
        return f"{block.language.upper()} with {keys}" if keys else shape.subject
    if block.kind == "code":
        headings = re.findall(r"(?m)^[ \t]*#{1,3} +(\S.*)", text)
        parts = _listing([shorten(heading, 30) for heading in headings[len(headings) > 2 :]])
        return f"{shape.subject}, with the sections {parts}" if len(headings) > 2 else shape.subject
    if shape.at == block.section.at:
        return shape.subject
    items = _listing([shorten(child.text, 30) for child in block.children[:12] if child.marker])
    return quoted(f"{shape.subject}: {items}" if items else shape.subject)


def _top_keys(text: str, language: str) -> list[str]:
    if not language.startswith("json"):
        return re.findall(r"(?m)^([\w-]{1,40}):", text)
    keys, depth = [], 0
    for token in re.finditer(r'"([^"\n]{0,200})"(\s{0,9}:)?|[{}]', text):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[2] and depth == 1:
            keys.append(token[1])
    return keys


def _listing(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - _MOST_PARTS} more" if len(names) > _MOST_PARTS else ""
    return ", ".join(names[:_MOST_PARTS]) + more
