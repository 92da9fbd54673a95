"""The short form of a brief that every full report carries."""

import os
import re

from ..flow.analysis import Analysis
from ..load.layout import boundary_of
from ..model import Entry, Footprint, Trait
from ..read.permissions import parse_rules
from .result import Brief, Item
from .scope import place


def footprint_of(analysis: Analysis, brief: Brief) -> Footprint:
    declared = parse_rules(analysis.skill.frontmatter.fields.get("allowed-tools"))
    # A rule names a bundled script by its absolute path, which differs between checkouts.
    top = re.sub(r"[^\w ./:=@+%~-]+", "*", boundary_of(os.path.dirname(brief.path))) + "/"
    granted_at = place(analysis.field("allowed-tools"))
    granted = [Trait(kind="granted", text=f"`{rule}`", **granted_at) for rule in declared]
    needed = [
        _trait(item, "needed", f"`{item.text.replace(top, '')}`")
        for item in brief.permissions
        if item.status != "declared"
    ]
    logins = [_trait(item, "login", item.text, item.required) for item in brief.logins]
    logins += [_trait(v, "variable", f"`{v.text}`", v.required) for v in brief.variables]
    return Footprint(
        inputs=[_trait(item, "input", item.text, item.required) for item in brief.inputs],
        logins=logins,
        permissions=granted + needed,
        effects=[_trait(item, item.kind, item.text, not item.condition) for item in brief.effects],
        not_read=[_trait(item, "unread", item.text) for item in brief.not_covered],
    )


def _trait(entry: Entry, kind: str, text: str, always: bool = True) -> Trait:
    via = entry.via if isinstance(entry, Item) else []
    return Trait(kind=kind, text=text, always=always, path=entry.path, line=entry.line, via=via)
