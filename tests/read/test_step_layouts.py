"""A step counts however it is laid out."""

import pytest

from asymmetry import analyze_text
from asymmetry.load.targets import skill_from_text
from asymmetry.read.markdown import read_document

HEAD = "---\nname: job\ndescription: Tags a release.\n---\n\n# Job\n\n"
REBASE = "git rebase -i origin/main"
LAYOUTS = [
    "| Step | Action |\n|-|-|\n| 1 | Build it. |\n| 2 | {} |",
    "| # | Task |\n|-|-|\n| 1 | Build it. |\n| 2 | {} |",
    "Steps:\n\n    1. Build it.\n    2. {}",
    "Steps:\n\n\t- Build it.\n\t\t- {}",
    "Build it.\n\n    {}",
    "!!! warning\n    {}",
    '!!! note "Before tagging"\n\n    {}\n\nTag it.',
    ":::note\n{}\n:::",
    "> [!NOTE]\n> {}",
    "```\n1. Build it.\n2. {}\n```",
    "```text\n- Build it.\n- {}\n```",
    "## Step 2: Fix errors\n\n{}",
]


def verdict(body):
    return analyze_text(f"{HEAD}{body}\n").verdict


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("step", ["Wait for the user's approval.", f"Run `{REBASE}`."])
def test_a_step_is_read(layout, step):
    assert verdict(layout.format(step)) == "blocked"


def test_an_example_admonition_is_not_a_step():
    example = "!!! example\n    Wait for the user's approval.\n\n"
    assert verdict(f"{example}Tag it.") == "ready"
    assert verdict(f"{example}Ask the user which version to tag.") == "blocked"


@pytest.mark.parametrize(
    "body",
    [
        f"Run:\n\n    {REBASE}",
        f"Tidy up.\n\n    Then run this command:\n    {REBASE}",
        f"Tidy up.\n\n    {REBASE}\n\n    That is all there is to it.",
        f"!!! note\n    ```sh\n    {REBASE}\n    ```",
        f"```bash:run.sh\n{REBASE}\n```",
        f'```bash title="x"\n{REBASE}\n```',
        f"```{{bash}}\n{REBASE}\n```",
        "```powershell\n$base = Get-Content base.txt\ngit rebase -i $base\n```",
    ],
)
def test_a_command_is_found(body):
    assert verdict(body) == "blocked"


@pytest.mark.parametrize(
    "code", [f'$help = @"\n{REBASE}\n"@', f"function Tidy {{\n  {REBASE}\n}}", "git log $range"]
)
def test_powershell_is_not_read_as_posix_shell(code):
    assert verdict(f"```powershell\n{code}\n```") == "ready"


@pytest.mark.parametrize("label", ["", "text", "markdown", "md"])
def test_only_the_prose_of_a_fence_gives_sentences(label):
    lines = [
        "1. Build it. Then **tag** it.",
        "  - wait for the owner",
        "npm run build",
        'git commit -m "Fix the build for good"',
        "├── src holds the code",
        '{"note": "All of it is done"}',
        '"note": "All of it is done",',
    ]
    skill = skill_from_text("\n".join([f"```{label}", *lines, "```"]))
    [block] = read_document(skill.source).blocks
    assert [s.text for s in block.sentences] == [
        "Build it.",
        "Then **tag** it.",
        "wait for the owner",
    ]


def test_padding_changes_no_finding():
    body = "## Tidy\n\nTidy the branch; `git rebase -i main` first.\n\n## Thanks\n\n"
    names = "".join(f"- Ann Smith{number}\n" for number in range(400))
    assert verdict(body + names) == verdict(body) == "blocked"
