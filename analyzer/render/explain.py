"""What `asymmetry explain` prints: one rule, or the list."""

import re
from collections.abc import Iterable

from markdown_it import MarkdownIt
from rich.cells import cell_len, set_cell_size

from ..checks.catalog import Rule, fill
from . import wording
from .escape import terminal
from .terminal import Paint, page, wrap


def render_rule(rule: Rule, *, color: bool) -> str:
    paint = Paint(color)
    header = [
        f"{paint(terminal(rule.id), 'bold')} ({paint(rule.severity, rule.severity)})",
        *wrap(_with_placeholders(rule.message), "Message: "),
        *wrap(_with_placeholders(rule.fix), "Fix:     "),
    ]
    for case, fix in rule.other_fixes.items():
        header += wrap(f"({case.removeprefix('fix-')}) {_with_placeholders(fix)}", "  or:    ")
    return page([header, *_body(rule.body, paint)])


def render_rule_list(rules: Iterable[Rule], *, color: bool) -> str:
    paint = Paint(color)
    ordered = sorted(rules, key=lambda rule: rule.id)
    column = max((cell_len(terminal(rule.id)) for rule in ordered), default=0)
    blocks = []
    for category, title in wording.CATEGORIES.items():
        rows = []
        for rule in (rule for rule in ordered if rule.category == category):
            indent = " " * (column + 14)
            first, *rest = wrap(_with_placeholders(rule.message), indent)
            severity = paint(f"{rule.severity:8}", rule.severity)
            name = set_cell_size(terminal(rule.id), column)
            rows += [f"  {name}  {severity}  {first.lstrip()}", *rest]
        if rows:
            blocks.append([paint(title, "bold"), *rows])
    return page([*blocks, ["For a rule's reasons and examples, run: asymmetry explain RULE"]])


def _with_placeholders(template: str) -> str:
    """A message as the reader would write it: `<subject>` for the field `{subject}`."""
    # A field straight after a closing quote holds an optional remark.
    template = re.sub(r'(?<=\}["`])\{\w+\}', "", template)
    return fill(template, {name: f"<{name}>" for name in re.findall(r"\{(\w+)\}", template)})


def _body(text: str, paint: Paint) -> list[list[str]]:
    blocks: list[list[str]] = []
    previous = marker = ""
    for token in MarkdownIt("commonmark").parse(text):
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} "
        elif token.type in ("fence", "code_block"):
            bar = paint("  |", "gutter")
            lines = token.content.expandtabs(4).splitlines()
            blocks.append([f"{bar} {terminal(line)}".rstrip() for line in lines])
        elif token.type == "inline" and previous == "heading_open":
            blocks.append([paint(terminal(token.content), "bold")])
        elif token.type == "inline":
            blocks.append(wrap(token.content, marker))
            marker = ""
        previous = token.type
    return blocks
