"""A chain of step files is followed to its end."""

import pytest


def verdict(workspace, field, step):
    workspace.write(
        "skills/job/steps/1.md", f"---\n{field}\n---\n\n1. Count the rows.\n2. {step}\n"
    )
    workspace.write(
        "skills/job/steps/2.md", "1. Sort the rows.\n2. Read fully and follow: `./3.md`\n"
    )
    workspace.write("skills/job/steps/3.md", workspace.QUESTION)
    skill = workspace.skill("job", "Read `steps/1.md` and follow it.")
    return workspace.json(skill)["skills"][0]["verdict"]


@pytest.mark.parametrize(
    ("field", "step", "expected"),
    [
        ("next: ./2.md", "Load, read in full, then execute {next}.", "blocked"),
        ("next_step: '{workflow_path}/steps/2.md'", "Follow `{{next_step}}`.", "blocked"),
        ("next: 2.md", "If there are over ten rows, load `{next}`.", "risky"),
        ("next: 2.md", "Never load `{next}`.", "ready"),
        ("out: 2.md", "Read the rows and write them to `{out}`.", "ready"),
        ("next: 2.md", "Print the count.", "ready"),
    ],
)
def test_a_field_names_the_next_step(workspace, field, step, expected):
    assert verdict(workspace, field, step) == expected


@pytest.mark.parametrize(
    ("step", "verdict"), [("Read the linked page.", "risky"), ("Name the topic.", "ready")]
)
def test_a_table_routes_to_its_pages(workspace, step, verdict):
    table = "| Topic | Page |\n| --- | --- |\n| Deploys | [deploy](./deploy/guide.md) |"
    workspace.skill("job", table, f"1. Match the request to a row.\n2. {step}")
    workspace.write("skills/job/deploy/guide.md", workspace.QUESTION)
    assert workspace.json()["skills"][0]["verdict"] == verdict
