"""The report as one HTML file that needs nothing else. Its templates are in `reports/html`."""

import re
from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from ..judge import readiness
from ..model import Location, Report, SkillReport
from . import causes, diagram, needs, sections, wording
from .escape import split_code, visible
from .excerpt import MarkedLine, fit, marked_lines


def render_html(report: Report) -> str:
    assessed = readiness.assess(report)
    environment = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.filters.update(prose=_prose, sentence=wording.sentence, number="{:,}".format)
    environment.globals.update(
        anchors={skill.path: _anchor(skill.path) for skill in report.skills},
        short_anchors=_short_anchors([group.original for group in assessed.groups]),
        by_path={skill.path: skill for skill in report.skills},
        held_back=[{skill.path for skill in cause.holds_back} for cause in assessed.causes],
        lay_out=diagram.lay_out,
        causes=causes,
        needs=needs,
        schedulable=readiness.SCHEDULABLE,
        only_obstacle=readiness.only_obstacle,
        sections=sections,
        serious=readiness.serious,
        source_lines=_source_lines,
        standing=readiness.standing,
        wording=wording,
    )
    script = _asset("report.js")
    return environment.get_template("report.html.j2").render(
        report=report,
        readiness=assessed,
        style=Markup("".join(_asset(f"{name}.css") for name in ("base", "overview", "skill"))),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    text = (files("asymmetry.reports") / "html" / name).read_text(encoding="utf-8")
    # A template's indentation would be repeated for every skill.
    return re.sub(r"(?m)^ +", "", text) if name.endswith(".j2") else text


def _shown(value: object) -> object:
    """The value with bidi overrides and other invisible characters spelt out."""
    return visible(value) if type(value) is str else value


def _prose(text: str) -> Markup:
    return Markup().join(
        Markup("<code>{}</code>" if is_code else "{}").format(piece)
        for piece, is_code in split_code(visible(text))
    )


def _source_lines(location: Location) -> list[MarkedLine]:
    return [
        fit(MarkedLine(number, *(part.replace("\t", "    ") for part in parts)), 400)
        for number, *parts in marked_lines(location)
    ]


def _anchor(path: str) -> str:
    """An element id that no other skill in the report can change."""
    return "skill:" + quote(path.removesuffix("/SKILL.md"), errors="backslashreplace")


def _short_anchors(skills: list[SkillReport]) -> dict[str, str]:
    """The ids that version 0.1.0 made from names, by path. Skills that share a name get none."""
    slugs = {
        skill.path: "-".join(["skill", *re.findall("[a-z0-9]+", skill.name.lower()[:80])])
        for skill in skills
    }
    uses = Counter(slugs.values())
    return {path: slug for path, slug in slugs.items() if uses[slug] == 1}
