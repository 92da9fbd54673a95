import re
from importlib.resources import files

from asymmetry import analyze_text
from asymmetry.tables import rule_table

DEPLOY = """---
name: deploy
argument-hint: <service>
---

## Step 1: Prepare

Deploy the service $ARGUMENTS. If `DEPLOY_TOKEN` is not set, stop with an error.

```bash
gh run list --limit 1
```

## Step 2: Choose

Ask the user: "Which region should it go to?"

## Step 3: Report

If the rollout fails, stop and report the error. Return only this JSON:

```json
{"status": "ok", "detail": {"region": "<region>"}}
```
"""


def report(body, fields=""):
    return analyze_text(f"---\nname: job\n{fields}---\n\n# Steps\n\n{body}\n")


def said(entries):
    return [(entry.line, entry.text) for entry in entries]


def test_both_sides_of_one_skill():
    skill = analyze_text(DEPLOY)
    human, agent = skill.human, skill.agent
    assert said(human.inputs) == [
        (3, "`<service>`, typed after the skill's name"),
        (16, 'an answer in "Step 2: Choose"'),
    ]
    assert said(human.context) == [
        (8, "`DEPLOY_TOKEN`, set in their shell"),
        (11, "the GitHub CLI, logged in or given `GH_TOKEN`"),
        (11, "`gh` installed"),
    ]
    assert [entry.line for entry in human.errors_caught] == [20]
    assert said(agent.context_lacking) == [(8, "`DEPLOY_TOKEN`, which the skill checks for")]
    assert said(agent.output) == [(23, "only JSON with `status`, `detail`")]
    assert agent.structured_output and agent.parseable_output
    assert said([agent.first_stop]) == [(16, 'every run stops in "Step 2: Choose"')]
    assert said(agent.unreached_phases) == [(18, "Step 3: Report")]


def test_nothing_to_say_is_an_empty_list():
    skill = report("Count the files.")
    assert not any(skill.human.model_dump().values())
    assert not any(skill.agent.model_dump().values())


def test_an_input_with_a_default_is_listed_as_optional():
    skill = report("Count the files in $ARGUMENTS. If no argument is given, use `src`.")
    (entry,) = skill.agent.inputs
    assert entry.text == '`$ARGUMENTS`: optional; "If no argument is given, use `src`"'


def test_brackets_in_a_hint_survive_yaml():
    (entry,) = report("Count the files.", "argument-hint: [folder]\n").agent.inputs
    assert entry.text == "`[folder]`: optional"


def test_a_flag_takes_a_question_from_the_agent_but_not_from_the_person():
    skill = report("With `--headless`, never ask anything.\n\nAsk the user which folder to count.")
    assert "which folder" in skill.human.inputs[0].text
    assert said(skill.agent.inputs) == [(7, "`--headless`: without it, the run waits at one point")]
    assert skill.agent.first_stop is None


def test_a_question_on_one_branch_leaves_later_phases_reached():
    skill = report("If the tree is dirty, ask the user what to do.\n\n## Step 2\n\nCount them.")
    assert skill.agent.first_stop.text.startswith("some runs stop")
    assert skill.agent.unreached_phases == []


def test_findings_of_one_kind_share_an_entry():
    skill = report('```bash\nlint "$A_TOKEN"\nlint "$B_TOKEN"\n```')
    assert said(skill.agent.context_lacking) == [
        (8, "`A_TOKEN` and `B_TOKEN`, used with no check first")
    ]


def test_a_long_quotation_keeps_its_end():
    things = ", ".join(f"archive{n}" for n in range(30))
    guard = "With `--headless`, never ask anything."
    skill = report(f"{guard}\n\nAsk the user about {things}, and which one to keep.")
    (entry,) = skill.human.inputs
    assert "… " in entry.text and entry.text.endswith('and which one to keep"')


def test_a_long_list_counts_what_it_leaves_out():
    steps = (f"## Step {n}\n\nAsk the user for the value of item{n}." for n in range(1, 13))
    inputs = report("\n\n".join(steps)).human.inputs
    assert len(inputs) == 8 and inputs[-1].text == "and 5 more"


def test_each_wording_is_for_a_rule_and_uses_only_its_fields():
    for name, sides in rule_table("profiles").items():
        rule = (files("asymmetry.rules") / f"{name}.md").read_text("utf-8")
        known = " ".join(re.findall(r"(?m)^(?:message|fix): .*", rule))
        known += " {subject} {skill} {when} {all}"
        for _, text in sides.values():
            assert all(field in known for field in re.findall(r"\{\w+\}", text)), name


def test_the_two_runs_part_at_each_stop_that_the_agent_gets_to():
    skill = report(
        "1. If the tree is dirty, ask the user what to do.\n"
        "2. Ask the user which folder to count.\n"
        "3. Count its files.\n"
        "4. Wait for the user to approve the total."
    )
    assert said(skill.agent.partings) == [
        (7, "a person responds and goes on; on some runs, the agent stops at step 1"),
        (8, "a person responds and goes on; on every run, the agent stops at step 2"),
    ]
    assert [entry.line for entry in skill.human.inputs] == [7, 8, 10]
