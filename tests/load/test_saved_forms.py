"""A skill gives the same findings however an editor saved it."""

import re
import textwrap

import pytest

CLEAN = """---
name: publish
description: Publishes the site. Use when a page is ready.
allowed-tools: Read
---

# Publish

## Prepare

1. Don't ask the user about the theme; it's in "site.toml".
2. Ask the user which of the café's pages they want to publish, and wait for the answer.
   - If the page is a draft, confirm with the user before you go any further.

## Release

Never push without asking the user first, because the site goes live at once.

Run this:

```bash
./deploy --token "$DEPLOY_TOKEN" || true
git commit
```
"""


def wrapped(width):
    def wrap(match):
        indent = " " * len(re.match(r" *(?:\d\. |- )?", match[0])[0])
        return textwrap.fill(match[0], width, subsequent_indent=indent)

    return re.sub(r"(?m)^(?:\d\. |   - |Never).*", wrap, CLEAN)


FORMS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian, no mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.replace("'", "’").encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "smart quotes": re.sub('"(.*?)"', r"“\1”", CLEAN).replace("'", "’"),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0"),
    "tabs": CLEAN.replace("   - ", "\t-\t").replace("2. ", "2.\t").replace("name: ", "name:\t"),
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "no final newline": CLEAN.rstrip(),
    "blank lines above": f"\n\n{CLEAN}",
    "comment above": f"<!-- Generated. Ask the user before editing. -->\n{CLEAN}",
    "colon in description": CLEAN.replace("Use when", "Use when:"),
    "setext": re.sub(r"(?m)^## (.*)", r"\1\n---", CLEAN).replace("# Publish", "Publish\n==="),
    "wrapped at 40": wrapped(40),
    "wrapped at 17": wrapped(17),
    "unclosed fence": CLEAN.removesuffix("```\n"),
    "tilde fence": CLEAN.replace("```", "~~~"),
}


def essence(workspace, content, name="SKILL.md"):
    (skill,) = workspace.json(workspace.write(f"publish/{name}", content).parent)["skills"]
    findings = [(f["rule"], f["severity"], f["fingerprint"]) for f in skill["findings"]]
    return skill["name"], skill["verdict"], skill["score"], findings


@pytest.mark.parametrize("form", FORMS)
def test_the_findings_are_those_of_the_clean_file(workspace, form):
    expected = essence(workspace, CLEAN)
    assert len(expected[-1]) >= 3
    assert essence(workspace, FORMS[form]) == expected


@pytest.mark.parametrize("name", ["skill.md", "Skill.MD"])
def test_the_file_name_may_be_in_any_case(workspace, name):
    expected = essence(workspace, CLEAN)
    (workspace.root / "publish/SKILL.md").unlink()
    assert essence(workspace, CLEAN, name) == expected


def test_an_unclosed_fence_does_not_hide_the_steps_after_it(workspace):
    text = f"# Build\n\n```bash\nmake\n\n## Deploy\n\n{workspace.QUESTION}\n"
    assert essence(workspace, text)[1] == "blocked"
