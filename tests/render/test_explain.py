from asymmetry.checks import catalog
from asymmetry.render.explain import render_rule

RULE = catalog.Rule(
    id="input/example",
    category="input",
    severity="warning",
    message="needs `{subject}`",
    fix="Use `${HOME}` for {subject}.",
    body="Why it\nmatters.\n\n## Reported\n\n~~~markdown\n# Title\n\n```sh\nls\x1b\n```\n~~~",
    other_fixes={"fix-secret": "Stop without it."},
)


def test_a_rule_shows_its_fields_as_placeholders_and_its_examples_whole():
    assert render_rule(RULE, color=False).splitlines() == [
        "input/example (warning)",
        "Message: needs `<subject>`",
        "Fix:     Use `${HOME}` for <subject>.",
        "  or:    (secret) Stop without it.",
        "",
        "Why it matters.",
        "",
        "Reported",
        "",
        "  | # Title",
        "  |",
        "  | ```sh",
        "  | ls\\x1b",
        "  | ```",
    ]


def test_the_list_names_every_rule_once(workspace):
    text = workspace.run("explain").out
    listed = [line.split()[0] for line in text.splitlines() if line[:2] == "  " and line[2] != " "]
    assert sorted(listed) == list(catalog.rule_ids())
