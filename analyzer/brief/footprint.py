"""The short form of a brief that every full report carries."""

import os
import re
from collections.abc import Iterable

from ..flow.analysis import Analysis
from ..load.layout import boundary_of
from ..model import Footprint, Trait
from ..read.permissions import parse_rules
from .result import Brief, Need
from .scope import place


def footprint_of(analysis: Analysis, brief: Brief) -> Footprint:
    declared = parse_rules(analysis.skill.frontmatter.fields.get("allowed-tools"))
    # A rule names a bundled script by its absolute path, which differs between checkouts.
    top = re.sub(r"[^\w ./:=@+%~-]+", "*", boundary_of(os.path.dirname(brief.path))) + "/"
    return Footprint(
        inputs=[
            Trait(kind="input", text=i.text, always=i.required, path=i.path, line=i.line)
            for i in brief.inputs
        ],
        logins=_needs("login", brief.logins, "{}") + _needs("variable", brief.variables, "`{}`"),
        permissions=[
            Trait(kind="granted", text=f"`{rule}`", **place(analysis.field("allowed-tools")))
            for rule in declared
        ]
        + [
            Trait(
                kind="needed",
                text=f"`{p.text.replace(top, '')}`",
                path=p.path,
                line=p.line,
                via=p.via,
            )
            for p in brief.permissions
            if p.status != "declared"
        ],
        effects=[
            Trait(
                kind=e.kind,
                text=e.text,
                always=not e.condition,
                path=e.path,
                line=e.line,
                via=e.via,
            )
            for e in brief.effects
        ],
        not_read=[Trait(kind="unread", **dict(entry)) for entry in brief.not_covered],
    )


def _needs(kind: str, needs: Iterable[Need], form: str) -> list[Trait]:
    return [
        Trait(
            kind=kind,
            text=form.format(n.text),
            always=n.required,
            path=n.path,
            line=n.line,
            via=n.via,
        )
        for n in needs
    ]
