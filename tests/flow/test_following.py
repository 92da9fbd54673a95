import pytest

ASKS = "Ask the user which dictionary to use."


def blockers(report):
    return [finding for finding in report.findings if finding.severity == "critical"]


def test_a_loaded_file_reports_at_its_own_line_under_the_steps_condition(analyze):
    files = {"main/references/long.md": f"# Long texts\n\n{ASKS}"}
    [finding] = blockers(analyze("If the text is long, follow `references/long.md`.", files))
    assert (finding.path, finding.line) == ("skills/main/references/long.md", 3)
    assert (finding.always, finding.condition) == (False, "if the text is long")


def test_a_link_for_look_up_is_not_followed(analyze):
    files = {"main/references/long.md": ASKS}
    report = analyze("Fix the spelling. See [the notes](references/long.md) for more.", files)
    assert (report.files, blockers(report)) == ([], [])


def test_files_that_load_each_other_are_read_once(analyze):
    files = {"main/a.md": f"Read `b.md`.\n\n{ASKS}", "main/b.md": "Read `a.md`."}
    assert len(blockers(analyze("Read `a.md`.", files))) == 1


def test_a_script_in_another_language_is_listed_as_not_analysed(analyze):
    report = analyze("Run `ruby scripts/spell.rb`.", {"main/scripts/spell.rb": "gets"})
    assert any("scripts/spell.rb` was not analysed" in note.text for note in report.notes)


def test_a_blocker_is_inherited_along_a_chain(analyze):
    files = {"edit/SKILL.md": "Invoke the `proofread` skill.", "proofread/SKILL.md": ASKS}
    report = analyze("Invoke the `edit` skill.", files)
    [finding] = blockers(report)
    assert (report.verdict, finding.via) == ("blocked", ["edit", "proofread"])
    assert finding.related[0].path == "skills/proofread/SKILL.md"


def test_a_cycle_of_calls_ends(analyze):
    files = {"edit/SKILL.md": "Invoke the `main` skill."}
    report = analyze("Invoke the `edit` skill.", files)
    assert (report.calls, blockers(report)) == (["skills/edit/SKILL.md"], [])


def test_a_guard_for_one_caller_covers_that_caller_alone(analyze):
    def callee(caller):
        guard = f"Skip this question when called by the `{caller}` skill."
        return {"proofread/SKILL.md": f"{ASKS} {guard}"}

    assert not blockers(analyze("Invoke the `proofread` skill.", callee("main")))
    assert blockers(analyze("Invoke the `proofread` skill.", callee("other")))


def test_a_conditional_call_of_a_blocked_skill_is_a_risk(analyze):
    report = analyze("If it is long, invoke the `proofread` skill.", {"proofread/SKILL.md": ASKS})
    assert report.verdict == "risky"


def test_calls_that_lead_to_one_blocker_are_one_finding(analyze):
    files = {"edit/SKILL.md": "Invoke the `proofread` skill.", "proofread/SKILL.md": ASKS}
    report = analyze("1. Invoke the `edit` skill.\n2. Invoke the `proofread` skill.", files)
    [finding] = blockers(report)
    assert [(place.path, place.line) for place in finding.related] == [
        ("skills/proofread/SKILL.md", 1),
        ("skills/main/SKILL.md", 2),
    ]


def test_a_blocker_at_the_end_of_a_very_long_chain_is_inherited(analyze):
    files = {f"s{n}/SKILL.md": f"Invoke the `s{n + 1}` skill." for n in range(600)}
    report = analyze("Invoke the `s0` skill.", {**files, "s600/SKILL.md": ASKS})
    assert (report.verdict, len(blockers(report)[0].via)) == ("blocked", 601)


def test_check_prints_inherited_findings_under_their_cause(workspace):
    workspace.skill("proofread", ASKS)
    for name in ("edit", "publish"):
        workspace.skill(name, "Invoke the `proofread` skill.")
    workspace.commit()
    out = workspace.run("check", "skills").out
    assert out.count("critical[") == 1 and "3 blocked" in out
    assert "inherited by: edit (skills/edit/SKILL.md:8), publish" in out
    assert workspace.run("check", "skills/edit", "skills/publish").out.count("critical[") == 1


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_report_quotes_a_sentence_once(workspace, form):
    workspace.skill("main", "If the lookup fails, silently skip that parcel.")
    out = workspace.run("report", "--format", form, "skills/main").out
    assert "silent/fallback" in out and out.count("skip that parcel") == 1
