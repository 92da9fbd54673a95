import re
from importlib.resources import files

RULE = """---
severity: warning
message: needs `{subject}`
fix: Use `${HOME}` for {subject}.
phrases: [needs]
---
Why it
matters.

## Reported

~~~markdown
# Title

```sh
ls\x1b
```
~~~
"""


def test_a_rule_shows_its_fields_as_placeholders_and_its_examples_whole(workspace):
    workspace.write("asymmetry.toml", 'rule-folders = ["lint"]')
    workspace.write("lint/input/example.md", RULE)
    assert workspace.run("explain", "input/example").out.splitlines() == [
        "input/example (warning)",
        "Message: needs `<subject>`",
        "Fix:     Use `${HOME}` for <subject>.",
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


def test_a_rules_other_fixes_follow_the_first_with_their_case(workspace):
    header = workspace.run("explain", "interactive/command-prompt").out.partition("\n\n")[0]
    assert re.search(r"\nFix: .*\n  or:    \(flag\) [^{]*<flag>", header, re.DOTALL)


def test_the_list_names_every_rule_once(workspace):
    text = workspace.run("explain").out
    listed = [line.split()[0] for line in text.splitlines() if line[:2] == "  " and line[2] != " "]
    folders = [folder for folder in files("asymmetry.rules").iterdir() if folder.is_dir()]
    rules = [f"{folder.name}/{file.stem}" for folder in folders for file in folder.glob("*.md")]
    assert sorted(listed) == sorted(rules) != []
