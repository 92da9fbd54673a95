"""The result that a caller can expect."""

from collections.abc import Sequence

from ...flow.analysis import Analysis
from ...load.source import Span
from ...model import Finding
from ...read.document import Section
from ...read.prose.facts import Shapes
from ...read.prose.quoting import describe_shape

_MOST_SHAPES = 4


def is_parseable(analysis: Analysis, findings: Sequence[Finding]) -> bool:
    """Whether the output is data or a fixed line, and no finding says that it drifts."""
    drifts = any(f.category == "output" and f.severity != "info" for f in findings)
    return not drifts and any(
        shape.form in ("json", "line") and not shape.is_for_some_runs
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
            described.setdefault("only " * is_alone + describe_shape(shape), shape.at)
    return list(described.items())


def _place(shape: Shapes) -> tuple[Section, int]:
    return shape.block.section, shape.block.index


def _before(shape: Shapes) -> tuple[Section, int]:
    return shape.block.section, shape.block.index - 1
