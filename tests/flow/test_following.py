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
