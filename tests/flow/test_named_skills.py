"""A skill of the repository is called by its bare name, or through another agent."""

import pytest


def calls(workspace, step):
    workspace.skill("gate-two", workspace.QUESTION)
    workspace.skill("tests", workspace.QUESTION)
    workspace.skill("job", f"1. {step}")
    skills = workspace.json("skills")["skills"]
    return next(skill["calls"] for skill in skills if skill["name"] == "job")


@pytest.mark.parametrize(
    "step",
    [
        "Run gate-two on the diff.",
        "Sort the rows, then apply **gate-two** to them.",
        "Call `Skill(gate-two)`.",
        "Check the diff:\n\n```\nSkill(gate-two)\n```",
        'Then `Skill(skill="gate-two")`.',
        "Have a subagent run /gate-two.",
        "Spawn a subagent and tell it to use the gate-two skill.",
        "Use the Task tool to run the gate-two skill.",
    ],
)
def test_a_call(workspace, step):
    assert calls(workspace, step) == ["skills/gate-two/SKILL.md"]


@pytest.mark.parametrize(
    "step",
    [
        "Never use gate-two.",
        "Run tests.",
        "Add `Skill(gate-two)` to the allow list.",
        "Allow these:\n   - `Skill(gate-two)`\n   - `Read`",
        "Write this:\n\n```yaml\nallow:\n  - Skill(gate-two)\n```",
        'Write this:\n\n```\n{"tools": ["Skill(gate-two)"]}\n```',
        'Write this:\n\n```json\n{"next": "Run `/gate-two` now."}\n```',
        "Count the rows.\n\n## See also\n\n- `/gate-two`: for approvals\n- Use gate-two first",
        "Count the rows.\n\n## Related skills\n\n- Use the `gate-two` skill for approvals.",
        "Use kebab-case for names.",
        "Use the gate-two agent.",
        "Run gate-two.sh on the diff.",
        "Tell the user to run gate-two.",
        "Other agents use gate-two.",
        "Do not let a subagent run gate-two.",
        "See also: gate-two, `/gate-two`.",
    ],
)
def test_no_call(workspace, step):
    assert calls(workspace, step) == []
