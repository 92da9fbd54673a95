"""`asymmetry explain`."""

from typing import Annotated

import typer

from ..checks import catalog
from ..checks.team import all_rule_ids, any_rule
from ..load.config import find_project
from ..plan import Options, unknown_rule
from ..render.explain import render_rule, render_rule_list
from . import options as shared
from .output import use_color, write_output


@shared.with_options("config", "no_config")
def explain(
    rule: Annotated[
        str | None, typer.Argument(metavar="RULE", help="A rule, or a kind or category to list.")
    ] = None,
    output: shared.OutputOption = None,
    *,
    options: Options,
) -> None:
    """Say why a rule exists, with examples; or list the rules."""
    project = find_project([], options.config)
    known = all_rule_ids(project.rule_folders)
    color = use_color(output)
    if rule in known:
        text = render_rule(any_rule(rule, project.rule_folders), color=color)
    elif listed := [name for name in known if rule is None or catalog.matches(name, (rule,))]:
        rules = [any_rule(name, project.rule_folders) for name in listed]
        text = render_rule_list(rules, color=color)
    else:
        raise unknown_rule("explain", rule or "", known)
    write_output(text, output, [project.file] if project.file else [])
