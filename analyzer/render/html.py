"""The report as one HTML file that needs nothing else. Its templates are in `reports/html`."""

import re
from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from ..judge import readiness
from ..model import Location, Report, SkillReport
from . import diagram, sections, wording
from .escape import split_code, visible
from .excerpt import MarkedLine, fit, marked_lines


def render_html(report: Report) -> str:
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
        anchors=_anchors(report.skills),
        by_path={skill.path: skill for skill in report.skills},
        lay_out=diagram.lay_out,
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
        readiness=readiness.assess(report),
        style=Markup("".join(_asset(f"{name}.css") for name in ("base", "overview", "skill"))),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    text = (files("asymmetry.reports") / "html" / name).read_text(encoding="utf-8")
    # A template's indentation would be repeated for every skill.
    return re.sub(r"(?m)^ +", "", text) if name.endswith(".j2") else text


def _shown(value: object) -> object:
    """Autoescaping stops tags; this stops bidi overrides and other invisible characters."""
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


def _anchors(skills: list[SkillReport]) -> dict[str, str]:
    """An element id for each path, made from the name so that a link outlives the next run."""
    seen: Counter[str] = Counter()
    anchors = {}
    for skill in skills:
        slug = "-".join(["skill", *re.findall("[a-z0-9]+", skill.name.lower()[:80])])
        seen[slug] += 1
        anchors[skill.path] = slug if seen[slug] == 1 else f"{slug}_{seen[slug]}"
    return anchors
